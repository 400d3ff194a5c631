"""The kernels, with their tables, for some answers and guesses."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from string import ascii_lowercase
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from kibitz.core.errors import InputError, whole_number
from kibitz.core.io.tables import zeros
from kibitz.core.native import builds
from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.wordle.clues import GREEN, Clue, demands, marks

if TYPE_CHECKING:
    from kibitz.wordle.kernels.search import Search

_Found = TypeVar("_Found")
NO_WAY = 1 << 28  # as a cost
EXACT = 0  # as a width
USUAL_MEMORY = 1000  # megabytes, as are the next two
_LEAST_MEMORY, _BESIDE_THE_TABLES = 128, 60
_VECTOR, _ROWS_AT_ONCE = 128, 128
_THREAD_BYTES = 2 << 20  # beside its stacks
_MEMO_BYTES, _LEAST_MEMO = 200, 1 << 16  # for the square of the largest set's size; in all
_CODES = bytes(x & 31 for x in range(256))


class Node(NamedTuple):
    """What is left of a game."""

    answers: tuple[int, ...]
    tries: int
    clues: tuple[Clue, ...] = ()


class Searcher:
    """Threads may share one. Words are numbered, answers first. Searches may raise `Stopped`."""

    def __init__(
        self,
        answers: Sequence[str],
        guesses: Sequence[str],
        hard: bool,
        memory: int = USUAL_MEMORY,
        build: str | None = None,
        stop: Stop = bool,
    ) -> None:
        self.words = list(dict.fromkeys([*answers, *_likeliest_first(guesses, answers)]))
        self._hard = hard
        self._kernels, length = builds.load("wordle", build), len(answers[0])
        self._stride = -(-len(self.words) // _VECTOR) * _VECTOR
        size = len(answers) * self._stride * (2 if length > 5 else 1)  # bytes for each pair
        room = (
            whole_number("the memory, in MB,", memory, _LEAST_MEMORY, 1 << 20) - _BESIDE_THE_TABLES
        ) * 10**6
        if (spare := room - size) < _LEAST_MEMO:
            raise InputError(
                f"{len(answers):,} answers and {len(self.words):,} guesses need "
                f"{size // 10**6 + _BESIDE_THE_TABLES + 10:,} MB; the cap on memory is {memory:,}"
            )
        text = "".join(self.words).encode().translate(_CODES)
        letters = b"".join(
            text[place::length].ljust(self._stride, b"\0") for place in range(length)
        )
        self._rows = zeros(size + 4 * _VECTOR)
        self._patterns = self._kernels.Patterns(
            length, len(answers), len(self.words), bytearray(letters), self._rows
        )
        for first in range(0, len(answers), _ROWS_AT_ONCE):
            if stop():
                raise Stopped
            self._patterns.fill(first, min(first + _ROWS_AT_ONCE, len(answers)))
        self._level_bytes = 52 * len(answers) + 8 * len(self.words)
        self._spare, self._memo = spare, zeros(_LEAST_MEMO).cast("Q")
        self._idle: list[tuple[int, Search]] = []

    def make_room(self, largest: int, tries: int = 0, threads: int = 1) -> int:
        """For searches of sets up to this size; a table that is too large is slow to touch.
        Returns how many of the threads the memory allows."""
        each = _THREAD_BYTES + (tries + 1) * self._level_bytes
        threads = max(min(threads, self._spare // 2 // each), 1)
        spare = min(self._spare - threads * each, 1 << 33)
        wanted = max(min(_MEMO_BYTES * largest**2, spare), _LEAST_MEMO)
        self._memo, self._idle = zeros(1 << wanted.bit_length() - 1).cast("Q"), []
        return threads

    def groups(self, node: Node, word: str) -> dict[str, Node]:
        """By colours, less the group in which the word is the answer."""
        found = defaultdict(list)
        for answer in node.answers:
            found[marks(word, self.words[answer])].append(answer)
        found.pop(GREEN * len(word), None)
        return {
            shown: Node(tuple(answers), node.tries - 1, (*node.clues, Clue(word, shown)))
            for shown, answers in found.items()
        }

    def best_cost(self, node: Node, width: int, stop: Stop, limit: int = NO_WAY) -> int:
        """The least, if it is under the limit; or else the limit."""
        if node.tries < 1:
            return NO_WAY
        with self.at(node, stop) as search:
            return min(checked(search.best_cost(limit, width)), limit)

    @contextmanager
    def at(self, node: Node, stop: Stop) -> Iterator["Search"]:
        if stop():
            raise Stopped
        try:
            tries, search = self._idle.pop()
        except IndexError:
            tries = -1
        if tries < node.tries:
            tries = node.tries
            search = self._kernels.Search(self._patterns, self._memo, self._hard, node.tries)
        errors: list[BaseException] = []

        def poll() -> bool:
            try:  # signal handlers run here, and may raise
                return bool(stop())
            except BaseException as error:
                errors.append(error)
                return True

        greens, needs = demands(node.clues if self._hard else ())
        by_place = sum(ord(letter) % 32 << 8 * place for place, letter in greens.items())
        in_order = int.from_bytes("".join(sorted(needs.elements())).encode().translate(_CODES))
        search.begin(memoryview(array("i", node.answers)), node.tries, by_place, in_order, poll)
        try:
            yield search
        finally:
            self._idle.append((tries, search))
            if errors:
                raise errors[0]


def _likeliest_first(guesses: Sequence[str], answers: Sequence[str]) -> list[str]:
    """By how common their different letters are."""
    text = "".join(answers)
    ranked = "".join(sorted(ascii_lowercase, key=text.count)).encode()
    worth = bytes.maketrans(ranked, bytes(8 + n + n * n // 8 for n in range(26)))
    return sorted(guesses, key=lambda word: -sum(set(word.encode().translate(worth))))


def checked(found: _Found | None) -> _Found:
    if found is None:
        raise Stopped
    return found
