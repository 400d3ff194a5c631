"""Many racks or leaves in one array: a row of seven places for each, the empty places last."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from kibitz.fair.seeded import seed_key
from kibitz.scrabble.rules.rules import RACK_SIZE

EMPTY = 255
Rows = NDArray[np.uint8]
Weights = NDArray[np.float64]


def generator(seed: int) -> "np.random.Generator":
    return np.random.default_rng(seed_key(seed))


def repeated(tiles: bytes, count: int) -> Rows:
    return np.tile(np.frombuffer(tiles, np.uint8), (count, 1))


def padded(tiles: Rows) -> Rows:
    """Sorted, and seven wide."""
    rows = np.full((len(tiles), RACK_SIZE), EMPTY, np.uint8)
    rows[:, : tiles.shape[1]] = tiles
    rows.sort()
    return rows


def dealt(random: "np.random.Generator", pool: bytes, size: int, count: int) -> Rows:
    """So many draws of `size` tiles, in the order drawn."""
    tiles = repeated(pool, count)
    flat, starts = tiles.reshape(-1), np.arange(count) * len(pool)
    for place in range(size):
        chosen = starts + random.integers(place, len(pool), count)
        tiles[:, place], flat[chosen] = flat[chosen], tiles[:, place].copy()
    return tiles[:, :size]


def draws(pool: bytes, size: int, most: int) -> tuple[Rows, Weights] | None:
    """Every different draw of some tiles, and in how many ways it can be made; or None if there
    are over `most`."""
    copies, different = sorted(Counter(pool).items()), np.ones(1)
    for _, count in copies:
        different = np.convolve(different, np.ones(count + 1))[: size + 1]
    if different[size] > most:
        return None
    # A draw takes a kind's copies in order, and the kinds in order.
    listed = [(tile, n, count) for tile, count in copies for n in range(min(count, size))]
    tile, copy, count = np.array(listed, int).reshape(-1, 3).T
    gaps = np.arange(len(tile)) - np.arange(-1, len(tile))[:, None]
    follows = (gaps == 1) | (gaps > 1) & (copy == 0)
    rows, ways, last = np.empty((1, 0), np.uint8), np.ones(1), np.array([-1])
    for _ in range(size):
        shorter, last = follows[last + 1].nonzero()
        rows = np.column_stack([rows[shorter], tile[last].astype(np.uint8)])
        ways = ways[shorter] * (count - copy)[last] / (copy + 1)[last]
    return rows, ways


def tally(rows: Rows, weights: Weights) -> dict[bytes, float]:
    """The share of the weight that each different row has."""
    words = np.full((len(rows), 8), EMPTY, np.uint8)
    words[:, :RACK_SIZE] = rows
    different, which = np.unique(words.view("<u8").ravel(), return_inverse=True)
    shares, empty = np.bincount(which, weights) / weights.sum(), bytes([EMPTY])
    keys = [x.rstrip(empty) for x in different.view("V8").tolist()]
    return dict(zip(keys, shares.tolist(), strict=True))
