"""Luck over many games: totals with intervals, and a test of the draws."""

import math
from dataclasses import dataclass

import numpy as np

from kibitz.core.chances import Z95
from kibitz.scrabble.reviews.results import Luck

_ORDINARY = 0.35  # a share of players that is no news


@dataclass(frozen=True)
class Amount:
    """A fair bag gives from `low` to `high`, 95 times in 100."""

    actual: float
    expected: float
    low: float
    high: float


@dataclass(frozen=True)
class Fortune:
    """A player's own draws. `net` is their luck in games won, less their opponents'."""

    games: int
    draws: int
    wins: Amount
    equity: Amount
    blanks: Amount
    esses: Amount
    net: Amount
    percentile: float  # of `net`: the share of players who would be less lucky
    p_value: float  # of equity, blanks and S's together, against the opponents'
    one_sided: int  # games with only one side's racks
    sentence: str


class Tally:
    def __init__(self) -> None:
        self._counts = np.zeros(5, int)  # games, draws, blanks, S's, and one-sided games
        self._excess, self._covariance = np.zeros((2, 4)), np.zeros((2, 4, 4))

    def add(self, own: Luck | None, opponents: Luck | None) -> None:
        if own:
            self._counts += 1, own.draws, own.blanks, own.esses, opponents is None
            for side, luck in enumerate(filter(None, (own, opponents))):
                self._excess[side] += luck.excess
                self._covariance[side] += luck.covariance

    def fortune(self) -> Fortune | None:
        from scipy.special import chdtrc

        games, draws, blanks, esses, one_sided = self._counts.tolist()
        if not draws:
            return None
        excess, variances = self._excess[0].tolist(), self._covariance[0].diagonal().tolist()
        wins, equity, *tiles = map(_amount, [*excess[:2], blanks, esses], excess, variances)
        net, covariance = self._excess[0] - self._excess[1], self._covariance.sum(axis=0)
        below = (1 + math.erf(net[0] / math.sqrt(2 * covariance[0, 0] + 1e-12))) / 2
        freedom = np.linalg.matrix_rank(covariance[1:, 1:])
        distance = net[1:] @ np.linalg.pinv(covariance[1:, 1:]) @ net[1:]
        p_value = float(chdtrc(freedom, distance)) if freedom else 1.0
        balance = _amount(float(net[0]), float(net[0]), covariance[0, 0])
        return Fortune(
            games,
            draws,
            wins,
            equity,
            tiles[0],
            tiles[1],
            balance,
            below,
            p_value,
            one_sided,
            _sentence(below),
        )


def _amount(actual: float, excess: float, variance: float) -> Amount:
    expected, margin = actual - excess, Z95 * math.sqrt(variance)
    return Amount(actual, expected, expected - margin, expected + margin)


def _sentence(below: float) -> str:
    share, word = min((below, "unlucky"), (1 - below, "lucky"))
    if share > _ORDINARY:
        return "This is ordinary luck."
    if share < 1e-6:
        return f"Fewer than one player in a million is this {word}."
    return f"One player in {float(f'{round(1 / share):.2g}'):,.0f} is this {word}."
