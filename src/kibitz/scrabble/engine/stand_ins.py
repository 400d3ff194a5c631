"""The leaves that ship and the rule of thumb, and which word lists they are good enough for."""

import hashlib
from collections.abc import Iterator
from operator import mul
from pathlib import Path

from kibitz.core.io import tables
from kibitz.scrabble.engine.leaves import FORMAT, Leaves, from_tables, tabulate
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words.lexicon import Lexicon

_SHIPPED = Path(__file__).parent / "data" / "enable.leaves.xz"
_FEWEST_WORDS = 10_000  # a smaller list is for a puzzle or a test, and not worth a wait
_USUAL_COUNT, _USUAL_POINTS = range(95, 106), range(170, 241)  # of all a set's tiles

# Evenly spaced among ENABLE's words of 7 and 8 letters, which leaves are mostly kept for.
# Tournament lists in English have them all, and a list of everyday English has a quarter.
_SAMPLE = """
    ADVISED APLASIA BANQUETS BIRLERS BROWNIER CARYATIC CITTERNS COPPERED CYCLIZE DHOOLIES
    DRUGGIER ENTROPIC FEASING FOREPAST GHETTOED GUSTLESS HOLIDAYS INGULFS KEYLESS LIFEWORK
    MARGENT MISTOUCH NEUROSAL ORPHREYS PARABLES PINELAND PRELECT QUIXOTRY REJOINED ROARERS
    SCIATICA SHOWERED SOFTWOOD STERTORS SWINGBY THRILLER TROWSERS UNSERVED VITULINE WOLVERS
"""
_ENOUGH_OF_SAMPLE = 30

# The rule of thumb, in points.
_BLANK = 25.0
_PER_POINT = -0.8  # for each point of a tile above the mean: dear tiles are hard to play
_TWINS = -5.0
_BALANCE = {(True, True): -2.5, (False, False): -1.5, (True, False): 2.0, (False, True): 2.0}
"""For a pair of tiles, by whether each is a vowel."""


def is_like_enable(lexicon: Lexicon) -> bool:
    return sum(word in lexicon for word in _SAMPLE.split()) >= _ENOUGH_OF_SAMPLE


def suits_shipped(lexicon: Lexicon, tiles: TileSet) -> bool:
    """Whether ENABLE's leaves are about as good as this list's own would be."""
    mine, english = ((x.alphabet, x.counts, x.points) for x in (tiles, _english()))
    return mine == english and is_like_enable(lexicon)


def suits_shipped_win_model(lexicon: Lexicon, tiles: TileSet) -> bool:
    """A real list with tiles like any language's, whose games swing about as much as ENABLE's."""
    count, points = sum(tiles.counts), sum(map(mul, tiles.counts, tiles.points))
    return len(lexicon) >= _FEWEST_WORDS and count in _USUAL_COUNT and points in _USUAL_POINTS


def needs_learning(lexicon: Lexicon, tiles: TileSet) -> bool:
    """Whether a stand-in would play so poorly that Kibitz learns without being asked."""
    return (
        len(lexicon) >= _FEWEST_WORDS
        and lexicon.alphabet == tiles.alphabet
        and sum(tiles.counts) > 2 * RACK_SIZE
        and standard_rules(tiles) is not None
        and not is_like_enable(lexicon)
    )


def standard_rules(tiles: TileSet) -> Rules | None:
    """None for tiles that are worth too much for the standard board."""
    try:
        return Rules(tiles)
    except RulesError:
        return None


def stand_in(lexicon: Lexicon, tiles: TileSet) -> Leaves:
    """The best leaves that need no learning."""
    has_english_letters = tiles.alphabet == _english().alphabet
    if has_english_letters and (tiles.points == _english().points or is_like_enable(lexicon)):
        return shipped(tiles)
    return rule_of_thumb(tiles)


def shipped(tiles: TileSet) -> Leaves:
    packed = _SHIPPED.read_bytes()

    def unpack() -> tables.Tables:
        import lzma

        return tables.parse(FORMAT, lzma.decompress(packed), _SHIPPED.name)

    key = hashlib.sha256(packed).hexdigest()[:32]
    return from_tables(tables.cached(FORMAT, key, unpack), tiles, "enable")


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
            together = _TWINS if first == second else 0
            if first and any(vowels):  # the blank, which is 0, is neither vowel nor consonant
                together += _BALANCE[vowels[first], vowels[second]]
            yield bytes([first, second]), singles[first] + value + together


def _english() -> TileSet:
    return TileSet.load("english")
