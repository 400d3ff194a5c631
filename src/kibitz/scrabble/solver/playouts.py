"""Estimate a move in one world: static play until the bag is empty, then the endgame search."""

import math
from contextlib import suppress

from kibitz.core.chances import share_of
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.rules.tiles import joined, without
from kibitz.scrabble.solver.guarantees import InfoState, SearchContext
from kibitz.scrabble.solver.prover import UNBOUNDED, MtdSearch, OverBudget
from kibitz.scrabble.solver.states import WorldState
from kibitz.scrabble.solver.worlds import World

_GUESS_ERROR = 8  # points: the scale of a logistic curve


def chance_of(spread: float, scale: float = _GUESS_ERROR) -> float:
    return (1 + math.tanh(spread / scale / 2)) / 2


def _to_the_endgame(
    context: SearchContext, info: InfoState, play: Play, world: World
) -> tuple[int, int, WorldState | None]:
    """The spread then; 1 if it is the first mover's turn and -1 if not; and the state, if any."""
    maker, bag, spread, sign = context.prover.maker, world.bag, info.spread, 1
    state = WorldState(info.board, info.rack, world.other, info.passes)
    while True:
        if not play.code:
            gain, after = maker.after(state, play)
        else:
            count, board = context.drawn(state.rack, play), maker.board_after(state.board, play)
            rack, bag = joined(without(state.rack, play.used), bag[:count]), bag[count:]
            gain = play.score
            after = WorldState(board, state.other, rack, maker.rules.scoreless_limit)
        spread, sign = spread + sign * gain, -sign
        if after is None or not bag:
            return spread, sign, after
        state, play = after, context.prover.static_play(after, len(bag))


def win_chance(
    context: SearchContext, info: InfoState, play: Play, world: World, budget: int
) -> float:
    """The endgame is proved if it takes no more than `budget` positions, and else guessed."""
    spread, sign, state = _to_the_endgame(context, info, play, world)
    if state is None:
        return share_of(spread)
    if budget:
        with suppress(OverBudget):
            goals = -sign * spread, 1 - sign * spread  # for the side to move to tie, and to win
            share = sum(context.prover.test(state, x, budget=budget)[0] >= x for x in goals) / 2
            return share if sign > 0 else 1 - share
    return chance_of(spread + sign * context.prover.test(state, UNBOUNDED, 0)[0])


def gain(
    context: SearchContext, info: InfoState, play: Play, world: World, budget: int
) -> tuple[int, bool]:
    """The spread that a move gains, and whether its endgame was proved."""
    spread, sign, state = _to_the_endgame(context, info._replace(spread=0), play, world)
    assert state
    exact = MtdSearch(state, guess := MtdSearch(state, 0).run(context.prover, 1).low)
    with suppress(OverBudget):
        exact.run(context.prover, budget=budget)
    return spread + sign * min(max(guess, exact.low), exact.high), exact.low == exact.high
