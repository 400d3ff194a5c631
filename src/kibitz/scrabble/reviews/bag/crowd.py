"""A crowd of honest players, each of whom makes every draw again from a fair bag."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.reviews.bag.redraws import COLUMNS, ROWS, Redrawn, Share
from kibitz.scrabble.simulation.wins import Floats

SIZE = 10_000  # with the real player, who is the first
_MORE_IS_WORSE = "floods", "poor_run", "losing_run"
_DIGITS = 6  # so that equal totals are equal


class Standing(NamedTuple):
    """`worse`, `same` and `better` are shares of the honest players."""

    actual: float
    expected: float
    low: float  # 95 in 100 of them are from `low` to `high`
    high: float
    worse: float
    same: float
    better: float


class Crowd:
    def __init__(self) -> None:
        self.draws = self.estimated = 0
        self._random = np.random.default_rng(0)
        self._totals = np.zeros((SIZE, len(COLUMNS)))
        self._tiles = np.zeros((SIZE, 3))  # as in a `Share`
        self._runs = _Runs()

    def add(self, draws: Iterable[Redrawn], share: Share) -> None:
        """One game, in which each takes as many tiles as the player did."""
        size = min(sum(share.drawn), sum(share.offered))
        tiles = self._random.multivariate_hypergeometric(share.offered, size, SIZE)
        tiles[0] = share.drawn
        self._tiles += tiles
        for draw in draws:
            rows = self._random.integers(ROWS, size=SIZE)
            rows[0] = 0
            self._totals += draw.values[rows]
            if draw.is_poor is not None:
                self._runs.add(draw.is_poor[rows])
            self.draws += 1
            self.estimated += not draw.is_exact

    def measures(self) -> dict[str, Floats]:
        """Each player's. Points are for a rack, and the rest are in all."""
        (points, bingos, floods), (blanks, esses, _) = self._totals.T, self._tiles.T
        return {
            "points": (points / self.draws).round(_DIGITS),
            "blanks": blanks,
            "esses": esses,
            "bingos": bingos,
            "floods": floods,
            "poor_run": self._runs.longest,
        }


class _Runs:
    def __init__(self) -> None:
        self._now, self.longest = np.zeros(SIZE), np.zeros(SIZE)

    def add(self, goes_on: NDArray[np.bool_]) -> None:
        self._now = (self._now + 1) * goes_on
        self.longest = np.maximum(self.longest, self._now)


def losing_runs(is_lost: Sequence[bool]) -> Floats:
    """Each honest player has the same losses, in any order."""
    random, runs, left = np.random.default_rng(0), _Runs(), np.full(SIZE, sum(is_lost))
    for played, really in enumerate(is_lost):
        lost = random.integers(len(is_lost) - played, size=SIZE) < left
        lost[0] = really
        left -= lost
        runs.add(lost)
    return runs.longest


def standing(name: str, values: Floats) -> Standing:
    actual, others = float(values[0]), values[1:]
    low, high = np.quantile(others, [0.025, 0.975], method="inverted_cdf").tolist()
    shares = [float(x.mean()) for x in (others < actual, others == actual, others > actual)]
    ordered = shares[::-1] if name in _MORE_IS_WORSE else shares
    return Standing(actual, float(others.mean()), low, high, *ordered)


def worst_of_many(measures: dict[str, Floats]) -> float:
    """The share of the crowd whose own worst measure is as rare as the player's worst.

    This is Westfall and Young's correction, which allows for measures that go together.
    """
    as_bad = []
    for name, values in measures.items():
        merits = -values if name in _MORE_IS_WORSE else values
        as_bad.append(np.sort(merits).searchsorted(merits, "right"))
    worst = np.min(as_bad, axis=0)
    return float((worst <= worst[0]).mean())
