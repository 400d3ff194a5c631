"""Columns that look like items, but may be labels: a table's number beside numbered cards.

The reader leaves out the columns that are plainly labels. What is left in doubt is found here.
"""

from dataclasses import dataclass
from itertools import product
from string import ascii_uppercase

import numpy as np
from scipy import special

from kibitz.fair.auditor.deals import Deals, spelling
from kibitz.fair.auditor.deck import Integers, cards_of

_SAMPLE = 2000  # deals
_MOST_AT_AN_END = 2
_NARROW = 0.75  # of the number of values in a usual column
_LETTER_LABELS = "NESW", "NS", "EW", "WL", "WLD", "WLT", "YN", "XY", "MF"


@dataclass(frozen=True)
class Doubt:
    kept: range  # the places that are not in doubt
    clashes: bool  # the deck cannot have dealt the others with these
    leaves_whole_deck: bool
    names: str
    question: str


def doubtful_columns(deals: Deals, stated: list[str] | None) -> Doubt | None:
    """The fewest columns at the ends of a line that behave as labels, if there are any."""
    if not deals.columns:
        return None
    kinds, length = deals.kinds[:_SAMPLE], deals.kinds.shape[1]
    is_single = stated is None or len(set(stated)) == len(stated)
    cuts = sorted(product(range(_MOST_AT_AN_END + 1), repeat=2), key=sum)
    doubts = []
    for kept in (range(lead, length - trail) for lead, trail in cuts[1:]):
        others = [place for place in range(length) if place not in kept]
        core = kinds[:, kept.start : kept.stop]
        if not kept or not all(_may_be_a_label(deals, kinds[:, x], core, x) for x in others):
            continue
        clashes = is_single and len(kept) > 1 and _has_doubles(kinds) and not _has_doubles(core)
        if stated and not clashes:
            had, has = (_has_strangers(deals, x, stated) for x in (kinds, core))
            clashes = length > len(stated) >= len(kept) or (had and not has)
        if clashes or all(_is_narrow(kinds[:, x], core) for x in others):
            is_whole = len(kept) == (len(stated) if stated else len(np.unique(core)))
            doubts.append(_doubt(deals, kept, others, clashes, is_whole))
    return max(doubts, key=lambda doubt: doubt.clashes, default=None)


def _doubt(deals: Deals, kept: range, others: list[int], clashes: bool, is_whole: bool) -> Doubt:
    names = " and ".join(deals.columns[place].name for place in others)
    first, last = deals.columns[kept[0]].number, deals.columns[kept[-1]].number
    question = (
        f"It is in doubt whether {names} {'is' if len(others) == 1 else 'are'} part of the deal: "
        "the values could be a label, such as a table's number, and the rest shows no fault. "
        f"Name the columns that hold the deal, such as --columns {first}-{last}."
    )
    return Doubt(kept, clashes, is_whole, names, question)


def _may_be_a_label(deals: Deals, column: Integers, core: Integers, place: int) -> bool:
    if deals.columns[place].is_named_as_item:
        return False
    values = {deals.names[kind].upper() for kind in np.unique(column)}
    if cards_of(list(values)):
        return False
    if all(len(value) == 1 and not value.isdigit() for value in values):
        labels = ascii_uppercase[: len(values)], *_LETTER_LABELS
        return len(values) > 1 and values in map(set, labels) and _is_narrow(column, core)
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


def _has_doubles(kinds: Integers) -> bool:
    return bool((np.diff(np.sort(kinds), axis=1) == 0).any())


def _has_strangers(deals: Deals, kinds: Integers, stated: list[str]) -> bool:
    return not {spelling(deals.names[x]) for x in np.unique(kinds)} <= set(map(spelling, stated))
