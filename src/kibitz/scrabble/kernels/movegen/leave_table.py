"""Leave values in one flat array, indexed by the leave's combinatorial rank.

For sorted tiles t0 <= t1 <= ..., the rank is the number of smaller leaves plus the sum of
C(t_k + k, k + 1). A table holds the leaves of up to `depth` tiles, 2 at least. A longer leave
is worth what its tiles and its pairs of tiles add up to.
"""

from math import comb

from cython import cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32View,
        Ints,
        i32,
        popcount,
        whole,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import SlotInts

LONGEST_LEAVE = declare(ConstI32, 6)
STEPS_PER_TILE = declare(ConstI32, 8)  # room for each place on a rack


def rank_steps(kinds: int, depth: int) -> list[list[int]]:
    """`steps[k][tile]` is what a tile adds to the rank when k tiles sort before it."""
    return [
        [comb(kinds + k - 1, k) + comb(tile + k, k + 1) for tile in range(kinds)]
        for k in range(depth)
    ]


@final
@cclass
class LeaveTable:
    values: I32View
    depth: i32
    steps: SlotInts  # `rank_steps`, by tile and then by k; 0 past the depth
    asked: Ints
    answers: Ints

    def __init__(self, values: I32View, kinds: i32, depth: i32) -> None:
        zero_fields(self)
        self.values, self.depth = values, depth
        for k, steps in enumerate(rank_steps(kinds, depth)):
            for tile, step in enumerate(steps):
                self.steps[STEPS_PER_TILE * tile + k] = step

    def value(self, leave: bytes) -> int:
        """The value of some sorted tiles. Only one thread may use this."""
        for i in range(len(leave)):
            self.asked[i] = leave[i]
        self.value_subsets(self.asked, len(leave), self.answers)
        return self.answers[(1 << len(leave)) - 1]

    def largest(self) -> int:
        """The greatest magnitude of any value."""
        low: i32 = 0
        high: i32 = 0
        for rank in range(len(self.values)):
            low, high = min(low, self.values[rank]), max(high, self.values[rank])
        return max(high, -whole(low))

    @cfunc
    @nogil
    def single(self, tile: i32) -> i32:
        return self.values[self.steps[STEPS_PER_TILE * tile]]

    @cfunc
    @nogil
    def pair(self, first: i32, second: i32) -> i32:
        """Two tiles, in order."""
        rank: i32 = self.steps[STEPS_PER_TILE * first] + self.steps[STEPS_PER_TILE * second + 1]
        return self.values[rank]

    @cfunc
    @nogil
    def rank_subsets(self, tiles: Ints, count: i32, ranks: Ints) -> void:
        """Rank each subset of some sorted tiles. One too long gets its first tiles' rank."""
        ranks[0] = 0
        for i in range(count):
            steps: i32 = STEPS_PER_TILE * tiles[i]
            for subset in range(1 << i):
                ranks[(1 << i) + subset] = ranks[subset] + self.steps[steps + popcount(subset)]

    @cfunc
    @nogil
    def value_subsets(self, tiles: Ints, count: i32, values: Ints) -> void:
        self.rank_subsets(tiles, count, values)
        for subset in range(1 << count):
            values[subset] = self.values[values[subset]]
        if self.depth >= min(count, LONGEST_LEAVE):
            return
        for i in range(count):
            last: i32 = 1 << i
            for rest in range(last):
                if popcount(rest) >= self.depth:
                    first: i32 = rest & -rest
                    pair: i32 = values[first | last] - values[first] - values[last]
                    added: i32 = values[rest ^ first | last] - values[rest ^ first]
                    values[rest | last] = values[rest] + added + pair
