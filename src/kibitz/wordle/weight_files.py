"""Read the weights in a list of answers: a number beside each word."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.core.io import sheets
from kibitz.core.io.text import decode
from kibitz.wordle.clues import ClueError, plain_word

_HEADING = re.compile(r"weights?|freq(?:uency)?|counts?|prob(?:ability)?|chances?|prior")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")


def weights_in(data: bytes, name: str) -> dict[str, float]:
    """Empty unless a column has a heading such as "weight", or the second has mostly numbers."""
    text = decode(data, name)
    with suppress(json.JSONDecodeError, RecursionError):
        if isinstance(found := json.loads(text), dict) and any(map(_is_number, found.values())):
            return checked_weights(found, name)
        return {}
    sheet = sheets.read_sheet(text, name)
    rows = [(number, cells) for number, cells in sheet.rows if cells]
    column = next((at for at, x in enumerate(sheet.headings) if _HEADING.fullmatch(x)), None)
    if column is None:
        pairs = [cells for _, cells in rows if len(cells) == 2 and cells[0].isalpha()]
        numbers = sum(sheets.is_number(cells[1].replace(",", "")) for cells in pairs)
        if "rank" in sheet.headings or 2 * numbers < max(len(rows), 1):
            return {}
        column = 1
    return _added(
        (
            next((x for at, x in enumerate(cells) if at != column and x.isalpha()), ""),
            "".join(cells[column : column + 1]),
            f"{name}, line {number}",
        )
        for number, cells in rows
    )


def checked_weights(weights: Mapping[str, object], name: str) -> dict[str, float]:
    return _added((word, weight, name) for word, weight in weights.items())


def _added(entries: Iterable[tuple[str, object, str]]) -> dict[str, float]:
    """A word that is given twice gets the sum. What cannot be an answer is left out."""
    weights = Counter[str]()
    for word, weight, place in entries:
        with suppress(ClueError):
            plain = plain_word(word, None)
            weights.update({plain: _weight(word, weight, place)})
    return dict(weights)


def _weight(word: str, given: object, place: str) -> float:
    if given == "":
        raise FileFormatError(f"{place}: {quoted(word)} has no weight, though other words have")
    weight = math.nan
    with suppress(ValueError, TypeError, OverflowError):
        weight = _parsed(given) if isinstance(given, str) else float(given)  # type: ignore[arg-type]
    if not 0 <= weight < 1e300:
        fault = "is negative" if weight < 0 else "is not a number"
        raise InputError(f"{place}: the weight of {quoted(word)}, {quoted(str(given))}, {fault}")
    return weight


def _parsed(cell: str) -> float:
    """A comma sets off thousands where it could, and is otherwise a decimal point."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    cell = cell.replace(",", "" if _THOUSANDS.fullmatch(cell) else ".")
    return float(cell[:-1]) / 100 if cell.endswith("%") else float(cell)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)
