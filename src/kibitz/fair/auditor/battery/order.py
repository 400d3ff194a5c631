"""Tests of what is left of the starting order.

Items are numbered by where they start, so a fair deal is a uniformly random arrangement of
numbers, and each statistic has a known distribution.
"""

from collections.abc import Iterator

import numpy as np

from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.finding import Finding, strongest, times
from kibitz.fair.auditor.deck import Integers

# What each statistic counts in a deal, and what too few and too many mean.
_MEANINGS = {
    "descents": (
        "steps down",
        "sorting by random keys that often tie, or with a random comparison",
        "sorting by random keys that often tie, in reverse",
    ),
    "rising sequences": (
        "breaks between rising sequences",
        "too few riffles",
        "too few riffles, dealt from the bottom",
    ),
    "fixed points": (
        "items in their starting places",
        "items are kept from staying put: an index that is off by one",
        "too few swaps, so that some items never move",
    ),
    "successions": (
        "items that still follow their neighbour",
        "neighbours are kept apart",
        "clumps survive, as in cuts, overhand shuffles or too few swaps",
    ),
    "reversed successions": (
        "items that come just before the one that they followed",
        "neighbours are kept apart",
        "clumps survive in reverse, as in cuts, overhand shuffles or too few swaps",
    ),
}


def inverse(orders: Integers) -> Integers:
    """Where each number stands, in whole deals."""
    places = np.empty_like(orders)
    np.put_along_axis(places, orders, np.arange(orders.shape[1], dtype=orders.dtype)[None], 1)
    return places


def inversions(orders: Integers) -> Integers:
    """How many pairs are out of order, in each deal."""
    columns = np.ascontiguousarray(orders.T)
    counts = np.zeros(columns.shape, np.int16)
    for gap in range(1, len(columns)):
        counts[gap:] += columns[:-gap] > columns[gap:]
    found: Integers = counts.sum(axis=0)
    return found


class Order:
    def __init__(self, size: int, length: int) -> None:
        self.length = length
        self.nulls = {
            "descents": distributions.descents(length),
            "fixed points": distributions.matches(length, size),
            "successions": distributions.matches(length - 1, size),
            "reversed successions": distributions.matches(length - 1, size),
        }
        if length == size:
            self.nulls["rising sequences"] = distributions.descents(length)
        self.histograms = {name: np.zeros(len(pmf), int) for name, pmf in self.nulls.items()}
        self.deals = self.inversions = self.odd = 0

    def add(self, orders: Integers) -> None:
        steps = np.diff(orders, axis=1)
        hits = {
            "descents": steps < 0,
            "fixed points": orders == np.arange(self.length, dtype=orders.dtype),
            "successions": steps == 1,
            "reversed successions": steps == -1,
        }
        if "rising sequences" in self.nulls:
            hits["rising sequences"] = np.diff(inverse(orders), axis=1) < 0
        for name, histogram in self.histograms.items():
            counts = np.minimum(np.count_nonzero(hits[name], axis=1), len(histogram) - 1)
            histogram += np.bincount(counts, minlength=len(histogram))
        counts = inversions(orders)
        self.deals += len(orders)
        self.inversions += int(counts.sum())
        self.odd += int((counts & 1).sum())

    def findings(self) -> Iterator[Finding]:
        for name in self.nulls:
            yield from strongest(self._statistic(name))
        n = self.length
        variance = n * (n - 1) * (2 * n + 5) / 72 / self.deals
        found = distributions.sub_gaussian(self.inversions / self.deals, n * (n - 1) / 4, variance)
        yield Finding(
            "inversions",
            found,
            f"{found.observed / found.expected / 2:.3%} of pairs are out of their starting order, "
            "against 50% expected.",
            "the deals lean toward their starting order, or its reverse",
        )
        found = distributions.extreme(self.odd, self.deals, 0.5)
        detail = f"A deal is an odd number of swaps from the start {times(found)}."
        yield Finding("parity", found, detail, "a fixed count of swaps")

    def _statistic(self, name: str) -> Iterator[Finding]:
        counted, if_few, if_many = _MEANINGS[name]
        mean = distributions.total(self.histograms[name], self.nulls[name])
        detail = f"A deal averages {mean.observed:.3f} {counted}, against {mean.expected:.3f}."
        yield Finding(name, mean, detail, if_many if mean.z > 0 else if_few)
        end = distributions.tails(self.histograms[name], self.nulls[name])
        high, value = end.cell
        detail = f"A deal has {value} or {'more' if high else 'fewer'} {counted} {times(end)}."
        rare = end.observed < 0.1 * self.deals and end.expected < 1e-4 * end.observed
        bug = if_many if high == (end.z > 0) else if_few
        yield Finding(name, end, detail, "some deals are hardly shuffled at all" if rare else bug)
