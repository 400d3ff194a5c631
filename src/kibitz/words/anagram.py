"""What an anagram search is given: tiles, `?` for a blank, sets such as `[AEIOU]`, and `*`."""

import re
from collections import Counter
from collections.abc import Iterator

from kibitz.core.errors import InputError
from kibitz.words.alphabet import Codec, capitals
from kibitz.words.pattern import Pattern

_MOST_TILES = 100
_MOST_READINGS = 1000


class Anagram:
    """A set is a blank that may stand for only some letters. A star is any number of blanks."""

    def __init__(self, text: str, codec: Codec) -> None:
        self._codec, self._sets = codec, list[int]()
        rest = re.sub(r"\[([^\[\]]+)\]", self._take_set, text)
        self.has_star, rest = "*" in rest, rest.replace("*", "")
        rack = codec.word(rest, "rack", blanks="?._", loose=True)
        self.size = len(rack) + len(self._sets)
        if not (self.size or self.has_star) or self.size > _MOST_TILES:
            raise InputError(f"give 1 to {_MOST_TILES} letters, not {self.size}")
        self._racks = self._readings(rack, is_marked=bool(set("[| ") & set(rest.strip())))

    def racks(self, length: int, sub: bool) -> Iterator[bytes]:
        """Those to search for words of this length. Each set is on them as a blank."""
        for tiles in self._racks:
            rack = tiles + bytes(len(self._sets))
            if self.has_star:
                rack = rack.ljust(length, b"\0")
            if len(rack) == length or (sub and len(rack) > length):
                yield rack

    def keep(self, words: list[bytes], rack: bytes) -> list[bytes]:
        """Of the words of one length that one of `racks` makes, those that the sets allow."""
        if not self._sets:
            return words
        if words and len(words[0]) == len(rack):  # each set is used, which rules most out quickly
            for members in self._sets:
                letters = bytes(x for x in range(members.bit_length()) if members >> x & 1)
                words = [x for x in words if x.translate(None, letters) != x]
        tiles, blanks = Counter(rack), rack.count(0) - len(self._sets)

        def fits(word: bytes) -> bool:
            lacking = list((Counter(word) - tiles).elements())
            return len(lacking) <= blanks + _most_matched(lacking, self._sets)

        return list(filter(fits, words))

    def _take_set(self, found: re.Match[str]) -> str:
        """Brackets round one tile, as in [CH], only mark it."""
        if capitals(found[1]) in self._codec.codes:
            return found[0]
        self._sets += Pattern(found[0], self._codec).squares(1) or []
        return ""

    def _readings(self, rack: bytes, is_marked: bool) -> set[bytes]:
        """Unless the tiles are marked, a C and an H may also make a CH."""
        racks, codes = [Counter(rack)], self._codec.codes
        for letter, code in codes.items():
            if len(letter) > 1 and not is_marked:
                parts = Counter(codes.get(x, -1) for x in letter)
                for tiles in racks:  # it grows, so a letter can be made again
                    if parts <= tiles and len(racks) < _MOST_READINGS:
                        racks.append(tiles - parts + Counter([code]))
        return {bytes(tiles.elements()) for tiles in racks}


def _most_matched(letters: list[int], sets: list[int]) -> int:
    """How many of the letters can each have a set of its own, by augmenting paths."""
    holders: dict[int, int] = {}

    def place(letter: int, tried: set[int]) -> bool:
        for index, members in enumerate(sets):
            if members >> letter & 1 and index not in tried:
                tried.add(index)
                if index not in holders or place(holders[index], tried):
                    holders[index] = letter
                    return True
        return False

    return sum(place(letter, set()) for letter in letters)
