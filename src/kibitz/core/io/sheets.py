"""Rows of names and numbers: read as a spreadsheet or a person saves them, and written as CSV."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kibitz.core.errors import FileFormatError, printable
from kibitz.core.io.text import numbered_lines

Line = tuple[int, str]  # after its line number, as `numbered_lines` gives it

_DELIMITERS = ";\t,"  # the comma is last, as it may be a decimal one
_SAMPLE = 2000  # lines
_MOST_TITLES = 6
_MOST_FOOTERS = 3
_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub)?totals?|sum|count|mean|average|end|summe|gesamt|somme|suma|totaal"
    r"|totalt|razem)\b",
    re.IGNORECASE,
)
_NO_ROW = re.compile(r'#|//|```|"?sep=|[-=_,;:|"\s]*+$')
_TOKEN = re.compile(r'[^\s,;|"]+')
_NUMBER = re.compile(r"[-+\u2212]?[\d.]*\d[\d.]*(?:e[-+]?\d+)?%?", re.IGNORECASE)
_HEADING_WORD = re.compile(
    r"\W*(?:word|list|wordlist|lexicon|dictionary|scrabble|edition|version|title|definition"
    r"|meaning|term|token|lemma|rank|freq|frequency|occurrence|count|letter|tile|point|score"
    r"|pts|qty|value|leave|rack|name|item|card|deck|player|entrant"
    r"|mot|liste|wort|wörter|wortliste|palabra|lista|słow[oa]|ord|woord|woorden)s?\W*",
    re.IGNORECASE,
)


class Spreadsheet(NamedTuple):
    separator: str  # a space stands for any white space
    headings: list[str]  # of the columns, in lower case; often none
    rows: Iterator[tuple[int, list[str]]]  # each after its line number


def read_sheet(text: str, name: str) -> Spreadsheet:
    """Comments, empty rows, titles and headings above the rows, and totals below are left out."""
    lines = content_lines(text)
    lines = lines[: len(lines) - count_footers(lines)]
    start = count_titles(lines)
    separator = separator_of([line for _, line in lines[start : start + _SAMPLE]])

    def row(number: int, line: str) -> list[str]:
        try:
            return cells(line, separator)
        except csv.Error as error:
            raise FileFormatError(f"{name}, line {number}: {error}") from None

    headings = [cell.lower() for cell in row(*lines[start - 1])] if start else []
    return Spreadsheet(separator, headings, ((n, row(n, line)) for n, line in lines[start:]))


def content_lines(text: str) -> list[Line]:
    """The lines that are not blank, comments, rules or a spreadsheet's empty rows."""
    return [(number, line) for number, line in numbered_lines(text) if is_row(line)]


def is_row(line: str) -> bool:
    return not _NO_ROW.match(line)


def is_heading(line: str) -> bool:
    """Whether a line is just one of the words that usually head a column, such as Name."""
    return bool(_HEADING_WORD.fullmatch(line))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def separator_of(lines: Sequence[str], delimiters: str = _DELIMITERS) -> str:
    """The first delimiter that splits most of the lines, or else a space."""
    for delimiter in delimiters:
        rows = (cells(line[:1000], delimiter) for line in lines)
        if 2 * sum(len(row) > 1 for row in rows) >= len(lines) > 0:
            return delimiter
    return " "


def cells(line: str, separator: str) -> list[str]:
    """A line's cells, without quotes, padding or empty ones at the end. Raises `csv.Error`."""
    line = line.replace("\t", " ") if separator == " " else line
    found = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    while found and not found[-1].strip():
        found.pop()
    return [cell.strip() for cell in found]


def count_titles(lines: Sequence[Line]) -> int:
    """How many of the first lines are titles or a header: each is unlike the rows in two ways.

    One way is not enough, as the first word of a list may be the only one with a definition.
    """
    rows = [_Shape.of(*line) for line in lines[:_SAMPLE]]
    for count in range(min(_MOST_TITLES, len(rows) - 1), 0, -1):
        if all(_oddities(row, rows[count - 1].number, rows[count:]) >= 2 for row in rows[:count]):
            return count
    return 0


def may_have_footer(text: str) -> bool:
    """A quick test, before a long text is split into lines for `count_footers`."""
    return any(_SUMMARY.match(line) for _, line in content_lines(text[-_SAMPLE:])[-1:])


def count_footers(lines: Sequence[Line]) -> int:
    """How many of the last lines sum up the rest, as "Total,772" does.

    TOTAL is also a word and a leave, so such a line must be unlike the rows, or hold their sum.
    """
    end = len(lines)
    while end > max(2, len(lines) - _MOST_FOOTERS) and _SUMMARY.match(lines[end - 1][1]):
        end -= 1
    if end == len(lines):
        return 0
    rows = [_Shape.of(*line) for line in lines[max(0, end - _SAMPLE) : end]]
    rows = rows[count_titles(lines) if end <= _SAMPLE else 0 :] or rows
    figures = [x for _, line in lines[:end] if (x := _last_figure(line)) is not None]
    sums = [sum(figures), sum(figures) / len(figures)] if len(set(figures)) > 1 else []
    for index in range(end, len(lines)):
        footer, figure = _Shape.of(*lines[index]), _last_figure(lines[index][1])
        if footer.width() > 1 and (
            all(row.case() != footer.case() for row in rows)
            or all(row.width() == rows[0].width() != footer.width() for row in rows)
            or (figure is not None and any(math.isclose(figure, x, rel_tol=1e-6) for x in sums))
        ):
            return len(lines) - index
    return 0


def _last_figure(line: str) -> float | None:
    found = re.search(r'[\s,;"](-?[0-9]+(?:\.[0-9]+)?)\W*$', line[-40:])
    return float(found[1]) if found else None


class _Shape(NamedTuple):
    number: int  # of the line
    words: list[str]
    figures: int
    is_ranked: bool  # it starts with a figure

    @classmethod
    def of(cls, number: int, line: str) -> "_Shape":
        tokens = _TOKEN.findall(line[:200])
        words = [token for token in tokens if not _NUMBER.fullmatch(token)]
        return cls(number, words or [""], len(tokens) - len(words), tokens[:1] != words[:1])

    def case(self) -> tuple[bool, bool, bool]:
        return self.words[0].isupper(), self.words[0].islower(), self.words[0][:1].isalpha()

    def width(self) -> int:
        return len(self.words) + self.figures


def _oddities(title: _Shape, last_title_line: int, rows: list[_Shape]) -> int:
    headings = sum(bool(_HEADING_WORD.fullmatch(word)) for word in title.words)
    if not headings and (title.figures >= len(title.words) or len(title.words[0]) < 2):
        return 0  # a row, sound or not
    if len(rows) < 4 and len(title.words) == 1 and not headings:
        return 0  # too few rows to show what they are like
    keys = [row.words[0].lower() for row in rows]
    are_close = len(rows) == 1 or rows[1].number == rows[0].number + 1
    is_prose = len(title.words) > 1 and title.width() != rows[0].width()
    signs = (
        all(row.case() != title.case() for row in rows),
        all(row.figures > title.figures for row in rows),
        not title.figures and all(row.figures > 1 or row.is_ranked for row in rows),
        is_prose and all(len(row.words) == 1 for row in rows),
        are_close and rows[0].number > last_title_line + 1,
        len(keys) > 3 and title.words[0].lower() > keys[0] and keys == sorted(keys),
    )
    return sum(signs) + (headings if 2 * headings >= len(title.words) else 0)


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """Rows whose text a spreadsheet will show, and not take for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_as_text(x) if isinstance(x, str) else x for x in row] for row in rows
    )
    return text.getvalue().encode(errors="backslashreplace")


def _as_text(cell: str) -> str:
    cell = printable(cell)
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula and not re.fullmatch("-[0-9]+", cell) else cell
