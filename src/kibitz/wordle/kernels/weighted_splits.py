"""How well guesses split a set of answers that have weights, the heaviest first.

An answer *collides* if a heavier one gets the same colours. It then needs at least three guesses,
and every other answer but the guess itself needs two. That is a guess's `bound`. Its `score` also
charges for how many heavier answers there are, and is only good for putting guesses in order.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.lanes import (
        LANES,
        Lanes,
        both,
        either,
        every,
        least,
        plus,
        read,
        same,
        write,
    )
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        I64Buffer,
        Masks,
        U8Buffer,
        i32,
        i64,
        u64,
        zero_fields,
    )
    from kibitz.wordle.kernels.hard_mode import mark_barred
    from kibitz.wordle.kernels.partitions import BARRED, MOST_PATTERNS
    from kibitz.wordle.kernels.patterns import Patterns

MOST_SIFTED = declare(ConstI32, 64)  # answers, whose rows are compared in pairs
SIXTY_FOURTHS = declare(ConstI32, 6)  # as a shift: the unit of `charges`


def int64s(count: int) -> memoryview:
    return memoryview(bytearray(8 * count)).cast("q")


@final
@cclass
class WeightedSplits:
    patterns: Patterns
    weights: I64Buffer
    charges: I64Buffer  # on an answer, by how many heavier ones share its colours
    tallies: I64Buffer  # by pattern: `base` and a count, or less for none
    base: i64
    barred: U8Buffer
    greens: u64  # these two are what `barred` was marked for
    needs: u64
    rough: U8Buffer  # by guess: the weight that collides, rounded down to whole units
    fewest: i32  # of those
    starts: Masks
    units: Masks
    collided: i64  # these three are what `measure` found
    score: i64
    splits: bint

    def __init__(self, patterns: Patterns, weights: I64Buffer) -> None:
        zero_fields(self)
        self.patterns, self.weights, self.tallies = patterns, weights, int64s(MOST_PATTERNS)
        self.charges = int64s(patterns.answers)
        for heavier in range(1, len(self.charges)):
            self.charges[heavier] = 64 + 5 * (int(heavier**2).bit_length() - 1)
        self.barred, self.rough = bytearray(patterns.stride), bytearray(patterns.stride)
        mark_barred(patterns, 0, 0, self.barred)

    @cfunc
    @inline
    @nogil
    def demand(self, greens: u64, needs: u64) -> void:
        if greens != self.greens or needs != self.needs:
            self.greens, self.needs = greens, needs
            mark_barred(self.patterns, greens, needs, self.barred)

    @cfunc
    @inline
    @nogil
    def measure(self, items: I32Buffer, first: i32, size: i32, guess: i32) -> void:
        collided: i64 = 0
        score: i64 = 0
        heavier: i64 = 0
        base: i64 = self.base
        for i in range(first, first + size):
            pattern = self.patterns.pattern(items[i], guess)
            heavier = max(self.tallies[pattern] - base, 0)
            self.tallies[pattern] = base + heavier + 1
            collided += self.weights[items[i]] * (heavier != 0)
            score += self.weights[items[i]] * self.charges[heavier]
        self.base, self.splits = base + size, heavier < size - 1
        self.collided, self.score = collided, score >> SIXTY_FOURTHS

    @cfunc
    @nogil
    def sift(self, items: I32Buffer, first: i32, size: i32, unit: i64) -> i32:
        """Fill `rough` for all guesses at once. All but the heaviest weigh under 255 units
        together, and those under one unit are left out. Returns how many are not."""
        count: i32 = 0
        while count < min(size, MOST_SIFTED) and self.weights[items[first + count]] >= unit:
            self.starts[count] = self.patterns.row(items[first + count])
            self.units[count] = min(self.weights[items[first + count]] // unit, BARRED)
            count += 1
        self.fewest = BARRED
        for block in range(self.patterns.stride // LANES):
            at: i64 = block * LANES
            total: Lanes = every(0)
            for later in range(1, count):
                total = plus(total, both(self.collides(later, at), every(self.units[later])))
            total = either(total, read(self.barred, at))
            write(self.rough, at, total)
            self.fewest = min(self.fewest, least(total))
        return count

    @cfunc
    @inline
    @nogil
    def collides(self, later: i32, at: i64) -> Lanes:
        low = read(self.patterns.rows, self.starts[later] + at)
        found: Lanes = every(0)
        if self.patterns.wide:
            higher: i64 = at + self.patterns.stride
            high = read(self.patterns.rows, self.starts[later] + higher)
            for earlier in range(later):
                lows = same(low, read(self.patterns.rows, self.starts[earlier] + at))
                highs = same(high, read(self.patterns.rows, self.starts[earlier] + higher))
                found = either(found, both(lows, highs))
        else:
            for earlier in range(later):
                found = either(
                    found, same(low, read(self.patterns.rows, self.starts[earlier] + at))
                )
        return found
