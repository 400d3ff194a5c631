"""Find a position's answer, if it has one that is clearly best."""

from typing import NamedTuple

from kibitz.core.chances import share_of
from kibitz.scrabble.explanations.comparer import Comparer
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.simulation.named import checked_move
from kibitz.scrabble.simulation.race import Standing
from kibitz.scrabble.simulation.simulator import Policy

WIN_MARGIN, POINTS_MARGIN = 0.01, 8  # a move that is this far behind, in either, is clearly worse
ENDGAME_MARGIN = 3  # points, unless fewer change the result
_SURENESS = 3  # standard errors
_MOST_EQUALS, _FINALISTS = 2, 6  # besides the answer; and in all
_HEAT, _HEAT_SHARE = Policy(sureness=3, first_look=16, least=64, tolerance=1e-4), 0.15
_FINAL = Policy(sureness=8, first_look=128, least=256)


class Answer(NamedTuple):
    move: Move
    equals: list[Move]
    runner_up: Move  # the best of those that are clearly worse


def answer_to(comparer: Comparer, has_equals: bool) -> Answer | None:
    """With `has_equals`, a few other moves may be as good: in an endgame those of the same value,
    and before it those that play the same tiles."""
    if comparer.is_endgame:
        return _solved(comparer, _MOST_EQUALS if has_equals else 0)
    found = _simulated(comparer, _MOST_EQUALS if has_equals else 0)
    return found if found and (not comparer.is_preendgame or _is_proved(comparer, found)) else None


def _solved(comparer: Comparer, most_equals: int) -> Answer | None:
    problem = comparer.problem
    best, *others = comparer.solved(most_equals + 2).moves
    worse = next((x for x in others if x.value < best.value), None)
    if not worse or not all(x.proved for x in (best, *others[: others.index(worse) + 1])):
        return None
    results = {share_of(problem.spread + x.value) for x in (best, worse)}
    if best.value - worse.value < ENDGAME_MARGIN and len(results) == 1:
        return None
    equals = [checked_move(problem, x.move) for x in others if x.value == best.value]
    return Answer(checked_move(problem, best.move), equals, checked_move(problem, worse.move))


def _simulated(comparer: Comparer, most_equals: int) -> Answer | None:
    """A short race picks the finalists, and weeds out positions that have no clear leader."""
    field = comparer.candidates()
    first, *others = comparer.raced(field, _HEAT, _HEAT_SHARE)
    rivals = [x for x in others if not (most_equals and _is_twin(field, first, x))]
    if not rivals or not _is_behind(first, rivals[0], 0):
        return None
    field = [field[x.candidate] for x in (first, *others)[:_FINALISTS]]
    first, *others = comparer.raced(field, _FINAL, 1)
    close = [x for x in others if not _is_behind(first, x, _SURENESS)]
    are_equal = all(_is_twin(field, first, x) and first.win - x.win < WIN_MARGIN for x in close)
    if not are_equal or len(close) > min(most_equals, len(others) - 1):
        return None
    runner_up = next(field[x.candidate] for x in others if x not in close)
    return Answer(field[first.candidate], [field[x.candidate] for x in close], runner_up)


def _is_twin(field: list[Move], one: Standing, other: Standing) -> bool:
    first, second = field[one.candidate], field[other.candidate]
    return first.leave == second.leave and first.kind == second.kind


def _is_behind(first: Standing, other: Standing, errors: float) -> bool:
    """Even if the gap is so many standard `errors` smaller than it seems."""
    least = first.win - other.win - errors * other.gap_error
    return least >= WIN_MARGIN or (least > 0 and first.equity - other.equity >= POINTS_MARGIN)


def _is_proved(comparer: Comparer, answer: Answer) -> bool:
    """That no other move is sure to win as often."""
    right = {x.text for x in (answer.move, *answer.equals)}
    moves = comparer.chances(top=len(right) + 1)
    best, own = moves[0], [x for x in moves if x.move in right]
    are_best = len(own) == len(right) and all(x.proved and x.win == best.win for x in own)
    return are_best and all(x.proved and x.win < best.win for x in moves if x not in own)
