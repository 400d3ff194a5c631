"""Judge an attempt at a puzzle."""

from kibitz.core.errors import expect
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.explanations.comparer import Comparer
from kibitz.scrabble.explanations.pair import is_same
from kibitz.scrabble.explanations.results import Explanation
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.simulation.named import checked_move, phony_of
from kibitz.scrabble.simulation.valuation import valuation_for
from kibitz.scrabble.study.puzzles.answers import POINTS_MARGIN, WIN_MARGIN
from kibitz.scrabble.study.puzzles.puzzle import Attempt, Puzzle

_DEALS = 2000
_SLACK = 0.5  # of the margins by which a puzzle's other moves are behind


def judge_attempt(puzzle: Puzzle, move: Move | str, engine: Engine | None = None) -> Attempt:
    """Whether a move is the answer, or as good. The same attempt always gets the same verdict.

    A phony is a wrong attempt. A move that cannot be read or does not fit is no attempt, and raises
    `MoveSyntaxError` or `IllegalMoveError`. If the engine's word list lacks the answer, the best
    move that it has takes its place.
    """
    expect("the puzzle", puzzle, Puzzle, "a Puzzle, such as Puzzle(CGP, ANSWER)")
    problem = pose_playable(puzzle.cgp, engine)
    tried, answer = checked_move(problem, move), checked_move(problem, puzzle.answer)
    comparer = Comparer(problem, valuation_for(problem.engine)[0], 0, Task(), _DEALS)
    if is_outdated := bool(phony_of(problem, answer)):
        answer = comparer.best_besides(answer) or answer
    if phony := phony_of(problem, tried):
        comment = f"Not in the word list: {', '.join(phony.words)}. The answer is {answer.display}."
        return Attempt(tried.text, False, comment, phonies=phony.words)
    if is_same(problem, tried, answer):
        return Attempt(tried.text, True, "" if is_outdated else puzzle.reason)
    equals = () if is_outdated else puzzle.accepted
    if not any(is_same(problem, tried, checked_move(problem, x)) for x in equals):
        why = comparer.compare(answer, tried)
        win_cost = why.moves[0].win - why.moves[1].win
        # An endgame's equals were all found by a proof, with its own word list.
        is_settled = comparer.is_endgame and problem.engine.lexicon.name == puzzle.lexicon
        if _is_worse(why, win_cost) or (is_settled and not why.proved):
            comment = f"{why.summary} {why.reason}"
            comment = comment if why.better == 0 else f"The answer is {answer.display}."
            return Attempt(tried.text, False, comment, win_cost, why.difference)
    return Attempt(tried.text, True, f"That is as good as {answer.display}.")


def _is_worse(why: Explanation, win_cost: float) -> bool:
    is_costly = win_cost >= _SLACK * WIN_MARGIN or why.difference >= _SLACK * POINTS_MARGIN
    return why.better == 0 and (is_costly or why.method == "endgame")
