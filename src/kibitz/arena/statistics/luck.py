"""The statistics of pairs of games, less their luck.

An adjusted pair is a real number, which may lie outside 0 to 1: cutting it off would bias the mean.
"""

import math

from kibitz.arena.statistics.pairs import ELO_LIMIT, Sprt, elo_of, expected_score, verdict_of
from kibitz.arena.statistics.results import Adjusted

_TRUST = 0.5  # in a weight of 1, as a sum of squared luck; about five pairs of Scrabble
_LEAST_SCATTER = 0.25  # as if one pair were a game off, so that equal results never look certain
_UNSEEN_SCATTER = 0.125  # for the rare upsets that a short match has not met


class Adjustment:
    """Running totals, of pairs that come in a fixed order.

    Luck counts for less between players who are far apart, so it is weighted by its slope against
    the score. That slope comes from earlier pairs only, which keeps each weighted luck's mean at 0.
    """

    def __init__(self) -> None:
        self._pairs = 0
        self._raw_mean = self._products = self._squares = 0.0
        self._mean = self._scatter = 0.0

    def add(self, score: float, luck: float) -> None:
        """Both are A's, as shares of the pair."""
        value = score - luck * (_TRUST + self._products) / (_TRUST + self._squares)
        self._pairs += 1
        self._products += (score - self._raw_mean) * luck if self._pairs > 1 else 0
        self._squares += luck * luck if self._pairs > 1 else 0
        self._raw_mean += (score - self._raw_mean) / self._pairs
        off = value - self._mean
        self._mean += off / self._pairs
        self._scatter += off * (value - self._mean)

    def estimate(self) -> Adjusted:
        """With Student's interval. For Elo, a clean sweep counts as half a game less."""
        from scipy.special import stdtrit

        if not (pairs := self._pairs):
            return Adjusted(0.5, 0.0, -ELO_LIMIT + 0.0, ELO_LIMIT + 0.0)
        reach = math.inf
        if pairs > 1:
            variance = self._cautious_scatter() / (pairs - 1)
            reach = float(stdtrit(pairs - 1, 0.975)) * math.sqrt(variance / pairs)
        score, margin = min(max(self._mean, 0.0), 1.0), 0.25 / pairs
        elo = elo_of(min(max(score, margin), 1 - margin)) + 0.0
        return Adjusted(score, elo, elo_of(score - reach), elo_of(score + reach))

    def verdict(self, test: Sprt) -> str | None:
        """By the likelihoods of two normal distributions, each with its best-fitting variance."""
        scatter = self._cautious_scatter()
        low, high = (scatter + self._pairs * (self._mean - expected_score(x)) ** 2 for x in test)
        return verdict_of((self._pairs - 1) / 2 * math.log(low / high))

    def _cautious_scatter(self) -> float:
        return max(self._scatter + _UNSEEN_SCATTER, _LEAST_SCATTER)
