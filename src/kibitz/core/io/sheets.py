"""Read a small table of names and numbers, as a spreadsheet or a person saves it."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from kibitz.core.errors import FileFormatError
from kibitz.core.io.text import numbered_lines

# Words with a space between them, or the usual name of a first column.
_HEADING = re.compile(r'"?(?:\w\w+ +\S|(?:letter|tile|upper|leave|rack)s?\b)', re.IGNORECASE)
_NO_ROW = re.compile(r'#|```|"?sep=|[,;"\s]*+$')
_NUMBER = re.compile(
    r"(?:^|[,;\t])[ \"]*[-+\u2212]?[\d.,]*\d[\d.]*(?:e[-+]?\d+)?[ \"]*(?:$|[,;\t])"
)


class Sheet(NamedTuple):
    separator: str
    headings: list[str]  # of the columns, in lower case; often none
    rows: Iterator[tuple[int, list[str]]]  # each after its line number


def read_sheet(text: str, name: str) -> Sheet:
    """Comments, empty rows, and titles and headings before the first row are left out."""
    lines = [(n, x) for n, x in numbered_lines(text) if not _NO_ROW.match(x)]
    last = [line for _, line in lines[-20:]]
    separator = next((x for x in ";\t," if 2 * sum(x in line for line in last) >= len(last)), " ")
    start = 0
    while start < len(lines) and _is_heading(lines[start][1], separator):
        start += 1

    def cells(number: int, line: str) -> list[str]:
        if separator == " ":
            return line.split()
        try:
            found = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise FileFormatError(f"{name}, line {number}: {error}") from None
        while found and not found[-1].strip():
            found.pop()
        return [cell.strip() for cell in found]

    headings = [cell.lower() for cell in cells(*lines[start - 1])] if start else []
    return Sheet(separator, headings, ((n, cells(n, line)) for n, line in lines[start:]))


def _is_heading(line: str, separator: str) -> bool:
    line = line[:200]
    cells = line.replace(" ", "\t") if separator == " " else line
    return bool(_HEADING.match(line)) and not _NUMBER.search(cells)


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will show, and not take for a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(
        "-[0-9]+", cell
    )
    return f"'{cell}" if is_formula else cell
