"""What players keep, before any move is looked at.

A rack is a leave, filled up at random. The odds of a leave say how much more often it is kept than
it is drawn. Their logarithm is linear in a few of its features, all of which come from the setting,
so one set of weights serves every language.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.engine.engine import backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.racks import tile_rows
from kibitz.scrabble.simulation.racks.tile_rows import EMPTY, Rows, Weights

_MOST_FOR_A_TILE = 9  # points: a blank is worth far more than an S, but is kept no longer
_WIDEST_LOG_ODDS = 5  # for leave values that are unlike those of the fit
_SUBSETS = (np.arange(1 << RACK_SIZE) >> np.arange(RACK_SIZE)[:, None] & 1).astype(np.float32)
_SIZES = _SUBSETS.sum(axis=0).astype(int)


class Habits(NamedTuple):
    """What adds to a leave's log-odds, as `benchmarks.inference keeping` fits it to self-play."""

    sizes: tuple[float, ...] = (0, -0.85, 0.27, 0.74, 0.82, 0.23, -1.53)  # from no tiles to six
    synergy: float = 0.103  # for each point that the tiles are worth together, above their sum
    singles: float = 0.04  # for each point of that sum
    points: float = -0.094  # on the tiles' faces
    vowels: float = -0.259
    # These two are multiplied by the share of the unseen tiles that is on the rack.
    late_synergy: float = 0.046
    late_tiles: float = 0.354


class Keeping:
    """The odds of leaves in one position. Threads may share it."""

    def __init__(self, problem: Problem) -> None:
        habits, tiles, self._engine = Habits(), problem.rules.tiles, problem.engine
        self._kinds = kinds = len(tiles.counts)
        self._size_odds = np.exp(habits.sizes) / np.exp(habits.sizes).sum()
        share = RACK_SIZE / max(len(problem.knowledge.unseen), RACK_SIZE)
        singles = self._values(tile_rows.padded(np.arange(kinds, dtype=np.uint8)[:, None]))[:, 0]
        vowels = [False, *(x in tiles.vowels for x in tiles.alphabet.letters)]
        capped, late = np.minimum(singles, _MOST_FOR_A_TILE), np.full(kinds, share)
        self._by_tile = np.zeros((EMPTY + 1, len(habits) - 1))
        self._by_tile[:kinds].T[:] = -singles, capped, tiles.points, vowels, -singles * share, late
        self._by_value = np.array([1, 0, 0, 0, share, 0])
        self._value = float(self._by_value @ habits[1:])
        self._tiles = (self._by_tile @ habits[1:]).astype(np.float32)

    def sizes(self, count: int) -> NDArray[np.intp]:
        """Of so many leaves, each size in its share."""
        marks = (np.arange(count) + 0.5) / count
        return np.asarray(self._size_odds.cumsum().searchsorted(marks))

    def features(self, leaves: Rows) -> Weights:
        """A column for each of the habits but the sizes."""
        found: Weights = self._by_tile[leaves].sum(axis=1) + self._values(leaves) * self._by_value
        return found

    def odds(self, leaves: Rows) -> Weights:
        """Against other leaves of the same size."""
        logs = self._value * self._values(leaves)[:, 0] + self._tiles[leaves].sum(axis=1)
        return _odds(logs).astype(float)

    def rack_odds(self, racks: Rows) -> Weights:
        """Of full racks, any part of which may have been the leave."""
        logs = self._value * self._values(racks, len(_SIZES)) + self._tiles[racks] @ _SUBSETS
        each = [odds / math.comb(RACK_SIZE, size) for size, odds in enumerate(self._size_odds)]
        shares = np.array([*each, 0], np.float32)[_SIZES]
        return np.asarray(_odds(logs) @ shares, float)

    def _values(self, rows: Rows, width: int = 1) -> NDArray[np.float32]:
        out = np.empty((len(rows), width), np.int32)
        kernel = backend_of(self._engine).kernels.LeaveRows(table_of(self._engine), self._kinds)
        kernel.value(rows.tobytes(), width, out.reshape(-1).data)
        return out.astype(np.float32) / np.float32(POINT)


def _odds(logs: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(np.exp(logs.clip(-_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS)))
