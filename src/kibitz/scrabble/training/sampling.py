"""The part of learning leaves that threads or other machines share: games, and their racks.

Totals are whole numbers, so they come out the same wherever and in whatever order they are added.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine import leaves
from kibitz.scrabble.engine.backend import Backend, Techniques
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.training.sent_words import SentWords
from kibitz.words.sources import Source

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable

Totals = NDArray[np.float64]  # as the kernel's `Tally` keeps them
_GAMES_PER_CALL = 16
_BLOCK = 1 << 16  # rows of the totals
_MOST_UNTALLIED = 64  # games; the racks of more take longer to add than a whole table does


class Samples(NamedTuple):
    """Of some games: racks as the kernel's `RackSampler` gives them, and the totals of others."""

    games: int
    racks: bytearray
    totals: Sequence[NDArray[Any]] = ()  # blocks of each column, in the least type that holds them


class Sampling:
    """A `Job`. Pickled, it carries its word list, rules and leaves."""

    def __init__(
        self, backend: Backend, source: Source | None, playing: leaves.Leaves, seed: int
    ) -> None:
        self._backend, self._source, self._playing, self._seed = backend, source, playing, seed
        self._table = leaves.open_table(backend.kernels, playing)

    def __call__(self, games: range, stop: Stop) -> Samples:
        parts = []
        for first in range(0, len(games), _GAMES_PER_CALL):
            if stop():
                raise Stopped
            parts.append(self._sample(games[first : first + _GAMES_PER_CALL]))
        return self.combine(parts)

    def combine(self, parts: Sequence[Samples]) -> Samples:
        games = sum(part.games for part in parts)
        if games <= _MOST_UNTALLIED:
            return Samples(games, bytearray().join(part.racks for part in parts))
        tiles = self._backend.rules.tiles
        totals = np.zeros(2 * leaves.table_size(tiles, leaves.deepest(tiles)))
        for part in parts:
            self.add(part, totals)
        return Samples(games, bytearray(), [_narrowed(block) for block in _blocks(totals)])

    def add(self, samples: Samples, totals: Totals) -> None:
        if samples.totals:
            for block, more in zip(_blocks(totals), samples.totals, strict=True):
                block += more
        kinds = len(self._backend.rules.tiles.counts)
        tally = self._backend.kernels.Tally(self._shares, totals.data, kinds)
        tally.add(memoryview(samples.racks).cast("q"), self._shares, RACK_SIZE)

    @cached_property
    def _shares(self) -> "LeaveTable":
        """Each tile's share of a rack's equity, rounded. With it, the pool is one rack."""
        tiles = self._backend.rules.tiles
        pool = (sum(tiles.counts) + 2 * RACK_SIZE) / 2  # tiles off the board, in mid-game
        depth, singles = leaves.deepest(tiles), slice(leaves.table_size(tiles, 1))
        values = np.frombuffer(leaves.tables_of(self._playing).arrays["values"], np.int32)
        shares = np.zeros(leaves.table_size(tiles, depth), np.int32)
        shares[singles] = (values[singles] * (RACK_SIZE / pool)).round()
        table: LeaveTable = self._backend.kernels.LeaveTable(shares.data, len(tiles.counts), depth)
        return table

    def _sample(self, games: range) -> Samples:
        backend, table = self._backend, self._table
        racks = backend.kernels.Stream(seed_key(self._seed)[::-1])  # apart from the bag's streams
        with backend.workspace() as workspace:
            sampler = backend.kernels.RackSampler(
                workspace.search, new_bag(backend, self._seed), table, table
            )
            return Samples(len(games), bytearray(sampler.sample(games.start, games.stop, racks)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (
            SentWords.of(self._source),
            self._backend.rules,
            self._playing,
            self._seed,
        )


def _blocks(totals: Totals) -> list[Totals]:
    rows = totals.reshape(-1, 2)
    return [column for n in range(0, len(rows), _BLOCK) for column in rows[n : n + _BLOCK].T]


def _narrowed(block: Totals) -> NDArray[Any]:
    """Most leaves are rare, so this makes the totals a third of the size."""
    return block.astype(np.min_scalar_type(-1 - int(abs(block).max())))


def _arrived(words: SentWords, rules: Rules, playing: leaves.Leaves, seed: int) -> Sampling:
    return Sampling(Backend(words.opened(rules), rules, Techniques()), None, playing, seed)
