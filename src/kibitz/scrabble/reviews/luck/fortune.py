"""Luck over many games: totals with intervals, and a test of the draws."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kibitz.core.chances import Z95
from kibitz.scrabble.reviews.luck import fair_bags
from kibitz.scrabble.reviews.results import Luck

_ORDINARY = 0.35  # a share of players that is no news
_SUSPICIOUS = 0.01  # a p-value
_FEWEST_GAMES = 5  # whose luck in games won is near enough to normal, to say how rare it is


@dataclass(frozen=True)
class Amount:
    """A fair bag gives from `low` to `high`, 95 times in 100."""

    actual: float
    expected: float
    low: float
    high: float

    @property
    def side(self) -> int:
        """-1 below the range, 1 above it, and 0 within it."""
        return (self.actual > self.high + 1e-9) - (self.actual < self.low - 1e-9)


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
    notes: tuple[str, ...] = ()  # how the other amounts and the test agree with it


class Tally:
    def __init__(self) -> None:
        self._counts = np.zeros(5, int)  # games, draws, blanks, S's, and one-sided games
        self._excess, self._covariance = np.zeros((2, 4)), np.zeros((2, 4, 4))
        self._deals: list[fair_bags.Deal] = []

    def add(self, own: Luck | None, opponents: Luck | None) -> None:
        if own:
            self._counts += 1, own.draws, own.blanks, own.esses, opponents is None
            for side, luck in enumerate(filter(None, (own, opponents))):
                self._excess[side] += luck.excess
                self._covariance[side] += luck.covariance
            if own.chances and len(self._deals) < fair_bags.MOST_GAMES:
                self._deals.append(fair_bags.deal_of(own, opponents))

    def fortune(self) -> Fortune | None:
        games, draws, blanks, esses, one_sided = self._counts.tolist()
        if not draws:
            return None
        excess, variances = self._excess[0].tolist(), self._covariance[0].diagonal().tolist()
        wins, equity, *tiles = map(_amount, [*excess[:2], blanks, esses], excess, variances)
        net, covariance = self._excess[0] - self._excess[1], self._covariance.sum(axis=0)
        below = (1 + math.erf(net[0] / math.sqrt(2 * covariance[0, 0] + 1e-12))) / 2
        p_value = fair_bags.p_value(net[1:], covariance[1:, 1:], self._deals)
        balance = _amount(float(net[0]), float(net[0]), covariance[0, 0])
        found = Fortune(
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
            _sentence(below, balance.actual, games),
        )
        return replace(found, notes=tuple(_notes(found)))


def _amount(actual: float, excess: float, variance: float) -> Amount:
    expected, margin = actual - excess, Z95 * math.sqrt(variance)
    return Amount(actual, expected, expected - margin, expected + margin)


def _sentence(below: float, net: float, games: int) -> str:
    share, word = min((below, "unlucky"), (1 - below, "lucky"))
    if share > _ORDINARY:
        return "In games won, this is ordinary luck."
    if games < _FEWEST_GAMES:
        return f"In games won, this side was {word}: the draws were worth {net:+.2f} to it."
    if share < 1e-6:
        return f"In games won, fewer than one player in a million is this {word}."
    return f"In games won, one player in {float(f'{round(1 / share):.2g}'):,.0f} is this {word}."


def _notes(luck: Fortune) -> Iterator[str]:
    """Tiles make points, points win games, and the opponents draw too. Where an amount is outside
    its range and the next in that chain is not, say why."""
    for name, amount in ("blanks", luck.blanks), ("S's", luck.esses):
        if amount.side not in (0, luck.equity.side):
            yield (
                f"The {name} were unusually {'many' if amount.side > 0 else 'few'}, but the other "
                f"tiles count too: the racks as a whole came to {luck.equity.actual:+,.0f} points."
            )
    if luck.equity.side not in (0, luck.wins.side):
        yield (
            f"The luck in points was unusually {_quality(luck.equity)}, but points win games only "
            f"while they are in doubt: in games it came to {luck.wins.actual:+,.2f}."
        )
    if luck.wins.side not in (0, luck.net.side):
        yield (
            f"This side's own luck in games was unusually {_quality(luck.wins)}, but the "
            f"opponents' counts too: theirs was {luck.wins.actual - luck.net.actual:+,.2f}."
        )
    verdict, rest = "fit a fair bag", ""
    if luck.p_value < _SUSPICIOUS:
        verdict = "are unlike those of a fair bag"
    elif any(x.side for x in (luck.blanks, luck.esses, luck.equity, luck.wins, luck.net)):
        rest = ", which itself puts one row in 20 outside its range"
    whose = "This side's" if luck.one_sided == luck.games else "Beside the opponents', the"
    yield f"{whose} blanks, S's and points together {verdict} (p = {luck.p_value:.2g}){rest}."
    if luck.one_sided:
        yield (
            f"In {luck.one_sided:,} of {luck.games:,} games only this side's racks are recorded. "
            "What the opponents were keeping out of the bag is then only estimated."
        )


def _quality(amount: Amount) -> str:
    return "good" if amount.side > 0 else "bad"
