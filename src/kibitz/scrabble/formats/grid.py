"""A board as a grid of text, with or without spaces, row numbers, column letters and a frame."""

import re

from kibitz.core.io.text import numbered_lines
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.rules.layout import LARGEST_SIDE, PREMIUMS, Layout, square_name
from kibitz.words.alphabet import Codec

_EMPTY = {*PREMIUMS, "_", "*", "+", "·"}
_ROW_NUMBERS = re.compile(r"^\d+[\s|:]*|[\s|]*\d+$")
_CAPTION = re.compile(
    r"^\s*Rack (\S+), score (-?[0-9]{1,9}) to (-?[0-9]{1,9}), [0-9]+ in the bag", re.MULTILINE
)


def caption(text: str) -> tuple[str, tuple[int, int]] | None:
    """The rack and the scores, from the line that is printed under a board."""
    if not (found := _CAPTION.search(text)):
        return None
    return "" if found[1] == "unknown" else found[1], (int(found[2]), int(found[3]))


def side(text: str) -> int:
    """About how many squares a side has: enough to tell the large board from the standard one."""
    lengths = sorted(len("".join(line.split()).strip("|")) for _, line in _rows(text))
    return min(lengths[len(lengths) // 2], len(lengths), LARGEST_SIDE) if lengths else 0


def _rows(text: str) -> list[tuple[int, str]]:
    """The lines that hold squares, each after its line number."""
    lines = numbered_lines(text)
    if any(line[0].isdigit() for _, line in lines):
        lines = [(n, _ROW_NUMBERS.sub("", line)) for n, line in lines if line[0].isdigit()]
    return [(n, line) for n, line in lines if not _is_heading(line)]


def read(text: str, layout: Layout, codec: Codec) -> bytes:
    rows = [
        (number, [x for x in codec.scan(line) if isinstance(x, int) or not x.isspace()])
        for number, line in _rows(text)
    ]
    if len(rows) > layout.rows:  # a title above the board, or remarks below it
        sound = [i for i, (_, cells) in enumerate(rows) if _is_row(cells, layout)]
        rows = rows[sound[0] : sound[-1] + 1] if sound else rows
    if len(rows) != layout.rows:
        raise PositionError(f"the grid has {len(rows)} rows; the layout has {layout.rows}")
    board = bytearray()
    for row, (number, cells) in enumerate(rows):
        if len(cells) != layout.columns:
            raise PositionError(
                f"grid, line {number}: {len(cells)} squares, not {layout.columns}; "
                "write '.' for an empty one"
            )
        for column, cell in enumerate(cells):
            if isinstance(cell, str) and cell not in _EMPTY:
                place = f"grid, line {number} at {square_name(row, column)}"
                raise PositionError(codec.no_letter(cell, place))
            board.append(cell if isinstance(cell, int) else 0)
    return bytes(board)


def _is_row(cells: list[int | str], layout: Layout) -> bool:
    return len(cells) == layout.columns and all(isinstance(x, int) or x in _EMPTY for x in cells)


def _is_heading(line: str) -> bool:
    letters = "".join(line.upper().split())
    return len(letters) > 5 and "ABCDEFGHIJKLMNOPQRSTU".startswith(letters)
