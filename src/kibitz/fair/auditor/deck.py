"""What the deals were dealt from: as stated, or as far as the deals themselves show it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import InputError, quoted
from kibitz.fair.auditor.deals import LARGEST_DECK, Deals, natural, spelling

Integers = NDArray[np.integer]
_ITEMS_AT_ONCE = 1_000_000
_ALL_RANKS = "A23456789TJQK"
_LARGEST_DIE = 20
_RANKS = dict(zip(_ALL_RANKS, range(13), strict=True)) | {"10": 9}
_CARD = re.compile(r"(10|[2-9TJQKA])([SHDC♠♥♦♣])|([SHDC♠♥♦♣])(10|[2-9TJQKA])")


@dataclass(frozen=True)
class Deck:
    """Kinds are numbered as they first stand in the starting order."""

    names: list[str]
    order: list[int]  # the kind at each starting place
    how: str  # "stated", "whole" (every deal holds it), "assumed" (one of each) or "unknown"

    def __len__(self) -> int:
        return len(self.order)

    @property
    def known(self) -> bool:
        return self.how != "unknown"

    @property
    def distinct(self) -> bool:
        return self.known and len(self.names) == len(self)

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.order)

    def describe(self) -> str:
        size = f"{len(self):,} items"
        if not self.distinct:
            size += f" of {len(self.names):,} kinds"
        return {
            "stated": f"the stated deck of {size}",
            "whole": f"a deck of {size}, taken to start in sorted order",
            "assumed": f"a deck taken to hold one each of the {size} seen",
            "unknown": f"a deck that was not stated, with {len(self.names):,} kinds seen",
        }[self.how]

    def question(self, length: int) -> str | None:
        """What to ask for, if the contents of deals of this length cannot be tested."""
        if self.how == "assumed" and (gaps := _gaps(self.names)):
            return (
                f"{', '.join(map(quoted, gaps[:5]))} never came. State the deck with --deck, "
                "to show whether that is a fault."
            )
        if self.known:
            return None
        question = (
            "The deals do not show what the deck holds, so their contents were not tested. "
            "State it with --deck, such as --deck english, --deck cards or --deck 1-6."
        )
        if length == 1:
            return f"{question} If a line holds several items, put spaces between them."
        if all(map(str.isdigit, self.names)):
            return f"{question} For dice, add --replacement."
        return question

    @cached_property
    def families(self) -> dict[str, list[str]]:
        """Ways to group the kinds that a rigged bag might care about: each kind's group."""
        families = {} if self.distinct else {"kind": [quoted(name) for name in self.names]}
        if cards := cards_of(self.names):
            families["rank"] = [f"rank {rank}" for rank, _ in cards]
            families["suit"] = [f"suit {suit}" for _, suit in cards]
        elif all(len(name) == 1 and not name.isdigit() for name in self.names):
            vowels = (name.upper() in "AEIOU" for name in self.names)
            families["sound"] = ["the vowels" if x else "the other tiles" for x in vowels]
        else:
            halves = (2 * kind < len(self.names) for kind in range(len(self.names)))
            families["half"] = [f"the deck's {'first' if x else 'second'} half" for x in halves]
        return families

    @cached_property
    def numbered_families(self) -> dict[str, Integers]:
        return {
            name: np.unique(family, return_inverse=True)[1].astype(np.int16)
            for name, family in self.families.items()
        }

    @cached_property
    def groups(self) -> dict[str, NDArray[np.bool_]]:
        """Which kinds are in each group of every family."""
        return {
            group: np.array(family) == group
            for family in self.families.values()
            for group in dict.fromkeys(family)
        }

    def other_orders(self) -> Iterator[tuple[str, Integers]]:
        """Where each item would start, in other orders that a deck like this often has."""
        if self.how == "stated" or not self.distinct or all(map(str.isdigit, self.names)):
            return
        orders = {"alphabetical order": sorted(self.names)}
        if cards := dict(zip(self.names, cards_of(self.names), strict=False)):
            ranked = sorted(cards, key=lambda name: _RANKS[cards[name][0]])
            orders["order of rank"] = ranked
            orders["a new pack's order"] = sorted(ranked, key=lambda name: cards[name][1])
        for title, order in orders.items():
            if order != self.names:
                yield title, np.array([order.index(name) for name in self.names], np.int16)


def cards_of(names: list[str]) -> list[tuple[str, str]]:
    """Each one's rank and suit, if all are playing cards."""
    matches = [match for name in names if (match := _CARD.fullmatch(name.upper()))]
    return [(x[1] or x[4], x[2] or x[3]) for x in matches] if len(matches) == len(names) else []


def _gaps(names: list[str]) -> list[str]:
    """The few cards or numbers that would make a full set of these."""
    full, seen = [], set(map(spelling, names))
    if cards := cards_of(list(map(spelling, names))):
        seen = {rank + suit for rank, suit in cards}
        ranks, suits = (sorted(set(part)) for part in zip(*cards, strict=True))
        full = [
            rank + suit for rank in (_ALL_RANKS if len(ranks) > 11 else ranks) for suit in suits
        ]
    elif all(re.fullmatch("[0-9]{1,4}", name) for name in names):
        numbers = sorted(map(int, names))
        full = list(map(str, range(numbers[0], numbers[-1] + 1)))
    gaps = [name for name in full if name not in seen]
    return gaps if 4 * len(gaps) <= len(full) else []


def pieces(count: int, width: int) -> Iterator[slice]:
    """Slices of `count` rows, each small enough to work on at once."""
    step = max(1, _ITEMS_AT_ONCE // width)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def tally_rows(kinds: Integers, size: int) -> Integers:
    """How many of each kind each row holds."""
    cells = kinds + np.arange(len(kinds))[:, None] * size
    return np.bincount(cells.ravel(), minlength=len(kinds) * size).reshape(-1, size)


def find_deck(deals: Deals, stated: list[str] | None) -> Deck:
    """Renumbers the deals' kinds as the deck does. Items that it lacks come after its own."""
    listed, how = _infer(deals) if stated is None else (_checked(deals, stated), "stated")
    names = list(dict.fromkeys(listed))
    if len(names) < 2:
        raise InputError(f"{deals.source}: all the items are alike, so there is no order to test")
    numbers = {name: kind for kind, name in enumerate(dict.fromkeys(names + deals.names))}
    renumbered = np.array([numbers[name] for name in deals.names], np.uint16)
    for rows in pieces(*deals.kinds.shape):
        deals.kinds[rows] = renumbered[deals.kinds[rows]]
    deals.names = list(numbers)
    return Deck(names, [numbers[name] for name in listed], how)


def _checked(deals: Deals, stated: list[str]) -> list[str]:
    length = deals.kinds.shape[1]
    if len(stated) > LARGEST_DECK:
        raise InputError(f"the deck has {len(stated):,} items; the limit is {LARGEST_DECK:,}")
    if length > len(stated):
        raise InputError(
            f"{deals.source}: each deal has {length:,} items, but the deck only {len(stated):,}"
        )
    meanings = {spelling(name): name for name in stated}
    if len(meanings) == len(set(stated)):  # otherwise the deck itself tells spellings apart
        deals.names = [meanings.get(spelling(name), name) for name in deals.names]
    strangers = [name for name in deals.names if name not in stated]
    if 2 * len(strangers) > len(deals.names):
        raise InputError(
            f"{deals.source}: most items are not in the deck, such as {quoted(strangers[0])}; "
            f"the deck has items such as {quoted(stated[-1])}"
        )
    return stated


def _infer(deals: Deals) -> tuple[list[str], str]:
    (count, length), seen = deals.kinds.shape, len(deals.names)
    names = sorted(deals.names, key=natural)
    spread = np.sort(deals.kinds[:: -(-count // 2000)], axis=1)
    ((usual, times),) = Counter(map(tuple, spread.tolist())).most_common(1)
    # Nearly always the same contents: a whole deck. The exceptions are for the tests to report.
    # A few drawn from a deck that is mostly of one kind would often be the same too.
    varied = len(set(usual)) > 4 and 2 * max(map(usual.count, usual)) < length
    if times == len(spread) or (2 * times > len(spread) and varied):
        return sorted((deals.names[kind] for kind in usual), key=natural), "whole"
    are_cards = bool(cards_of(names))
    usually_single = are_cards or all(re.search("[0-9]", name) for name in names)
    if length == seen > (6 if are_cards else _LARGEST_DIE) and usually_single:
        return names, "assumed"  # as long as the deck, so its doubles are faults
    if any(" " in name for name in names) and 2 * seen > count * length:
        raise InputError(
            f"{deals.source}: hardly any item comes twice; is {quoted(names[0])} really one item?"
        )
    no_doubles = not any(
        (np.diff(np.sort(deals.kinds[rows], axis=1), axis=1) == 0).any()
        for rows in pieces(count, length)
    )
    doubles_would_show = count * length * (length - 1) >= 20 * seen
    all_were_seen = no_doubles and seen * (1 - length / seen) ** count < 0.01
    # Single numbers might be the totals of two dice, unless they count from the start.
    are_counted = any(names == list(map(str, range(x, x + seen))) for x in (0, 1))
    is_single = doubles_would_show or are_cards or (usually_single if length > 1 else are_counted)
    return names, "assumed" if is_single and all_were_seen else "unknown"
