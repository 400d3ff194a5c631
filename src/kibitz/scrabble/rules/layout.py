"""Board layouts: the premium squares, and the square that the first play must cover."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from kibitz.core.errors import quoted
from kibitz.core.io.files import PathLike
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.rules.catalogue import LAYOUTS

LARGEST_SIDE = 21
BRICK = "#"
PREMIUMS = {
    ".": (1, 1),
    "'": (2, 1), '"': (3, 1), "^": (4, 1),
    "-": (1, 2), "=": (1, 3), "~": (1, 4),
    BRICK: (0, 1),
}  # fmt: skip
"""Each kind of square, with its letter and word premiums."""


def square_name(row: int, column: int) -> str:
    return f"{chr(ord('A') + column)}{row + 1}"


@dataclass(frozen=True, init=False, repr=False)
class Layout:
    """Rows of squares, up to 21 by 21, and the start square, which is the centre by default.

    `.` is plain; `'`, `"` and `^` multiply a letter by 2, 3 and 4; `-`, `=` and `~` multiply a
    word likewise; `#` takes no tile. `start` is a row and a column, counted from 0.
    """

    squares: tuple[str, ...]
    start: tuple[int, int]
    rows: int
    columns: int
    name: str = field(compare=False)

    def __init__(
        self, squares: Iterable[str], start: tuple[int, int] | None = None, name: str = "custom"
    ) -> None:
        lines = tuple(line.replace(" ", ".") for line in squares)
        rows, columns = len(lines), len(lines[0]) if lines else 0
        for number, line in enumerate(lines, 1):
            if strange := [x for x in line if x not in PREMIUMS]:
                raise RulesError(
                    f"{name}, row {number}: {quoted(strange[0])} is no kind of square; "
                    f"use {' '.join(PREMIUMS)}"
                )
            if len(line) != columns:
                raise RulesError(f"{name}, row {number}: {len(line)} squares; row 1 has {columns}")
        if not (2 <= rows <= LARGEST_SIDE and 2 <= columns <= LARGEST_SIDE):
            raise RulesError(
                f"{name}: a board has 2 to {LARGEST_SIDE} rows and columns, not {rows} by {columns}"
            )
        row, column = start or (rows // 2, columns // 2)
        if row not in range(rows) or column not in range(columns) or lines[row][column] == BRICK:
            raise RulesError(f"{name}: the start square {row}, {column} cannot take a tile")
        vars(self).update(squares=lines, start=(row, column), rows=rows, columns=columns, name=name)

    @classmethod
    def load(cls, name_or_file: PathLike) -> Self:
        """ "standard", "super", or a file of rows, perhaps after a line with the start: `7, 7`."""
        text, name = LAYOUTS.read(name_or_file)
        lines = text.strip("\n").split("\n")
        start = None
        if match := re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", lines[0]):
            start, lines = (int(match[1]), int(match[2])), lines[1:]
        if "." in text:
            lines = [line.strip() for line in lines if line.strip()]
        elif any(len(line) != len(lines) for line in lines):
            # Spaces are squares, but editors add and strip them at the ends of lines.
            lines = "\n".join(line.rstrip() for line in lines).rstrip().split("\n")
            lines = [line.ljust(max(map(len, lines))) for line in lines]
        return cls([line.strip("|") for line in lines], start, name)

    def __repr__(self) -> str:
        return f"<Layout {self.name}: {self.rows} by {self.columns}>"


def is_super(layout: Layout) -> bool:
    return layout.rows == LARGEST_SIDE and layout == Layout.load("super")


def is_mirrored(layout: Layout) -> bool:
    """Whether every opening down has an equal one across."""
    transposed = tuple(map("".join, zip(*layout.squares, strict=True)))
    return transposed == layout.squares and layout.start[0] == layout.start[1]
