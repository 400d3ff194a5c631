"""Tests of what each hand holds. None of them depends on the order within a hand."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.finding import Finding, strongest, times
from kibitz.fair.auditor.battery.places import Places, count_into, frequencies
from kibitz.fair.auditor.battery.repeats import judge_repeats, likeliest
from kibitz.fair.auditor.deck import Deck, Integers


def spans(sizes: Sequence[int]) -> dict[str, slice]:
    """The places of each hand of two or more, by a name that can start a sentence."""
    if len(sizes) == 1:
        return {"The hand": slice(0, sizes[0])}
    return {
        f"The hand at places {start + 1} to {stop}": slice(start, stop)
        for start, stop in pairwise(accumulate(sizes, initial=0))
        if stop - start > 1
    }


def hand_totals(places: Places, deck: Deck, hands: dict[str, slice]) -> list[Finding]:
    """How often each kind and each group comes to each hand, in all and in parts of the file."""
    table, periods = places.table, places.periods()
    rows, row_names = places.runs_and_groups()
    by_kind: list[Finding] = []
    by_group, by_period = [], []
    for hand, span in hands.items():
        size, seen = span.stop - span.start, table[:, span].sum(axis=1)
        where = f" in {hand.lower()}" if size < places.length else ""
        by_kind += frequencies(seen, places.deals, size, deck.counts, places.names, where)
        worst = distributions.drawn(rows @ seen, places.deals, size, rows @ deck.counts, len(deck))
        detail = f"{row_names[worst.cell[0]]} is in {hand.lower()} {times(worst)}."
        by_group.append(Finding("regions", worst, detail, "some items are steered to a hand"))
        for period, part in periods.items():
            seen, deals = part[:, span].sum(axis=1), int(part[:, 0].sum())
            worst = distributions.drawn(seen, deals, size, deck.counts, len(deck))
            detail = (
                f"In {period}, {hand.lower()} has {places.names[worst.cell[0]]} {times(worst)}."
            )
            by_period.append(Finding("periods", worst, detail, "a bias that comes and goes"))
    return strongest(by_kind) + strongest(by_group) + strongest(by_period)


class Variety:
    """How many different ranks, suits or kinds a hand holds: few mean pairs, or flushes."""

    def __init__(self, deck: Deck, hands: dict[str, slice]) -> None:
        self.deck, self.hands = deck, hands
        self.histograms = {
            (hand, family): np.zeros(span.stop - span.start + 1, int)
            for hand, span in hands.items()
            for family in deck.families.keys() & {"kind", "rank", "suit"}
        }

    def add(self, kinds: Integers) -> None:
        for (hand, family), histogram in self.histograms.items():
            groups = np.sort(self.deck.numbered_families[family][kinds[:, self.hands[hand]]])
            different = 1 + np.count_nonzero(np.diff(groups), axis=1)
            histogram += np.bincount(different, minlength=len(histogram))

    def findings(self) -> list[Finding]:
        return strongest(self._judge(*key) for key in sorted(self.histograms))

    def _judge(self, hand: str, family: str) -> Finding:
        histogram = self.histograms[hand, family]
        copies = np.bincount(self.deck.numbered_families[family][self.deck.order])
        pmf = distributions.occupancy(tuple(copies.tolist()), len(histogram) - 1)
        mean = distributions.total(histogram, pmf)
        return Finding(
            "variety",
            mean,
            f"{hand} averages {mean.observed:.3f} {family}s, against {mean.expected:.3f}.",
            "like items are kept apart" if mean.z > 0 else "like items are dealt together",
        )


class RepeatedHands:
    """Deals that give every hand the same contents as an earlier deal did."""

    def __init__(self, deck: Deck, sizes: Sequence[int]) -> None:
        self.deck, self.sizes = deck, sizes
        self.hand_at = np.repeat(np.arange(len(sizes)), sizes)
        shape = len(sizes), len(deck.names)
        self.weights = np.random.default_rng(1).integers(1 << 64, size=shape, dtype=np.uint64)
        self.fingerprints: list[NDArray[np.uint64]] = []

    def add(self, kinds: Integers) -> None:
        self.fingerprints.append(self.weights[self.hand_at, kinds].sum(axis=1))

    def findings(self) -> Iterator[Finding]:
        chance = collision_chance(self.deck, self.sizes)
        yield judge_repeats("A deal", np.concatenate(self.fingerprints), chance, self.deck.distinct)


def collision_chance(deck: Deck, sizes: Sequence[int]) -> float:
    """The chance that two deals give the same hands. With copies and several hands, a bound."""
    orders = math.prod(map(math.factorial, sizes))
    if deck.distinct:
        return orders / math.perm(len(deck), sum(sizes))
    ways = np.ones(1, object)  # that two hands of each size are alike, among the kinds so far
    for copies in deck.counts.tolist():
        alike = np.array([math.comb(copies, n) ** 2 for n in range(copies + 1)], object)
        ways = np.convolve(ways, alike)[: sizes[0] + 1]
    first_hand: float = ways[sizes[0]] / math.comb(len(deck), sizes[0]) ** 2
    one_order = max(likeliest(deck.counts, sum(sizes))[-1], 1e-300)
    return math.exp(min(math.log(first_hand), math.log(one_order) + math.log(orders)))


class CarryOver:
    """How many of each hand's items were in each hand of the deal before."""

    def __init__(self, size: int, sizes: Sequence[int]) -> None:
        self.size, self.sizes, self.deals = size, np.array(sizes), 0
        self.hand_at = np.repeat(np.arange(len(sizes), dtype=np.int16), sizes)
        self.table = np.zeros((len(sizes) + 1, len(sizes)), np.int32)  # the last row: not drawn
        self.last: Integers = np.empty((0, sum(sizes)), np.int16)

    def add(self, orders: Integers) -> None:
        rows = np.concatenate([self.last, orders])
        self.last, before, after = rows[-1:], rows[:-1], rows[1:]
        was_in = np.full((len(before), self.size), len(self.sizes), np.int16)
        np.put_along_axis(was_in, before, self.hand_at[None], 1)
        count_into(self.table, np.take_along_axis(was_in, after, 1), self.hand_at)
        self.deals += len(after)

    def findings(self) -> Iterator[Finding]:
        sizes = self.sizes
        worst = distributions.drawn(self.table[:-1], self.deals, sizes, sizes[:, None], self.size)
        before, after = (hand + 1 for hand in worst.cell)
        detail = f"An item of hand {before} is in hand {after} of the next deal {times(worst)}."
        yield Finding("echoes", worst, detail, "each deal depends on the last")
