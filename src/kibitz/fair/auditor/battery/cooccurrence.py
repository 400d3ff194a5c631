"""Tests of which items come together."""

import math
from collections.abc import Iterator

import numpy as np

from kibitz.core.errors import quoted
from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.finding import Finding, strongest, times
from kibitz.fair.auditor.battery.places import count_into
from kibitz.fair.auditor.deck import Deck, Integers, tally_rows

_WIDEST_GAP = 4  # one player's next card, at a table of four
_HANDS = (2, 5, 7, 13)


class Neighbours:
    """How often each item comes a few places before each other."""

    def __init__(self, deck: Deck, length: int) -> None:
        self.deck, self.length, self.deals = deck, length, 0
        self.gaps = range(1, min(_WIDEST_GAP, length - 1) + 1)
        self.tables = np.zeros((len(self.gaps), len(deck), len(deck)), np.int32)

    def add(self, orders: Integers) -> None:
        for gap, table in zip(self.gaps, self.tables, strict=True):
            count_into(table, orders[:, :-gap], orders[:, gap:])
        self.deals += len(orders)

    def findings(self) -> Iterator[Finding]:
        size, pairs = len(self.deck), ~np.eye(len(self.deck), dtype=bool)
        rates = (self.length - np.array(self.gaps))[:, None, None] * pairs / pairs.sum()
        worst = distributions.extreme(self.tables, self.deals, rates)
        first, second = (quoted(self.deck.names[self.deck.order[x]]) for x in worst.cell[1:])
        where = f"{worst.cell[0] + 1} places after" if worst.cell[0] else "just after"
        detail = f"{second} comes {where} {first} {times(worst)}."
        yield Finding("neighbours", worst, detail, "some items stick together, or are kept apart")
        expected = self.deals / size
        if size == self.length > 4 and expected >= distributions.FULL_CELL:
            # This counts the neighbours that two deals share, so successions give its variance.
            statistic = float(((self.tables[0][pairs] - expected) ** 2).sum()) / expected
            pmf = distributions.matches(size - 1, size)
            values = np.arange(distributions.MOST_MATCHES + 1)
            mean = (size - 1) ** 2
            variance = 2 * size**2 * float(pmf @ values**2 - (pmf @ values) ** 2)
            found = distributions.chi_square(
                statistic * 2 * mean / variance, 2 * mean**2 / variance
            )
            detail = f"Neighbours are {statistic / mean:,.2f} times as uneven as chance makes them."
            yield Finding("neighbour spread", found, detail, "each item hints at the next")


class Twins:
    """Whether like items stand side by side, against the same deal with its places exchanged.

    The exchange undoes itself, so in a fair deal the difference is as likely to be negative as
    positive, whatever the deck.
    """

    def __init__(self, deck: Deck, length: int) -> None:
        self.families = deck.numbered_families
        self.exchange = np.arange(length)
        self.exchange[1::2] = self.exchange[1::2][::-1].copy()
        self.sums = {name: np.zeros(3) for name in self.families}

    def add(self, kinds: Integers) -> None:
        for name, family in self.families.items():
            groups = family[kinds]
            real, other = (
                np.count_nonzero(x[:, 1:] == x[:, :-1], axis=1)
                for x in (groups, groups[:, self.exchange])
            )
            self.sums[name] += real.sum(), other.sum(), ((real - other) ** 2).sum()

    def findings(self) -> list[Finding]:
        found = {
            name: distributions.sub_gaussian(*map(float, sums)) for name, sums in self.sums.items()
        }
        return strongest(
            Finding(
                "twins",
                x,
                f"Two items of the same {name} are side by side {times(x)}.",
                "like items clump" if x.z > 0 else "like items are kept apart",
            )
            for name, x in found.items()
        )


class PlacePairs:
    """How often each two places hold like items, as one seat's two cards might."""

    def __init__(self, deck: Deck, length: int) -> None:
        self.deck, self.deals, self.families = deck, 0, deck.numbered_families
        self.alike = {name: np.zeros((length, length), int) for name in self.families}

    def add(self, kinds: Integers) -> None:
        for name, family in self.families.items():
            columns = np.ascontiguousarray(family[kinds].T)
            for place in range(1, len(columns)):
                alike = np.packbits(columns[:place] == columns[place], axis=1)
                self.alike[name][place, :place] += np.bitwise_count(alike).sum(axis=1, dtype=int)
        self.deals += len(kinds)

    def findings(self) -> list[Finding]:
        return strongest(map(self._family, self.families))

    def _family(self, name: str) -> Finding:
        sizes, size = np.bincount(self.families[name], self.deck.counts), len(self.deck)
        rate = float(sizes @ (sizes - 1)) / size / (size - 1)
        worst = distributions.extreme(
            self.alike[name], self.deals, rate * np.tri(len(self.alike[name]), k=-1)
        )
        later, earlier = (place + 1 for place in worst.cell)
        detail = f"Places {earlier} and {later} hold the same {name} {times(worst)}."
        return Finding("place pairs", worst, detail, "some places are matched, or kept unlike")


def first_hands(deck: Deck, length: int) -> dict[str, slice]:
    """The first few places, which may be a hand if the line is in the order dealt."""
    sizes = sorted({*_HANDS, length, len(deck) // 2})
    return {
        f"A hand of the first {x}": slice(0, x)
        for x in sizes
        if 1 < x <= min(length, len(deck) - 1)
    }


class Hands:
    """What each of some hands holds: pairs of kinds, and how many of each group."""

    def __init__(self, deck: Deck, hands: dict[str, slice]) -> None:
        self.deck, self.deals = deck, 0
        self.names, self.spans = list(hands), list(hands.values())
        self.sizes = [span.stop - span.start for span in self.spans]
        self.members = np.array(list(deck.groups.values()), np.float32).T
        self.together = np.zeros((len(hands), len(deck.names), len(deck.names)), np.int32)
        self.held = np.zeros(
            (len(hands), len(deck.groups), max(self.sizes, default=0) + 1), np.int32
        )

    def add(self, kinds: Integers) -> None:
        for span, together, held in zip(self.spans, self.together, self.held, strict=True):
            counts = tally_rows(kinds[:, span], len(self.deck.names)).astype(np.float32)
            count_into(held, np.arange(len(held)), (counts @ self.members).astype(np.intp))
            present = np.minimum(counts, 1)
            together += (present.T @ present).astype(np.int32)
        self.deals += len(kinds)

    def findings(self) -> list[Finding]:
        hands = range(len(self.spans))
        return strongest(map(self._pairs, hands)) + strongest(map(self._groups, hands))

    def _pairs(self, index: int) -> Finding:
        size, copies, whole = self.sizes[index], self.deck.counts, len(self.deck)
        hands = math.comb(whole, size)
        absent = np.array(
            [math.comb(whole - x, size) / hands for x in range(2 * copies.max() + 1) if x <= whole]
        )
        first, second = np.triu_indices(len(copies), 1)
        a, b = copies[first], copies[second]
        rates = 1 - absent[a] - absent[b] + absent[a + b]
        worst = distributions.extreme(self.together[index][first, second], self.deals, rates)
        one, other = (quoted(self.deck.names[x[worst.cell]]) for x in (first, second))
        detail = f"{self.names[index]} holds both {one} and {other} {times(worst)}."
        return Finding("hand pairs", worst, detail, "some items are dealt together, or kept apart")

    def _groups(self, index: int) -> Finding:
        size = self.sizes[index]
        copies = (self.deck.counts @ self.members).astype(int).tolist()
        rates = [distributions.hypergeometric(len(self.deck), x, size) for x in copies]
        worst = distributions.extreme(self.held[index, :, : size + 1], self.deals, rates)
        group, count = list(self.deck.groups)[worst.cell[0]], worst.cell[1]
        detail = f"{self.names[index]} holds exactly {count} of {group} {times(worst)}."
        return Finding("hand balance", worst, detail, "hands are balanced, stacked or dealt again")
