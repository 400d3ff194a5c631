"""Bounds on the values of positions, shared by threads without locks.

An entry is four words: a check, the two bounds, a play, and its score with the work that it took.
The check is the key mixed with the other three, so an entry that two threads tore is not found.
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
        zero_fields,
    )

UNBOUNDED = declare(ConstI32, 1 << 28)
BUCKET = declare(ConstI32, 8)  # words
FIRST_BUCKETS = declare(ConstI32, 2048)
BUSY_SLOTS = declare(ConstI32, 4096)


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
            for entry in range(size // 4):
                at: i64 = 4 * entry
                key: u64 = (
                    self.words[at] ^ self.words[at + 1] ^ self.words[at + 2] ^ self.words[at + 3]
                )
                if key & size:
                    for word in range(at, at + 4):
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
            at: i64 = first + 4 * half
            bounds, play = self.table.words[at + 1], self.table.words[at + 2]
            rest = self.table.words[at + 3]
            if self.table.words[at] ^ bounds ^ play ^ rest == key:
                low: i32 = bounds >> 32
                high: i32 = bounds & (4 * UNBOUNDED - 1)
                self.lower, self.upper = low - UNBOUNDED, high - UNBOUNDED
                self.play, self.score = play, rest & (UNBOUNDED - 1)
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
            at += 4 * (self.table.words[at + 3] >> 32 > work)
            self.stored += 1
        else:
            work = max(work, self.table.words[at + 3] >> 32)
        if value >= goal and value >= self.lower:
            self.lower, self.upper = value, max(self.upper, value)
        else:
            play, score = self.play, self.score
            if value < goal:
                self.lower, self.upper = min(self.lower, value), min(self.upper, value)
        low: u64 = self.lower + UNBOUNDED
        bounds: u64 = low << 32 | (self.upper + UNBOUNDED)
        rest: u64 = min(work, UNBOUNDED) << 32 | score
        self.table.words[at] = key ^ bounds ^ play ^ rest
        self.table.words[at + 1], self.table.words[at + 2] = bounds, play
        self.table.words[at + 3] = rest
