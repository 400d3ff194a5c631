"""The kernels, with their tables, for some answers and guesses."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from kibitz.core.errors import InputError, whole_number
from kibitz.core.io.tables import zeros
from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.wordle.clues import GREEN, Clue, marks
from kibitz.wordle.solver.table import Table, checked, packed_demands, polling

if TYPE_CHECKING:
    from kibitz.wordle.kernels.search import Search

NO_WAY = 1 << 28  # as a cost
EXACT = 0  # as a width
USUAL_MEMORY = 1000  # megabytes, as are the next two
_LEAST_MEMORY, _BESIDE_THE_TABLES = 128, 60
_THREAD_BYTES = 2 << 20  # beside its stacks
_MEMO_BYTES, _LEAST_MEMO = 200, 1 << 16  # for the square of the largest set's size; in all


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
        self._table, self._hard = Table(answers, guesses, build), hard
        self.words, size = self._table.words, self._table.bytes
        room = (
            whole_number("the memory, in MB,", memory, _LEAST_MEMORY, 1 << 20) - _BESIDE_THE_TABLES
        ) * 10**6
        if (spare := room - size) < _LEAST_MEMO:
            raise InputError(
                f"{len(answers):,} answers and {len(self.words):,} guesses need "
                f"{size // 10**6 + _BESIDE_THE_TABLES + 10:,} MB; the cap on memory is {memory:,}"
            )
        self._table.fill(stop)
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
            search = self._table.kernels.Search(
                self._table.patterns, self._memo, self._hard, node.tries
            )
        answers, demanded = array("i", node.answers), node.clues if self._hard else ()
        try:
            with polling(stop) as poll:
                search.begin(memoryview(answers), node.tries, *packed_demands(demanded), poll)
                yield search
        finally:
            self._idle.append((tries, search))
