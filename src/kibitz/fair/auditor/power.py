"""The smallest faults that some deals would most likely have shown."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.contents import collision_chance
from kibitz.fair.auditor.battery.repeats import expected_repeats, likeliest
from kibitz.fair.auditor.deck import Deck

_POWER = 0.9


def nothing_detectable() -> dict[str, float | None]:
    return dict.fromkeys(("forced", "excess", "seed_bits"))


def detectable(
    deck: Deck, shape: tuple[int, int], hands: Sequence[int] | None, level: float
) -> dict[str, float | None]:
    """`Audit.detectable`, for a known deck. `level` is the p at which one test fails."""
    deals, length = shape
    found = nothing_detectable()
    # The commonest item in the largest hand is the hardest case.
    size, copies = max(hands or [1]), int(deck.counts.max())
    trials, rate = min(size, copies), max(size, copies) / len(deck)
    cells = len(deck.names) * (2 * len(hands) if hands else length)
    biased = _rate_that_shows(deals * trials, rate, level / (2 * cells))
    absent = float(distributions.hypergeometric(len(deck), copies, size)[0])
    if biased is not None and (biased - rate) * trials < absent:
        found.update(forced=(biased - rate) * trials / absent, excess=biased / rate - 1)
    chance = collision_chance(deck, hands) if hands else likeliest(deck.counts, length)[-1]
    if chance < 1 and 6 * expected_repeats(deals, chance) <= level:
        # One repeat is enough. The bits are rounded down, so the claim is safe.
        found["seed_bits"] = math.floor(math.log2(math.comb(deals, 2) / -math.log(1 - _POWER)))
    return found


def _rate_that_shows(trials: int, expected: float, level: float) -> float | None:
    """The rate at which a binomial count would most likely be too high."""
    least = math.ceil(trials * expected) + 1
    counts = np.arange(least, min(trials, least + 8 * math.isqrt(least) + 50) + 1)
    failing = counts[special.betainc(counts, trials - counts + 1, expected) <= level]
    if not len(failing):
        return None
    return float(special.betaincinv(failing[0], trials - failing[0] + 1, _POWER))
