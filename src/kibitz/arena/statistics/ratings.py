"""Rate many players together, by Bradley and Terry's model."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from kibitz.core.chances import Z95

Floats = NDArray[np.float64]
_ELO = 400 / math.log(10)
_SHARES = np.linspace(0, 1, 5)
_PRIOR = 0.25  # of a drawn pair, added to each pairing, which keeps every rating finite


class Pairing(NamedTuple):
    a: int
    b: int
    counts: Sequence[int]


def groups(pairings: Iterable[Pairing]) -> list[list[int]]:
    """The sets of players that games connect. Ratings mean nothing from one to another."""
    found: list[set[int]] = []
    for a, b, _ in pairings:
        joined = {a, b}.union(*(group for group in found if {a, b} & group))
        found = [group for group in found if not group & joined] + [joined]
    return [sorted(group) for group in found]


def rate(
    players: Sequence[int], pairings: Iterable[Pairing], anchor: int | None = None
) -> dict[int, tuple[float, float]]:
    """Each connected player's Elo and the half-width of its 95% interval.

    Both are measured from the anchor, or else from the mean. The widths come from how the pairs
    really scattered, since paired games scatter less than the model's single ones.
    """
    used = [x for x in pairings if x.a in players and x.a != x.b and any(x.counts)]
    if not used:
        return dict.fromkeys(players, (0.0, 0.0))
    unit = np.eye(len(players))
    sides = np.array([unit[players.index(x.a)] - unit[players.index(x.b)] for x in used])
    counts = np.array([x.counts for x in used], float)
    pairs, points = counts.sum(axis=1) + _PRIOR, counts @ _SHARES + _PRIOR / 2

    # Only differences matter, so half the square of the sum is added, to make the least unique.
    def loss(strengths: Floats) -> tuple[float, Floats]:
        leads = sides @ strengths
        value = pairs @ np.logaddexp(0, leads) - points @ leads + strengths.sum() ** 2 / 2
        return value, (pairs * expit(leads) - points) @ sides + strengths.sum()

    def hessian(strengths: Floats) -> Floats:
        expected = expit(sides @ strengths)
        information: Floats = sides.T * (pairs * expected * (1 - expected)) @ sides
        return information + 1

    start = np.zeros(len(players))
    strengths = minimize(loss, start, jac=True, hess=hessian, method="trust-exact", tol=1e-9).x
    expected, inverse = expit(sides @ strengths), np.linalg.inv(hessian(strengths))
    scatter = (counts * (_SHARES - expected[:, None]) ** 2).sum(axis=1)
    scatter += expected * (1 - expected)  # one more pair, as uncertain as one can be
    origin = unit - (unit.mean(axis=0) if anchor is None else unit[players.index(anchor)])
    spread = origin @ inverse @ sides.T
    widths = Z95 * np.sqrt(spread**2 @ scatter)
    elos = origin @ strengths
    return {x: (_ELO * float(elos[i]), _ELO * float(widths[i])) for i, x in enumerate(players)}
