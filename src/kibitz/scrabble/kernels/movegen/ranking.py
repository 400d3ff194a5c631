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
FIRST_ROOM = declare(ConstI32, 4096)
NO_FLOOR = declare(ConstI32, -(1 << 29) - (1 << 28))
LEADING = declare(ConstI64, 0x1_0000_0000)  # the weight of the leading measure in a merit


@final
@cclass
class Ranking:
    by_equity: bint
    wanted: i64
    floor: i32  # a move below this, in the leading measure, is not wanted
    count: i64
    room: i64
    moves: I64Buffer  # merit and play, side by side; the second half is for sorting
    out_of_memory: bint

    def __init__(self) -> None:
        zero_fields(self)
        self.room = FIRST_ROOM
        self.moves = memoryview(bytearray(32 * self.room)).cast("q")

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
        return self.moves[2 * rank + 1]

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
        return self.moves[2 * rank] >> 32

    @cfunc
    @inline
    @nogil
    def trailing(self, rank: i64) -> i32:
        return (self.moves[2 * rank] & (LEADING - 1)) + NEVER

    @cfunc
    @nogil
    def add(self, merit: i64, play: i64) -> void:
        if self.count == self.room and not self.make_room():
            return
        at: i64 = 2 * self.count
        self.moves[at], self.moves[at + 1] = merit, play
        self.count += 1
        if self.wanted <= SHORT_LIST:
            self.sift_up(0, at)
            self.trim()

    @cfunc
    @nogil
    def finish(self) -> void:
        """Put the moves in order, best first."""
        if self.wanted > SHORT_LIST:
            self.merge_sort(0, 2 * self.count)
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
                larger = bytearray(64 * self.room)
                larger[: 16 * self.room] = self.moves[: 2 * self.room]
                self.moves = memoryview(larger).cast("q")
                self.room *= 2
            except MemoryError:
                self.out_of_memory = True
        return not self.out_of_memory

    @cfunc
    @inline
    @nogil
    def ahead(self, a: i64, b: i64) -> bint:
        return self.moves[a] + (self.moves[a + 1] > self.moves[b + 1]) > self.moves[b]

    @cfunc
    @inline
    @nogil
    def sift_up(self, low: i64, at: i64) -> void:
        while at > low and self.ahead(at, at - 2):
            self.moves[at], self.moves[at - 2] = self.moves[at - 2], self.moves[at]
            self.moves[at + 1], self.moves[at - 1] = self.moves[at - 1], self.moves[at + 1]
            at -= 2

    @cfunc
    @nogil
    def merge_sort(self, low: i64, high: i64) -> void:
        if high - low <= 2:
            return
        middle: i64 = (low + high) // 4 * 2
        self.merge_sort(low, middle)
        self.merge_sort(middle, high)
        if high - low > 2 * SHORT_LIST and self.ahead(middle - 2, middle):
            return  # threads hand over lists that are in order already
        spare: i64 = 2 * self.room
        for at in range(low, middle):
            self.moves[spare + at] = self.moves[at]
        left: i64 = spare + low
        right = middle
        while left < spare + middle:
            from_right: i64 = right < high and self.ahead(right, left)
            source: i64 = left + from_right * (right - left)
            self.moves[low], self.moves[low + 1] = self.moves[source], self.moves[source + 1]
            low += 2
            right += 2 * from_right
            left += 2 - 2 * from_right
