"""Tests of which item lands where."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.finding import Finding, strongest, times
from kibitz.fair.auditor.deck import Integers

_PERIODS = 8
_MOST_PLAYERS = 4
_PLAIN = 1e-12  # a p at which one item's count says more than the spread of them all
_ONE = np.int32(1)


def count_into(table: Integers, *indexes: Integers) -> None:
    """Add 1 to `table` at each combination of `indexes`."""
    flat = indexes[0].astype(np.intp)
    for size, index in zip(table.shape[1:], indexes[1:], strict=True):
        flat = flat * size + index
    np.add.at(table.reshape(-1), flat.ravel(), _ONE)


class Places:
    """A table of kinds by places, kept apart for periods of the file and for odd and even deals.

    `copies` is how many of each kind the deck has. If that is unknown, each deal's own contents
    are taken as given, and only their order is judged.
    """

    def __init__(
        self,
        names: list[str],
        copies: Integers | None,
        groups: Mapping[str, NDArray[np.bool_]],
        shape: tuple[int, int],
    ) -> None:
        self.names, self.copies, self.groups = names, copies, groups
        self.deals, self.length = shape
        self.parts = np.zeros((2 * _PERIODS, len(names), self.length), np.int32)
        self.added = 0

    def add(self, kinds: Integers) -> None:
        numbers = np.arange(self.added, self.added + len(kinds))[:, None]
        part = numbers * _PERIODS // self.deals * 2 + numbers % 2
        count_into(self.parts, part, kinds, np.arange(self.length))
        self.added += len(kinds)

    @property
    def table(self) -> Integers:
        table: Integers = self.parts.sum(axis=0)
        return table

    @property
    def rates(self) -> distributions.Floats:
        """The chance of each kind at any one place."""
        weights = self.table.sum(axis=1) if self.copies is None else self.copies
        rates: distributions.Floats = weights / weights.sum()
        return rates

    def findings(self) -> Iterator[Finding]:
        table, rates = self.table, self.rates
        worst = distributions.extreme(table, self.deals, rates[:, None])
        yield Finding(
            "places",
            worst,
            f"Place {worst.cell[1] + 1} has {self.names[worst.cell[0]]} {times(worst)}.",
            "some items favour some places" if self.length > 1 else "some items come too often",
        )
        if self.length > 1:
            yield from self._spread(table, rates)
            yield self._regions(table, rates)
        if self.copies is not None:
            yield from strongest(self._periods(rates))
            if self.length < self.copies.sum():
                seen = table.sum(axis=1)
                yield from strongest(
                    frequencies(seen, self.deals, self.length, self.copies, self.names)
                )

    def periods(self) -> dict[str, Integers]:
        parts = self.parts.reshape(_PERIODS, 2, -1, self.length)
        tables = {f"part {n + 1} of {_PERIODS}": parts[n].sum(axis=0) for n in range(_PERIODS)}
        tables["the odd deals"], tables["the even deals"] = parts.sum(axis=0)
        return tables

    def runs_and_groups(self) -> tuple[distributions.Floats, list[str]]:
        """Sets of kinds, as rows of ones and zeros, and a name for an item of each."""
        kinds = len(self.names)
        rows = np.vstack([np.eye(kinds), np.tri(kinds)[1:-1], *self.groups.values()])
        names = [*self.names, *(f"An item up to {x}" for x in self.names[1:-1])]
        return rows, names + [f"An item of {group}" for group in self.groups]

    def _spread(self, table: Integers, rates: distributions.Floats) -> Iterator[Finding]:
        """Many small biases at once. A deal without replacement scales the usual statistic."""
        expected = self.deals * rates[:, None]
        if expected.min() < distributions.FULL_CELL:
            return
        size = self.length if self.copies is None else int(self.copies.sum())
        squares = (table - table.mean(axis=1, keepdims=True)) ** 2 / expected
        freedom = (len(rates) - 1) * (self.length - 1)
        statistic = float(squares.sum()) * (size - 1) / size
        found = distributions.chi_square(statistic, freedom, upper_only=self.copies is None)
        bias = math.sqrt(max(0, statistic - freedom) / (self.deals * self.length))
        detail = (
            f"The table of items by places is {statistic / freedom:,.2f} times as uneven as chance "
            "makes it"
        )
        if found.z > 3:
            detail += f"; a typical cell is off by {bias:.1%} beyond that"
        yield Finding(
            "spread",
            found,
            f"{detail}.",
            "many items favour some places" if found.z > 0 else "the deals are evened out",
        )

    def _regions(self, table: Integers, rates: distributions.Floats) -> Finding:
        """Runs and groups of kinds, in the first so many places or in one player's share."""
        places, (rows, row_names) = np.arange(self.length), self.runs_and_groups()
        sets = {f"the first {n} places": places < n for n in range(2, self.length + 1)}
        for players in range(2, min(_MOST_PLAYERS, self.length - 1) + 1):
            for turn in range(players):
                name = f"places {turn + 1}, {turn + 1 + players} and so on"
                sets[name] = places % players == turn
        columns = np.array(list(sets.values()), float).T
        counts, width = rows @ table @ columns, columns.sum(axis=0)
        if self.copies is None:
            share = (rows @ rates)[:, None]
            share[share > 1 - 1e-12] = 1
            worst = distributions.extreme(counts, self.deals * width, share)
        else:
            copies, whole = (rows @ self.copies)[:, None], int(self.copies.sum())
            worst = distributions.drawn(counts, self.deals, width, copies, whole)
        return Finding(
            "regions",
            worst,
            f"{row_names[worst.cell[0]]} is in {list(sets)[worst.cell[1]]} {times(worst)}.",
            "some items are steered early, late, or to one player",
        )

    def _periods(self, rates: distributions.Floats) -> Iterator[Finding]:
        for name, table in self.periods().items():
            deals = int(table[:, 0].sum())
            worst = distributions.extreme(table, deals, rates[:, None])
            kind, place = self.names[worst.cell[0]], worst.cell[1] + 1
            detail = f"In {name}, place {place} has {kind} {times(worst)}."
            yield Finding("periods", worst, detail, "a bias that comes and goes")


def frequencies(
    seen: Integers, deals: int, size: int, copies: Integers, names: list[str], where: str = ""
) -> Iterator[Finding]:
    """How often each kind came, in hands of `size`. `where` says which hand, if there are more."""
    whole = int(copies.sum())
    worst = distributions.drawn(seen, deals, size, copies, whole)
    name = names[worst.cell[0]]
    bug = "some items come too often" if worst.observed else f"{name} never appears"
    yield Finding("frequencies", worst, f"{name} is drawn{where} {times(worst)}.", bug + where)
    expected, shrink = deals * size * copies / whole, (whole - size) / (whole - 1)
    if expected.min() * shrink >= distributions.FULL_CELL and worst.observed and worst.p > _PLAIN:
        statistic = float(((seen - expected) ** 2 / expected).sum()) / shrink
        found = distributions.chi_square(statistic, len(copies) - 1)
        ratio = statistic / found.expected
        detail = f"The items' totals{where} are {ratio:,.2f} times as uneven as chance makes them."
        yield Finding(
            "frequencies", found, detail, bug + where if found.z > 0 else "evened-out draws"
        )
