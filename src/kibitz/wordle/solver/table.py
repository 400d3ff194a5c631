"""What both searches stand on: the table of colours, hard mode's demands, and stopping a kernel."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from string import ascii_lowercase
from typing import TypeVar

from kibitz.core.io.tables import zeros
from kibitz.core.native import builds
from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.wordle.clues import Clue, demands

_Found = TypeVar("_Found")
_VECTOR, _ROWS_AT_ONCE = 128, 128
_CODES = bytes(x & 31 for x in range(256))


class Table:
    """The colours of every guess, from every answer. Words are numbered, answers first."""

    def __init__(self, answers: Sequence[str], guesses: Sequence[str], build: str | None) -> None:
        self.words = list(dict.fromkeys([*answers, *likeliest_first(guesses, answers)]))
        self.kernels, self._answers = builds.load("wordle", build), len(answers)
        self._stride, self._length = -(-len(self.words) // _VECTOR) * _VECTOR, len(answers[0])
        self.bytes = len(answers) * self._stride * pair_bytes(self._length)

    def fill(self, stop: Stop) -> None:
        """This takes the memory. Raises `Stopped`."""
        text, length = "".join(self.words).encode().translate(_CODES), self._length
        letters = b"".join(
            text[place::length].ljust(self._stride, b"\0") for place in range(length)
        )
        rows = zeros(self.bytes + 4 * _VECTOR, dense=True)
        self.patterns = self.kernels.Patterns(
            length, self._answers, len(self.words), bytearray(letters), rows
        )
        for first in range(0, self._answers, _ROWS_AT_ONCE):
            if stop():
                raise Stopped
            self.patterns.fill(first, min(first + _ROWS_AT_ONCE, self._answers))


def pair_bytes(length: int) -> int:
    return 2 if length > 5 else 1


def packed_demands(clues: Sequence[Clue]) -> tuple[int, int]:
    """Hard mode's greens and needs, as the kernels take them."""
    greens, needs = demands(clues)
    by_place = sum(ord(letter) % 32 << 8 * place for place, letter in greens.items())
    return by_place, int.from_bytes("".join(sorted(needs.elements())).encode().translate(_CODES))


@contextmanager
def polling(stop: Stop) -> Iterator[Stop]:
    """A `stop` for a kernel. What a signal's handler raises in it is raised afterwards."""
    errors: list[BaseException] = []

    def poll() -> bool:
        try:
            return bool(stop())
        except BaseException as error:
            errors.append(error)
            return True

    try:
        yield poll
    finally:
        if errors:
            raise errors.pop(0)


def likeliest_first(guesses: Sequence[str], answers: Sequence[str]) -> list[str]:
    """By how common their different letters are."""
    text = "".join(answers)
    ranked = "".join(sorted(ascii_lowercase, key=text.count)).encode()
    worth = bytes.maketrans(ranked, bytes(8 + n + n * n // 8 for n in range(26)))
    return sorted(guesses, key=lambda word: -sum(set(word.encode().translate(worth))))


def checked(found: _Found | None) -> _Found:
    if found is None:
        raise Stopped
    return found
