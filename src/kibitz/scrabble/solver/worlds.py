"""The ways in which the unseen tiles may lie."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from kibitz.fair import Bag, SeededSource
from kibitz.scrabble.rules.tiles import joined, without


class World(NamedTuple):
    other: bytes  # the opponent's rack
    bag: bytes  # in the order of drawing
    weight: int


class Unseen(NamedTuple):
    """Every way is as likely, but for what the mover's own exchange rules out: the opponent's
    `kept` tiles came from the others, and only the rest of its rack from the whole pool."""

    known: bytes  # on the opponent's rack
    pool: bytes  # the rest of that rack, and the bag
    bag: int
    returned: bytes = b""  # those of the pool that the mover put in the bag
    kept: int = 0

    @property
    def orders(self) -> int:
        return math.perm(len(self.pool), self.bag)

    @property
    def weight(self) -> int:
        """Of all the worlds together."""
        kept_ways = math.comb(len(self.pool) - len(self.returned), self.kept)
        return kept_ways * math.perm(len(self.pool) - self.kept, self.bag)

    def worlds(self, ordered: bool) -> Iterator[World]:
        """Unless they are `ordered`, one stands for every order of its bag."""
        counts = Counter(self.pool)

        def grow(bag: bytes, ways: int) -> Iterator[World]:
            if len(bag) == self.bag:
                repeats = math.prod(map(math.factorial, Counter(bag).values()))
                if self.returned and not (ways := repeats * self._ways_after_exchange(bag)):
                    return
                yield self._world(
                    bag, ways if ordered else ways * math.factorial(self.bag) // repeats
                )
                return
            for tile, count in counts.items():
                if (left := count - bag.count(tile)) and (ordered or not bag or tile >= bag[-1]):
                    yield from grow(bag + bytes([tile]), ways * left)

        return grow(b"", 1)

    def sample(self, count: int) -> list[World]:
        """All of them if they are few, or else so many at random. It is the same at every call."""
        if self.orders <= 2 * count:
            return list(self.worlds(True))
        source, others = SeededSource(count), without(self.pool, self.returned)

        def deal() -> bytes:
            kept = bytes(Bag(others, source).draw(self.kept)) if self.kept else b""
            return bytes(Bag(without(self.pool, kept), source).draw(self.bag))

        bags = Counter(deal() for _ in range(count))
        return [self._world(bag, times) for bag, times in bags.items()]

    def _ways_after_exchange(self, bag: bytes) -> int:
        """Tell the returned tiles from their twins, and count the ways to pick both the bag and
        the kept tiles. The kept ones are among those that are neither returned nor in the bag."""
        by_returned = Counter({0: 1})  # how many ways put so many returned tiles in the bag
        for tile, count in Counter(bag).items():
            marked = self.returned.count(tile)
            plain, before, by_returned = self.pool.count(tile) - marked, by_returned, Counter()
            for (so_far, ways), here in product(before.items(), range(count + 1)):
                more = math.comb(marked, here) * math.comb(plain, count - here)
                by_returned[so_far + here] += ways * more
        others = len(self.pool) - len(self.returned)
        return sum(
            ways * math.comb(others - (self.bag - returned), self.kept)
            for returned, ways in by_returned.items()
            if ways
        )

    def _world(self, bag: bytes, weight: int) -> World:
        return World(joined(self.known, without(self.pool, bag)), bag, weight)
