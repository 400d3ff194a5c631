"""Run every test that suits the deals, in one pass over them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Protocol

import numpy as np

from kibitz.core.errors import quoted
from kibitz.core.tasks.progress import Progress
from kibitz.fair.auditor.battery import distributions
from kibitz.fair.auditor.battery.contents import (
    CarryOver,
    RepeatedHands,
    Variety,
    hand_totals,
    spans,
)
from kibitz.fair.auditor.battery.cooccurrence import (
    Hands,
    Neighbours,
    PlacePairs,
    Twins,
    first_hands,
)
from kibitz.fair.auditor.battery.finding import Finding, times
from kibitz.fair.auditor.battery.order import Order
from kibitz.fair.auditor.battery.places import Places, count_into
from kibitz.fair.auditor.battery.repeats import Openings, Repeats
from kibitz.fair.auditor.deals import Deals
from kibitz.fair.auditor.deck import Deck, Integers, pieces, tally_rows

FROM_PREVIOUS = "the previous deal"
_LAGS = range(2, 9)
_MOST_HANDS = 26  # that get a table of pairs each


class _Tally(Protocol):
    def add(self, rows: Integers, /) -> None: ...

    def findings(self) -> Iterable[Finding]: ...


@dataclass
class Baseline:
    """The findings about the deals, measured from one starting order."""

    start: str  # empty for the deck's own
    places: Places | None = None
    findings: list[Finding] = field(default_factory=list)


def impossible_deals(deals: Deals, deck: Deck) -> Finding | None:
    """The failure, if some deal cannot have come from the deck at all."""
    allowed = np.zeros(len(deals.names), int)
    allowed[: len(deck.names)] = deck.counts
    wrong, detail = 0, ""
    for rows in pieces(len(deals.kinds), len(deck) + len(deals.names)):
        counts = tally_rows(deals.kinds[rows], len(allowed))
        bad = np.flatnonzero((counts > allowed).any(axis=1))
        if len(bad) and not wrong:
            kind = int(np.argmax(counts[bad[0]] - allowed))
            detail = (
                f"{deals.place(rows.start + bad[0])} has {counts[bad[0], kind]} of "
                f"{quoted(deals.names[kind])}, and the deck has {allowed[kind]}"
            )
        wrong += len(bad)
    if not wrong:
        return None
    return Finding(
        "contents",
        distributions.Significance(0.0, np.inf, wrong, 0),
        f"{wrong:,} of the deals cannot come from the deck: {detail}.",
        "items are lost, doubled or drawn with replacement, unless the deck is not as described "
        "(for dice, give --replacement)",
    )


def run(
    deals: Deals, deck: Deck, progress: Progress, hands: list[int] | None = None
) -> list[Baseline]:
    """`hands` are the sizes of the hands along a line, if their own order means nothing."""
    if hands is None:
        return _in_order(deals.kinds, deck, progress)
    found = Baseline("", None, _contents(deals.kinds, deck, hands, progress) if deck.known else [])
    if hands.count(1) < 2:
        return [found]
    # The other places still have an order. Shuffled afresh, fair hands are as they were dealt.
    kinds, rng = deals.kinds.copy(), np.random.default_rng(2)
    for span in spans(hands).values():
        rng.permuted(kinds[:, span], axis=1, out=kinds[:, span])
    return [found, *_in_order(kinds, deck, progress)]


def _contents(dealt: Integers, deck: Deck, sizes: list[int], progress: Progress) -> list[Finding]:
    count, length = dealt.shape
    hands = spans(sizes)
    places = Places(
        [quoted(name) for name in deck.names], deck.counts, deck.groups, (count, length)
    )
    by_kind: list[_Tally] = [
        Hands(deck, dict(islice(hands.items(), _MOST_HANDS))),
        Variety(deck, hands),
        RepeatedHands(deck, sizes),
    ]
    carry_over, rng = CarryOver(len(deck), sizes), np.random.default_rng(0)
    for rows in pieces(count, len(deck)):
        for tally in (places, *by_kind):
            tally.add(dealt[rows])
        carry_over.add(_number_copies(dealt[rows], deck, rng))
        progress("Testing the hands", rows.stop, count)
    together = {"The whole line": slice(0, length)} if len(sizes) > 1 and length < len(deck) else {}
    found = [x for tally in (*by_kind, carry_over) for x in tally.findings()]
    return hand_totals(places, deck, hands | together) + found


def _in_order(dealt: Integers, deck: Deck, progress: Progress) -> list[Baseline]:
    shape = count, length = dealt.shape[0], dealt.shape[1]
    size = len(deck) if deck.known else length
    names = [quoted(name) for name in deck.names]
    places = Places(names, deck.counts if deck.known else None, deck.groups, shape)
    by_kind: list[_Tally] = [places]
    by_order: list[_Tally] = [Order(size, length)] if length > 1 else []
    if length > 3:
        by_kind.append(Twins(deck, length))
    if deck.known:
        by_kind += [
            Repeats(deck.counts, shape),
            Hands(deck, first_hands(deck, length)),
            PlacePairs(deck, length),
        ]
        by_order += [Neighbours(deck, length), Openings(size, shape)] if length > 1 else []
    others = [(*other, Order(size, length)) for other in deck.other_orders() if length > 1]
    serial = _Serial(size, shape) if deck.known else None
    rng = np.random.default_rng(0)
    for rows in pieces(count, max(size, len(names))):
        kinds = dealt[rows]
        orders = _number_copies(kinds, deck, rng)
        for tally in by_kind:
            tally.add(kinds)
        for tally in [*by_order, serial] if serial else by_order:
            tally.add(orders)
        for _, starts, tally in others:
            tally.add(starts[orders])
        progress("Testing", rows.stop, count)
    baselines = [
        Baseline("", places, [x for tally in by_kind + by_order for x in tally.findings()])
    ]
    baselines += [Baseline(start, None, list(tally.findings())) for start, _, tally in others]
    if serial:
        baselines.append(Baseline(FROM_PREVIOUS, serial.places, list(serial.findings())))
    return baselines


def _number_copies(kinds: Integers, deck: Deck, rng: np.random.Generator) -> Integers:
    """Number each item by its starting place, telling the copies of a kind apart at random.

    Fair deals of any deck thus become uniformly random arrangements of distinct numbers. With an
    unknown deck, an item's number is its rank in its own deal.
    """

    def sorted_with_random_ties(rows: Integers) -> Integers:
        noise = rng.integers(1 << 32, size=(len(kinds), rows.shape[-1]))
        return np.argsort(rows.astype(np.int64) << 32 | noise, axis=1)

    if deck.distinct:
        return kinds.astype(np.int16)
    numbers = np.empty(kinds.shape, np.int16)
    places = np.arange(kinds.shape[1])
    if not deck.known:
        np.put_along_axis(numbers, sorted_with_random_ties(kinds), places[None], 1)
        return numbers
    starts = sorted_with_random_ties(np.array(deck.order))
    by_kind = np.argsort(kinds, axis=1, kind="stable")
    ranked = np.take_along_axis(kinds, by_kind, 1)
    is_first = np.diff(ranked.astype(np.int16), axis=1, prepend=-1) > 0
    copy = places - np.maximum.accumulate(places * is_first, axis=1)
    slots = (deck.counts.cumsum() - deck.counts)[ranked] + copy
    np.put_along_axis(numbers, by_kind, np.take_along_axis(starts, slots, 1), 1)
    return numbers


class _Serial:
    """Each deal measured from the one before, as when a deck is not put back in order."""

    def __init__(self, size: int, shape: tuple[int, int]) -> None:
        self.size, self.length, self.deals = size, shape[1], shape[0] - 1
        shape = self.deals, self.length
        names = [f"place {n + 1}'s old item" for n in range(self.length)]
        copies = [1] * self.length
        if self.length < size:
            names.append("an item that was not drawn")
            copies.append(size - self.length)
        self.places = Places(names, np.array(copies), {}, shape)
        self.tallies: list[_Tally] = [self.places]
        if self.length == size:
            self.tallies += [Order(size, size), Repeats(np.array(copies), shape)]
        self.steps = np.zeros((size, self.length), np.int32)
        self.echoes = np.zeros((len(_LAGS), self.length), int)
        self.last: Integers = np.empty((0, self.length), np.int16)
        self.recent: Integers = self.last

    def add(self, orders: Integers) -> None:
        rows = np.concatenate([self.last, orders])
        self.last, before, after = rows[-1:], rows[:-1], rows[1:]
        was_at = np.full((len(before), self.size), self.length, np.int16)
        np.put_along_axis(was_at, before, np.arange(self.length, dtype=np.int16)[None], 1)
        moved = np.take_along_axis(was_at, after, 1)
        for tally in self.tallies:
            tally.add(moved)
        recent = np.concatenate([self.recent, orders])
        for lag in _LAGS:
            same = recent[max(lag, len(self.recent)) :]
            same = same == recent[len(recent) - len(same) - lag : len(recent) - lag][: len(same)]
            self.echoes[lag - _LAGS.start] += np.count_nonzero(same, axis=0)
        self.recent = recent[-_LAGS[-1] :]
        steps = after - before
        count_into(self.steps, steps + (steps < 0) * np.int16(self.size), np.arange(self.length))

    def findings(self) -> Iterator[Finding]:
        for tally in self.tallies:
            for finding in tally.findings():
                whole = self.length == self.size
                yield finding if whole else replace(finding, bug="each deal depends on the last")
        worst = distributions.extreme(
            self.echoes, self.deals + 1 - np.array(_LAGS)[:, None], 1 / self.size
        )
        lag, place = _LAGS[worst.cell[0]], worst.cell[1] + 1
        detail = f"Place {place} has the item that it had {lag} deals before {times(worst)}."
        yield Finding("echoes", worst, detail, "each deal depends on earlier ones")
        worst = distributions.extreme(self.steps, self.deals, 1 / self.size)
        step, place = worst.cell
        detail = f"The item at place {place + 1} is {step} further on in the deck {times(worst)}."
        yield Finding(
            "steps", worst, detail, "a weak generator, or one seeded afresh for each deal"
        )
