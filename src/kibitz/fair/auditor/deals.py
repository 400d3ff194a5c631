"""Deals as one compact array."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import FileFormatError, InputError, quoted

LARGEST_DECK = 1000
MOST_DEALS = 5_000_000
MOST_ITEMS = 250_000_000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_EXPONENT = re.compile(r"[0-9](?:\.[0-9]+)?[Ee]\+[0-9]{1,2}")
_NO_VALUE = re.compile(r"|#?N/A|#[A-Z/0]+!", re.IGNORECASE)  # as a spreadsheet marks one
_SUITS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0f")


class Column(NamedTuple):
    """A column of a file."""

    number: int  # from 1
    heading: str = ""
    is_named_as_item: bool = False  # its heading is one of a series, such as card1 to card5

    @property
    def name(self) -> str:
        return f"column {self.number}" + (f" ({quoted(self.heading)})" if self.heading else "")


@dataclass
class Deals:
    source: str
    names: list[str]  # of the kinds of item
    kinds: NDArray[np.uint16]  # a row for each deal
    lines: Sequence[int] | NDArray[np.integer]  # where each deal stands
    unit: str  # what `lines` counts
    notes: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)  # of each place, if they were guessed

    def place(self, index: int) -> str:
        return f"{self.unit} {self.lines[index]:,}"

    def only(self, places: list[int]) -> Self:
        """A copy that has only these places, and names only the kinds in them."""
        kinds = self.kinds[:, places]
        is_present = np.zeros(len(self.names), bool)
        is_present[kinds] = True
        return replace(
            self,
            names=[self.names[kind] for kind in np.flatnonzero(is_present)],
            kinds=(is_present.cumsum() - 1).astype(np.uint16)[kinds],
            columns=[self.columns[place] for place in places],
        )

    def without_second_copies(self) -> Self | None:
        """Each deal once, if every line stands twice in a row or the whole file does."""
        half, is_odd = divmod(len(self.kinds), 2)
        halves = (np.s_[::2], np.s_[1::2]), (np.s_[:half], np.s_[half:])
        for first, second in () if is_odd else halves:
            if np.array_equal(self.kinds[first], self.kinds[second]):
                return replace(self, kinds=self.kinds[first], lines=self.lines[first])
        return None

    def as_draws(self) -> Self:
        """Each item as a deal of its own. A line may have been sorted, so its order is dropped."""
        kinds = np.random.default_rng(3).permuted(self.kinds, axis=1)
        if (length := kinds.shape[1]) == 1:
            return self
        note = f"Each of a line's {length:,} items was taken as a draw of its own, in any order."
        lines = np.repeat(np.array(self.lines, np.uint32), length)
        return replace(self, kinds=kinds.reshape(-1, 1), lines=lines, notes=[*self.notes, note])

    def are_sorted(self) -> bool:
        """Whether the lines themselves were sorted, so that their sequence is not the dealer's."""
        first = self.kinds[:, 0]
        stretches = 1 + np.count_nonzero(first[1:] != first[:-1])
        if not 2 < stretches <= min(len(self.names), len(first)):
            return False
        starts = first[np.flatnonzero(np.diff(first, prepend=-1))]
        names = [self.names[kind] for kind in starts]
        orders = sorted(set(names)), sorted(set(names), key=natural)
        return names in orders or names[::-1] in orders

    def in_random_order(self) -> Self:
        order = np.random.default_rng(4).permutation(len(self.kinds))
        note = "The lines are in sorted order, so the sequence of the deals was not tested."
        lines = np.array(self.lines, np.uint32)[order]
        return replace(self, kinds=self.kinds[order], lines=lines, notes=[*self.notes, note])


def clean(item: object) -> str:
    """An item's name. A spreadsheet may have turned 7 into 7.0, and a terminal coloured it."""
    name = unicodedata.normalize("NFC", _COLOUR.sub("", str(item))).strip()
    if name.isdecimal() and not name.isascii():
        return unicodedata.normalize("NFKC", name)
    if _EXPONENT.fullmatch(name) and float(name).is_integer():
        return str(int(float(name)))
    return re.sub(r"^([0-9]+)\.0+$", r"\1", name)


def spelling(name: str) -> str:
    """The same for the usual ways to write one item: 10h, TH and T♥; 07 and 7; ? and _."""
    name = re.sub(r"^\[(.+)\]$", r"\1", name).upper().translate(_SUITS)
    name = re.sub(r"^10(?=[SHDC]$)", "T", re.sub(r"^0+(?=[0-9]+$)", "", name))
    return "?" if name in ("_", "*", "#", "BLANK") else name


def natural(name: str) -> list[tuple[int, str]]:
    """A sort key that puts "card9" before "card10"."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(x.lstrip("0")), x.lstrip("0")) if i % 2 else (0, x) for i, x in enumerate(parts)]


class _Kinds(dict[Any, int]):
    """Numbers each item as it first appears. Each way of writing one is cleaned only once."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def __missing__(self, raw: object) -> int:
        name = clean(raw)
        if _NO_VALUE.fullmatch(name):
            raise InputError("an item is missing")
        self[raw] = self.numbers.setdefault(name, len(self.numbers))
        if len(self.numbers) > LARGEST_DECK:
            raise InputError(
                f"with {quoted(name)} there are over {LARGEST_DECK:,} different items; "
                "are the items separated, and is there nothing else on the lines?"
            )
        return self[raw]


def collect(rows: Iterable[tuple[int, list[Any]]], source: str, unit: str) -> Deals:
    """Deals from lists of items, each after its number."""
    kinds, flat, lines = _Kinds(), array("H"), array("I")
    number_of, length = kinds.__getitem__, 0
    for number, row in rows:
        try:
            if not lines:
                length = len(row)
                if not 0 < length <= LARGEST_DECK:
                    raise InputError(f"a deal has 1 to {LARGEST_DECK:,} items, not {length:,}")
            elif len(row) != length:
                raise InputError(f"{len(row):,} items, where {unit} {lines[0]:,} has {length:,}")
            if len(lines) == MOST_DEALS or len(flat) >= MOST_ITEMS:
                raise InputError(f"past the limit of {MOST_DEALS:,} deals or {MOST_ITEMS:,} items")
            flat.fromlist(list(map(number_of, row)))
        except InputError as error:
            raise FileFormatError(f"{source}, {unit} {number:,}: {error}") from None
        lines.append(number)
    if not lines:
        raise FileFormatError(f"{source}: there are no deals")
    table = np.frombuffer(flat, np.uint16).reshape(-1, length)
    return Deals(source, list(kinds.numbers), table, lines, unit)
