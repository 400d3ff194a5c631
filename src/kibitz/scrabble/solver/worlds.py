"""The ways in which the unseen tiles may lie."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kibitz.fair import Bag, SeededSource
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.spots import joined


class World(NamedTuple):
    other: bytes  # the opponent's rack
    bag: bytes  # in the order of drawing
    weight: int


class Unseen(NamedTuple):
    known: bytes  # on the opponent's rack
    pool: bytes  # the rest of that rack, and the bag
    bag: int

    @property
    def weight(self) -> int:
        """Of all the worlds together."""
        return math.perm(len(self.pool), self.bag)

    def worlds(self, ordered: bool) -> Iterator[World]:
        """Unless they are `ordered`, one stands for every order of its bag."""
        counts = Counter(self.pool)

        def grow(bag: bytes, weight: int) -> Iterator[World]:
            if len(bag) == self.bag:
                orders = math.factorial(self.bag) // math.prod(
                    map(math.factorial, Counter(bag).values())
                )
                yield self._world(bag, weight * (1 if ordered else orders))
                return
            for tile, count in counts.items():
                if (left := count - bag.count(tile)) and (ordered or not bag or tile >= bag[-1]):
                    yield from grow(bag + bytes([tile]), weight * left)

        return grow(b"", 1)

    def sample(self, count: int) -> list[World]:
        """All of them if they are few, or else so many at random. It is the same at every call."""
        if self.weight <= 2 * count:
            return list(self.worlds(True))
        source = SeededSource(count)
        bags = Counter(bytes(Bag(self.pool, source).draw(self.bag)) for _ in range(count))
        return [self._world(bag, times) for bag, times in bags.items()]

    def _world(self, bag: bytes, weight: int) -> World:
        return World(joined(self.known, without(self.pool, bag)), bag, weight)
