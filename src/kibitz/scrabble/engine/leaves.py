"""Leave values: what the tiles kept after a move are worth."""

import hashlib
from array import array
from collections.abc import Iterable
from math import comb
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.core.io import files, tables
from kibitz.core.io.files import MEGABYTE, PathLike
from kibitz.core.io.text import looks_like_text
from kibitz.core.native import builds
from kibitz.scrabble.formats import leave_files
from kibitz.scrabble.formats.leave_files import LARGEST_VALUE, LONGEST_LEAVE
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words.alphabet import codec
from kibitz.words.lexicon import Lexicon
from kibitz.words.lexicon import tables_of as word_tables_of

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable

FORMAT = tables.Format("leaves", 1)
POINT = 1000
SUFFIXES = (".leaves", ".klv2", ".csv")
_LARGEST_FILE = 200 * MEGABYTE
_LARGEST_TABLE = 1 << 24


class Leaves:
    """Values from a file: Kibitz's own `.leaves`, KLV, KLV2 or CSV. Immutable.

    `leaves["?ERS"]` is a value in points. A leave that a file lacks is worth 0.
    Raises `FileFormatError`.
    """

    def __init__(self, path: PathLike, tiles: TileSet | None = None) -> None:
        tiles = tiles or TileSet.load("english")
        data, name = files.read_bytes(path, _LARGEST_FILE, "leave values"), str(path)
        if data.startswith(tables.MAGIC):
            self._adopt(tables.parse(FORMAT, data, name), tiles, name)
            return
        is_text = Path(path).suffix.lower() not in (".klv", ".klv2") and looks_like_text(data)
        reader = leave_files.read_csv if is_text else leave_files.read_klv
        key = hashlib.sha256(repr((tiles.alphabet.letters, is_text)).encode() + data).hexdigest()

        def convert() -> tables.Tables:
            values = reader(data, codec(tiles.alphabet), name)
            return tabulate(values, tiles, deepest(tiles), name)

        self._adopt(tables.cached(FORMAT, key[:32], convert), tiles, name)

    @property
    def name(self) -> str:
        return self._name

    @property
    def tiles(self) -> TileSet:
        return self._tiles

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (
            b"".join(tables.serialise(FORMAT, self._tables)),
            self._tiles,
            self._name,
        )

    def __getitem__(self, leave: str) -> float:
        tiles = codec(self._tiles.alphabet).loose_tiles(leave, "leave")
        if len(tiles) > LONGEST_LEAVE:
            raise InputError(f"leave {quoted(leave)}: a leave has at most {LONGEST_LEAVE} tiles")
        return open_table(builds.load("scrabble"), self).value(tiles) / POINT

    def save(self, path: PathLike) -> None:
        """Write the format that the suffix names: `.leaves`, `.klv2` or `.csv`."""
        suffix = check_suffix(path, self._tiles)
        if suffix == ".leaves":
            tables.save(FORMAT, self._tables, path)
            return
        table, counts = open_table(builds.load("scrabble"), self), self._tiles.counts

        def value(leave: bytes) -> float:
            return min(max(table.value(leave) / POINT, -LARGEST_VALUE), LARGEST_VALUE)

        if suffix == ".klv2":
            data = leave_files.write_klv2(counts, value)
        else:
            data = leave_files.write_csv(counts, value, codec(self._tiles.alphabet))
        files.write_atomically(path, [data])

    def __repr__(self) -> str:
        return f"<Leaves {self._name}>"

    def _adopt(self, content: tables.Tables, tiles: TileSet, name: str) -> None:
        self._tables, self._tiles, self._name = content, tiles, name
        facts, arrays = content
        if facts.get("letters") != list(tiles.alphabet.letters):
            raise FileFormatError(f"{name}: these leaves are for other letters than {tiles.name}'s")
        depth = facts.get("depth")
        if (
            not isinstance(depth, int)
            or not 2 <= depth <= LONGEST_LEAVE
            or len(arrays.get("values", b"")) != 4 * table_size(tiles, depth)
            or open_table(builds.load("scrabble"), self).largest() > LARGEST_VALUE * POINT
        ):
            raise FileFormatError(f"{name}: the leaves file is damaged")


# For the engine's own use.


def pairing(lexicon: Lexicon, tiles: TileSet) -> str:
    """A key that depends on the words and the tiles, and not on what they are called."""
    content = (word_tables_of(lexicon).facts["fingerprint"], tiles.counts, tiles.points)
    return hashlib.sha256(repr(content).encode()).hexdigest()[:24]


def identity(tiles: TileSet) -> dict[str, Any]:
    """How a stored file names the tile set that it is for."""
    parts = {"letters": tiles.alphabet.letters, "counts": tiles.counts, "points": tiles.points}
    return {name: list(part) for name, part in parts.items()}


def rules_key(rules: Rules) -> tuple[object, ...]:
    """What, beside the words and the tiles, changes the games of self-play."""
    settings = (rules.bingo_bonus, rules.exchange_limit, rules.scoreless_limit)
    return rules.layout.squares, rules.layout.start, settings


def check_suffix(path: PathLike, tiles: TileSet) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: name the format with a suffix: {', '.join(SUFFIXES)}")
    if suffix != ".leaves" and deepest(tiles) < LONGEST_LEAVE:
        raise InputError(f"{path}: {tiles.name} has too many leaves to list; write a .leaves file")
    return suffix


def table_size(tiles: TileSet, depth: int) -> int:
    return comb(len(tiles.counts) + depth, depth)


def deepest(tiles: TileSet) -> int:
    """The longest leaves that can all be tabled: 6 tiles, or 5 with over 43 letters."""
    is_too_large = table_size(tiles, LONGEST_LEAVE) > _LARGEST_TABLE
    return LONGEST_LEAVE - 1 if is_too_large else LONGEST_LEAVE


def as_tables(values: memoryview, tiles: TileSet, depth: int) -> tables.Tables:
    facts = {"letters": list(tiles.alphabet.letters), "depth": depth}
    return tables.Tables(facts, {"values": values.cast("B")})


def tabulate(
    values: Iterable[tuple[bytes, float]], tiles: TileSet, depth: int, name: str
) -> tables.Tables:
    steps = builds.load("scrabble").rank_steps(len(tiles.counts), depth)
    table = array("i", bytes(4 * table_size(tiles, depth)))
    for leave, value in values:
        if len(leave) > depth:
            raise FileFormatError(
                f"{name}: with so many letters, a leave has {depth} tiles at most"
            )
        table[sum(map(list.__getitem__, steps, leave))] = round(value * POINT)
    return as_tables(memoryview(table), tiles, depth)


def _unpickled(data: bytes, tiles: TileSet, name: str) -> Leaves:
    return from_tables(tables.parse(FORMAT, data, name), tiles, name)


def from_tables(content: tables.Tables, tiles: TileSet, name: str) -> Leaves:
    leaves = Leaves.__new__(Leaves)
    leaves._adopt(content, tiles, name)
    return leaves


def scaled(leaves: Leaves, weight: float) -> Leaves:
    if weight == 1:
        return leaves
    import numpy as np

    facts, arrays = leaves._tables
    values = np.frombuffer(arrays["values"], np.int32) * weight
    limit = LARGEST_VALUE * POINT
    content = values.round().clip(-limit, limit).astype(np.int32).data
    name = f"{leaves.name} times {weight:g}"
    return from_tables(as_tables(content, leaves.tiles, facts["depth"]), leaves.tiles, name)


def open_table(kernels: ModuleType, leaves: Leaves) -> "LeaveTable":
    facts, arrays = leaves._tables
    kinds = len(leaves.tiles.counts)
    table: LeaveTable = kernels.LeaveTable(arrays["values"].cast("i"), kinds, facts["depth"])
    return table


def tables_of(leaves: Leaves) -> tables.Tables:
    return leaves._tables
