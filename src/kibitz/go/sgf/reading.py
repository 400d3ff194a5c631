"""Replay the nodes of a game on a board."""

import math
import re
from collections.abc import Iterator

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.go.board import USUAL_KOMI, Board
from kibitz.go.points import COLOURS, PASS, checked_size, vertices
from kibitz.go.sgf.nodes import Node

MOST_NODES = 5000
# Fox writes hundredths of a stone, or of a point.
_FOX_KOMI = {275: 5.5, 325: 6.5, 375: 7.5, 550: 5.5, 650: 6.5, 750: 7.5}


def replay(nodes: list[Node], name: str) -> tuple[Board, list[str]]:
    """The last board, and warnings. Other rules allow a repetition, so it is let pass."""
    number, warnings = 0, list[str]()
    place = name
    try:
        if len(nodes) > MOST_NODES:
            raise InputError(f"the main line has more than {MOST_NODES:,} nodes")
        if (game := first(nodes, "GM")) not in ("", "1"):
            raise InputError(f"this is not a game of Go, as GM is {quoted(game)}")
        board = Board(_size(first(nodes, "SZ")), _komi(nodes, warnings))
        for node in nodes:
            place = f"{name}, set-up " + (f"after move {number}" if number else "stones")
            board = _set_up(board, node, at_start=not number)
            for key in (key for key in node if key in ("B", "W")):
                for value in node[key]:
                    number += 1
                    place = f"{name}, move {number}, {COLOURS[key == 'W'].title()}"
                    board = board.play(_move(value, board.size), key, superko=False)
    except InputError as error:
        raise FileFormatError(f"{place}: {error}") from None
    return board, warnings


def first(nodes: list[Node], key: str) -> str:
    return next((node[key][0] for node in nodes if key in node), "")


def _size(text: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,9})(\s*:\s*\1)?", text or "19")):
        raise InputError(f"the board must be a square, and SZ is {quoted(text)}")
    return checked_size(int(match[1]))


def _komi(nodes: list[Node], warnings: list[str]) -> float:
    text, handicap = first(nodes, "KM"), first(nodes, "HA") not in ("", "0")
    usual = 0.5 if handicap else USUAL_KOMI
    try:
        komi = float(text.replace(",", "."))
    except ValueError:
        komi = math.nan
    if abs(komi) <= 1000:
        komi = _FOX_KOMI.get(int(komi), komi)
        warnings += [f"its komi, {komi:g}, is very large"] * (abs(komi) >= 100)
        return komi
    found = f"its komi, {quoted(text)}, is not a number" if text else "it gives no komi"
    warnings.append(f"{found}, so {usual:g} is used")
    return usual


def _set_up(board: Board, node: Node, at_start: bool) -> Board:
    black, white, empty = (
        [point for value in node.get(key, []) for point in _points(value, board.size)]
        for key in ("AB", "AW", "AE")
    )
    named = node.get("PL", [""])[0].upper()
    mover = {"B": "black", "1": "black", "W": "white", "2": "white"}.get(named)
    if not mover and at_start and black and not white and not board.stones("white"):
        mover = "white"  # after a handicap
    return board.set_up(black, white, empty, mover) if black or white or empty or mover else board


def _points(value: str, size: int) -> Iterator[str]:
    """A point, or a rectangle such as aa:cc."""
    if value:
        corners = [_coordinates(corner, size) for corner in value.split(":", 1)]
        rows, columns = (range(min(x), max(x) + 1) for x in zip(*corners, strict=True))
        yield from (vertices(size)[row * size + column] for row in rows for column in columns)


def _move(value: str, size: int) -> str:
    if value.lower() in ("", "tt", PASS):
        return PASS
    row, column = _coordinates(value, size)
    return vertices(size)[row * size + column]


def _coordinates(value: str, size: int) -> tuple[int, int]:
    if not re.fullmatch("[a-zA-Z]{2}", value):
        raise InputError(f"{quoted(value)} is not a point, which is two letters")
    column, down = (ord(letter) - ord("a") for letter in value.lower())
    if max(column, down) >= size:
        raise InputError(f"{quoted(value)} is off the {size}x{size} board")
    return size - 1 - down, column
