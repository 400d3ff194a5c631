"""Test games' draws against fair bags that are dealt out in the same way.

The statistic is the Mahalanobis distance of the luck in points, blanks and S's. Over a few games it
is far from chi-squared, as a bag holds so few of those tiles: two blanks that come early end all
doubt about blanks, and so look like a miracle. Their part of the distance is therefore found by
shuffling. What is left is the worth of many other tiles, which is near enough to normal.
"""

from collections.abc import Sequence

import numpy as np

from kibitz.scrabble.reviews.results import Chance, Luck
from kibitz.scrabble.simulation.racks import tile_rows
from kibitz.scrabble.simulation.wins import Floats

MOST_GAMES = 30  # that are shuffled: more would not change the shape of the distribution
_SHUFFLES = 2000
_RAREST = 5 / _SHUFFLES  # of the p-values that the shuffles can measure
Deal = list[tuple[int, Chance]]  # a game's draws in order: 1 for the player's, -1 for the other's


def deal_of(own: Luck, opponents: Luck | None) -> Deal:
    draws = [(sign, x) for sign, side in ((1, own), (-1, opponents)) if side for x in side.chances]
    return sorted(draws, key=lambda x: x[1].turn)


def p_value(excess: Floats, covariance: Floats, deals: Sequence[Deal]) -> float:
    """Of the points, blanks and S's. Without `deals`, it takes them all to be normal."""
    from scipy.special import chdtrc

    if not (freedom := np.linalg.matrix_rank(covariance)):
        return 1.0
    distance = float(_distance(excess, covariance))
    if_normal = float(chdtrc(freedom, distance))
    if not deals:
        return if_normal
    random = tile_rows.generator(0)
    excesses, covariances = zip(*(_shuffled(x, random) for x in deals), strict=True)
    by_tiles = _distance(np.sum(excesses, axis=0), np.sum(covariances, axis=0))
    shuffled = float(chdtrc(1, np.maximum(distance - by_tiles, 0)).mean())
    return max(shuffled, min(if_normal, _RAREST))


def _distance(excess: Floats, covariance: Floats) -> Floats:
    inverse = np.linalg.pinv(covariance, hermitian=True)
    found: Floats = np.einsum("...i,...ij,...j", excess, inverse, excess)
    return found


def _shuffled(deal: Deal, random: "np.random.Generator") -> tuple[Floats, Floats]:
    """By shuffle: the excess of blanks and S's, and its covariance as a review would find it."""
    first = deal[0][1]
    kinds = np.eye(2).repeat([first.blanks, first.esses], axis=0)
    depths = random.permuted(np.tile(np.arange(first.pool), (_SHUFFLES, 1)), axis=1)[
        :, : len(kinds)
    ]
    excess, covariance, pool = np.zeros((_SHUFFLES, 2)), np.zeros((_SHUFFLES, 2, 2)), first.pool
    for sign, draw in deal:
        pool = min(pool, draw.pool)  # draws that are not recorded take tiles too
        if (left := pool - draw.tiles) <= 0:
            break
        held = (depths < pool) @ kinds
        shares = held / pool
        excess += sign * (held - (depths < left) @ kinds - draw.tiles * shares)
        scatter = shares[:, :, None] * (np.eye(2) - shares[:, None, :])
        covariance += draw.tiles * left / (pool - 1) * scatter
        pool = left
    return excess, covariance
