"""Read a file of deals, as any program writes one."""

import ast
import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import BufferedReader
from itertools import chain, islice

from kibitz.core.errors import FileFormatError, InputError, quoted, whole_number
from kibitz.core.io import sheets, text
from kibitz.core.io.files import reason
from kibitz.fair import items
from kibitz.fair.auditor.deals import Deals, clean, collect, spelling
from kibitz.fair.auditor.reading.columns import Layout

_LONGEST_LINE = 20_000_000
_LONGEST_DOCUMENT = 2_000_000  # lines, of deals that are all in one JSON array
_SAMPLE = 300  # lines, from which the form of the file is worked out
_MOST_TITLES = 8
_HASH_AMONG_TILES = re.compile(r"\s#(\s|$)|^#(\s+\S\S?(?!\S)){2}|^#\s+\S$")  # it is a blank
_NO_DEAL = re.compile(r'[\s,;"\[\]]*')
_Split = Callable[[str], list[str]]


def read_deals(
    file: BufferedReader,
    name: str,
    deck: Sequence[str] | None = None,
    fields: Sequence[str] = (),
    columns: Sequence[int] = (),
) -> Deals:
    """`deck` helps to tell items from other text. `fields` and `columns` are as for `audit`."""
    for column in columns:
        whole_number("a column's number", column, 1)
    if len(set(columns)) < len(columns):
        raise InputError("a column is named twice")
    try:
        return _read(_lines(file, name), name, deck, fields, columns)
    except OSError as error:
        raise FileFormatError(f"{name}: cannot read deals: {reason(error)}") from None


def _lines(file: BufferedReader, name: str) -> Iterator[sheets.Line]:
    lines = enumerate(map(str.strip, text.stream_lines(file, name, _LONGEST_LINE)), 1)
    top = list(islice(lines, 3))
    if re.match(r"\[[\[{]", "".join(line for _, line in top)):
        top += islice(lines, _LONGEST_DOCUMENT)
        with suppress(ValueError, RecursionError):
            whole = json.loads("".join(line for _, line in top))
            top = list(enumerate(map(json.dumps, whole), 1))
    return (line for line in chain(top, lines) if not _NO_DEAL.fullmatch(line[1]))


def _read(
    lines: Iterator[sheets.Line],
    name: str,
    deck: Sequence[str] | None,
    fields: Sequence[str],
    columns: Sequence[int],
) -> Deals:
    sample = list(islice(lines, _SAMPLE))
    hash_is_an_item = sum(bool(_HASH_AMONG_TILES.search(line)) for _, line in sample) > 1

    def is_deal(line: str) -> bool:
        return not items.is_comment(line) or (hash_is_an_item and line[0] == "#")

    sample = [(number, line) for number, line in sample if is_deal(line)]
    split = _splitter([line for _, line in sample], fields)
    rows = [list(map(clean, _or_nothing(split, line))) for _, line in sample]
    start = sheets.count_titles(sample)
    start += _count_strangers(rows[start:], deck)
    titles = {sample[i][1] for i in range(start) if not _counts_up(rows[i])}
    body = [rows[i] for i in range(start, len(rows)) if rows[i] and sample[i][1] not in titles]
    layout = Layout(body, rows[start - 1] if start else [], deck, columns)

    def numbered_rows() -> Iterator[tuple[int, list[str]]]:
        for number, line in chain(sample[start:], lines):
            if line not in titles and is_deal(line):  # files that were joined repeat their titles
                try:
                    yield number, layout.items(split(line))
                except (InputError, csv.Error) as error:
                    raise FileFormatError(f"{name}, line {number:,}: {error}") from None

    deals = collect(numbered_rows(), name, "line")
    if len(layout.guessed) == deals.kinds.shape[1]:
        deals.columns = layout.guessed
    if start:
        deals.notes.append(f"Took line {sample[start - 1][0]} and what is above it for a header.")
    if not fields and (skipped := _inner_arrays(sample[-1][1])):
        listed = ", ".join(map(quoted, skipped))
        deals.notes.append(
            f"Left out the arrays {listed}; name all that make the deal with --field."
        )
    deals.notes += layout.notes
    return deals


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
    separator = sheets.separator_of(sample, items.DELIMITERS)
    if separator == " " and not mostly(lambda line: " " in line):  # a last column may be empty
        separator = sheets.separator_of([f"{line}0" for line in sample], items.DELIMITERS)

    def split(line: str) -> list[str]:
        if separator == " ":
            line = line.strip(",;")
        if '"' in line or line.endswith(separator):
            return sheets.cells(line, separator)
        # That is the same, but slow. Padding comes off later, once for each spelling.
        return line.split() if separator == " " else line.split(separator)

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
        return sheets.cells(line[1:-1], ",")


def _count_strangers(rows: list[list[str]], deck: Sequence[str] | None) -> int:
    """A header may be shaped just like a deal, but its words are not the items of later lines."""
    count, in_deck = 0, set(map(spelling, deck or ()))

    def look(cell: str) -> tuple[int, bool, bool]:
        return len(cell), cell == cell.upper(), cell.isdigit()

    for index, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        later = rows[index + 1 :]
        known = Counter(chain(*later))
        # Where many cells are seen only once, being new says nothing, and only looks can tell.
        once = Counter(look(cell) for cell, times in known.items() if times == 1)
        looks = {x for x, cells in once.items() if cells > max(2, len(later) / 20)}
        cells = [cell for cell in row if cell]
        strangers = sum(
            x not in known and spelling(x) not in in_deck and look(x) not in looks for x in cells
        )
        if strangers and 2 * strangers >= len(cells):
            count = index + 1
        elif _counts_up(row) and not _counts_up(later[0]):
            return index + 1
        else:
            break
    return count


def _counts_up(row: list[str]) -> bool:
    """A spreadsheet's usual names for columns: 0, 1, 2 and so on, or from 1."""
    row = [cell for cell in row if cell]
    return len(row) > 4 and any(row == [str(i + x) for i in range(len(row))] for x in (0, 1))
