"""Read the weights in a list of answers: a number beside each word."""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.core.io import sheets
from kibitz.core.io.text import decode, numbered_lines
from kibitz.wordle.clues import ClueError, plain_word

_HEADING = re.compile(
    r"(?:weights?|freq(?:uency)?|counts?|prob(?:ability)?|likelihood|chances?|prior)\b(?!.*rank)"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
_WORD_FIRST = re.compile(r'[\s"|]*([^\s",;:=|]*)([\s",;:=|]*+)(.*)')
_NUMBER_FIRST = re.compile(r'[\s"|]*([-+\d.,eE%]*[\d%])[\s",;|]+([^\W\d]+)\W*')
_REMARK = re.compile(r'[\s",;|]++(?:[^-+\d.].*)?$')
_NUMBER = re.compile(r"[-+\u2212]?(?:[.,]?\d[\d.,]*(?:e[-+]?\d+)?%?|nan|inf)", re.IGNORECASE)
_FEWEST_WEIGHED = 0.1  # of the rows; fewer numbers than that are strays in a plain list


class _Entry(NamedTuple):
    word: str
    weight: object
    place: str


def weights_in(data: bytes, name: str) -> tuple[dict[str, float], int]:
    """Empty for a plain list; and how many entries cannot be answers of any length."""
    text = decode(data, name)
    try:
        entries = _in_json(json.loads(text), name)
    except (ValueError, RecursionError):
        entries = _in_sheet(text, name)
    return _added(entries)


def checked_weights(weights: Mapping[str, object], name: str) -> dict[str, float]:
    return _added([_Entry(word, weight, name) for word, weight in weights.items()])[0]


def _in_json(found: object, name: str) -> list[_Entry]:
    """An object of words, or a list of pairs or of records."""
    items = list(found.items()) if isinstance(found, dict) else found
    entries = []
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict):
            weight = next((x for key, x in item.items() if _HEADING.match(key.lower())), "")
            words = (x for x in item.values() if isinstance(x, str) and x is not weight)
            item = next(words, ""), weight
        if isinstance(item, list | tuple) and len(item) == 2:
            entries.append(_Entry(str(item[0]), item[1], name))
    is_nested = any(isinstance(x.weight, list | dict) for x in entries)
    return entries if _are_weighed(entries) and not is_nested else []


def _in_sheet(text: str, name: str) -> list[_Entry]:
    sheet = sheets.read_sheet(text, name)
    rows, headings = [(number, cells) for number, cells in sheet.rows if cells], sheet.headings
    top = [cell.lower() for cell in rows[0][1]] if rows and not headings else []
    if any(map(_HEADING.match, top[1:])) and any(map(sheets.is_heading, top[:-1])):
        headings, rows = top, rows[1:]  # a bad weight can hide how unlike the rows a header is
    column = next((at for at, x in enumerate(headings) if _HEADING.match(x)), None)
    if column is not None and len(headings) > 1:
        return [
            _Entry(
                next((x for at, x in enumerate(cells) if at != column and x.isalpha()), ""),
                "".join(cells[column : column + 1]),
                f"{name}, line {number}",
            )
            for number, cells in rows
        ]
    if any("rank" in x for x in headings):
        return []
    lines = dict(numbered_lines(text))
    placed = [(lines[number], f"{name}, line {number}") for number, _ in rows]
    if _are_weighed(entries := [_word_first(*x) for x in placed]):
        return entries
    return _numbers_first(placed)


def _word_first(line: str, place: str) -> _Entry:
    found = _WORD_FIRST.match(line)
    assert found
    word, between, weight = found[1], found[2], _REMARK.sub("", found[3][:200])
    is_split = "," in between and not between.endswith('"')  # so more commas make more columns
    return _Entry(word, weight.replace(",", ", ") if is_split else weight, place)


def _numbers_first(placed: Sequence[tuple[str, str]]) -> list[_Entry]:
    """As `uniq -c` writes them. Numbers that rise, or count down, are ranks or puzzles' numbers."""
    found = [(_NUMBER_FIRST.fullmatch(line), place) for line, place in placed]
    entries = [_Entry(x[2], x[1], place) for x, place in found if x]
    if len(entries) < len(found):
        return []
    if all(str(x.weight).isdecimal() for x in entries):
        steps = {y - x for x, y in pairwise(float(str(x.weight)) for x in entries)}
        if steps == {-1} or all(step > 0 for step in steps):
            return []
    return entries


def _are_weighed(entries: Sequence[_Entry]) -> bool:
    numbers = sum(bool(_NUMBER.fullmatch(str(x.weight))) for x in entries if x.word.isalpha())
    return numbers >= max(_FEWEST_WEIGHED * len(entries), 1)


def _added(entries: Sequence[_Entry]) -> tuple[dict[str, float], int]:
    """A word that is given twice gets the sum. What cannot be an answer is only counted.

    Commas set off thousands if they all could, and are otherwise decimal points.
    """
    with_commas = (x for _, x, _ in entries if isinstance(x, str) and "," in x)
    comma = "" if all(map(_THOUSANDS.fullmatch, with_commas)) else "."
    weights, left_out = Counter[str](), 0
    for entry in entries:
        try:
            weights.update({plain_word(entry.word, None): _weight(entry, comma)})
        except ClueError:
            left_out += 1
    return dict(weights), left_out


def _weight(entry: _Entry, comma: str) -> float:
    word, given, place = entry
    if given == "":
        raise FileFormatError(f"{place}: {quoted(word)} has no weight")
    weight = math.nan
    with suppress(ValueError, TypeError, OverflowError):
        weight = _parsed(given, comma) if isinstance(given, str) else float(given)  # type: ignore[arg-type]
    if not 0 <= weight < 1e300:
        fault = "is negative" if weight < 0 else "is not a number"
        raise InputError(f"{place}: the weight of {quoted(word)}, {quoted(str(given))}, {fault}")
    return weight


def _parsed(cell: str, comma: str) -> float:
    cell = cell.replace("\N{MINUS SIGN}", "-").replace(",", comma)
    return float(cell[:-1]) / 100 if cell.endswith("%") else float(cell)
