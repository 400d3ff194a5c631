"""The best moves found so far, or all of them.

Moves are ordered by their merit (equity then score, or score then equity) and then by their own
bits. That order is total, so the result never depends on which move was found first.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        ConstI64,
        I64Buffer,
        i32,
        i64,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.play import NEVER, POINT

SHORT_LIST = declare(ConstI32, 32)  # up to this many are kept in order as they come
FIRST_ROOM = declare(ConstI32, 4096)  # moves
NO_FLOOR = declare(ConstI32, -(1 << 29) - (1 << 28))  # below any move, but above `NEVER`
LEADING = declare(ConstI64, 0x1_0000_0000)  # the weight of the leading measure in a merit
LEADING_AT = declare(ConstI32, 32)  # and its first bit

# A ranked move's record.
RANKED_MERIT = declare(ConstI32, 0)
RANKED_PLAY = declare(ConstI32, 1)
RANKED_FIELDS = declare(ConstI32, 2)
RANKED_BYTES = declare(ConstI32, 16)


@final
@cclass
class Ranking:
    by_equity: bint
    wanted: i64
    floor: i32  # a move below this, in the leading measure, is not wanted
    count: i64
    room: i64
    moves: I64Buffer  # their records; the second half is for sorting
    out_of_memory: bint

    def __init__(self) -> None:
        zero_fields(self)
        self.room = FIRST_ROOM
        self.moves = memoryview(bytearray(2 * RANKED_BYTES * self.room)).cast("q")

    @cfunc
    @nogil
    def start(self, wanted: i64, by_equity: bint) -> void:
        self.wanted, self.by_equity = wanted, by_equity
        self.floor, self.count, self.out_of_memory = NO_FLOOR, 0, False

    @cfunc
    @inline
    @nogil
    def offer(self, play: u64, score: i32, equity: i32) -> void:
        leading: i64 = equity if self.by_equity else score * POINT
        if leading >= self.floor:
            self.add(leading * LEADING + (score if self.by_equity else equity) - NEVER, play)

    @cfunc
    @inline
    @nogil
    def play(self, rank: i64) -> u64:
        return self.moves[RANKED_FIELDS * rank + RANKED_PLAY]

    @cfunc
    @inline
    @nogil
    def merit(self, rank: i64) -> i64:
        return self.moves[RANKED_FIELDS * rank + RANKED_MERIT]

    @cfunc
    @inline
    @nogil
    def score(self, rank: i64) -> i32:
        return self.trailing(rank) if self.by_equity else self.leading(rank) // POINT

    @cfunc
    @inline
    @nogil
    def equity(self, rank: i64) -> i32:
        return self.leading(rank) if self.by_equity else self.trailing(rank)

    @cfunc
    @inline
    @nogil
    def leading(self, rank: i64) -> i32:
        return self.merit(rank) >> LEADING_AT

    @cfunc
    @inline
    @nogil
    def trailing(self, rank: i64) -> i32:
        return (self.merit(rank) & (LEADING - 1)) + NEVER

    @cfunc
    @nogil
    def add(self, merit: i64, play: i64) -> void:
        if self.count == self.room and not self.make_room():
            return
        at: i64 = RANKED_FIELDS * self.count
        self.moves[at + RANKED_MERIT], self.moves[at + RANKED_PLAY] = merit, play
        self.count += 1
        if self.wanted <= SHORT_LIST:
            self.sift_up(at)
            self.trim()

    @cfunc
    @nogil
    def finish(self) -> void:
        """Put the moves in order, best first."""
        if self.wanted > SHORT_LIST:
            self.merge_sort(0, RANKED_FIELDS * self.count)
            self.trim()

    @cfunc
    @inline
    @nogil
    def trim(self) -> void:
        if self.count >= self.wanted:
            self.count = self.wanted
            self.floor = self.leading(self.count - 1)

    @cfunc
    @nogil
    def make_room(self) -> bint:
        if self.wanted <= self.room // 2:
            self.finish()
            return True
        with gil:
            try:
                larger = bytearray(4 * RANKED_BYTES * self.room)
                larger[: RANKED_BYTES * self.room] = self.moves[: RANKED_FIELDS * self.room]
                self.moves = memoryview(larger).cast("q")
                self.room *= 2
            except MemoryError:
                self.out_of_memory = True
        return not self.out_of_memory

    @cfunc
    @inline
    @nogil
    def ahead(self, a: i64, b: i64) -> bint:
        """Whether the record at `a` sorts before the one at `b`."""
        tie_break: i64 = self.moves[a + RANKED_PLAY] > self.moves[b + RANKED_PLAY]
        return self.moves[a + RANKED_MERIT] + tie_break > self.moves[b + RANKED_MERIT]

    @cfunc
    @inline
    @nogil
    def copy_record(self, source: i64, to: i64) -> void:
        merit, play = self.moves[source + RANKED_MERIT], self.moves[source + RANKED_PLAY]
        self.moves[to + RANKED_MERIT], self.moves[to + RANKED_PLAY] = merit, play

    @cfunc
    @inline
    @nogil
    def sift_up(self, at: i64) -> void:
        merit, play = self.moves[at + RANKED_MERIT], self.moves[at + RANKED_PLAY]
        while at and self.ahead(at, at - RANKED_FIELDS):
            self.copy_record(at - RANKED_FIELDS, at)
            at -= RANKED_FIELDS
            self.moves[at + RANKED_MERIT], self.moves[at + RANKED_PLAY] = merit, play

    @cfunc
    @nogil
    def merge_sort(self, low: i64, high: i64) -> void:
        if high - low <= RANKED_FIELDS:
            return
        middle: i64 = (low + high) // (2 * RANKED_FIELDS) * RANKED_FIELDS
        self.merge_sort(low, middle)
        self.merge_sort(middle, high)
        if high - low > RANKED_FIELDS * SHORT_LIST and self.ahead(middle - RANKED_FIELDS, middle):
            return  # threads hand over lists that are in order already
        spare: i64 = RANKED_FIELDS * self.room
        for at in range(low, middle):
            self.moves[spare + at] = self.moves[at]
        left: i64 = spare + low
        right = middle
        while left < spare + middle:
            from_right: i64 = right < high and self.ahead(right, left)
            self.copy_record(left + from_right * (right - left), low)
            low += RANKED_FIELDS
            right += RANKED_FIELDS * from_right
            left += RANKED_FIELDS * (1 - from_right)
