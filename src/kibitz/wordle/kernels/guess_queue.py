"""The guesses to try for a set, likeliest first: a stack of heaps."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.lanes import LANES, least, read
    from kibitz.core.kernels.machine import ConstI32, I64Buffer, i32, i64, zero_fields
    from kibitz.wordle.kernels.heap import make_heap, pop_least
    from kibitz.wordle.kernels.partitions import Partitions
    from kibitz.wordle.kernels.sets import Sets

# An entry is one number, so that entries compare by their rank, then their bound, then their guess.
BOUND_SHIFT = declare(ConstI32, 20)
RANK_SHIFT = declare(ConstI32, 40)
ENTRY_FIELD = declare(ConstI32, (1 << 20) - 1)


@cfunc
@inline
@nogil
def queue_entry(rank: i64, bound: i64, guess: i64) -> i64:
    return rank << RANK_SHIFT | bound << BOUND_SHIFT | guess


@cfunc
@inline
@nogil
def entry_bound(entry: i64) -> i32:
    return entry >> BOUND_SHIFT & ENTRY_FIELD


@cfunc
@inline
@nogil
def entry_guess(entry: i64) -> i32:
    return entry & ENTRY_FIELD


@final
@cclass
class GuessQueue:
    sets: Sets
    partitions: Partitions
    entries: I64Buffer
    queued: i64
    bound: i32  # on the cost of the guess last taken

    def __init__(self, sets: Sets, partitions: Partitions, tries: i32) -> None:
        zero_fields(self)
        self.sets, self.partitions = sets, partitions
        self.entries = memoryview(bytearray(8 * (tries + 1) * sets.patterns.guesses)).cast("q")

    @cfunc
    @inline
    @nogil
    def take(self, first: i64, count: i32) -> i32:
        """The likeliest guess of the heap that starts there."""
        entry = pop_least(self.entries, first, count)
        self.bound = entry_bound(entry)
        return entry_guess(entry)

    @cfunc
    @nogil
    def add(self, group: i32, limit: i32) -> i32:
        """Make a heap of the counted guesses that may cost less than the limit."""
        first, size, start = self.sets.first[group], self.sets.size[group], self.queued
        most: i32 = min(limit - 2 * size, size - 1)  # collisions, and not so many
        for i in range(first, first + size):
            if self.partitions.collisions_of(self.sets.items[i]) <= most:
                self.enqueue(self.sets.items[i], size, 1)
        for block in range(self.sets.patterns.stride // LANES):
            if (
                self.partitions.small
                and least(read(self.partitions.small_collisions, block * LANES)) >= most
            ):
                continue
            for guess in range(block * LANES, (block + 1) * LANES):
                near: bint = (
                    self.partitions.collisions_of(guess) < most
                    and not self.partitions.barred[guess]
                )
                if near and not self.sets.holds(group, guess):
                    self.enqueue(guess, size, 0)
        make_heap(self.entries, start, self.queued - start)
        return self.queued - start

    @cfunc
    @inline
    @nogil
    def enqueue(self, guess: i32, size: i32, is_answer: i32) -> void:
        excess: i64 = self.partitions.collisions_of(guess) - is_answer
        rank: i64 = 4 * (excess + 1) + self.partitions.crowding_of(guess)
        self.entries[self.queued] = queue_entry(rank, 2 * size + excess, guess)
        self.queued += 1
