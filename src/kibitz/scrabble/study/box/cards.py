"""What the study box asks and answers. These hold only text, numbers and times."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from kibitz.scrabble.study.puzzles.puzzle import Attempt

CardKind = Literal["alphagram", "puzzle"]


@dataclass(frozen=True)
class Card:
    """A question, with nothing that gives its answer away.

    It is asked because it is `new`, is `due`, or has `changed`: the list has a word for it that
    the player has not been shown.
    """

    id: int
    kind: CardKind
    question: str  # the alphagram, or the puzzle's CGP
    count: int  # of the words to find; for a puzzle, 1
    why: Literal["new", "due", "changed"]


@dataclass(frozen=True)
class Solution:
    """One of an alphagram's words."""

    word: str
    found: bool
    front: tuple[str, ...]  # its hooks
    back: tuple[str, ...]
    symbols: str
    definition: str


@dataclass(frozen=True)
class Marking:
    """An alphagram's has `solutions`, and a puzzle's has an `attempt`."""

    correct: bool
    solutions: tuple[Solution, ...] = ()
    phonies: tuple[str, ...] = ()  # that were guessed
    wrong_hooks: tuple[str, ...] = ()  # the words that had them
    attempt: Attempt | None = None
    due: datetime | None = None  # when it will be asked again, once the answer is recorded


@dataclass(frozen=True)
class Added:
    added: int = 0
    already: int = 0  # were in the box, and keep their progress
    left_out: tuple[str, ...] = ()  # words and puzzles with no answer in the list

    def __add__(self, other: "Added") -> "Added":
        left_out = self.left_out + other.left_out
        return Added(self.added + other.added, self.already + other.already, left_out)


@dataclass(frozen=True)
class Status:
    """Each card is counted in just one of `due`, `new`, `later` and `set_aside`."""

    cards: int
    due: int
    new: int
    later: int
    set_aside: int  # they have no answer in this word list, or are for other tiles
    next_due: datetime | None  # of the `later` ones
    lists_needed: tuple[str, ...] = ()  # that puzzles among the `set_aside` name, and are not kept
