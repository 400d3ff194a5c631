"""Deals as one compact array."""

import re
import unicodedata
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import FileFormatError, InputError, quoted

LARGEST_DECK = 1000
MOST_DEALS = 5_000_000
MOST_ITEMS = 250_000_000


@dataclass
class Deals:
    source: str
    names: list[str]  # of the kinds of item
    kinds: NDArray[np.uint16]  # a row for each deal
    lines: "array[int]"  # where each deal stands
    unit: str  # what `lines` counts
    notes: list[str] = field(default_factory=list)

    def place(self, index: int) -> str:
        return f"{self.unit} {self.lines[index]:,}"


def clean(item: object) -> str:
    """An item's name. A spreadsheet may have turned 7 into 7.0."""
    return re.sub(r"^([0-9]+)\.0+$", r"\1", unicodedata.normalize("NFC", str(item)).strip())


def spelling(name: str) -> str:
    """The same for the usual ways to write one item: 10h, TH and T♥; 07 and 7; ? and _."""
    name = name.upper().translate(str.maketrans("♠♥♦♣", "SHDC"))
    name = re.sub(r"^10(?=[SHDC]$)", "T", re.sub(r"^0+(?=[0-9]+$)", "", name))
    return "?" if name in ("_", "*", "#", "BLANK") else name


class _Kinds(dict[Any, int]):
    """Numbers each item as it first appears. Each way of writing one is cleaned only once."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def __missing__(self, raw: object) -> int:
        name = clean(raw)
        if not name:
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
