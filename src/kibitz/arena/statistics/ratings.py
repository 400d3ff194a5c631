"""Rate many players together, by Bradley and Terry's model."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from kibitz.core.chances import Z95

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
    strengths = np.zeros(len(players))
    for _ in range(200):
        expected = 1 / (1 + np.exp(-sides @ strengths))
        inverse = np.linalg.pinv(sides.T * (pairs * expected * (1 - expected)) @ sides, 1e-11)
        step = inverse @ sides.T @ (points - pairs * expected)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    scatter = (counts * (_SHARES - expected[:, None]) ** 2).sum(axis=1)
    scatter += expected * (1 - expected)  # one more pair, as uncertain as one can be
    origin = unit - (unit.mean(axis=0) if anchor is None else unit[players.index(anchor)])
    spread = origin @ inverse @ sides.T
    widths = Z95 * np.sqrt(spread**2 @ scatter)
    elos = origin @ strengths
    return {x: (_ELO * float(elos[i]), _ELO * float(widths[i])) for i, x in enumerate(players)}
