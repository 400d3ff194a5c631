"""Tile sets: the letters, how many there are of each, and what each scores."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import mul
from typing import Self

from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.io.files import PathLike
from kibitz.core.io.sheets import Spreadsheet, read_sheet
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.rules.catalogue import TILE_SETS
from kibitz.words.alphabet import Alphabet, LetterError, capitals

MOST_COPIES = 250
MOST_POINTS = 1000
_USUAL_VOWELS = "AEIOU"
_YES = ("1", "true", "yes")
_BLANKS = (
    "?", "_", "*", "blank", "blanks", "(blank)", "blanc", "blanco", "blanko", "joker", "comodín",
    "wild", "wildcard",
)  # fmt: skip
_HEADINGS = {  # how the name of each column may start
    "letter": r"letter|lettre|letra|litera|buchstabe|boksta|char|tile$",
    "count": r"count|number|num$|quanti|qty|freq|amount|copies|anzahl|nombre|cantidad|antal"
    r"|aantal|liczba|ilość",
    "points": r"point|pts?$|score|val|worth|punk|wert|punt|poen|poän|waarde|wartość",
    "vowel": r"vowel|is.?vowel",
}
# The letter, perhaps its lower case, two numbers, perhaps a vowel flag and what MAGPIE and
# wolges add: forms for display, and other spellings.
_WHOLE = r"(-?\d{1,9}(?:\.\d{1,9})?(?:e\+?0?\d)?)"  # as a spreadsheet may write it
_MORE = r"(?:,\D*|,\d[, ].*)?"
_ROW = re.compile(
    rf"([^,]+),(?:([^,\d]+),)?{_WHOLE},{_WHOLE}(?:,([01]|true|false|yes|no)(?:\.0+)?{_MORE})?",
    re.IGNORECASE,
)
_SINGLES = [bytes([code]) for code in range(256)]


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
        """A set that ships, such as "french", or a file of the usual engines."""
        return cls.from_text(*TILE_SETS.read(name_or_file))

    @classmethod
    def from_text(cls, text: str, name: str = "custom") -> Self:
        """Read lines of `letter,count,points,vowel`, or another form that `load` takes."""
        tiles: dict[str, tuple[int, int]] = {}
        vowels = []
        rows, points_first = _rows(read_sheet(text, name), name)
        for number, row in rows:
            try:
                tile, count, points, is_vowel = _tile(row, points_first)
                if tile in tiles:
                    raise RulesError(f"{tile} is listed twice")
            except InputError as error:
                misread = isinstance(error, LetterError) and not row[0].isascii()
                hint = "; if the file was misread, name its --encoding" if misread else ""
                raise RulesError(f"{name}, line {number}: {error}{hint}") from None
            tiles[tile] = count, points
            if is_vowel:
                vowels.append(tile)
        return cls(tiles, vowels, name)

    @property
    def code_pages(self) -> tuple[str, ...]:
        """The encodings, other than Unicode, that files for these tiles are saved in."""
        return self.alphabet.code_pages

    def __str__(self) -> str:
        """The set as `from_text` reads it."""
        rows = zip(("?", *self.alphabet.letters), self.counts, self.points, strict=True)
        return "".join(f"{x},{count},{points},{x in self.vowels:d}\n" for x, count, points in rows)

    def __repr__(self) -> str:
        return f"<TileSet {self.name}: {sum(self.counts)} tiles, {len(self.alphabet)} letters>"


def without(rack: bytes, tiles: bytes) -> bytes:
    for tile in tiles:
        rack = rack.replace(_SINGLES[tile], b"", 1)
    return rack


def joined(rack: bytes, tiles: bytes) -> bytes:
    return bytes(sorted(rack + tiles))


def union(one: bytes, other: bytes) -> bytes:
    """The fewest tiles that hold both."""
    return joined(one, without(other, one))


def intersection(one: bytes, other: bytes) -> bytes:
    return without(one, without(one, other))


def from_counts(counts: Iterable[int]) -> bytes:
    """That many of each tile, blank first, in codes."""
    return b"".join(map(mul, _SINGLES, counts))


def _check_tile(tile: str, count: int, points: int) -> None:
    whole_number(f"the count of {tile}", count, 0, MOST_COPIES)
    whole_number(f"the points of {tile}", points, 0, MOST_POINTS)


def _rows(sheet: Spreadsheet, name: str) -> tuple[list[tuple[int, list[str]]], bool]:
    """The rows with the letter first, and whether their points come before their counts."""
    rows = [(n, row) for n, row in sheet.rows if row and row[0].lower() not in ("total", "sum")]
    at = {
        column: index
        for column, start in _HEADINGS.items()
        for index, heading in reversed(list(enumerate(sheet.headings)))
        if re.match(start, heading)
    }
    is_header = bool(rows) and len(sheet.headings) == max(len(row) for _, row in rows)
    if is_header and "count" in at and "points" in at:
        order = [at.get("letter", 0), *(at[x] for x in ("count", "points", "vowel") if x in at)]
        return [(n, [row[i] for i in order if i < len(row)]) for n, row in rows], False
    # The blank is worth nothing. Quackle's files name it, and put the points first.
    for _, (letter, *rest) in rows:
        numbers = [float(x) for x in rest if re.fullmatch(_WHOLE, x)][:2]
        if letter.lower() in _BLANKS and numbers.count(0) == 1:
            return rows, numbers[0] == 0
        if letter == "blank" and sheet.separator.isspace():
            return rows, True
    if is_header and not at.keys() & {"count", "points"}:
        raise RulesError(
            f"{name}: the header {quoted(','.join(sheet.headings))} does not say which column is "
            "which; call them letter, count and points"
        )
    return rows, is_header and (at.get("points") == 1 or at.get("count") == 2)


def _tile(row: list[str], points_first: bool) -> tuple[str, int, int, bool]:
    match = _ROW.fullmatch(",".join(row))
    if not match or len(match[2] or "") > len(match[1]) + 1:
        raise RulesError(f"expected letter,count,points,vowel, not {quoted(','.join(row))}")
    letter, lower_case, first, second, vowel = match.groups()
    if float(first) % 1 or float(second) % 1:
        raise RulesError(f"the count and the points must be whole numbers, not {first}, {second}")
    count, points = (int(float(x)) for x in ((second, first) if points_first else (first, second)))
    tile = "?" if letter.lower() in _BLANKS else Alphabet([letter]).letters[0]
    if lower_case and lower_case.strip("[]|") != tile.lower():
        raise RulesError(f"a blank {tile} is written {tile.lower()}, not {quoted(lower_case)}")
    _check_tile(tile, count, points)
    return tile, count, points, vowel.lower() in _YES if vowel else tile in list(_USUAL_VOWELS)


def tile_names(tiles: TileSet) -> list[str]:
    """A full bag."""
    names = ("?", *tiles.alphabet.letters)
    return [name for name, count in zip(names, tiles.counts, strict=True) for _ in range(count)]
