"""The answers, and the words that may be guessed."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from types import MappingProxyType
from typing import Self

from kibitz.core.errors import FileFormatError, InputError, whole_number
from kibitz.core.io import files
from kibitz.wordle.clues import LONGEST, SHORTEST
from kibitz.wordle.weight_files import checked_weights, weights_in
from kibitz.words import sources
from kibitz.words.alphabet import Alphabet, codec
from kibitz.words.text_list import word_entries
from kibitz.words.wordlist import sift

USUAL_LENGTH, MOST_WORDS = 5, 200_000
Words = files.PathLike | Iterable[str] | Mapping[str, float]
_DATA = Path(__file__).parent / "data"
_SPELLED = bytes.maketrans(bytes(range(1, 27)), ascii_lowercase.encode())
_LONGEST_READ = 64


class WordLists:
    """Each list is a file, a kept list's name, or some words. Immutable. The answers may have
    weights, as a second column or as the values of a mapping.

    The `answers` are the likely ones. Every answer may be guessed, and in someone else's puzzle
    any guess may be the answer. Words of another `length` are left out; by default it is the
    commonest in the answers if they are given and nearly all alike, and else 5.
    """

    def __init__(
        self, answers: Words | None = None, guesses: Words | None = None, length: int | None = None
    ) -> None:
        self._notes: list[str] = []
        self._weights: dict[str, float] = {}
        given = [
            None if x is None else self._read(x, what)
            for x, what in ((answers, "answers"), (guesses, "guesses"))
        ]
        if length is None:
            length = _length_of(next(filter(None, given), ("", []))[1])
        self._length = whole_number("the length of a word", length, SHORTEST, LONGEST)
        lists = [x and self._of_the_length(*x) for x in given]
        usual = _usual_weights(length) if answers is None or guesses is None else {}
        listed = lists[0] or _usual("answers", length)
        self._guesses = tuple(sorted({*listed, *(lists[1] or usual)}))
        if answers is None:
            self._weights = usual
        elif self._weights:
            self._weights = {word: self._weights.get(word, 0) for word in listed}
        self._answers = tuple(x for x in listed if self._weights.get(x, not self._weights))
        if not self._answers:
            raise InputError("every answer has a weight of 0")
        self._weights = {word: weight for word, weight in self._weights.items() if weight}
        self._answers_name = "Kibitz's likely answers"
        if given[0]:
            named = isinstance(answers, str | os.PathLike)
            self._answers_name = f"the answers in {given[0][0]}" if named else "the given answers"
        self._is_stated = answers is not None

    @property
    def answers(self) -> tuple[str, ...]:
        """In lower case and in order, as are the `guesses`."""
        return self._answers

    @property
    def guesses(self) -> tuple[str, ...]:
        return self._guesses

    @property
    def others(self) -> tuple[str, ...]:
        """The guesses that are not among the answers."""
        answers = set(self._answers)
        return tuple(word for word in self._guesses if word not in answers)

    @property
    def puzzles(self) -> tuple[str, ...]:
        """The answers that Kibitz's own games are dealt from: all of the given ones, or by default
        the commonest. That list is fixed, since a date, a seed or a stored match stands for a
        place in it."""
        return self._answers if self._is_stated else _usual("puzzles", self._length)

    @property
    def weights(self) -> Mapping[str, float]:
        """How likely words are to be the answer, in any unit. Empty if all are alike."""
        return MappingProxyType(self._weights)

    @property
    def is_stated(self) -> bool:
        """Whether the answers were given, and are not Kibitz's guess at someone's choice."""
        return self._is_stated

    @property
    def answers_name(self) -> str:
        """What to call the answers in a sentence."""
        return self._answers_name

    def as_dealt(self) -> Self:
        """The same guesses, with only the `puzzles` as answers, all equally likely."""
        lists = copy(self)
        lists._answers, lists._weights, lists._is_stated = self.puzzles, {}, True
        return lists

    @property
    def length(self) -> int:
        return self._length

    @property
    def notes(self) -> list[str]:
        """What was left out of the lists."""
        return list(self._notes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordLists) and self._words() == other._words()

    def __hash__(self) -> int:
        return hash((self._answers[0], len(self._answers), len(self._guesses)))

    def __repr__(self) -> str:
        return f"<WordLists: {len(self.answers):,} answers, {len(self.guesses):,} guesses>"

    def _words(self) -> tuple[object, ...]:
        return self.answers, self.guesses, self.puzzles, self._weights

    def _read(self, words: Words, what: str) -> tuple[str, list[str]]:
        """The name and the words. It keeps the answers' weights."""
        if isinstance(words, Mapping) and what == "answers":
            self._weights = checked_weights(words, "the answers")
        if isinstance(words, str | os.PathLike):
            source = sources.find(words)
            if what == "answers" and source.kind == "text" and not source.kept:
                self._weights, left_out = weights_in(source.content(), source.name)
                if self._weights:  # a blank for each of the others has them counted as left out
                    return source.name, [*sorted(self._weights), *[""] * left_out]
            name, found = source.name, source.read(Alphabet(), _LONGEST_READ)
            self._notes += source.notices(found.notes)
        else:
            name, words = f"the {what}", list(words)
            if not all(isinstance(word, str) for word in words):
                raise InputError(f"{name} must be strings")
            found = sift(word_entries(words, codec(Alphabet())), _LONGEST_READ, name)
            self._notes += [f"{name}: {note}" for note in found.notes]
        return name, b" ".join(found.words).translate(_SPELLED).decode().split()

    def _of_the_length(self, name: str, words: list[str]) -> list[str]:
        kept = [word for word in words if len(word) == self._length]
        if not kept:
            raise FileFormatError(f"{name}: no word has {self._length} letters")
        if len(kept) > MOST_WORDS:
            raise InputError(
                f"{name}: {len(kept):,} words are too many; the limit is {MOST_WORDS:,}"
            )
        if len(kept) < len(words):
            self._notes.append(
                f"{name}: left out {len(words) - len(kept):,} not of {self._length} letters."
            )
        return kept


def checked_lists(lists: WordLists | None) -> WordLists:
    if not isinstance(lists, WordLists | None):
        raise InputError(
            f"expected WordLists, such as WordLists(answers), not a {type(lists).__name__}"
        )
    return lists or WordLists()


def _length_of(words: list[str]) -> int:
    length, count = max(Counter(map(len, words)).items(), key=lambda x: x[1], default=(0, 0))
    return length if 2 * count > len(words) and SHORTEST <= length <= LONGEST else USUAL_LENGTH


def _shipped(name: str) -> str:
    import lzma

    return "\n" + lzma.decompress((_DATA / f"{name}.txt.xz").read_bytes()).decode()


@cache
def _usual_weights(length: int) -> dict[str, float]:
    """Of every allowed word."""
    found = re.findall(rf"\n([a-z]{{{length}}}) (.*)", _shipped("guesses"))
    return {word: float(weight) for word, weight in found}


@cache
def _usual(name: str, length: int) -> tuple[str, ...]:
    return tuple(re.findall(rf"\n([a-z]{{{length}}})(?=\n)", _shipped(name)))
