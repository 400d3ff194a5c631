"""Draw a board as text or as HTML."""

from collections.abc import Callable
from html import escape

from kibitz.scrabble.rules.layout import Layout
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words.alphabet import BLANKED, codec

Painter = Callable[[str, int], str]
"""Styles the text of the square with this index."""

_COLOURS = {
    ".": "#e9e4d4", "'": "#bcdff1", '"': "#4f9fd1", "^": "#2a6496",
    "-": "#f4c2c2", "=": "#e2604f", "~": "#a4281c", "#": "#444",
}  # fmt: skip
_CELL = "width:26px;height:26px;padding:0;text-align:center;font:14px sans-serif"
_TILE = "background:#f5cf87;color:#222;font-weight:bold"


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
    rows = ["".join(f'<th style="{_CELL}">{x}</th>' for x in ["", *_column_names(layout)])]
    for row, squares in enumerate(layout.squares):
        cells = [f'<th style="{_CELL}">{row + 1}</th>']
        for column, square in enumerate(squares):
            tile = board[row * layout.columns + column]
            style, text = f"background:{_COLOURS[square]}", "★" * ((row, column) == layout.start)
            if tile:
                points = tiles.points[0 if tile & BLANKED else tile]
                style = _TILE
                text = f'{escape(plain(bytes([tile])))}<sub style="font-size:8px">{points}</sub>'
            cells.append(f'<td style="{_CELL};border:1px solid #fff;{style}">{text}</td>')
        rows.append("".join(cells))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table style="border-collapse:collapse">{body}</table>'


def tiles_html(text: str) -> str:
    return f'<span style="{_TILE};padding:2px 6px;letter-spacing:2px">{escape(text)}</span>'


def _column_names(layout: Layout) -> list[str]:
    return [chr(ord("A") + column) for column in range(layout.columns)]
