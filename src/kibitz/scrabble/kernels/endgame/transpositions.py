"""Bounds on the values of positions, shared by threads without locks.

An entry's check is its key mixed with its other words, so one that two threads tore is not found.
Of a bucket's two entries, the first keeps the greater work. The table starts small and doubles, so
an easy position touches little memory.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        U64Buffer,
        i32,
        i64,
        prefetch,
        u64,
        wrap32,
        zero_fields,
    )

UNBOUNDED = declare(ConstI32, 1 << 28)  # beyond any value

# An entry's words. Two of them hold two numbers each.
ENTRY_CHECK = declare(ConstI32, 0)
ENTRY_BOUNDS = declare(ConstI32, 1)  # the lower bound above the upper, each plus `UNBOUNDED`
ENTRY_PLAY = declare(ConstI32, 2)  # the one that reaches the lower bound
ENTRY_WORK = declare(ConstI32, 3)  # the positions that were searched, above that play's score
ENTRY_WORDS = declare(ConstI32, 4)
HALF_WORD = declare(ConstI32, 32)  # bits

BUCKET = declare(ConstI32, 8)  # words: two entries, in one cache line
FIRST_BUCKETS = declare(ConstI32, 2048)  # before the table grows
BUSY_SLOTS = declare(ConstI32, 4096)  # the length of `busy`


@final
@cclass
class Transpositions:
    words: U64Buffer  # zeroed; its length is a power of two
    mask: i64
    busy: U64Buffer  # the keys of moves that some thread is searching

    def __init__(self, words: U64Buffer) -> None:
        zero_fields(self)
        self.words, self.mask = words, min(len(words), FIRST_BUCKETS * BUCKET) - BUCKET
        self.busy = memoryview(bytearray(8 * BUSY_SLOTS)).cast("Q")

    def grow_to(self, entries: i64) -> None:
        """Call it with the GIL. Other threads may search meanwhile."""
        while entries > self.mask // BUCKET and self.mask + BUCKET < len(self.words):
            size: i64 = self.mask + BUCKET
            for entry in range(size // ENTRY_WORDS):
                at: i64 = ENTRY_WORDS * entry
                key: u64 = 0
                for word in range(at, at + ENTRY_WORDS):
                    key ^= self.words[word]
                if key & size:
                    for word in range(at, at + ENTRY_WORDS):
                        self.words[word + size], self.words[word] = self.words[word], 0
            self.mask += size


@final
@cclass
class Entry:
    """One thread's way into the table, and what it last found there."""

    table: Transpositions
    lower: i32
    upper: i32
    play: u64
    score: i32
    stored: i64

    def __init__(self) -> None:
        zero_fields(self)

    @cfunc
    @inline
    @nogil
    def expect(self, key: u64) -> void:
        prefetch(self.table.words[key & self.table.mask])

    @cfunc
    @inline
    @nogil
    def find(self, key: u64) -> i64:
        """Where the key's entry lies, or -1."""
        first: i64 = key & self.table.mask
        for half in range(2):
            at: i64 = first + ENTRY_WORDS * half
            bounds, play = self.table.words[at + ENTRY_BOUNDS], self.table.words[at + ENTRY_PLAY]
            work_and_score = self.table.words[at + ENTRY_WORK]
            if self.table.words[at + ENTRY_CHECK] ^ bounds ^ play ^ work_and_score == key:
                low: i32 = bounds >> HALF_WORD
                high: i32 = wrap32(bounds)
                self.lower, self.upper = low - UNBOUNDED, high - UNBOUNDED
                self.play, self.score = play, wrap32(work_and_score)
                return at
        self.lower, self.upper, self.play, self.score = -UNBOUNDED, UNBOUNDED, 0, 0
        return -1

    @cfunc
    @inline
    @nogil
    def store(self, key: u64, value: i32, goal: i32, play: u64, score: u64, work: u64) -> void:
        """A value that reaches the goal is a lower bound, and comes with its play."""
        at: i64 = self.find(key)
        if at < 0:
            at = key & self.table.mask
            at += ENTRY_WORDS * (self.table.words[at + ENTRY_WORK] >> HALF_WORD > work)
            self.stored += 1
        else:
            work = max(work, self.table.words[at + ENTRY_WORK] >> HALF_WORD)
        if value >= goal and value >= self.lower:
            self.lower, self.upper = value, max(self.upper, value)
        else:
            play, score = self.play, self.score
            if value < goal:
                self.lower, self.upper = min(self.lower, value), min(self.upper, value)
        low: u64 = self.lower + UNBOUNDED
        bounds: u64 = low << HALF_WORD | (self.upper + UNBOUNDED)
        work_and_score: u64 = min(work, UNBOUNDED) << HALF_WORD | score
        self.table.words[at + ENTRY_CHECK] = key ^ bounds ^ play ^ work_and_score
        self.table.words[at + ENTRY_BOUNDS], self.table.words[at + ENTRY_PLAY] = bounds, play
        self.table.words[at + ENTRY_WORK] = work_and_score
