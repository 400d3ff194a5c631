"""The ways to draw a word's letters from a full bag."""

from functools import lru_cache
from math import comb

from kibitz.scrabble.rules.tiles import TileSet


def ways_to_draw(letters: bytes, tiles: TileSet) -> int:
    """How many sets of that many tiles spell the letters, with a blank for any of them."""
    needs = sorted((tiles.counts[x], letters.count(x)) for x in set(letters))
    return _ways(tuple(needs), tiles.counts[0])


@lru_cache(maxsize=1 << 16)
def _ways(needs: tuple[tuple[int, int], ...], blanks: int) -> int:
    """`needs` has, for each letter, how many the bag holds and how many are wanted."""
    by_lack = [1] + [0] * min(blanks, sum(wanted for _, wanted in needs))
    for held, wanted in needs:
        by_lack = [
            sum(by_lack[lack - x] * comb(held, wanted - x) for x in range(min(lack, wanted) + 1))
            for lack in range(len(by_lack))
        ]
    return sum(ways * comb(blanks, lack) for lack, ways in enumerate(by_lack))
