"""The guesses to try for a set, likeliest first: a stack of heaps."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.lanes import LANES, least, read
    from kibitz.core.kernels.machine import ConstI32, I64Buffer, i32, i64, zero_fields
    from kibitz.wordle.kernels.heap import make_heap, pop_least
    from kibitz.wordle.kernels.sets import Sets
    from kibitz.wordle.kernels.survey import Survey

GUESS_BITS = declare(ConstI32, 20)


@final
@cclass
class Shortlist:
    sets: Sets
    survey: Survey
    queue: I64Buffer
    queued: i64
    bound: i32  # on the cost of the guess last taken

    def __init__(self, sets: Sets, survey: Survey, tries: i32) -> None:
        zero_fields(self)
        self.sets, self.survey = sets, survey
        self.queue = memoryview(bytearray(8 * (tries + 1) * sets.patterns.guesses)).cast("q")

    @cfunc
    @inline
    @nogil
    def take(self, first: i64, count: i32) -> i32:
        """The likeliest guess of the heap that starts there."""
        item = pop_least(self.queue, first, count)
        self.bound = item >> GUESS_BITS & ((1 << GUESS_BITS) - 1)
        return item & ((1 << GUESS_BITS) - 1)

    @cfunc
    @nogil
    def add(self, group: i32, limit: i32) -> i32:
        """Make a heap of the surveyed guesses that may cost less than the limit."""
        first, size, start = self.sets.first[group], self.sets.size[group], self.queued
        most: i32 = min(limit - 2 * size, size - 1)  # repeats, and not so many
        for i in range(first, first + size):
            if self.survey.repeats_of(self.sets.items[i]) <= most:
                self.enqueue(self.sets.items[i], size, 1)
        for block in range(self.sets.patterns.stride // LANES):
            if self.survey.small and least(read(self.survey.small_repeats, block * LANES)) >= most:
                continue
            for guess in range(block * LANES, (block + 1) * LANES):
                near: bint = self.survey.repeats_of(guess) < most and not self.survey.barred[guess]
                if near and not self.sets.holds(group, guess):
                    self.enqueue(guess, size, 0)
        make_heap(self.queue, start, self.queued - start)
        return self.queued - start

    @cfunc
    @inline
    @nogil
    def enqueue(self, guess: i32, size: i32, is_answer: i32) -> void:
        excess: i64 = self.survey.repeats_of(guess) - is_answer
        promise: i64 = 4 * (excess + 1) + self.survey.crowding_of(guess)
        self.queue[self.queued] = (promise << GUESS_BITS | 2 * size + excess) << GUESS_BITS | guess
        self.queued += 1
