"""A guess and its colours."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kibitz.core.errors import InputError, quoted
from kibitz.words.alphabet import Alphabet, codec

GREY, YELLOW, GREEN = MARKS = "-YG"
SHORTEST, LONGEST = 4, 8
_SPELLINGS = {GREY: "-._XB0⬛⬜\u2013\u2212", YELLOW: "Y1🟨🟦", GREEN: "G2🟩🟧"}
_MARK_OF = {spelling: mark for mark, spellings in _SPELLINGS.items() for spelling in spellings}
_LETTERS = codec(Alphabet())


class ClueError(InputError):
    """A clue that cannot be read, or clues that contradict each other."""


def plain_word(text: str, length: int | None, error: type[InputError] = ClueError) -> str:
    """In lower case, with no accents."""
    if not isinstance(text, str):
        raise error(f"a word is a string, not {text!r}")
    word = _LETTERS.plain(_LETTERS.word(text, "the word", error=error)).lower()
    if len(word) not in (range(SHORTEST, LONGEST + 1) if length is None else (length,)):
        wanted = length or f"{SHORTEST} to {LONGEST}"
        raise error(f"{quoted(text)} has {len(word)} letters, not {wanted}")
    return word


def colours(guess: str, answer: str) -> str:
    """Such as "Y-G-G". Greens come first; then spare letters make yellows, from the left."""
    guess = plain_word(guess, None)
    return marks(guess, plain_word(answer, len(guess)))


def marks(guess: str, answer: str) -> str:
    spare = [wanted for letter, wanted in zip(guess, answer, strict=True) if letter != wanted]
    found = []
    for letter, wanted in zip(guess, answer, strict=True):
        if letter != wanted and letter in spare:
            spare.remove(letter)
            found.append(YELLOW)
        else:
            found.append(GREEN if letter == wanted else GREY)
    return "".join(found)


class Clue(NamedTuple):
    word: str
    colours: str

    @classmethod
    def parse(cls, text: "str | tuple[str, str]", length: int | None = None) -> "Clue":
        """From "party:-Y---", or a pair. Raises `ClueError`."""
        text = text if isinstance(text, str) else ":".join(text)
        word, colon, spelled = text.partition(":")
        if not colon:
            raise ClueError(f"the clue {quoted(text)}: write it as WORD:COLOURS, as in party:-Y---")
        word, spelled = plain_word(word, length), re.sub(r"[\s\ufe0e\ufe0f]", "", spelled)
        if unknown := [x for x in spelled if x.upper() not in _MARK_OF]:
            raise ClueError(
                f"the clue {quoted(text)}: {quoted(unknown[0])} is no colour; "
                "use G for green, Y for yellow and - for grey"
            )
        if len(spelled) != len(word):
            raise ClueError(
                f"the clue {quoted(text)}: {len(word)} letters, but {len(spelled)} colours"
            )
        return cls(word, "".join(_MARK_OF[x.upper()] for x in spelled))

    def __str__(self) -> str:
        return f"{self.word}:{self.colours}"


def demands(clues: Iterable[Clue]) -> tuple[dict[int, str], Counter[str]]:
    """Of hard mode: the green letters by place, and how often each letter has been revealed."""
    greens, needs = dict[int, str](), Counter[str]()
    for word, shown in clues:
        greens |= {place: word[place] for place, mark in enumerate(shown) if mark == GREEN}
        needs |= Counter(letter for letter, mark in zip(word, shown, strict=True) if mark != GREY)
    return greens, needs
