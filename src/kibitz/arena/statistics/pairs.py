"""The statistics of pairs of games.

A pair is one sample: its two games share their luck. `counts[i]` is the number of pairs in which
A took the share `i / (len(counts) - 1)`. Nothing is assumed of their distribution: the likelihood
of a mean is that of the best-fitting distribution with that mean. It allows for outcomes not yet
seen, so a few equal results never look certain.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from kibitz.core.errors import InputError

ELO_LIMIT = 2000  # stands for "no bound"
SPRT_ERRORS = 0.05
_MARGIN = 1e-12
_MOST_STEPS = 1000


def expected_score(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float:
    if not expected_score(-ELO_LIMIT) < score < expected_score(ELO_LIMIT):
        return math.copysign(ELO_LIMIT, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def mean(counts: Sequence[int]) -> float:
    return sum(i * count for i, count in enumerate(counts)) / (len(counts) - 1) / sum(counts)


def log_likelihood(counts: Sequence[int], score: float) -> float:
    """The empirical log-likelihood of a mean score, measured from that of the observed mean.

    The best-fitting distribution divides each observed frequency by `1 + multiplier * offset`.
    """
    from scipy.optimize import brentq

    terms = [(n, i / (len(counts) - 1) - score) for i, n in enumerate(counts) if n]

    def derivative(multiplier: float) -> float:
        return sum(n * offset / (1 + multiplier * offset) for n, offset in terms)

    # Past these, some outcome would have a negative probability.
    low, high = -(1 - _MARGIN) / (1 - score), (1 - _MARGIN) / score
    if derivative(low) <= 0:
        multiplier = low
    elif derivative(high) >= 0:
        multiplier = high
    else:
        multiplier = brentq(derivative, low, high, maxiter=_MOST_STEPS)
    return -sum(n * math.log1p(multiplier * offset) for n, offset in terms)


def interval(counts: Sequence[int], miss: float = 0.05) -> tuple[float, float]:
    """The mean scores that the pairs do not rule out."""
    from scipy.optimize import brentq

    z = NormalDist().inv_cdf(1 - miss / 2)
    # Few pairs need a wider limit, much as Student's t is wider than the normal.
    limit = z * z / 2 * (1 + 1.5 / sum(counts))

    def room(score: float) -> float:
        return log_likelihood(counts, score) + limit

    least, most = expected_score(-ELO_LIMIT), expected_score(ELO_LIMIT)
    middle = min(max(mean(counts), least), most)
    if room(middle) <= 0:  # even the limit of the scale is ruled out
        return (0.0, least) if middle == least else (most, 1.0)
    low = brentq(room, least, middle) if room(least) < 0 else 0.0
    high = brentq(room, middle, most) if room(most) < 0 else 1.0
    return low, high


def elo_estimate(counts: Sequence[int]) -> tuple[float, float, float]:
    """The difference, and its 95% interval. A clean sweep counts as half a game less."""
    low, high = map(elo_of, interval(counts))
    margin = 0.25 / sum(counts)
    return elo_of(min(max(mean(counts), margin), 1 - margin)) + 0.0, low, high


class Sprt(NamedTuple):
    """Wald's sequential test of whether the difference is `high` Elo or only `low`."""

    low: float
    high: float

    @classmethod
    def checked(cls, bounds: Sequence[float]) -> "Sprt":
        if len(bounds) != 2 or not -1000 <= bounds[0] < bounds[1] <= 1000:
            raise InputError(
                f"an SPRT needs LOW below HIGH, both from -1000 to 1000 Elo, not {tuple(bounds)}"
            )
        return cls(*bounds)

    def log_ratio(self, counts: Sequence[int]) -> float:
        low, high = (log_likelihood(counts, expected_score(elo)) for elo in self)
        return high - low

    def verdict(self, counts: Sequence[int]) -> str | None:
        """ "high" or "low", once either is known. Long tests are looked at less often."""
        pairs = sum(counts)
        if not pairs or pairs % (1 + pairs // 128):
            return None
        return verdict_of(self.log_ratio(counts))


def verdict_of(log_ratio: float) -> str | None:
    if abs(log_ratio) < math.log((1 - SPRT_ERRORS) / SPRT_ERRORS):
        return None
    return "high" if log_ratio > 0 else "low"


def check_anchor(anchor: str | None, elo: float) -> None:
    if not math.isfinite(elo) or (elo and anchor is None):
        raise InputError(f"an anchor's Elo needs an anchor and a number, not {elo}")
