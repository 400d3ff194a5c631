"""Moves as text. Every command reads them here, and so takes the same spellings.

Kibitz writes `8G CAT` across, `H7 B.D` down, `-QV` to exchange and `-` to pass, as GCG does. It
also reads what people and other programs write: `H7 B(A)D`, `h7 BAD`, `8G.CAT`, `exchange QV`,
`(exch QV)`, `ex.QV`, `pass`, and `-4` for an exchange whose tiles were not seen.
"""

import re
from collections.abc import Container
from itertools import groupby
from typing import NamedTuple

from kibitz.core.errors import quoted
from kibitz.scrabble.errors import MoveSyntaxError
from kibitz.words.alphabet import Codec

_SQUARE = r"([0-9]{1,2})([a-z])|([a-z])([0-9]{1,2})"
_START = re.compile(_SQUARE, re.IGNORECASE | re.ASCII)
_PLAY = re.compile(rf"(?P<start>{_SQUARE})(?:\s+|\.)(?P<word>\S+)", re.IGNORECASE)
_PASS = re.compile(r"-0?|\(?pass\)?", re.IGNORECASE)
_EXCHANGE = re.compile(
    r"(?:-|\(?(?:exchange|exch|ex|swap)[\s.]+-?)(?P<tiles>[^()]+)\)?", re.IGNORECASE
)


class Start(NamedTuple):
    row: int
    column: int
    across: bool

    def __str__(self) -> str:
        row, column = self.row + 1, chr(ord("A") + self.column)
        return f"{row}{column}" if self.across else f"{column}{row}"

    def squares(self, count: int) -> list[tuple[int, int]]:
        if self.across:
            return [(self.row, self.column + n) for n in range(count)]
        return [(self.row + n, self.column) for n in range(count)]


class Written(NamedTuple):
    """A move that has been read, but not yet held against a board."""

    start: Start | None  # None for an exchange or the pass
    tiles: bytes  # in a play, 0 is a dot; in an exchange, a blank
    through: frozenset[int] = frozenset()  # the places of a play's dots and bracketed letters
    hidden: int = 0  # how many tiles were exchanged, if that is all that is known


def read_start(text: str) -> Start | None:
    if not (match := _START.fullmatch(text)):
        return None
    column = ord((match[2] or match[3]).upper()) - ord("A")
    return Start(int(match[1] or match[4]) - 1, column, across=bool(match[1]))


def read(text: str, codec: Codec) -> Written:
    text = text.strip()
    if (play := _PLAY.fullmatch(text)) and (start := read_start(play["start"])):
        return _read_play(text, start, play["word"], codec)
    if _PASS.fullmatch(text):
        return Written(None, b"")
    if exchange := _EXCHANGE.fullmatch(text):
        tiles = exchange["tiles"].strip()
        if re.fullmatch("[0-9]{1,3}", tiles):
            return Written(None, b"", hidden=int(tiles))
        return Written(None, codec.loose_tiles(tiles, "exchange", MoveSyntaxError))
    raise MoveSyntaxError(
        f"{quoted(text)} is not a move; write '8G CAT' across, 'G8 CAT' down, "
        "'-QV' to exchange or '-' to pass"
    )


def displayed(text: str, board: bytes, columns: int, codec: Codec) -> str:
    """A move as people read it, with the board's tiles in place of its dots: `H7 B(A)D`."""
    if "." not in text:
        return text
    start, tiles, through, _ = read(text, codec)
    assert start
    lying = (board[row * columns + column] for row, column in start.squares(len(tiles)))
    word = [tile or other for tile, other in zip(tiles, lying, strict=True)]
    return f"{start} {bracketed(bytes(word), through, codec)}"


def bracketed(word: bytes, through: Container[int], codec: Codec) -> str:
    """A whole word, with the tiles at some places in brackets."""
    if not through:
        return codec.exact(word)
    parts = []
    for is_old, places in groupby(range(len(word)), through.__contains__):
        letters = codec.exact(bytes([word[n] for n in places]))
        parts.append(f"({letters})" if is_old else letters)
    return "".join(parts)


def _read_play(text: str, start: Start, word: str, codec: Codec) -> Written:
    tiles, through, in_brackets = bytearray(), set(), False
    for token in codec.scan(word):
        if token in ("(", ")"):
            in_brackets = token == "("
        elif isinstance(token, int) or token == ".":
            if in_brackets or token == ".":
                through.add(len(tiles))
            tiles.append(token if isinstance(token, int) else 0)
        else:
            problem = codec.no_letter(token, f"move {quoted(text)}, tile {len(tiles) + 1}")
            if token == "?":
                problem += "; write a blank as the letter that it stands for, in lower case"
            raise MoveSyntaxError(problem)
    return Written(start, bytes(tiles), frozenset(through))
