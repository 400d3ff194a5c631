"""How surprising a count would be in fair deals.

Each chance here is exact or an upper bound, however few the deals, except for `chi_square`, which
is used only where its cells are full.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, special

Floats = NDArray[np.float64]
FULL_CELL = 10
MOST_MATCHES = 50  # more than this in one deal count as this many
_SHORTLIST = 6
_SMOOTH = 20  # degrees of freedom; with fewer, a perfect fit is too likely for the approximation


@dataclass(frozen=True)
class Significance:
    p: float  # two-sided, and corrected for the cells that were looked at
    z: float  # signed; it orders the chances that are too small to tell apart
    observed: float
    expected: float
    cell: tuple[int, ...] = ()

    def among(self, tries: int) -> Self:
        """Bonferroni's correction, for being the most surprising of several."""
        return replace(self, p=min(1.0, self.p * tries))

    @property
    def rank(self) -> tuple[float, float]:
        return self.p, -abs(self.z)


def extreme(counts: ArrayLike, trials: ArrayLike, rates: ArrayLike) -> Significance:
    """The most surprising of some binomial counts.

    By Hoeffding (1956), this also bounds sums of unequal trials with the same mean, and so sums
    of hypergeometric counts.
    """
    seen, tries, rate = np.broadcast_arrays(np.atleast_1d(counts), trials, np.clip(rates, 0, 1))
    mean = tries * rate
    deviance = 2 * (special.kl_div(seen, mean) + special.kl_div(tries - seen, tries - mean))

    def judged(index: Any) -> Significance:
        cell = tuple(map(int, np.unravel_index(index, seen.shape)))
        k, n, p = int(seen[cell]), int(tries[cell]), float(rate[cell])
        at_least = special.betainc(k, n - k + 1, p) if k else 1.0
        at_most = special.betaincc(k + 1, n - k, p) if k < n else 1.0
        z = math.copysign(math.sqrt(max(0, deviance[cell])), k - n * p)
        return Significance(2 * float(min(at_least, at_most)), z, k, n * p, cell)

    listed = min(_SHORTLIST, seen.size)
    shortlist = np.argpartition(deviance.ravel(), -listed)[-listed:]
    return min(map(judged, shortlist), key=lambda x: x.rank).among(seen.size)


def drawn(
    counts: ArrayLike, deals: int, size: ArrayLike, copies: ArrayLike, whole: int
) -> Significance:
    """The most extreme of some totals of `copies` items, in hands of `size` out of `whole`.

    A hypergeometric count has as few trials as its smaller side.
    """
    return extreme(counts, deals * np.minimum(copies, size), np.maximum(copies, size) / whole)


def total(histogram: NDArray[Any], pmf: Floats) -> Significance:
    """Chernoff's bound on the sum of a statistic that has this distribution in each deal."""
    values = np.arange(len(pmf))
    deals = int(histogram.sum())
    observed, expected = float(histogram @ values) / deals, float(pmf @ values)
    offsets, logs = values[pmf > 0] - observed, np.log(pmf[pmf > 0])
    best = optimize.minimize_scalar(
        lambda tilt: np.logaddexp.reduce(logs + tilt * offsets), bounds=(-20, 20), method="bounded"
    )
    log_p = min(0.0, deals * float(best.fun))
    z = math.copysign(math.sqrt(-2 * log_p), observed - expected)
    return Significance(min(1.0, 2 * math.exp(log_p)), z, observed, expected)


def tails(histogram: NDArray[Any], pmf: Floats) -> Significance:
    """Too many or too few deals at an end. The cell is (0, v) for <= v and (1, v) for >= v."""

    def both_ways(x: NDArray[Any]) -> NDArray[Any]:
        return np.stack([x.cumsum(), x[::-1].cumsum()[::-1]])

    counts, rates = both_ways(histogram), both_ways(pmf)
    near_end = rates <= 0.5  # the rest repeat these, with rounding errors
    return extreme(counts * near_end, histogram.sum(), np.where(near_end, rates, 0))


def sub_gaussian(observed: float, expected: float, variance: float) -> Significance:
    """For a sum whose tails are no heavier than a normal one's: of uniforms, or of random signs."""
    z = (observed - expected) / math.sqrt(variance) if variance else 0.0
    return Significance(min(1.0, 2 * math.exp(-z * z / 2)), z, observed, expected)


def poisson(observed: int, mean: float, *, upper_only: bool = False) -> Significance:
    """A bound for any sum of independent trials that has this mean."""
    at_least = special.pdtrc(observed - 1, mean) if observed else 1.0
    at_most = 1.0 if upper_only else special.pdtr(observed, mean)
    z = math.copysign(math.sqrt(2 * abs(special.kl_div(observed, mean))), observed - mean)
    return Significance(min(1.0, 2 * float(min(at_least, at_most))), z, observed, mean)


def chi_square(statistic: float, freedom: float, *, upper_only: bool = False) -> Significance:
    """The chance is doubled again, to allow for the approximation."""
    at_most = 1.0 if upper_only or freedom < _SMOOTH else special.chdtr(freedom, statistic)
    p = 4 * float(min(special.chdtrc(freedom, statistic), at_most))
    spread = 2 / (9 * freedom)  # Wilson and Hilferty's cube root
    z = ((statistic / freedom) ** (1 / 3) - 1 + spread) / math.sqrt(spread)
    return Significance(min(1.0, p), z, statistic, freedom)


@cache
def descents(length: int) -> Floats:
    """The distribution of the number of steps down in a random order: Euler's triangle."""
    pmf = np.ones(1)
    for n in range(2, length + 1):
        steps = np.arange(n)
        pmf = ((steps + 1) * np.append(pmf, 0) + (n - steps) * np.append(0, pmf)) / n
    return pmf


@cache
def matches(places: int, size: int) -> Floats:
    """The distribution of how many places hold one given item each, out of `size` items."""
    most = min(places, 2 * MOST_MATCHES)
    moments = [Fraction(math.comb(places, r), math.perm(size, r)) for r in range(most + 1)]
    pmf = [  # by inclusion and exclusion
        sum((-1) ** (r - j) * math.comb(r, j) * moments[r] for r in range(j, most + 1))
        for j in range(MOST_MATCHES + 1)
    ]
    return np.array(pmf, float)


@cache
def occupancy(copies: tuple[int, ...], size: int) -> Floats:
    """The distribution of how many groups a hand holds, given the items in each group."""
    ways = np.zeros((size + 1, size + 1))  # by the items drawn, and the groups among them
    ways[0, 0] = 1
    for items in copies:
        before = ways.copy()
        for taken in range(1, min(items, size) + 1):
            ways[taken:, 1:] += float(math.comb(items, taken)) * before[:-taken, :-1]
    pmf: Floats = ways[size] / ways[size].sum()
    return pmf


@cache
def hypergeometric(size: int, copies: int, drawn: int) -> Floats:
    ways = (math.comb(copies, j) * math.comb(size - copies, drawn - j) for j in range(drawn + 1))
    whole = math.comb(size, drawn)
    return np.array([x / whole for x in ways])
