"""Choose the leaves for a word list and tile set, when the user names none."""

import hashlib
from collections.abc import Iterator
from operator import mul
from pathlib import Path

from kibitz.core.io import files, tables
from kibitz.scrabble.engine.leaves import FORMAT, Leaves, from_tables, tabulate
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words.lexicon import Lexicon, tables_of

_SHIPPED = Path(__file__).parent / "data" / "enable.leaves.xz"
_SHIPPED_FOR = "680818fadcf03872b7716728"  # the `pairing` of ENABLE and the English tiles

# The rule of thumb, in points.
_BLANK = 25.0
_PER_POINT = -0.8  # for each point of a tile above the mean: dear tiles are hard to play
_TWINS = -5.0
_TWO_VOWELS = -2.5
_TWO_CONSONANTS = -1.5
_MIXED_PAIR = 2.0


def pairing(lexicon: Lexicon, tiles: TileSet) -> str:
    """A key that depends on the words and the tiles, and not on what they are called."""
    content = (tables_of(lexicon).facts["fingerprint"], tiles.counts, tiles.points)
    return hashlib.sha256(repr(content).encode()).hexdigest()[:24]


def trained_path(lexicon: Lexicon, tiles: TileSet) -> Path:
    return files.data_folder() / "leaves" / f"{pairing(lexicon, tiles)}.leaves"


def has_shipped(lexicon: Lexicon, tiles: TileSet) -> bool:
    return pairing(lexicon, tiles) == _SHIPPED_FOR


def usual_leaves(lexicon: Lexicon, tiles: TileSet) -> tuple[Leaves, list[str]]:
    """Those that ship, or were trained here, or else a stand-in and a note that says so."""
    if has_shipped(lexicon, tiles):
        return _shipped(tiles), []
    if files.exists(path := trained_path(lexicon, tiles)):
        return Leaves(path, tiles), []
    english = TileSet.load("english")
    if (tiles.alphabet, tiles.points) == (english.alphabet, english.points):
        leaves, stand_in = _shipped(tiles), "those learned for ENABLE on the standard set stand"
    else:
        leaves, stand_in = rule_of_thumb(tiles), "a rule of thumb stands"
    return leaves, [
        f"{lexicon.name} has no leave values for the tiles {tiles.name}, so {stand_in} in; "
        "`kibitz scrabble train` learns them."
    ]


def rule_of_thumb(tiles: TileSet) -> Leaves:
    """Keep blanks and cheap tiles, mix vowels with consonants, and avoid twins."""
    name = "rule of thumb"
    return from_tables(tabulate(_singles_and_pairs(tiles), tiles, 2, name), tiles, name)


def _singles_and_pairs(tiles: TileSet) -> Iterator[tuple[bytes, float]]:
    mean = sum(map(mul, tiles.counts, tiles.points)) / max(1, sum(tiles.counts))
    singles = [_BLANK] + [_PER_POINT * (points - mean) for points in tiles.points[1:]]
    vowels = [letter in tiles.vowels for letter in ("?", *tiles.alphabet.letters)]
    for second, value in enumerate(singles):
        yield bytes([second]), value
        for first in range(second + 1):
            balance = (_TWO_CONSONANTS, _MIXED_PAIR, _TWO_VOWELS)[vowels[first] + vowels[second]]
            together = (balance if first and any(vowels) else 0) + _TWINS * (first == second)
            yield bytes([first, second]), singles[first] + value + together


def _shipped(tiles: TileSet) -> Leaves:
    packed = _SHIPPED.read_bytes()

    def unpack() -> tables.Tables:
        import lzma

        return tables.parse(FORMAT, lzma.decompress(packed), _SHIPPED.name)

    key = hashlib.sha256(packed).hexdigest()[:32]
    return from_tables(tables.cached(FORMAT, key, unpack), tiles, "enable")
