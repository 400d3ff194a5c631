"""Draw a board as text or as HTML."""

from collections.abc import Callable

from kibitz.reports.templating import macros
from kibitz.scrabble.rules.layout import Layout
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words.alphabet import BLANKED, codec

Painter = Callable[[str, int], str]
"""Styles the text of the square with this index."""


def board_text(layout: Layout, tiles: TileSet, board: bytes, paint: Painter | None = None) -> str:
    """A grid that reads back as a position."""
    plain, empty = codec(tiles.alphabet).plain, "".join(layout.squares)
    cells = [plain(bytes([tile])) if tile else empty[index] for index, tile in enumerate(board)]
    width = max(map(len, cells))
    cells = [cell.ljust(width) for cell in cells]
    if paint:
        cells = [paint(cell, index) for index, cell in enumerate(cells)]
    lines = ["   " + " ".join(x.ljust(width) for x in _column_names(layout))]
    for row in range(layout.rows):
        lines.append(f"{row + 1:2} " + " ".join(cells[row * layout.columns :][: layout.columns]))
    return "\n".join(line.rstrip() for line in lines)


def board_html(layout: Layout, tiles: TileSet, board: bytes) -> str:
    plain = codec(tiles.alphabet).plain
    placed = {
        divmod(index, layout.columns): (
            plain(bytes([tile])),
            tiles.points[0 if tile & BLANKED else tile],
        )
        for index, tile in enumerate(board)
        if tile
    }
    return html("board", layout, _column_names(layout), placed)


def html(macro: str, *values: object) -> str:
    """What one of the macros in drawing.html makes of the values."""
    drawn: str = getattr(macros("scrabble/rules/drawing.html"), macro)(*values)
    return drawn


def _column_names(layout: Layout) -> list[str]:
    return [chr(ord("A") + column) for column in range(layout.columns)]
