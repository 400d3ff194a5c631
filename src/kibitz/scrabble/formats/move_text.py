"""Moves as GCG writes them: `8G CAT` across, `H7 B.D` down, `-QV` to exchange, `-` to pass."""

import re
from typing import NamedTuple

from kibitz.core.errors import quoted
from kibitz.scrabble.errors import MoveSyntaxError
from kibitz.words.alphabet import Codec

_START = re.compile(r"([0-9]{1,2})([a-z])|([a-z])([0-9]{1,2})", re.IGNORECASE | re.ASCII)


class Start(NamedTuple):
    row: int
    column: int
    across: bool


class Written(NamedTuple):
    """A move that has been read, but not yet held against a board."""

    start: Start | None  # None for an exchange or the pass
    tiles: bytes  # in a play, 0 is a dot; in an exchange, a blank


def read_start(text: str) -> Start | None:
    if not (match := _START.fullmatch(text)):
        return None
    column = ord((match[2] or match[3]).upper()) - ord("A")
    return Start(int(match[1] or match[4]) - 1, column, across=bool(match[1]))


def read(text: str, codec: Codec) -> Written:
    text = text.strip()
    if text.lower() == "pass":
        return Written(None, b"")
    if text.startswith("-"):
        return Written(None, codec.loose_tiles(text[1:], "exchange", MoveSyntaxError))
    fields = text.split()
    if len(fields) != 2 or not (start := read_start(fields[0])):
        raise MoveSyntaxError(
            f"{quoted(text)} is not a move; write '8G CAT' across, 'G8 CAT' down, "
            "'-QV' to exchange or '-' to pass"
        )
    tiles = bytearray()
    for token in codec.scan(fields[1]):
        if isinstance(token, int) or token == ".":
            tiles.append(token if isinstance(token, int) else 0)
        elif token not in "()":
            place = f"move {quoted(text)}, tile {len(tiles) + 1}"
            hint = "; write a blank as the letter that it stands for, in lower case"
            raise MoveSyntaxError(codec.no_letter(token, place) + hint * (token == "?"))
    return Written(start, bytes(tiles))
