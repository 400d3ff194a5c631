"""Tile sets: the letters, how many there are of each, and what each scores."""

import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.files import PathLike
from kibitz.core.text import numbered_lines
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.rules.catalogue import TILE_SETS
from kibitz.words.alphabet import Alphabet, capitals

MOST_COPIES = 250
MOST_POINTS = 1000
_USUAL_VOWELS = "AEIOU"


@dataclass(frozen=True, init=False, repr=False)
class TileSet:
    """`TileSet({"?": (2, 0), "A": (9, 1), ...})` gives each tile's count and points.

    `counts` and `points` start with the blank, and go on in the alphabet's order.
    """

    alphabet: Alphabet
    counts: tuple[int, ...]
    points: tuple[int, ...]
    vowels: frozenset[str]
    name: str = field(compare=False)

    def __init__(
        self,
        tiles: Mapping[str, tuple[int, int]],
        vowels: Iterable[str] = _USUAL_VOWELS,
        name: str = "custom",
    ) -> None:
        rows = {"?": (0, 0), **tiles}
        try:
            alphabet = Alphabet(list(rows)[1:])
            for tile, (count, points) in rows.items():
                _check_tile(tile, count, points)
        except InputError as error:
            raise RulesError(f"{name}: {error}") from None
        counts, all_points = zip(*rows.values(), strict=True)
        kept = frozenset(map(capitals, vowels)).intersection(alphabet.letters)
        vars(self).update(
            alphabet=alphabet, counts=counts, points=all_points, vowels=kept, name=name
        )

    @classmethod
    def load(cls, name_or_file: PathLike) -> Self:
        """A set that ships, such as "french", or a file of Macondo's, MAGPIE's or Quackle's."""
        return cls.from_text(*TILE_SETS.read(name_or_file))

    @classmethod
    def from_text(cls, text: str, name: str = "custom") -> Self:
        """Read lines of `letter,count,points,vowel`, or another form that `load` takes."""
        tiles: dict[str, tuple[int, int]] = {}
        vowels = []
        lines = [(n, line) for n, line in numbered_lines(text) if not line.startswith("#")]
        if lines and not re.search(r"\d", lines[0][1]):
            del lines[0]  # column headings
        for number, line in lines:
            try:
                tile, count, points, is_vowel = _row(line)
                if tile in tiles:
                    raise RulesError(f"{tile} is listed twice")
            except InputError as error:
                raise RulesError(f"{name}, line {number}: {error}") from None
            tiles[tile] = count, points
            if is_vowel:
                vowels.append(tile)
        return cls(tiles, vowels, name)

    def __str__(self) -> str:
        """The set as `from_text` reads it."""
        rows = zip(("?", *self.alphabet.letters), self.counts, self.points, strict=True)
        return "".join(f"{x},{count},{points},{x in self.vowels:d}\n" for x, count, points in rows)

    def __repr__(self) -> str:
        return f"<TileSet {self.name}: {sum(self.counts)} tiles, {len(self.alphabet)} letters>"


def _check_tile(tile: str, count: int, points: int) -> None:
    whole_number(f"the count of {tile}", count, 0, MOST_COPIES)
    whole_number(f"the points of {tile}", points, 0, MOST_POINTS)


def _row(line: str) -> tuple[str, int, int, bool]:
    separator = next((x for x in ",;\t" if x in line), " ")
    fields = [x.strip() for x in next(csv.reader([line[:1000]], delimiter=separator)) if x.strip()]
    match = re.fullmatch(
        r"(\S+) (?:(\D+) )?(-?\d{1,9}) (-?\d{1,9})(?: ([01]))?(?: \D.*)?", " ".join(fields)
    )
    if not match:
        raise RulesError(f"expected letter,count,points,vowel, not {quoted(line)}")
    letter, lower_case, count, points, vowel = match.groups()
    # Quackle's files have no commas, and put the points first.
    if separator.isspace() and (letter == "blank" or (lower_case and letter != "?")):
        count, points = points, count
    tile = "?" if letter.lower() in ("?", "blank") else Alphabet([letter]).letters[0]
    _check_tile(tile, int(count), int(points))
    return tile, int(count), int(points), vowel == "1" if vowel else tile in list(_USUAL_VOWELS)
