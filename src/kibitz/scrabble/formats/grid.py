"""A board as a grid of text, with or without spaces, row numbers, column letters and a frame."""

import re
from itertools import takewhile

from kibitz.core.io.text import numbered_lines
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.rules.layout import LARGEST_SIDE, PREMIUMS, Layout, square_name
from kibitz.words.alphabet import Codec

_EMPTY = {*PREMIUMS, "_", "*", "+", "·"}
_ROW_NUMBERS = re.compile(r"^\d+[\s|:]*|[\s|]*\d+$")
_STRAIGHT = str.maketrans(
    "\xa0\u2013\u2014\u2018\u2019\u201c\u201d", " --''\"\""
)  # undoes an editor
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
# Other engines frame the squares, and print the players and the unseen tiles beside them.
_FRAMED = re.compile(r"\d{1,2} ?\|([^|]{4,})\|(?:[\s\d].*)?")
_CAPTION = re.compile(
    r"^\s*Rack (\S+), score (-?[0-9]{1,9}) to (-?[0-9]{1,9}), [0-9]+ in the bag", re.MULTILINE
)
_PLAYER = re.compile(r"(?:\S  +([A-Z?]{1,7}))? +(-?[0-9]{1,4})$")


def caption(text: str) -> tuple[str, tuple[int, int]] | None:
    """The mover's rack and the scores, from under a board or from beside its top."""
    if found := _CAPTION.search(text):
        return "" if found[1] == "unknown" else found[1], (int(found[2]), int(found[3]))
    above = takewhile(lambda line: not _FRAMED.fullmatch(line), (x for _, x in _lines(text)))
    players = [("->" not in x, found) for x in above if (found := _PLAYER.search(x[-100:]))][-2:]
    if sorted(waits for waits, _ in players) != [False, True]:
        return None
    (_, mover), (_, other) = sorted(players, key=lambda player: player[0])
    return mover[1] or "", (int(mover[2]), int(other[2]))


def side(text: str) -> int:
    """About how many squares a side has: enough to tell the large board from the standard one."""
    lengths = sorted(max(len("".join(x.split()).strip("|")), len(x) // 2) for _, x in _rows(text))
    return min(lengths[len(lengths) // 2], len(lengths), LARGEST_SIDE) if lengths else 0


def _lines(text: str) -> list[tuple[int, str]]:
    return numbered_lines(_COLOURS.sub("", text).translate(_STRAIGHT))


def _rows(text: str) -> list[tuple[int, str]]:
    """The lines that hold squares, each after its line number."""
    lines = _lines(text)
    numbered = [(n, line) for n, line in lines if line[0].isdigit()]
    framed = [(n, found[1]) for n, line in numbered if (found := _FRAMED.fullmatch(line))]
    if 2 * len(framed) > len(numbered) and len(framed) >= sum("|" in x for _, x in numbered):
        return framed
    lines = [(n, _ROW_NUMBERS.sub("", line)) for n, line in numbered] or lines
    return [(n, line) for n, line in lines if not _is_heading(line)]


def _squares(line: str, columns: int, codec: Codec) -> list[int | str]:
    """In a frame, a plain square may be blank, and then the squares are told by their places."""
    found = [x for x in codec.scan(line) if isinstance(x, int) or not x.isspace()]
    if len(found) < columns and len(line) in (columns, 2 * columns - 1, 2 * columns):
        width = 1 if len(line) == columns else 2
        places = (line[at : at + width].strip() or "." for at in range(0, len(line), width))
        return [x for place in places for x in codec.scan(place)]
    return found


def read(text: str, layout: Layout, codec: Codec) -> bytes:
    rows = [(number, _squares(line, layout.columns, codec)) for number, line in _rows(text)]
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
