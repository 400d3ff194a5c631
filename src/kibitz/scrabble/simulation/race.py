"""Compare candidates on shared deals, and drop those that are clearly beaten.

Only differences on the same deals are used, as a deal's luck cancels in them. A candidate's static
value counts as a few rollouts. One that is dropped keeps its distance behind the leader of the
time, so it can never come out ahead by having seen luckier deals.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from kibitz.scrabble.simulation.wins import Floats

_NORMAL = NormalDist()
_SHIFTS = [(n / 3, math.exp(-((n / 3) ** 2))) for n in range(-9, 10)]  # a normal curve, in steps


class Standing(NamedTuple):
    candidate: int
    win: float
    error: float  # standard
    equity: float
    rollouts: int
    gap_error: float  # of its distance behind the leader


class _Dropped(NamedTuple):
    leader: int
    behind: Standing  # with the win and the equity less the leader's


class Race:
    def __init__(
        self, wins: Floats, equities: Floats, trust: int, noise: float, sureness: float
    ) -> None:
        """The first two are the priors, which are worth `trust` rollouts. `noise` is a guess at one
        rollout's standard deviation. A candidate is beaten at `sureness` standard errors behind."""
        self.active = np.arange(len(wins))
        self.rollouts, self._trust = 0, trust
        self._priors, self._noise, self._sureness = np.array([wins, equities]), noise, sureness
        self._sums, self._products = np.zeros((2, len(wins))), np.zeros((len(wins), len(wins)))
        self._dropped: list[_Dropped] = []

    def add(self, wins: Floats, equities: Floats) -> None:
        """A row for each deal, and a column for each active candidate."""
        self.rollouts += len(wins)
        self._sums += wins.sum(axis=0), equities.sum(axis=0)
        self._products += np.einsum("ij,ik->jk", wins, wins)  # `@` would start threads of its own

    def drop(self, keep: int = 1, pinned: int | None = None, tolerance: float = 0) -> None:
        """The beaten ones, apart from the best `keep` and the `pinned` one.

        With a `tolerance`, so are those that could be expected to add less than that to the
        leader's chance. It grows with the field, as each rival has the less chance of being best.
        """
        leader, *others = self._leading()
        least = tolerance * math.sqrt(len(self.active) / 2)
        beaten = [
            x
            for x in others[keep - 1 :]
            if x.candidate != pinned and (self.is_beaten(x, leader) or _promise(x, leader) < least)
        ]
        for x in reversed(beaten):
            behind = x._replace(win=x.win - leader.win, equity=x.equity - leader.equity)
            self._dropped.append(_Dropped(leader.candidate, behind))
        if beaten:
            kept = ~np.isin(self.active, [x.candidate for x in beaten])
            self.active, self._products = self.active[kept], self._products[kept][:, kept]
            self._sums, self._priors = self._sums[:, kept], self._priors[:, kept]

    def is_beaten(self, standing: Standing, leader: Standing) -> bool:
        return leader.win - standing.win > self._sureness * standing.gap_error

    def standings(self) -> list[Standing]:
        """Best first."""
        found = {x.candidate: x for x in self._leading()}
        for leader, behind in reversed(self._dropped):
            ahead = found[leader]
            found[behind.candidate] = behind._replace(
                win=ahead.win + behind.win,
                equity=ahead.equity + behind.equity,
                error=math.hypot(ahead.error, behind.gap_error),
            )
        return sorted(found.values(), key=lambda x: -x.win)

    def _leading(self) -> list[Standing]:
        n, weight = self.rollouts, self.rollouts + self._trust
        means = self._sums / n if n else self._priors
        shift = (means - self._priors).mean(axis=1, keepdims=True)  # the priors give no level
        pull = self._trust / weight if self._noise else 0
        wins, equities = means + pull * (self._priors + shift - means)
        leader = int(wins.argmax())
        scatter = self._products - n * np.outer(means[0], means[0])
        own = scatter.diagonal()
        scatters = np.array([own, own + own[leader] - 2 * scatter[leader]]).clip(0)
        errors = np.sqrt(scatters + self._trust * self._noise**2) / weight
        errors[0] *= math.sqrt(weight / max(n, 1))
        rows = zip(self.active.tolist(), *np.array([wins, equities, *errors]).tolist(), strict=True)
        standings = [Standing(x, win, error, equity, n, gap) for x, win, equity, error, gap in rows]
        return sorted(standings, key=lambda x: -x.win)


def _promise(standing: Standing, leader: Standing) -> float:
    """The expected value of finding out for sure which of the two is better."""
    if not standing.gap_error:
        return 0
    behind = (leader.win - standing.win) / standing.gap_error
    return standing.gap_error * (_NORMAL.pdf(behind) - behind * _NORMAL.cdf(-behind))


def confidence(standings: list[Standing]) -> float:
    """That the first is best. Half of each lead's variance is the first's own, which all share."""
    first, *others = standings
    leads = [(first.win - x.win) / x.gap_error for x in others if x.gap_error]
    return math.fsum(
        weight * math.prod((1 + math.erf(lead + shift)) / 2 for lead in leads)
        for shift, weight in _SHIFTS
    ) / math.fsum(weight for _, weight in _SHIFTS)
