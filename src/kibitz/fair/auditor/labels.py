"""Columns that look like items, but may be labels: a table's number beside numbered cards.

The reader leaves out the columns that are plainly labels. What is left in doubt is found here.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import special

from kibitz.fair.auditor.deals import Deals, spelling
from kibitz.fair.auditor.deck import Integers, cards_of, tally_rows

_SAMPLE = 2000  # deals
_MOST_AT_AN_END = 2
_NARROW = 0.75  # of the number of values in a usual column
_MOST_INITIALS = 4
_SHORTEST_ECHOED = 3  # two dice that always match are rigged
_NEARLY_ALWAYS = 0.9


@dataclass(frozen=True)
class Doubt:
    kept: list[int]  # the places that are not in doubt
    clashes: bool  # the deck cannot have dealt the others with these
    leaves_whole_deck: bool
    names: str
    question: str


def doubtful_columns(deals: Deals, stated: list[str] | None) -> Doubt | None:
    """The fewest columns that behave as labels: some at the ends of a line, or one inside it."""
    if not deals.columns:
        return None
    kinds, length = deals.kinds[:_SAMPLE], deals.kinds.shape[1]
    overdrawn = _is_overdrawn(deals, kinds, stated)
    cuts = sorted(product(range(_MOST_AT_AN_END + 1), repeat=2), key=sum)[1:]
    choices = [
        [*range(lead), *range(length - trail, length)]
        for lead, trail in cuts
        if lead + trail < length
    ]
    if overdrawn:
        choices += [
            [place] for place in range(1, length - 1) if _is_narrow(kinds[:, place], kinds[:, :1])
        ]
    doubts = []
    for others in choices:
        kept = [place for place in range(length) if place not in others]
        core = kinds[:, kept]
        are_echoes = all(_is_an_echo(deals, kinds[:, x], core, x) for x in others)
        if not (are_echoes or all(_may_be_a_label(deals, kinds[:, x], core, x) for x in others)):
            continue
        clashes = overdrawn and len(kept) > 1 and not _is_overdrawn(deals, core, stated)
        if clashes or are_echoes or all(_is_narrow(kinds[:, x], core) for x in others):
            is_whole = len(kept) == (len(stated) if stated else len(np.unique(core)))
            doubts.append(_doubt(deals, kept, others, clashes, is_whole))
    return max(doubts, key=lambda doubt: doubt.clashes, default=None)


def _doubt(
    deals: Deals, kept: list[int], others: list[int], clashes: bool, is_whole: bool
) -> Doubt:
    names = " and ".join(deals.columns[place].name for place in others)
    numbers = [deals.columns[place].number for place in kept]
    is_a_range = numbers[-1] - numbers[0] == len(numbers) - 1 > 0
    example = f"{numbers[0]}-{numbers[-1]}" if is_a_range else ",".join(map(str, numbers))
    question = (
        f"It is in doubt whether {names} {'is' if len(others) == 1 else 'are'} part of the deal: "
        "the values could be a label, such as a table's number, and the rest shows no fault. "
        f"Name the columns that hold the deal, such as --columns {example}."
    )
    return Doubt(kept, clashes, is_whole, names, question)


def _is_an_echo(deals: Deals, column: Integers, core: Integers, place: int) -> bool:
    """Whether it always repeats one of the line's items, as the high card or the card led does."""
    if deals.columns[place].is_named_as_item or core.shape[1] < _SHORTEST_ECHOED:
        return False
    by_chance = (core[1:] == column[:-1, None]).any(axis=1).mean()  # against the next line
    return bool((core == column[:, None]).any(axis=1).all() and by_chance < _NEARLY_ALWAYS)


def _may_be_a_label(deals: Deals, column: Integers, core: Integers, place: int) -> bool:
    if deals.columns[place].is_named_as_item:
        return False
    values = {deals.names[kind].upper() for kind in np.unique(column)}
    if cards_of(list(values)):  # such as the trump, under a heading that is unlike card1, card2
        return sum(x.is_named_as_item for x in deals.columns) == len(core[0])
    if all(len(value) == 1 and not value.isdigit() for value in values):
        are_initials = 1 < len(values) <= _MOST_INITIALS and all(map(str.isalpha, values))
        return are_initials and _is_narrow(column, core)
    if not all(value.isdigit() for value in values):
        return len(values) == 1  # a remark that never changes, among names
    # A label is one of its line's items as often as chance has it. A dealt item never is.
    items = np.unique(core)
    chance = 1 - (1 - 1 / len(items)) ** core.shape[1]
    expected = np.count_nonzero(np.isin(column, items)) * chance
    if len(values) == 1 and len(items) == core.shape[1]:  # a stuck item, if it is never seen twice
        expected = len(column)
    doubles = np.count_nonzero((core == column[:, None]).any(axis=1))
    return bool(special.pdtr(doubles, expected) > (1e-6 if _is_narrow(column, core) else 1e-3))


def _is_narrow(column: Integers, core: Integers) -> bool:
    return len(np.unique(column)) <= _NARROW * len(np.unique(core[:, core.shape[1] // 2]))


def _is_overdrawn(deals: Deals, kinds: Integers, stated: list[str] | None) -> bool:
    """Whether a line has more of an item than the deck does. An unknown deck has one of each."""
    copies = Counter(map(spelling, stated or ()))
    allowed = [copies[spelling(name)] if stated else 1 for name in deals.names]
    return bool((tally_rows(kinds, len(deals.names)) > allowed).any())
