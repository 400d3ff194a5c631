"""The chance of drawing some tiles."""

from collections import Counter
from fractions import Fraction

from kibitz.core.errors import InputError
from kibitz.fair.odds import draw_chance
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words.alphabet import codec


def tile_chance(
    tiles: TileSet, wanted: str, draw: int | None, any_of: bool, seen: str, bag: str | None
) -> tuple[Fraction, str]:
    """The chance, and what it is the chance of. `seen` tiles are out of the `bag`, or the set."""
    letters = codec(tiles.alphabet)

    def take(text: str, what: str, pool: Counter[int]) -> Counter[int]:
        counts = Counter(letters.loose_tiles(text, what))
        for tile in counts - pool:
            name = letters.exact(bytes([tile]))
            raise InputError(f"{what} has {counts[tile]} of {name}, but there are {pool[tile]}")
        return counts

    left = Counter(dict(enumerate(tiles.counts)))
    left = left if bag is None else take(bag, "the bag", left)
    left -= take(seen, "what is seen", left)
    if not (asked := Counter(letters.loose_tiles(wanted, "the tiles wanted"))):
        raise InputError("no tile is wanted")
    draw = min(RACK_SIZE, left.total()) if draw is None else draw
    event = f"{'One of ' if any_of else ''}{wanted.upper()} among {draw} drawn from {left.total()}"
    return draw_chance(left, asked, draw, any_of=any_of), event
