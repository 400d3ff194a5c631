"""One game."""

import datetime
import hashlib
from dataclasses import dataclass, replace
from typing import Any, Self

from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.fair import Source, SystemSource
from kibitz.wordle.clues import MARKS, Clue, demands, marks, plain_word
from kibitz.wordle.lists import WordLists

USUAL_TRIES, MOST_TRIES = 6, 30
_SQUARES = str.maketrans(MARKS, "⬛🟨🟩")


class GuessError(InputError):
    """A guess that is refused. It costs no turn."""


@dataclass(frozen=True)
class Game:
    """A value: `guess` returns the next one. The `answer` need not be in the lists. With
    `any_word`, any letters may be guessed."""

    lists: WordLists
    answer: str
    hard: bool = False
    tries: int = USUAL_TRIES
    any_word: bool = False
    clues: tuple[Clue, ...] = ()

    def __post_init__(self) -> None:
        whole_number("tries", self.tries, 1, MOST_TRIES)
        object.__setattr__(self, "answer", plain_word(self.answer, self.lists.length, InputError))

    @classmethod
    def random(cls, lists: WordLists, source: Source | None = None, **settings: Any) -> Self:
        answer = lists.puzzles[(source or SystemSource()).below(len(lists.puzzles))]
        return cls(lists, answer, **settings)

    @classmethod
    def daily(cls, lists: WordLists, day: datetime.date | None = None, **settings: Any) -> Self:
        """The same for everyone with these answers; and none comes twice before all have come."""
        cycle, place = divmod((day or datetime.date.today()).toordinal(), len(lists.puzzles))
        order = sorted(
            lists.puzzles, key=lambda x: hashlib.sha256(f"{cycle} {x}".encode()).digest()
        )
        return cls(lists, order[place], **settings)

    @property
    def won(self) -> bool:
        return bool(self.clues) and self.clues[-1].word == self.answer

    @property
    def over(self) -> bool:
        return self.won or len(self.clues) >= self.tries

    @property
    def keyboard(self) -> dict[str, str]:
        """The best colour that each letter has had."""
        return keyboard_of(self.clues)

    @property
    def grid(self) -> str:
        """To share: the result and the colours, with no letter."""
        result = f"{len(self.clues) if self.won else 'X'}/{self.tries}{'*' if self.hard else ''}"
        return "\n".join([result, *(clue.colours.translate(_SQUARES) for clue in self.clues)])

    def guess(self, word: str) -> Self:
        """Raises `GuessError`."""
        if self.over:
            raise GuessError("the game is over")
        word = plain_word(word, self.lists.length, GuessError)
        if not (self.any_word or word == self.answer or word in self.lists.guesses):
            raise GuessError(f"{quoted(word)} is not in the word list")
        if self.hard:
            _check_hard_mode(word, self.clues)
        return replace(self, clues=(*self.clues, Clue(word, marks(word, self.answer))))


def keyboard_of(clues: tuple[Clue, ...]) -> dict[str, str]:
    seen = (pair for clue in clues for pair in zip(*clue, strict=True))
    return dict(sorted(seen, key=lambda pair: MARKS.index(pair[1])))


def _check_hard_mode(word: str, clues: tuple[Clue, ...]) -> None:
    greens, needs = demands(clues)
    for place, letter in sorted(greens.items()):
        if word[place] != letter:
            raise GuessError(
                f"{quoted(word)}: in hard mode, letter {place + 1} must be {letter.upper()}"
            )
    for letter, count in needs.items():
        if word.count(letter) < count:
            times = f" {count} times" if count > 1 else ""
            raise GuessError(f"{quoted(word)}: in hard mode, it must have {letter.upper()}{times}")
