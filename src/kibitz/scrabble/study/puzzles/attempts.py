"""Judge an attempt at a puzzle."""

from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.simulation.named import checked_move
from kibitz.scrabble.simulation.simulate import simulate
from kibitz.scrabble.study.puzzles.puzzle import Attempt, Puzzle


def judge_attempt(puzzle: Puzzle, move: Move | str, engine: Engine | None = None) -> Attempt:
    """Whether a move is the answer, or as good. The same attempt always gets the same verdict.

    A phony is a wrong attempt. A move that cannot be read or does not fit is no attempt, and raises
    `MoveSyntaxError` or `IllegalMoveError`.
    """
    problem = pose_playable(puzzle.cgp, engine)
    tried, answer = checked_move(problem, move), problem.position.display(puzzle.answer)
    if phonies := problem.engine.score(problem.position, move).invalid:
        comment = f"Not in the word list: {', '.join(phonies)}. The answer is {answer}."
        return Attempt(tried.text, False, comment, phonies=phonies)
    if tried.text == puzzle.answer:
        return Attempt(tried.text, True, puzzle.reason)
    found = simulate(problem.position, problem.engine, moves=[puzzle.answer, tried], seed=0).moves
    best, mine = found[0], next(x for x in found if x.move == tried.text)
    if tried.text in puzzle.accepted or not mine.beaten:
        return Attempt(tried.text, True, f"That is as good as {answer}.")
    costs = best.win - mine.win, best.equity - mine.equity
    return Attempt(tried.text, False, f"The answer is {answer}. {puzzle.reason}".strip(), *costs)
