"""How rare a word is, on SCOWL's scale: 10 is everyday, 50 a dictionary's, and 80 a gamer's."""

import lzma
import zlib
from functools import cache, lru_cache
from pathlib import Path

from kibitz.words import Lexicon

_COMMON = Path(__file__).parent / "data" / "common.txt.xz"
_RAREST = 80
_ENGLISH = ("THE", "WHICH", "THOUGHT", "WOULD")
_RARITY_A_LETTER = 8


def rarity(word: str, lexicon: Lexicon) -> int:
    """Other languages have no such list, so a fixed share of words is rare, the longer the more."""
    if _is_english(lexicon):
        return _levels().get(word, _RAREST)
    return min(zlib.crc32(word.encode()) % (_RARITY_A_LETTER * len(word) + 16), _RAREST)


@lru_cache(maxsize=8)
def _is_english(lexicon: Lexicon) -> bool:
    return all(word in lexicon for word in _ENGLISH)


@cache
def _levels() -> dict[str, int]:
    """The file has a line for each level: its number, then its words."""
    lines = map(str.split, lzma.decompress(_COMMON.read_bytes()).decode().upper().splitlines())
    return {word: int(level) for level, *words in lines for word in words}
