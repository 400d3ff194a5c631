"""What the engine says about moves."""

import json
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, overload

from kibitz.core.native import builds
from kibitz.scrabble.formats import move_text
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position.packed import Play, pack
from kibitz.scrabble.rules.drawing import html
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.alphabet import BLANKED, Codec, codec

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.movegen.notation import Notation

_SHOWN = 50  # moves, in a notebook
_RECORD_BYTES = 24  # kernels/movegen/move_list.py describes a record
_TILE = re.compile(r"\[(.+?)\]|([^.])")


@dataclass(frozen=True, slots=True)
class Move:
    """A play, an exchange or the pass, with what it scores and keeps.

    `text` is in GCG's notation, `8D UP.OOT`, which `str` gives too. `display` is the form that
    people read, `8D UP(R)OOT`.

    `row` and `column` count from 0, and say where a play's main word starts, even if a tile
    lies there already. They and `across` are None for an exchange and for the pass. `tiles` are
    those that leave the rack: a play's in the order of its word, with a blank in lower case, and
    an exchange's with a blank as "?". The pass has none.

    >>> move = Move("H7 B.d", 5, "EIRST", 30.5)
    >>> move.row, move.column, move.across, move.tiles
    (6, 7, False, ('B', 'd'))
    """

    text: str
    score: int
    leave: str
    equity: float
    row: int | None = field(default=None, repr=False, compare=False)
    column: int | None = field(default=None, repr=False, compare=False)
    across: bool | None = field(default=None, repr=False, compare=False)
    tiles: tuple[str, ...] = field(default=(), repr=False, compare=False)
    display: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        """A move that is rebuilt from its repr has only its text to go by, and keeps its dots."""
        if self.display:
            return
        square, _, word = self.text.removeprefix("-").rpartition(" ")
        row, column, across = move_text.read_start(square) or (None, None, None)
        tiles = tuple(long or short for long, short in _TILE.findall(word))
        parts = {"row": row, "column": column, "across": across, "tiles": tiles}
        for name, value in (parts | {"display": self.text}).items():
            object.__setattr__(self, name, value)

    @property
    def kind(self) -> Literal["play", "exchange", "pass"]:
        if self.row is not None:
            return "play"
        return "exchange" if self.tiles else "pass"

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return html("move", self)


class Playable:
    """A search's finding. Like a `Move`, it can be given wherever a move's text is taken."""

    move: str

    def __str__(self) -> str:
        return self.move


class Moves(Sequence[Move]):
    """A position's moves, best first. They become objects only when they are looked at."""

    def __init__(
        self, records: bytes, plays: int | None, position: RawPosition, rules: Rules
    ) -> None:
        self._records, self._plays = records, plays
        self._notes: tuple[str, ...] = ()
        self._board, self._columns = position.board, rules.layout.columns
        self._rack, self._alphabet = position.racks[0], rules.tiles.alphabet

    @property
    def plays(self) -> int | None:
        """How many placements the position has in all, or None if they were not counted."""
        return self._plays

    @property
    def notes(self) -> list[str]:
        """What qualifies them, such as a rack that is only partly known."""
        return list(self._notes)

    def to_json(self) -> str:
        """What `kibitz scrabble moves --json` prints."""
        plays = -1 if self._plays is None else self._plays
        marked = self._notation().json(memoryview(self._records).cast("q"), plays)
        text = codec(self._alphabet).unmark(marked)
        if not self._notes:
            return text
        return f'{text[:-1]}, "notes": {json.dumps(self._notes, ensure_ascii=False)}}}'

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | Sequence[Move]:
        return self._moves[index]

    def __iter__(self) -> Iterator[Move]:
        return iter(self._moves)

    def __len__(self) -> int:
        return len(self._records) // _RECORD_BYTES

    def __str__(self) -> str:
        rows = [("", "Move", "Score", "Leave", "Equity"), *self._rows(len(self))]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        form = "{:>%d}  {:<%d}  {:>%d}  {:<%d}  {:>%d}" % tuple(widths)  # noqa: UP031
        return "\n".join(form.format(*row) for row in rows)

    def __repr__(self) -> str:
        more = ", ..." if len(self) > 3 else ""
        return f"<Moves: {', '.join(map(str, self[:3]))}{more} ({len(self)})>"

    def _repr_html_(self) -> str:
        return html("moves", self._rows(_SHOWN), len(self) - _SHOWN)

    def _rows(self, count: int) -> list[tuple[str, str, str, str, str]]:
        return [
            (str(rank), move.display, str(move.score), move.leave, f"{move.equity:.1f}")
            for rank, move in enumerate(self[:count], 1)
        ]

    @cached_property
    def _moves(self) -> tuple[Move, ...]:
        records, letters = memoryview(self._records).cast("q"), codec(self._alphabet)
        return tuple(self._notation().unpack(records, Move, letters.unmark, _spellings(letters)))

    def _notation(self) -> "Notation":
        kernels = builds.load("scrabble")
        notation: Notation = kernels.Notation(self._board, self._columns, self._rack)
        return notation


@dataclass(frozen=True, slots=True)
class Scoring:
    """A move's score, every word that it forms (the main one first), and those not in the list."""

    score: int
    words: tuple[str, ...]
    invalid: tuple[str, ...]


# For Kibitz's own packages.


def with_notes(moves: Moves, notes: tuple[str, ...]) -> Moves:
    moves._notes = notes
    return moves


def records_of(moves: Moves) -> bytes:
    """Three 64-bit numbers a move: its packed play, its score, and its equity in thousandths."""
    return moves._records


def play_of(move: Move, rules: Rules) -> Play:
    """A legal move, packed for a kernel."""
    tiles = bytes(map(_spellings(codec(rules.tiles.alphabet)).index, move.tiles))
    if move.row is None or move.column is None:
        return pack(None, tiles, move.score)
    return pack(move_text.Start(move.row, move.column, bool(move.across)), tiles, move.score)


def plays_of(moves: Sequence[Move], rules: Rules) -> memoryview:
    """`play_of` for each move, as pairs of 64-bit words. The engine's own list has them already."""
    if not isinstance(moves, Moves):
        return memoryview(array("q", [word for move in moves for word in play_of(move, rules)]))
    words = array("q", moves._records)
    del words[2::3]  # the equities
    return memoryview(words)


def move_of(play: Play, equity: float, position: RawPosition, rules: Rules) -> Move:
    """A packed move that fits a position's board, unpacked."""
    [move] = Moves(array("q", [*play, 0]).tobytes(), None, position, rules)
    return replace(move, equity=equity)


@lru_cache(maxsize=16)
def _spellings(letters: Codec) -> list[str]:
    """Each tile's text, by its code."""
    natural = ["?", *letters.letters, *[""] * BLANKED][:BLANKED]
    return [*natural, *map(str.lower, natural)]
