"""Split a cell that holds a whole hand, such as ER?SEBA, AsKd or "AS KD"."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from kibitz.core.errors import InputError, quoted
from kibitz.fair.auditor.deals import spelling

_LONGEST_CELL = 400
_MOST_READINGS = 200
_BETWEEN = re.compile(r"[\s,;/|]+")
_CARD = r"(?:10|[2-9TJQKA])[SHDC♠♥♦♣♤♡♢♧]\ufe0f?"
_TILE = r"\[[^\]]+\]|[^\W\d]|[?*#]"
_ANY_ITEM = re.compile(rf"{_CARD}|{_TILE}|[0-9]+", re.IGNORECASE)
_CARDS = re.compile(_CARD, re.IGNORECASE)
_ONE_CHARACTER = re.compile(r"\[[^\]]+\]|.")  # or several in brackets


class Splitter:
    """Without a deck, only playing cards and single letters can be told apart."""

    def __init__(self, deck: Sequence[str] | None) -> None:
        self._spelling = cache(spelling)
        self._deck = Counter(map(spelling, deck or ()))
        self._longest = max(map(len, self._deck), default=0)
        self._long_names = [name for name in self._deck if len(name) > 1]
        self._are_cards = all(map(_CARDS.fullmatch, self._deck))
        self._rng = random.Random(0)

    def split(self, cell: str, size: int) -> list[str]:
        """The items, which should number `size`.

        Spanish LLRR may be LL, R, R or L, L, RR. A reading is then drawn in proportion to its
        chance, which leaves fair deals fair.
        """
        readings = self.readings(cell)
        if not readings:
            raise InputError(f"{quoted(cell)} cannot be read as {size} items, as on other lines")
        if not self._deck and len(readings[0]) != size:
            raise InputError(
                f"{quoted(cell)} is {len(readings[0])} items, where others are {size}; "
                "if a tile has several letters, state the deck with --deck"
            )
        if len(readings) == 1:
            return readings[0]
        readings = [items for items in readings if len(items) == size] or readings[:1]
        weights = [
            math.prod(math.perm(self._deck[item], n) for item, n in Counter(items).items())
            for items in readings
        ]
        return self._rng.choices(readings, weights)[0] if any(weights) else readings[0]

    def readings(self, cell: str) -> list[list[str]]:
        """Every way to read the cell as items."""
        if len(cell) > _LONGEST_CELL:
            return []
        parts = _BETWEEN.split(cell.strip("() "))
        if len(parts) > 1:
            return [parts] if all(map(self._is_item, parts)) else []
        if self._are_cards and "".join(cards := _CARDS.findall(cell)) == cell:
            return [cards]
        if "[" not in cell and any(name in cell.upper() for name in self._long_names):
            return list(islice(self._parses(cell), _MOST_READINGS))
        items = _ONE_CHARACTER.findall(cell)
        is_sound = all(map(self._is_item, items)) and (self._deck or not re.search("[0-9]", cell))
        return [items] if is_sound else []

    def _is_item(self, text: str) -> bool:
        return self._spelling(text) in self._deck if self._deck else bool(_ANY_ITEM.fullmatch(text))

    def _parses(self, cell: str) -> Iterator[list[str]]:
        can_finish = {len(cell)}  # the places from which the rest can be read

        def ends(start: int) -> list[int]:
            stops = range(start + self._longest, start, -1)
            return [x for x in stops if x in can_finish and self._is_item(cell[start:x])]

        def rest(start: int) -> Iterator[list[str]]:
            if start == len(cell):
                yield []
            for stop in ends(start):
                yield from ([self._spelling(cell[start:stop]), *items] for items in rest(stop))

        for start in reversed(range(len(cell))):
            if ends(start):
                can_finish.add(start)
        return rest(0)
