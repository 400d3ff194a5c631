"""Colours and points, and their names."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from kibitz.core.errors import InputError, quoted, whole_number

Colour = Literal["black", "white"]
COLOURS: tuple[Colour, Colour] = ("black", "white")
PASS = "pass"
RESIGN = "resign"
LARGEST = 19
COLUMNS = "ABCDEFGHJKLMNOPQRST"
_VERTEX = re.compile(r"([A-HJ-Z])([1-9][0-9]?)")


class IllegalMoveError(InputError):
    """A move that is off the board, on a stone, suicide, or a repetition."""


def checked_size(size: object) -> int:
    return whole_number("the board's size", size, 2, LARGEST)


def checked_komi(komi: object) -> float:
    if isinstance(komi, int | float) and abs(komi) <= 1000:
        return float(komi)
    raise InputError(f"komi must be a number from -1000 to 1000, not {komi!r}")


def colour_of(text: str) -> Colour:
    for colour in COLOURS:
        if isinstance(text, str) and text.lower() in (colour, colour[0]):
            return colour
    raise InputError(f"a colour is black or white, not {quoted(str(text))}")


def other(colour: Colour) -> Colour:
    return "white" if colour == "black" else "black"


@cache
def vertices(size: int) -> tuple[str, ...]:
    """Every point, from A1 along each row and up."""
    return tuple(f"{letter}{row + 1}" for row in range(size) for letter in COLUMNS[:size])


def place_of(move: str, size: int) -> int | None:
    """Among the `vertices`. None for a pass."""
    text = str(move).strip().upper()
    if text == PASS.upper():
        return None
    if not (match := _VERTEX.fullmatch(text)):
        hint = "; there is no column I" if text.startswith("I") else ""
        raise IllegalMoveError(f"{quoted(str(move))} is not a point such as D4, or pass{hint}")
    row, column = int(match[2]) - 1, COLUMNS.find(match[1])
    if row >= size or not 0 <= column < size:
        raise IllegalMoveError(f"{text} is off the {size}x{size} board")
    return row * size + column


def name_of(move: str, size: int) -> str:
    """A point or a pass, spelled as Kibitz spells it."""
    return PASS if (at := place_of(move, size)) is None else vertices(size)[at]


def rectangle(corners: Iterable[int], size: int) -> list[str]:
    """The points that some places span."""
    places = (divmod(at, size) for at in corners)
    rows, columns = (range(min(x), max(x) + 1) for x in zip(*places, strict=True))
    return [vertices(size)[row * size + column] for row in rows for column in columns]


def star_points(size: int, count: int) -> list[str]:
    """Where GTP puts a fixed handicap."""
    most = 0 if size < 7 else 9 if size % 2 and size > 7 else 4
    if not 2 <= count <= most:
        room = f"from 2 to {most} stones" if most else "no stones"
        raise InputError(f"a fixed handicap on {size}x{size} has {room}, not {count}")
    low = 2 if size < 13 else 3
    middle, high = size // 2, size - 1 - low
    corners = [(low, low), (high, high), (high, low), (low, high)]
    sides = [(middle, low), (middle, high), (low, middle), (high, middle)]
    centre = [(middle, middle)] if count > 4 and count % 2 else []
    chosen = (corners + sides)[: count - len(centre)] + centre
    return [vertices(size)[row * size + column] for row, column in chosen]
