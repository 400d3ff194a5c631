"""The squares that a game shares, beside the guesses that got them."""

import re
from collections.abc import Sequence

from kibitz.wordle.clues import GREEN, Clue, ClueError, colours

_HEADING = re.compile(r"(?:Kibitz )?Wordle\s[^a-z]*?[\dX]+/\d+\*?", re.IGNORECASE)
SQUARES = re.compile(r"(?:[🟩🟧🟨🟦⬛⬜][\ufe0e\ufe0f]?)+")


def answer_in(grid: str | None, guesses: Sequence[str], answer: str | None, length: int) -> str:
    """The `answer`, or else the guess that is all green. The grid must agree with it.

    Whatever stands around the squares, such as the game's number, is ignored. Raises `ClueError`.
    """
    clues = []
    if grid is not None:
        runs = [re.findall(r"[^\ufe0e\ufe0f]", run) for run in SQUARES.findall(grid)]
        rows = ["".join(run) for run in runs if len(run) > 1] or re.findall(r"[^\s,/]+", grid)
        if len(rows) != len(guesses):
            raise ClueError(
                f"the grid has {len(rows)} rows and there are {len(guesses)} guesses; "
                "give the word that was played in each row"
            )
        clues = [Clue.parse(x, length) for x in zip(guesses, rows, strict=True)]
    if answer is None:
        answer = next((x.word for x in clues if x.colours == GREEN * length), None)
    if answer is None:
        raise ClueError("give the answer, or a grid whose last row is all green")
    for row, clue in enumerate(clues, 1):
        if (due := colours(clue.word, answer)) != clue.colours:
            raise ClueError(
                f"row {row} of the grid is {clue.colours}, but {clue.word.upper()} gets {due} if "
                f"the answer is {answer.upper()}; check the guesses and their order"
            )
    return answer


def guesses_and_grid(typed: Sequence[str]) -> tuple[list[str], str | None]:
    """Sort what a person typed and pasted. A guess may have its colours after a colon."""
    text = _HEADING.sub(" ", " ".join(typed))
    if SQUARES.search(text):
        return SQUARES.sub(" ", text).replace(":", " ").split(), " ".join(SQUARES.findall(text))
    parts = [x.partition(":") for x in text.split()]
    return [word for word, _, _ in parts], " ".join(shown for _, _, shown in parts).strip() or None
