"""Games as the kernels see them: from the mover's side, with each position's features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.go.board import Board
from kibitz.go.search import weights
from kibitz.go.search.backend import Backend
from kibitz.go.search.options import Options
from kibitz.go.training.games import Floats, Games

Ints = NDArray[np.int32]


class Examples(NamedTuple):
    """A row for each position, all on one size of board."""

    planes: Ints
    places: Ints  # four in the playouts' table for each point, or -1
    elsewhere: Ints
    policy: Floats
    ownership: Floats
    komi: Floats  # what the mover is given
    lead: Floats  # on the board
    win: Floats

    def part(self, rows: slice | NDArray[np.int64]) -> "Examples":
        return Examples._make(column[rows] for column in self)

    @property
    def size(self) -> int:
        return round(float(self.planes.shape[1] ** 0.5))


def examples_of(games: Games, stop: Stop = bool) -> Examples:
    """Raises `Stopped`."""
    size, count = games.size, len(games.move)
    backend = Backend(Options(), size)
    points, planes = list(backend.points.values()), backend.kernels.Planes(size)
    unweighted = memoryview(bytearray(4 * weights.PLAYOUT_WEIGHTS)).cast("f")
    learned = backend.kernels.LearnedPolicy(size, backend.kernels.Stream((1, 2, 3, 4)), unweighted)
    bits, elsewhere = np.zeros((count, size * size), np.int32), np.zeros(count, np.int32)
    places = np.full((count, 4 * size * size), -1, np.int32)
    for row, (number, move) in enumerate(zip(games.number, games.move, strict=True)):
        if number == 0 or row == 0:
            if stop():
                raise Stopped
            stones = backend.stones(Board(size))
        planes.describe(stones, bits[row].data)
        elsewhere[row] = learned.describe(stones, places[row].data)
        stones.move(points[int(move)])
    sign = np.where(games.number % 2, -1, 1).astype(np.float32)
    win = np.where(sign > 0, games.win, 1 - games.win)
    return Examples(
        bits, places, elsewhere, games.policy, games.ownership * sign[:, None],
        -sign * games.komi, sign * (games.lead + games.komi), win,
    )  # fmt: skip


def drawn(sets: Sequence[Examples], points: int, rng: np.random.Generator) -> Examples:
    """Up to so many points' worth of one set, which is chosen by its share of the positions."""
    counts = np.array([len(x.win) for x in sets])
    examples = sets[rng.choice(len(sets), p=counts / counts.sum())]
    count = len(examples.win)
    return examples.part(rng.choice(count, min(count, points // examples.size**2), replace=False))
