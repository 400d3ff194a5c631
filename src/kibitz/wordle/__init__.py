"""Wordle: a game, hints that never lose the answer, and proved best play."""

from kibitz.wordle.clues import Clue, ClueError, colours
from kibitz.wordle.game import Game, GuessError
from kibitz.wordle.hints import Hint, hint
from kibitz.wordle.lists import WordLists
from kibitz.wordle.reviews import ReviewedGuess, review
from kibitz.wordle.solver.solve import Solution, solve
from kibitz.wordle.suggestions import Suggestion

__all__ = [
    "Clue", "ClueError", "Game", "GuessError", "Hint", "ReviewedGuess", "Solution", "Suggestion",
    "WordLists", "colours", "hint", "review", "solve",
]  # fmt: skip
