"""How rare a word is, on SCOWL's scale: 10 is everyday, 50 a dictionary's, and 80 a gamer's."""

import lzma
import statistics
import zlib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from kibitz.words.alphabet import codec
from kibitz.words.lexicon import Lexicon, words_of

_COMMON = Path(__file__).parent / "common.txt.xz"
_DICTIONARY, _RAREST = 50, 80
_ENGLISH = ("THE", "WHICH", "THOUGHT", "WOULD")
_RARITY_A_LETTER = 8
_SHORTEST_STEM, _ENDING, _SAMPLE = 4, 2, 60  # letters, letters and words


def rarity(word: str, lexicon: Lexicon) -> int:
    """Other languages have no such list, so a fixed share of words is rare, the longer the more."""
    if _is_english(lexicon):
        return _levels().get(word, _RAREST)
    return min(zlib.crc32(word.encode()) % (_RARITY_A_LETTER * len(word) + 16), _RAREST)


def obscurest(words: Iterable[str], lexicon: Lexicon) -> str | None:
    """Of the list's words, the one that a player is least likely to know, if any is obscure.

    In English, that is one beyond an ordinary dictionary. Another language has only its list to go
    by, in which everyday words have more relatives than most, and so an obscure one has fewer.
    """
    if _is_english(lexicon):
        found = [(rarity(x, lexicon), len(x), x) for x in words if rarity(x, lexicon) > _DICTIONARY]
        return max(found)[2] if found else None
    spelled = {word: codec(lexicon.alphabet).word(word) for word in words}
    shares = {x: _family(y, lexicon) / _usual_family(len(y), lexicon) for x, y in spelled.items()}
    return min((x for x in shares if shares[x] < 1), key=shares.__getitem__, default=None)


def _family(word: bytes, lexicon: Lexicon) -> int:
    """How many words of about its length have its stem."""
    stem = codec(lexicon.alphabet).exact(word[: max(len(word) - _ENDING, _SHORTEST_STEM)])
    return len(lexicon.match(f"{stem}*", length=range(2, len(word) + _ENDING + 2)))


@lru_cache(maxsize=64)
def _usual_family(length: int, lexicon: Lexicon) -> float:
    words = sorted(words_of(lexicon, length))
    return statistics.median(_family(x, lexicon) for x in words[:: len(words) // _SAMPLE + 1])


@lru_cache(maxsize=8)
def _is_english(lexicon: Lexicon) -> bool:
    return all(word in lexicon for word in _ENGLISH)


@cache
def _levels() -> dict[str, int]:
    """The file has a line for each level: its number, then its words."""
    lines = map(str.split, lzma.decompress(_COMMON.read_bytes()).decode().upper().splitlines())
    return {word: int(level) for level, *words in lines for word in words}
