"""Read a list of items, such as a deck or a draw's entrants, however it was typed."""

import csv
import json
import re
from collections.abc import Sequence

from kibitz.core.errors import InputError, quoted
from kibitz.core.io import files, sheets, text

MOST_ITEMS = 1_000_000
CARDS = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]
LARGEST_FILE = 20 * files.MEGABYTE
DELIMITERS = ";\t,|"
# A blank may be written as # or _, and an entrant as #1, although such lines look like comments.
_MARKED_ITEM = re.compile(r"##?[^\s#]|[#_-]$|_[\s,;]|__$")
_NAME_PART = re.compile(r"(?:first|given|fore|last|family|sur)[ _]?name", re.IGNORECASE)
_ITEM_HEADING = re.compile(r"(?:full[ _]?)?(?:name|entrant|player|item|card)s?", re.IGNORECASE)
_TOTAL = re.compile(r"\W*total\W+[0-9]+\W*", re.IGNORECASE)
_MOST_TITLES = 6
_WORDS_IN_A_NAME = 5
_WORD = re.compile(r"[^\W\d]{3,}\W?")


def read_items(path: files.PathLike, notes: list[str]) -> list[str]:
    return parse_items(text.read_text(path, LARGEST_FILE, "a list of items"), str(path), notes)


def parse_items(content: str, name: str, notes: list[str]) -> list[str]:
    """An item a line, or several with a separator, or a JSON array. A heading is told in `notes`.

    Among other lines, one with spaces is one item ("Ann Lee"), unless all the words are like cards.
    """
    numbered = [line for line in text.numbered_lines(content) if not is_comment(line[1])]
    lines = [line for _, line in numbered]
    try:
        items = json_items("".join(lines))
        if items is None and re.match(r'\[\s*["0-9]', "".join(lines[:2])):
            raise InputError("the JSON array is damaged or cut short")
        if items is None:
            items = _delimited(numbered, name, notes)
    except (csv.Error, InputError) as error:
        raise InputError(f"{name}: {error}") from None
    if not items or len(items) > MOST_ITEMS:
        raise InputError(f"{name}: there are {len(items):,} items; give 1 to {MOST_ITEMS:,}")
    for item in items:
        if re.search(r"[\0-\x1f\x7f-\x9f]", item):
            raise InputError(f"{name}: the item {quoted(item)} holds a control character")
    return items


def _delimited(numbered: list[sheets.Line], name: str, notes: list[str]) -> list[str]:
    lines = [line for _, line in numbered]
    separator = sheets.separator_of(lines, DELIMITERS)
    if len(lines) > 1 and _are_names(lines, separator):
        separator = "\t"
    rows = [sheets.cells(line, separator) for line in lines]
    # Any text may be an entrant, so only a heading such as Name shows that lines above are titles.
    for index, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        is_set_apart = not index or numbered[index][0] > numbered[0][0] + index
        if is_set_apart and (columns := _item_columns(row)):
            headings = " and ".join(quoted(row[column]) for column in columns)
            notes.append(f"{name}: took the items under the heading {headings}.")
            rows = rows[index + 1 :]
            if _TOTAL.fullmatch(lines[-1]) and sheets.count_footers(numbered):
                notes.append(f"{name}: left out the last line, {quoted(lines[-1])}.")
                rows.pop()
            if len(row) > 1:
                rows = [[" ".join(x[n] for n in columns if n < len(x)).strip()] for x in rows]
            break
    return [item for row in rows for cell in row if (item := cell.rstrip(",;"))]


def _item_columns(row: list[str]) -> list[int]:
    """If the row is a header: the parts of a name, or else the column likeliest to hold items."""
    if len(parts := [n for n, cell in enumerate(row) if _NAME_PART.fullmatch(cell)]) > 1:
        return parts
    named = [n for n, cell in enumerate(row) if _ITEM_HEADING.fullmatch(cell)] or parts
    return (named or [n for n, cell in enumerate(row) if sheets.is_heading(cell)])[:1]


def _are_names(lines: list[str], separator: str) -> bool:
    words = [line.split() for line in lines]
    return (
        (separator == " " or all(separator not in x.replace(", ", " ") for x in lines))
        and 2 * sum(len(x) <= _WORDS_IN_A_NAME for x in words) > len(words)
        and any(_WORD.fullmatch(word) for x in words for word in x)
    )


def is_comment(line: str) -> bool:
    return not sheets.is_row(line) and not _MARKED_ITEM.match(line)


def json_items(line: str, fields: Sequence[str] = ()) -> list[str] | None:
    """The items of a JSON array, or of an object's arrays. None if the line is neither."""
    try:
        value = json.loads(line.strip().rstrip(",")) if line.lstrip()[:1] in "[{" else None
    except (ValueError, RecursionError):
        return None
    if isinstance(value, dict):
        arrays = arrays_of(value)
        arrays |= {name: [value[name]] for name in fields if isinstance(value.get(name), str)}
        outer = [name for name in arrays if name in value] or list(arrays)
        if set(fields).difference(arrays) or (not fields and len(outer) != 1):
            found = ", ".join(map(quoted, arrays)) or "none"
            raise InputError(f"the object's arrays are {found}; name the deal's with --field")
        value = [item for name in fields or outer for item in arrays[name]]
    if not isinstance(value, list):
        return None
    if list in map(type, value):
        raise InputError("an array holds arrays; write a deal as one flat array")
    return list(map(str, value))


def arrays_of(fields: dict[str, object]) -> dict[str, list[object]]:
    """By name; one in an inner object has a name such as "hands.ann"."""
    arrays, waiting = {}, list(fields.items())
    for name, value in waiting:
        if isinstance(value, list):
            arrays[name] = value
        elif isinstance(value, dict):
            waiting += [(f"{name}.{key}", inner) for key, inner in value.items()]
    return arrays


def spelled(item: str) -> str:
    """An item as it stands in a line of items that are separated by spaces."""
    return '"' + item.replace('"', '""') + '"' if re.search(r'[\s",;|]', item) else item
