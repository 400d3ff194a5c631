"""Read deals, as any program writes them, into one compact array."""

import ast
import csv
import json
import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BufferedReader
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core import text
from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.core.files import reason
from kibitz.fair import items

LARGEST_DECK = 1000
MOST_DEALS = 5_000_000
MOST_ITEMS = 250_000_000
_LONGEST_LINE = 20_000_000
_SAMPLE = 300  # lines, from which the form of the file is worked out
_MOST_TITLES = 8
_NO_DEAL = re.compile(r'[\s,;"\[\]]*')
_Line = tuple[int, str]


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
    return re.sub(r"^([0-9]+)\.0+$", r"\1", text.tidy(str(item)).strip())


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


def read_deals(file: BufferedReader, name: str) -> Deals:
    notes: list[str] = []
    try:
        deals = collect(_rows(_lines(file, name), name, notes), name, "line")
    except OSError as error:
        raise FileFormatError(f"{name}: cannot read deals: {reason(error)}") from None
    deals.notes = notes
    return deals


def _lines(file: BufferedReader, name: str) -> Iterator[_Line]:
    for number, line in enumerate(text.stream_lines(file, name, _LONGEST_LINE), 1):
        line = line.strip()
        if line.startswith("[["):  # all the deals in one JSON array
            with suppress(ValueError, RecursionError):
                yield from [(number, json.dumps(deal)) for deal in json.loads(line)]
                continue
        if not _NO_DEAL.fullmatch(line) and not items.is_comment(line):
            yield number, line


def _rows(lines: Iterator[_Line], name: str, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    sample = list(islice(lines, _SAMPLE))
    split = _splitter([line for _, line in sample])

    def row_of(number: int, line: str) -> list[str]:
        try:
            return split(line)
        except (InputError, csv.Error) as error:
            raise FileFormatError(f"{name}, line {number:,}: {error}") from None

    rows = [_or_nothing(split, line) for _, line in sample]
    start = _count_titles(rows)
    titles = {line for _, line in sample[:start] if not _counts_up(_or_nothing(split, line))}
    if start:
        notes.append(f"Took line {sample[start - 1][0]} and what is above it for a header.")
    labels = _count_labels(rows[start:])
    if labels:
        notes.append(
            f"Took the first {labels} of each line's values for the deal's number or time."
        )
    for number, line in chain(sample[start:], lines):
        if line not in titles:  # files that were joined repeat them
            yield number, row_of(number, line)[labels:]


def _or_nothing(split: Callable[[str], list[str]], line: str) -> list[str]:
    try:
        return split(line)
    except (InputError, csv.Error):
        return []


def _splitter(sample: list[str]) -> Callable[[str], list[str]]:
    if 2 * sum(items.json_items(line) is not None for line in sample) > len(sample):
        return _json_row
    if 2 * sum(line[0] + line[-1] in ("[]", "()") and "," in line for line in sample) > len(sample):
        return _python_row
    separator = items.separator_of(sample)

    def split(line: str) -> list[str]:
        if '"' in line or line[-1] in ",;|" or line[0] in ",;|":
            return items.cells(line, separator)
        return line.split(separator)  # padding comes off later, once for each spelling

    return split


def _python_row(line: str) -> list[str]:
    try:
        return list(map(str, ast.literal_eval(line)))
    except (ValueError, SyntaxError, TypeError, RecursionError):  # as Java prints a list
        return items.cells(line[1:-1], ",")


def _json_row(line: str) -> list[str]:
    if (row := items.json_items(line)) is None:
        raise InputError(f"expected a JSON array of items, like the other lines: {quoted(line)}")
    return row


def _count_titles(rows: list[list[str]]) -> int:
    """A title or header is a line at the top whose words are not the items of later lines."""
    count = 0
    for index, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        later = [[item.strip() for item in other] for other in rows[index + 1 :]]
        known = set(chain(*later))
        strangers = sum(item.strip() not in known for item in row)
        # Where most items are seen only once, being new says nothing.
        crowded = sum(map(len, later)) > 3 * len(known)
        if 2 * strangers >= len(row) and (crowded or len(row) != len(later[-1])):
            count = index + 1
        elif _counts_up(row) and not _counts_up(later[0]):
            return index + 1
        else:
            break
    return count


def _counts_up(row: list[str]) -> bool:
    """A spreadsheet's usual names for columns: 0, 1, 2 and so on, or from 1."""
    values = [item.strip() for item in row]
    return len(row) > 4 and any(values == [str(i + x) for i in range(len(row))] for x in (0, 1))


def _count_labels(rows: list[list[str]]) -> int:
    """How many columns at the left only ever rise, as numbers and times do and items cannot."""
    count = 0
    while len(rows) >= 15 and all(len(row) > count + 1 for row in rows):
        column = [row[count].strip().rstrip(":.") for row in rows]
        keys = [(len(value), value) for value in column]
        others = {item.strip() for row in rows for item in row[count + 1 :]}
        rising = all(a < b for a, b in pairwise(keys)) or (
            keys == sorted(keys) and all(re.search(r"\d[-:/]\d|\d{9}", x) for x in column)
        )
        if not rising and not (len(set(column) - others) == len(rows) == _SAMPLE > len(others)):
            break
        count += 1
    return count
