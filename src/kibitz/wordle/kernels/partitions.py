"""How well every guess splits a set of answers.

A guess's *collisions* are the answers that get the same colours as an earlier one. With c of them,
n answers cost at least 2n + c guesses, or one less if the guess may be the answer. Its *crowding*
counts, for each answer, up to a few earlier ones that it shares its colours with. Less is better;
and if it equals the collisions, no group has over two answers, so that bound is the true cost.

A small set is partitioned by comparing its rows in pairs, for many guesses at once. Most vectors of
guesses are given up early, the more so as the likeliest guesses come first.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.lanes import (
        LANES,
        Lanes,
        all_reach,
        both,
        either,
        every,
        least,
        lesser,
        minus,
        plus,
        read,
        same,
        write,
    )
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        Masks,
        U8Buffer,
        i32,
        i64,
        prefetch,
        u64,
        zero_fields,
    )
    from kibitz.wordle.kernels.hard_mode import mark_barred
    from kibitz.wordle.kernels.patterns import Patterns

MOST_IN_PAIRS = declare(ConstI32, 128)  # answers, in a set that counts as small
BATCH = declare(ConstI32, 16)  # guesses that are tried against a large set at once
MOST_SHARERS = declare(ConstI32, 4)  # that one answer adds to the crowding
AHEAD = declare(ConstI32, 256)  # bytes to prefetch; the rows have some spare at their end
BARRED = declare(ConstI32, 255)  # as a count, for a guess that is ruled out
MOST_PATTERNS = declare(ConstI32, 6561)  # 3 colours in each of 8 places


@final
@cclass
class Partitions:
    patterns: Patterns
    starts: Masks  # of the set's rows
    barred: U8Buffer
    greens: u64  # these two are what `barred` was marked for
    needs: u64
    small_collisions: U8Buffer  # by guess, for a small set
    small_crowding: U8Buffer
    collisions: I32Buffer  # and for a large one
    crowding: I32Buffer
    counts: I32Buffer  # by guess in a batch and by pattern; all 0 between uses
    pairs: Masks
    small: bint
    fewest: i32  # collisions, of any guess that may be made
    least_crowding: i32

    def __init__(self, patterns: Patterns) -> None:
        zero_fields(self)
        self.patterns, size = patterns, patterns.stride
        self.small_collisions, self.small_crowding = bytearray(size), bytearray(size)
        self.collisions, self.crowding = int32s(size), int32s(size)
        self.counts, self.barred = int32s(BATCH * MOST_PATTERNS), bytearray(size)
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
    def collisions_of(self, guess: i32) -> i32:
        return self.small_collisions[guess] if self.small else self.collisions[guess]

    @cfunc
    @inline
    @nogil
    def crowding_of(self, guess: i32) -> i32:
        return self.small_crowding[guess] if self.small else self.crowding[guess]

    @cfunc
    @nogil
    def count_small(self, items: I32Buffer, first: i32, size: i32, wanted: i32, slack: i32) -> void:
        """A guess may be barred once it has `wanted` collisions, and `slack` more than the fewest.
        An answer, whose bound is one lower, is allowed one more."""
        self.small = True
        for i in range(size):
            self.starts[i] = self.patterns.row(items[first + i])
        self.fewest = self.least_crowding = BARRED
        for block in range(self.patterns.stride // LANES):
            at: i64 = block * LANES
            too_many: i32 = max(wanted, self.fewest + slack) + (at < self.patterns.answers)
            if self.compare(size, at, min(too_many, BARRED)):
                self.fewest = min(self.fewest, least(read(self.small_collisions, at)))
                self.least_crowding = min(self.least_crowding, least(read(self.small_crowding, at)))
            else:
                write(self.small_collisions, at, every(BARRED))
                write(self.small_crowding, at, every(BARRED))

    @cfunc
    @inline
    @nogil
    def compare(self, size: i32, at: i64, too_many: i32) -> bint:
        """Whether any of a vector's guesses has fewer collisions than `too_many`."""
        barred = read(self.barred, at)
        collisions: Lanes = every(0)
        crowding: Lanes = every(0)
        for later in range(1, size):
            if later > too_many and all_reach(either(collisions, barred), too_many):
                return False
            sharers = (
                self.wide_sharers(later, at) if self.patterns.wide else self.sharers(later, at)
            )
            collisions = plus(collisions, lesser(sharers, every(1)))
            crowding = plus(crowding, lesser(sharers, every(MOST_SHARERS)))
            crowding = lesser(crowding, every(BARRED - 1 - MOST_SHARERS))
        write(self.small_collisions, at, either(collisions, barred))
        write(self.small_crowding, at, either(crowding, barred))
        return not all_reach(either(collisions, barred), too_many)

    @cfunc
    @inline
    @nogil
    def sharers(self, later: i32, at: i64) -> Lanes:
        colours = read(self.patterns.rows, self.starts[later] + at)
        prefetch(self.patterns.rows[self.starts[later] + at + AHEAD])
        prefetch(self.patterns.rows[self.starts[later] + at + AHEAD + 64])
        count: Lanes = every(0)
        for earlier in range(later):
            count = minus(count, same(colours, read(self.patterns.rows, self.starts[earlier] + at)))
        return count

    @cfunc
    @inline
    @nogil
    def wide_sharers(self, later: i32, at: i64) -> Lanes:
        higher: i64 = at + self.patterns.stride
        low = read(self.patterns.rows, self.starts[later] + at)
        high = read(self.patterns.rows, self.starts[later] + higher)
        count: Lanes = every(0)
        for earlier in range(later):
            alike = same(low, read(self.patterns.rows, self.starts[earlier] + at))
            count = minus(
                count,
                both(alike, same(high, read(self.patterns.rows, self.starts[earlier] + higher))),
            )
        return count

    @cfunc
    @nogil
    def count_large(self, items: I32Buffer, first: i32, size: i32, start: i32) -> void:
        """For a batch of guesses; the first batch starts the count. The crowding is a sum with no
        cap for each answer, scaled to compare with collisions."""
        if not start:
            self.small, self.fewest = False, size
        kinds: i32 = MOST_PATTERNS if self.patterns.wide else 256 + 16  # which spreads the cache
        for lane in range(BATCH):
            self.collisions[start + lane] = self.pairs[lane] = 0
        for i in range(first, first + size):
            answer = items[i]
            prefetch(self.patterns.rows[self.patterns.row(answer) + start + 2 * BATCH])
            for lane in range(BATCH):
                at: i32 = lane * kinds + self.patterns.pattern(answer, start + lane)
                count = self.counts[at]
                self.counts[at] = count + 1
                self.pairs[lane] += count
                self.collisions[start + lane] += count != 0
        for at in range(BATCH * kinds):
            self.counts[at] = 0
        for lane in range(BATCH):
            self.crowding[start + lane] = 16 * self.pairs[lane] // size
            if not self.barred[start + lane]:
                self.fewest = min(self.fewest, self.collisions[start + lane])


def int32s(count: int) -> memoryview:
    return memoryview(bytearray(4 * count)).cast("i")
