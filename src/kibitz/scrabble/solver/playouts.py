"""Estimate a move in one world: static play until the bag is empty, then the endgame search."""

import math
from contextlib import suppress

from kibitz.core.chances import share_of
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.guarantees import Scene, Table
from kibitz.scrabble.solver.prover import UNBOUNDED, Narrowing, OverBudget
from kibitz.scrabble.solver.spots import Spot, joined
from kibitz.scrabble.solver.worlds import World

_GUESS_ERROR = 8  # points: the scale of a logistic curve


def chance_of(spread: float, scale: float = _GUESS_ERROR) -> float:
    return (1 + math.tanh(spread / scale / 2)) / 2


def _to_the_endgame(
    table: Table, scene: Scene, play: Play, world: World
) -> tuple[int, int, Spot | None]:
    """The spread then; 1 if it is the first mover's turn and -1 if not; and the spot, if any."""
    moving, bag, spread, sign = table.prover.moving, world.bag, scene.spread, 1
    spot = Spot(scene.board, scene.rack, world.other, scene.passes)
    while True:
        if not play.code:
            gain, after = moving.after(spot, play)
        else:
            count, board = table.drawn(spot.rack, play), moving.board_after(spot.board, play)
            rack, bag = joined(without(spot.rack, play.used), bag[:count]), bag[count:]
            gain, after = play.score, Spot(board, spot.other, rack, moving.rules.scoreless_limit)
        spread, sign = spread + sign * gain, -sign
        if after is None or not bag:
            return spread, sign, after
        spot, play = after, table.prover.static_play(after, len(bag))


def win_chance(table: Table, scene: Scene, play: Play, world: World, budget: int) -> float:
    """The endgame is proved if it takes no more than `budget` positions, and else guessed."""
    spread, sign, spot = _to_the_endgame(table, scene, play, world)
    if spot is None:
        return share_of(spread)
    if budget:
        with suppress(OverBudget):
            goals = -sign * spread, 1 - sign * spread  # for the side to move to tie, and to win
            share = sum(table.prover.test(spot, x, budget=budget)[0] >= x for x in goals) / 2
            return share if sign > 0 else 1 - share
    return chance_of(spread + sign * table.prover.test(spot, UNBOUNDED, 0)[0])


def gain(table: Table, scene: Scene, play: Play, world: World, budget: int) -> tuple[int, bool]:
    """The spread that a move gains, and whether its endgame was proved."""
    spread, sign, spot = _to_the_endgame(table, scene._replace(spread=0), play, world)
    assert spot
    exact = Narrowing(spot, guess := Narrowing(spot, 0).run(table.prover, 1).low)
    with suppress(OverBudget):
        exact.run(table.prover, budget=budget)
    return spread + sign * min(max(guess, exact.low), exact.high), exact.low == exact.high
