"""The chance of drawing some tiles, and how rare a rack is."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from kibitz.core.errors import InputError, whole_number
from kibitz.fair.odds import at_least_once, draw_chance, format_chance
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words.alphabet import codec

RACKS_A_GAME = 12  # about, for one player
_HEAVY = 4  # points


class _Shape(NamedTuple):
    """Of a rack. A blank counts for none of these."""

    vowels: int = 0
    consonants: int = 0
    alike: int = 0  # the most copies of one letter
    heavy: int = 0


@dataclass(frozen=True)
class Rarity:
    """`ways` are what is awkward about a rack, each with the chance of so much or more, the rarest
    first. `probability` is that of a rack which is as rare as that in any one of the ways."""

    exactly: float
    ways: dict[str, float]
    probability: float
    racks: int
    at_least_once: float
    sentences: list[str]


def tile_chance(
    tiles: TileSet, wanted: str, draw: int | None, any_of: bool, seen: str, bag: str | None
) -> tuple[Fraction, str]:
    """The chance, and what it is the chance of. `seen` tiles are out of the `bag`, or the set."""
    letters = codec(tiles.alphabet)
    left = _left(tiles, seen, bag)
    if not (asked := Counter(letters.loose_tiles(wanted, "the tiles wanted"))):
        raise InputError("no tile is wanted")
    draw = min(RACK_SIZE, left.total()) if draw is None else draw
    event = f"{'One of ' if any_of else ''}{wanted.upper()} among {draw} drawn from {left.total()}"
    return draw_chance(left, asked, draw, any_of=any_of), event


def rack_rarity(
    tiles: TileSet,
    rack: str,
    kept: str = "",
    seen: str = "",
    bag: str | None = None,
    racks: int = RACKS_A_GAME,
) -> Rarity:
    """Exactly, for a rack of which some tiles were `kept`, and the rest drawn. `seen` tiles were
    out of the set before that; or the `bag` is what there was to draw from."""
    whole = Counter(dict(enumerate(tiles.counts)))
    held = _taken(tiles, rack, "the rack", whole)
    whole_number("the number of tiles on the rack", held.total(), 1, RACK_SIZE)
    old, left = _taken(tiles, kept, "what was kept", held), _left(tiles, seen, bag)
    if bag is None:
        left -= _taken(tiles, kept, "what was kept", left)
    drawn = held - old
    _check(tiles, drawn, "the draw", left)
    shapes, real = _shapes(tiles, old, left, drawn.total()), *_shapes(tiles, held, Counter(), 0)
    every = shapes.total()
    # tails[way][n] counts the draws that give at least n.
    tails = [
        [sum(ways for x, ways in shapes.items() if x[way] >= n) for n in range(RACK_SIZE + 1)]
        for way in range(len(real))
    ]

    def rarest(shape: _Shape) -> int:
        return min(tail[n] for tail, n in zip(tails, shape, strict=True))

    nouns = "vowels", "consonants", "of one letter", f"tiles worth at least {_HEAVY} points"
    found = sorted(
        (tail[n], f"{n} or more {x}") for tail, n, x in zip(tails, real, nouns, strict=True)
    )
    ways = {what: count / every for count, what in found if count < every}
    chance = sum(count for x, count in shapes.items() if rarest(x) <= rarest(real)) / every
    exactly = math.prod(math.comb(left[x], n) for x, n in drawn.items()) / every
    once = at_least_once(chance, whole_number("the number of racks", racks, 1, 10**12))
    draws = f"{racks:,} such draw{'' if racks == 1 else 's'}"
    sentences = [
        f"A rack this awkward, at least once in {draws}: {format_chance(once, chance == 1)}",
        "In one draw, by its vowels, consonants, repeated letters or high tiles: "
        + format_chance(chance, chance == 1),
        *(f"{what}: {format_chance(x, False)}" for what, x in ways.items() if x < 0.5),
        f"These very tiles: {format_chance(exactly, exactly == 1)}. Any one rack is rare.",
    ]
    return Rarity(exactly, ways, chance, racks, once, sentences)


def vowel_codes(tiles: TileSet) -> list[int]:
    return [code for code, x in enumerate(tiles.alphabet.letters, 1) if x in tiles.vowels]


def _shapes(tiles: TileSet, kept: Counter[int], bag: Counter[int], due: int) -> Counter[_Shape]:
    """In how many ways a draw gives each."""
    vowels, found = vowel_codes(tiles), Counter({(0, _Shape()): 1})
    for tile in kept | bag:
        before, found = found, Counter()
        for (size, shape), ways in before.items():
            for drawn in range(min(bag[tile], due - size) + 1):
                n = kept[tile] + drawn if tile else 0
                after = _Shape(
                    shape.vowels + (n if tile in vowels else 0),
                    shape.consonants + (0 if tile in vowels else n),
                    max(shape.alike, n),
                    shape.heavy + (n if tiles.points[tile] >= _HEAVY else 0),
                )
                found[size + drawn, after] += ways * math.comb(bag[tile], drawn)
    return Counter({shape: ways for (size, shape), ways in found.items() if size == due})


def _left(tiles: TileSet, seen: str, bag: str | None) -> Counter[int]:
    left = Counter(dict(enumerate(tiles.counts)))
    left = left if bag is None else _taken(tiles, bag, "the bag", left)
    return left - _taken(tiles, seen, "what is seen", left)


def _taken(tiles: TileSet, text: str, what: str, pool: Counter[int]) -> Counter[int]:
    counts = Counter(codec(tiles.alphabet).loose_tiles(text, what))
    _check(tiles, counts, what, pool)
    return counts


def _check(tiles: TileSet, counts: Counter[int], what: str, pool: Counter[int]) -> None:
    for tile in counts - pool:
        name = codec(tiles.alphabet).exact(bytes([tile]))
        raise InputError(f"{what} has {counts[tile]} of {name}, but there are {pool[tile]}")
