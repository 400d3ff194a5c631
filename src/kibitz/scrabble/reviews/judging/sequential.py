"""A sequential test of whether any rival beats the move that was made by more than the line.

It is given each rival's gain over that move on shared deals, in chance of winning and in points. It
looks at them after fixed numbers of deals, and ends once the cost is far enough from the line. Far
enough is three standard errors at first, and narrows to 1.2 by the last deal. What is left around
the line is the indifference zone, where the verdict is "unsure". Two runs can contradict each other
only if they end on opposite sides of the whole zone.

The best of many noisy rivals looks better than it is. So before each batch of deals one rival is
nominated, and the cost is what the nominees then gain on deals that played no part in choosing
them. A mistake must be shown by that cost, and a good move against every rival's own mean.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chances import Z95
from kibitz.scrabble.reviews.judging.findings import AS_LIKELY, POINTS_LINE, WIN_LINE, verdict_of
from kibitz.scrabble.reviews.results import Interval
from kibitz.scrabble.simulation.wins import Floats

WIN, POINTS = range(2)  # the rows of gains
_FIRST_LOOK, _GROWTH = 24, 1.4
_LEAST, _LEAST_SHARE = 200, 1 / 50  # deals, and of the most deals: so that a cost is worth stating
_WIDEST, _NARROWEST, _NARROWING = 3.0, 1.2, 2.5  # see `_sureness`
_RIVALS_A_DEAL = 2  # with more of them, a deal counts as more than one
_POINTS_NOISE, _POINTS_SURPRISE = 25, 30  # as a `Prior` has them for the chance
_RACKS_NOISE = 1.07  # errors are so much wider, as the opponent's racks are themselves a sample
_NO_BETTER = np.array([[0.001], [0.4]])  # a rival must be able to top the nominee by this much


class Prior(NamedTuple):
    gains: Floats  # by WIN and POINTS, and by rival
    trust: int  # the deals that they are worth
    noise: float  # a guess at the standard deviation of one deal's gain in chance
    surprise: float  # errors allow for one deal that gains this much, and has not come up yet


class Lines(NamedTuple):
    """Which costs can make a mistake."""

    win: bool = True
    points: bool = False


class Cost(NamedTuple):
    value: float
    interval: Interval


def cost_of(gain: float, error: float) -> Cost:
    low, value, high = (max(float(gain + x * Z95 * error), 0.0) for x in (-1, 0, 1))
    return Cost(value, (low, high))


class CostTest:
    def __init__(self, prior: Prior, lines: Lines, most: int) -> None:
        """It ends after the `most` deals, or fewer if many rivals stay level to the end."""
        count = prior.gains.shape[1]
        self.rivals = np.arange(count)  # those that still need deals
        self.deals, self.verdict = 0, verdict_of(False, False, False)
        self.gains = prior.gains.copy()  # a rival that was dropped keeps its last
        self.nominee = 0
        self._prior, self._lines, self._most = prior, lines, most
        self._least = min(max(_LEAST, _LEAST_SHARE * most), most)
        self._noise = np.array([[prior.noise], [_POINTS_NOISE]])
        self._sums, self._products = np.zeros((2, count)), np.zeros((2, count, count))
        self._fresh, self._fresh_sums = 0, np.zeros((2, 2, 1))  # the nominees' gains, and squares
        self._look, self._spent = min(_FIRST_LOOK, most), 0.0

    @property
    def has_looked(self) -> bool:
        return self.deals >= min(_FIRST_LOOK, self._most)

    @property
    def wanted(self) -> int:
        """The deals until the next look; none if the test is over."""
        return self._look - self.deals

    def add(self, gains: Floats) -> None:
        """By WIN and POINTS, by deal, and by each of the `rivals`. No more than are `wanted`."""
        if self.deals >= _FIRST_LOOK:
            own = gains[..., self.rivals == self.nominee]
            self._fresh += gains.shape[1]
            self._fresh_sums += own.sum(axis=1), (own**2).sum(axis=1)
        self._spent += gains.shape[1] * self._weight
        self.deals += gains.shape[1]
        self._sums += gains.sum(axis=1)
        self._products += np.einsum("mdi,mdj->mij", gains, gains)
        if not self.wanted:
            self._take_a_look()

    def costs(self) -> tuple[Cost, Cost]:
        """In chance of winning, and in points."""
        gains, errors = self._nominees()
        return cost_of(gains[WIN, 0], errors[WIN, 0]), cost_of(gains[POINTS, 0], errors[POINTS, 0])

    def _take_a_look(self) -> None:
        sureness, weight = self._sureness(), self.deals + self._prior.trust
        gains = (self._sums + self._prior.trust * self._prior.gains[:, self.rivals]) / weight
        scatter = self._products - np.einsum("mi,mj->mij", self._sums, self._sums) / self.deals
        own = np.einsum("mii->mi", scatter)
        doubt = self._prior.trust * self._noise**2
        evidence = self._evidence(gains, self._errors(own + doubt, weight))
        merits = self._merits(gains)
        first = int(merits.argmax())
        self.gains[:, self.rivals], self.nominee = gains, int(self.rivals[first])

        cost, error = self._nominees()
        shown = self._evidence(cost, error).max()
        is_over = bool(shown > sureness and (cost > Z95 * error).any())
        is_under = evidence.max() < -sureness and shown < 0
        self.verdict = verdict_of(is_over, is_under, self._merits(cost)[0] <= 0)
        if self.deals >= self._least and (self.verdict != "unsure" or self._spent >= self._most):
            return

        gaps = self._errors(own + own[:, [first]] - 2 * scatter[:, first] + doubt, weight)
        may_top = gains - gains[:, [first]] + sureness * gaps > _NO_BETTER
        may_top[POINTS] |= gains[WIN] > gains[WIN, first] + _NO_BETTER[WIN]
        is_kept = np.logical_or(*((evidence > -sureness) & may_top))
        is_kept[np.argsort(-merits)[: 2 if self.deals < self._least else 1]] = True
        is_kept[first] = True
        self._keep(is_kept)
        look = max(round(self.deals * _GROWTH), self.deals + _FIRST_LOOK // 2)
        last = self.deals + (self._most - self._spent) / self._weight
        self._look = min(look, math.ceil(self._least if self.deals < self._least else last))

    @property
    def _weight(self) -> float:
        """What a deal counts as."""
        return max(len(self.rivals) / _RIVALS_A_DEAL, 1) if self.deals >= self._least else 1

    def _sureness(self) -> float:
        """In standard errors. An early look needs more, as later ones could still overturn it."""
        to_come = max(math.log(self._most / self._spent), 0)
        return min(math.sqrt(_NARROWEST**2 + _NARROWING * to_come), _WIDEST)

    def _nominees(self) -> tuple[Floats, Floats]:
        """Their mean gains, and the errors of those. At first, there is only the leader's own."""
        if self._fresh < _FIRST_LOOK // 2:
            errors = self._errors(self.deals * self._noise**2, self.deals)
            return self.gains[:, [self.nominee]], errors
        sums, squares = self._fresh_sums
        return sums / self._fresh, self._errors(squares - sums**2 / self._fresh, self._fresh)

    def _evidence(self, gains: Floats, errors: Floats) -> Floats:
        """How many standard errors each gain is over each line."""
        over = (gains - np.array([[WIN_LINE], [POINTS_LINE]])) / errors
        over[POINTS] = np.minimum(over[POINTS], (gains[WIN] + AS_LIKELY) / errors[WIN])
        return np.where(np.array(self._lines)[:, None], over, -np.inf)

    def _merits(self, gains: Floats) -> Floats:
        """Each gain as a share of the line that it is nearest to crossing."""
        by_win: Floats = gains[WIN] / WIN_LINE
        if not self._lines.points:
            return by_win
        by_points = gains[POINTS] / POINTS_LINE
        by_points = np.where(gains[WIN] > -AS_LIKELY, by_points, np.minimum(by_win, by_points))
        counts = self._lines.win & (gains[WIN] > AS_LIKELY)
        merits: Floats = np.where(counts, np.maximum(by_win, by_points), by_points)
        return merits

    def _keep(self, is_kept: NDArray[np.bool_]) -> None:
        self.rivals, self._sums = self.rivals[is_kept], self._sums[:, is_kept]
        self._products = self._products[:, is_kept][:, :, is_kept]

    def _errors(self, scatter: Floats, deals: int) -> Floats:
        """Of a mean, from the sum of the squares about it."""
        surprise = np.array([[self._prior.surprise], [_POINTS_SURPRISE]])
        errors: Floats = _RACKS_NOISE * np.sqrt(scatter.clip(0) + surprise**2) / deals
        return errors
