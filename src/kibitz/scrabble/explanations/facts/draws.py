"""What the proof of a pre-endgame shows: which draws win, and what beats the worse move."""

from collections.abc import Callable, Iterator, Sequence

from kibitz.scrabble.explanations.geometry import Laid
from kibitz.scrabble.explanations.pair import Pair
from kibitz.scrabble.explanations.results import Fact
from kibitz.scrabble.explanations.wording import listed, sentence
from kibitz.scrabble.rules.tiles import joined, without
from kibitz.scrabble.solver.results import Draw, Endgame, PreEndgameMove
from kibitz.scrabble.solver.states import WorldState
from kibitz.words.alphabet import codec

_DRAWS_NAMED = 6
Solver = Callable[[WorldState, int], Endgame]
"""Is given a state, and the lead of its mover."""


def draw_facts(
    pair: Pair, moves: Sequence[PreEndgameMove], side: int, solver: Solver
) -> Iterator[Fact]:
    """The worse move must empty the bag."""
    good, bad = moves[side], moves[1 - side]
    text = f"{_chances(pair, good, side)}; {_chances(pair, bad, 1 - side)}"
    yield from _refutation(pair, good, bad, side, solver)
    yield Fact("draws", side, 0, sentence(text), side)


def _chances(pair: Pair, move: PreEndgameMove, side: int) -> str:
    name = pair.names[side]
    if move.win in (0, 1):
        return f"{name} {'wins' if move.win else 'loses'} whatever is in the bag"
    won, tied, lost = ([x for x in move.draws if x.win == result] for result in (1, 0.5, 0))
    if move.guaranteed or not move.draws:
        return f"{name} is sure of {move.win:.0%}"
    if not won:
        return f"{name} at best ties, with {_named(tied)} in the bag"
    ties = f", and ties with {_named(tied)}" if tied else ""
    if len(won) <= len(lost) or not lost:
        return f"{name} wins {'only ' if lost else ''}with {_named(won)} in the bag{ties}"
    return f"{name} loses only with {_named(lost)} in the bag{ties}"


def _named(draws: Sequence[Draw]) -> str:
    tiles = [x.tiles for x in sorted(draws, key=lambda x: (-x.chance, x.tiles))]
    if len(tiles) > _DRAWS_NAMED + 1:
        tiles[_DRAWS_NAMED:] = [f"{len(tiles) - _DRAWS_NAMED} other draws"]
    return listed(tiles, "or")


def _refutation(
    pair: Pair, good: PreEndgameMove, bad: PreEndgameMove, side: int, solver: Solver
) -> Iterator[Fact]:
    """On the likeliest draw that one move wins and the other does not."""
    problem, made = pair.problem, pair.laid[1 - side]
    won = {x.tiles for x in good.draws if x.win == 1}
    lost = [x for x in bad.draws if x.win < 1 and (good.win == 1 or x.tiles in won)]
    if not lost:
        return
    draw = max(lost, key=lambda x: x.chance)
    drawn = codec(problem.rules.tiles.alphabet).loose_tiles(draw.tiles, "the bag")
    racks = without(problem.knowledge.unseen, drawn), joined(pair.leaves[1 - side], drawn)
    state = WorldState(made.after, *racks, problem.rules.scoreless_limit)
    answer = solver(state, lead := -problem.spread - made.play.score)
    if answer.low is None or lead + answer.low < 1 - 2 * draw.win:
        return
    reply = Laid(pair.maker, made.after, pair.maker.read(answer.line[0], answer.line_scores[0]))
    if reply.squares:
        is_open = pair.cause(reply, 1 - side) == "opened"
        text = f"With {draw.tiles} in the bag, {pair.names[side]} wins, but {pair.names[1 - side]} "
        text += (
            f"{'ties against' if draw.win else 'loses to'} {reply.display} for {reply.play.score}"
        )
        text += ", which it opens." if is_open else "."
        shown = (reply.shown(True),)
        yield Fact("refutation", side, 0, text, 1 - side, pair.squares(reply.squares), shown)
