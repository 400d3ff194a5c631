"""What each alphagram would earn in the long run, from the few times that most are played.

Ranked by their own totals, 7-letter words come out in a worse order than by probability. So a
Poisson regression says what such letters usually earn, and each total is drawn toward that by
empirical Bayes. No total is moved by more than two standard errors, so that a word which is unlike
the rest, such as QAT, keeps its place.
"""

import numpy as np
from scipy.optimize import minimize

from kibitz.scrabble.study.ranking.formed import Array
from kibitz.scrabble.study.ranking.playability import Earnings

_PENALTY = 4.0  # on each squared weight: before any games, a letter is worth a factor of about 1.6
_LEAST_VARIANCE = 0.05  # of an alphagram's worth, over what the regression says
_FARTHEST = 2  # standard errors


def expected_points(earned: Earnings, letters: Array, ways: Array, words: Array) -> Array:
    """For each alphagram, given its `letters`, the `ways` to draw it, and its count of `words`."""
    expected, drawn = np.zeros(len(ways)), ways > 0
    if not earned.points.any():
        return expected
    unit = earned.squares.sum() / earned.points.sum()  # in which a total varies as a count does
    totals, letters = earned.points[drawn] / unit, letters[drawn]
    counts = [(letters == x).sum(axis=1) for x in np.unique(letters)]
    usual = _regression(totals, np.log(ways[drawn]), [*counts, np.log(words[drawn])])
    variance = max(((totals - usual) ** 2 - usual).sum() / (usual**2).sum(), _LEAST_VARIANCE)
    shrunk = usual * (1 + variance * totals) / (1 + variance * usual)
    reach = _FARTHEST * np.sqrt(earned.squares[drawn] / unit**2 + 1)
    expected[drawn] = unit * shrunk.clip(totals - reach, totals + reach)
    return expected


def _regression(totals: Array, log_ways: Array, others: list[Array]) -> Array:
    """The fitted totals. With few plays to go by, they are in proportion to the ways."""
    features, whole = np.column_stack([log_ways, *others]), totals.sum()

    def log_shares(weights: Array) -> Array:
        logs = log_ways + features @ weights
        shares: Array = logs - logs.max() - np.log(np.exp(logs - logs.max()).sum())
        return shares

    def loss(weights: Array) -> tuple[float, Array]:
        logs = log_shares(weights)
        slope = features.T @ (whole * np.exp(logs) - totals) + _PENALTY * weights
        return _PENALTY * weights @ weights / 2 - totals @ logs, slope

    fit = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B")
    fitted: Array = whole * np.exp(log_shares(fit.x))
    return fitted
