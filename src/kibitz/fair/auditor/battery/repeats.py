"""Tests of deals that come again, which is how a small seed shows."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.finding import Finding, strongest, times
from kibitz.fair.auditor.deck import Integers

_DAY = 86_400_000
_RARE = 0.01  # repeats expected in a part of the deals that is worth a look of its own


class _Fingerprints:
    """A 64-bit number for a run of places in each deal."""

    def __init__(self, places: range) -> None:
        self.places = places
        self.weights = np.random.default_rng(1).integers(1 << 64, size=len(places), dtype=np.uint64)
        self.pieces: list[NDArray[np.uint64]] = []

    def add(self, rows: Integers) -> None:
        part = rows[:, self.places.start : self.places.stop]
        self.pieces.append(part.astype(np.uint64) @ self.weights)

    def all(self) -> NDArray[np.uint64]:
        return np.concatenate(self.pieces)


def likeliest(copies: Integers, length: int) -> list[float]:
    """The chance of the likeliest run of 1, 2, ... `length` items."""
    heap, left = sorted(-int(x) for x in copies), int(copies.sum())
    chances = [1.0]
    for drawn in range(length):
        chances.append(chances[-1] * -heapq.heapreplace(heap, heap[0] + 1) / (left - drawn))
    return chances[1:]


def expected_repeats(deals: int, chance: float) -> float:
    """How many deals equal an earlier one, if each possible deal has this chance."""
    if deals * chance < 1e-4:
        return math.comb(deals, 2) * max(chance, 2.0**-62)  # fingerprints can also collide
    return deals + math.expm1(deals * math.log1p(-chance)) / chance


class Repeats:
    def __init__(self, copies: Integers, shape: tuple[int, int]) -> None:
        self.deals, self.length = shape
        self.size, self.distinct = int(copies.sum()), copies.max() == 1
        self.chances = likeliest(copies, self.length)
        rare = (n for n, x in enumerate(self.chances, 1) if expected_repeats(self.deals, x) < _RARE)
        few = next(rare, self.length)
        runs = {"A deal": range(self.length)}
        if few < self.length - 1:
            runs[f"A deal's first {few}"] = range(few)
            runs[f"A deal's last {few}"] = range(self.length - few, self.length)
        self.runs = {name: _Fingerprints(places) for name, places in runs.items()}

    def add(self, kinds: Integers) -> None:
        for run in self.runs.values():
            run.add(kinds)

    def findings(self) -> list[Finding]:
        return strongest(
            judge_repeats(
                name,
                run.all(),
                self.chances[len(run.places) - 1],
                self.distinct or len(run.places) == self.size,
            )
            for name, run in self.runs.items()
        )


def judge_repeats(
    name: str, prints: NDArray[np.uint64], chance: float, are_equally_likely: bool
) -> Finding:
    """`chance` is that of two fingerprints being equal: exact if all are equally likely."""
    deals, different = len(prints), 1 + int(np.count_nonzero(np.diff(np.sort(prints))))
    repeats, expected = deals - different, expected_repeats(deals, chance)
    if not are_equally_likely:
        found = distributions.poisson(repeats, math.comb(deals, 2) * chance, upper_only=True)
    elif deals * chance <= 1:
        found = distributions.poisson(repeats, expected)
    else:  # the deals that never came say the same thing more sharply
        possible = round(1 / chance)
        found = distributions.poisson(possible - different, possible * (1 - chance) ** deals)
        found = replace(found, observed=repeats, expected=expected)
    bug = "deals that were seen before are avoided"
    if found.z > 0 and repeats:
        bug = _why(prints, repeats)
    return Finding("repeats", found, f"{name} came again {times(found)}.", bug)


def _why(prints: NDArray[np.uint64], repeats: int) -> str:
    deals, in_a_row = len(prints), (prints[1:] == prints[:-1]).sum()
    if repeats > 1 and np.unique(prints, return_counts=True)[1].max() > 1 + 0.9 * repeats:
        return "one deal keeps coming back: a fixed seed, or a deck that is sometimes not shuffled"
    # One seed would make every deal but one a repeat, and 64 bits would make none.
    bits = optimize.brentq(lambda x: expected_repeats(deals, 2**-x) - repeats, 1e-9, 64)
    if 2 * in_a_row > repeats and bits > 2:
        return "a seed from a clock that ticks more slowly than the deals, or a deal logged twice"
    if bits < 12:
        return f"only about {2**bits:,.0f} different deals can come"
    if repeats > 9 and abs(math.log(2**bits / _DAY)) < 3 / math.sqrt(repeats):
        return "a seed of milliseconds since midnight: about 86,400,000 different deals"
    return f"a small seed, of about {bits:.0f} bits"


class Openings:
    """Every order of the first few items, as many as the deals can fill."""

    def __init__(self, size: int, shape: tuple[int, int]) -> None:
        self.deals, length = shape
        fits = (
            n
            for n in range(length + 1)
            if math.perm(size, min(n, 12)) * distributions.FULL_CELL <= self.deals
        )
        self.few = max(fits, default=0)
        self.possible = math.perm(size, self.few)
        self.prints = _Fingerprints(range(self.few))

    def add(self, orders: Integers) -> None:
        self.prints.add(orders)

    def findings(self) -> Iterator[Finding]:
        if self.few < 2:
            return
        counts = np.unique(self.prints.all(), return_counts=True)[1]
        expected = self.deals / self.possible
        statistic = float((counts.astype(float) ** 2).sum()) / expected - self.deals
        found = distributions.chi_square(max(0, statistic), self.possible - 1)
        yield Finding(
            "openings",
            found,
            f"The orders of the first {self.few} items are {statistic / found.expected:,.2f} times "
            f"as uneven as chance makes them; {len(counts):,} of {self.possible:,} came.",
            "some orders are likelier than others" if found.z > 0 else "the deals are evened out",
        )
