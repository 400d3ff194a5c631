"""Read a file of deals, as any program writes one."""

import ast
import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import BufferedReader
from itertools import chain, islice, pairwise

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.core.io import text
from kibitz.core.io.files import reason
from kibitz.fair import items
from kibitz.fair.auditor.deals import Deals, clean, collect, spelling

_LONGEST_LINE = 20_000_000
_LONGEST_DOCUMENT = 2_000_000  # lines, of deals that are all in one JSON array
_SAMPLE = 300  # lines, from which the form of the file is worked out
_ENOUGH_ROWS = 15
_MOST_TITLES = 8
_NO_DEAL = re.compile(r'[\s,;"\[\]]*')
_Line = tuple[int, str]
_Split = Callable[[str], list[str]]


def read_deals(
    file: BufferedReader, name: str, deck: Sequence[str] | None = None, fields: Sequence[str] = ()
) -> Deals:
    """`deck` helps to tell items from other text. `fields` name the arrays of JSON objects."""
    notes: list[str] = []
    try:
        rows = _rows(_lines(file, name), name, set(map(spelling, deck or ())), fields, notes)
        deals = collect(rows, name, "line")
    except OSError as error:
        raise FileFormatError(f"{name}: cannot read deals: {reason(error)}") from None
    deals.notes = notes
    return deals


def _lines(file: BufferedReader, name: str) -> Iterator[_Line]:
    lines = enumerate(map(str.strip, text.stream_lines(file, name, _LONGEST_LINE)), 1)
    top = list(islice(lines, 3))
    if re.match(r"\[[\[{]", "".join(line for _, line in top)):
        top += islice(lines, _LONGEST_DOCUMENT)
        with suppress(ValueError, RecursionError):
            whole = json.loads("".join(line for _, line in top))
            top = list(enumerate(map(json.dumps, whole), 1))
    return (line for line in chain(top, lines) if not _NO_DEAL.fullmatch(line[1]))


def _rows(
    lines: Iterator[_Line], name: str, deck: set[str], fields: Sequence[str], notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    sample = list(islice(lines, _SAMPLE))
    hash_is_an_item = sum(bool(re.search(r"\s#(\s|$)", line)) for _, line in sample) > 1

    def is_deal(line: str) -> bool:
        return not items.is_comment(line) or (hash_is_an_item and line[0] == "#")

    sample = [(number, line) for number, line in sample if is_deal(line)]
    split = _splitter([line for _, line in sample], fields)
    rows = [list(map(clean, _or_nothing(split, line))) for _, line in sample]
    start = _count_titles(rows, deck)
    titles = {sample[i][1] for i in range(start) if not _counts_up(rows[i])}
    if start:
        notes.append(f"Took line {sample[start - 1][0]} and what is above it for a header.")
    if not fields and (skipped := _inner_arrays(sample[-1][1] if sample else "")):
        listed = ", ".join(map(quoted, skipped))
        notes.append(f"Left out the arrays {listed}; name all that make the deal with --field.")
    labels = _label_columns(rows[start:], deck)
    if labels:
        listed = ", ".join(str(column + 1) for column in labels)
        notes.append(f"Left out column {listed}: the values there are labels, not items.")
    for number, line in chain(sample[start:], lines):
        if is_deal(line) and line not in titles:  # files that were joined repeat their titles
            try:
                row = split(line)
            except (InputError, csv.Error) as error:
                raise FileFormatError(f"{name}, line {number:,}: {error}") from None
            for column in reversed(labels):
                del row[column : column + 1]
            yield number, row


def _or_nothing(split: _Split, line: str) -> list[str]:
    try:
        return split(line)
    except (InputError, csv.Error):
        return []


def _splitter(sample: list[str], fields: Sequence[str]) -> _Split:
    def mostly(test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(line)) for line in sample) > len(sample)

    def json_row(line: str) -> list[str]:
        if (row := items.json_items(line, fields)) is None:
            raise InputError(f"expected a JSON array of items, as on other lines: {quoted(line)}")
        return row

    if mostly(_is_json):
        return json_row
    if mostly(re.compile(r"[\[(][^\[\]]*[, ][^\[\]]*[\])]").fullmatch):
        return _printed_list
    if mostly(re.compile(r"\S \S+ ?\|").search):  # bars between hands
        return lambda line: line.replace("|", " ").split()
    separator = items.separator_of(sample)

    def split(line: str) -> list[str]:
        if '"' in line or line[-1] in ",;|" or line[0] in ",;|":
            return items.cells(line, separator)
        return line.split(separator)  # padding comes off later, once for each spelling

    return split


def _is_json(line: str) -> bool:
    try:
        return items.json_items(line) is not None
    except InputError:
        return True


def _inner_arrays(line: str) -> list[str]:
    """Those that an object's own array is taken in place of."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line.rstrip(",")), dict):
            return list(items.arrays_of(value))[1:]
    return []


def _printed_list(line: str) -> list[str]:
    """As Python, Java, Go or NumPy prints one."""
    if "," not in line:
        return line[1:-1].replace("'", "").split()
    try:
        return list(map(str, ast.literal_eval(line)))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return items.cells(line[1:-1], ",")


def _count_titles(rows: list[list[str]], deck: set[str]) -> int:
    """A title or header is a line at the top whose words are not the items of later lines."""
    count = 0
    for index, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        later = rows[index + 1 :]
        known = set(chain(*later))
        strangers = sum(item not in known and spelling(item) not in deck for item in row)
        # Where most items are seen only once, being new says nothing.
        telling = deck or sum(map(len, later)) > 3 * len(known) or len(row) != len(later[-1])
        if 2 * strangers >= len(row) and telling:
            count = index + 1
        elif _counts_up(row) and not _counts_up(later[0]):
            return index + 1
        else:
            break
    return count


def _counts_up(row: list[str]) -> bool:
    """A spreadsheet's usual names for columns: 0, 1, 2 and so on, or from 1."""
    return len(row) > 4 and any(row == [str(i + x) for i in range(len(row))] for x in (0, 1))


def _label_columns(rows: list[list[str]], deck: set[str]) -> list[int]:
    """Columns of numbers, times or names. One that never changes may be an item that is stuck."""
    rows = [row for row in rows if len(row) == len(rows[0])]
    if len(rows) < _ENOUGH_ROWS:
        return []
    columns = list(zip(*rows, strict=True))
    homes = Counter(chain.from_iterable(map(set, columns)))
    private = [all(homes[value] == 1 for value in column) for column in columns]
    shared = [column for column, alone in zip(columns, private, strict=True) if not alone]
    crowded = len(shared) * len(rows) > 5 * len(set(chain(*shared)))
    labels = []
    for index, column in enumerate(columns):
        keys = [(len(value), value) for value in column]
        if deck:
            foreign = len(set(column)) > 1 and deck.isdisjoint(map(spelling, column))
        else:
            foreign = private[index] and crowded and len(set(column)) > 1
        if foreign or all(a < b for a, b in pairwise(keys)):
            labels.append(index)
    if labels and all(len(set(column)) == 1 for column in columns[: labels[0]]):
        labels[:0] = range(labels[0])  # "Deal 7:"
    return labels if len(labels) < len(columns) else []
