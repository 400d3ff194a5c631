"""Deals: a rack for the opponent and an order for the bag, each of which is fairly drawn.

Together they are more even than chance. They come in Latin squares, with as many deals as there are
unseen tiles, so that each tile comes once to each place; and they step through the opponent's
possible holdings by the golden ratio. So no candidate is flattered by drawing the blank too often.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        U8Buffer,
        U8View,
        U32View,
        i32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN, Stream

# The row of a holding, which is some tiles that the opponent may have.
HOLDING_SIZE = declare(ConstI32, 0)
HOLDING_TILES = declare(ConstI32, 1)  # seven places
HOLDING_ROW = declare(ConstI32, 8)


@final
@cclass
class Deals:
    stream: Stream
    pool: U8View  # the unseen tiles
    size: i32
    holdings: U8View
    bounds: U32View  # the holdings' weights, added up

    square: u64  # one more than the number of the Latin square that the next three are for
    symbols: I32Buffer  # places in the pool
    offsets: I32Buffer
    first_mark: u64

    held: U8Buffer  # by place in the pool
    dealt: U8Buffer  # the bag, then the opponent's rack

    def __init__(self, stream: Stream, pool: U8View, holdings: U8View, bounds: U32View) -> None:
        zero_fields(self)
        self.stream, self.pool, self.size = stream, pool, len(pool)
        self.holdings, self.bounds = holdings, bounds
        self.symbols = memoryview(bytearray(4 * self.size + 4)).cast("i")
        self.offsets = memoryview(bytearray(4 * self.size + 4)).cast("i")
        self.held, self.dealt = bytearray(self.size + 1), bytearray(self.size + 1)

    def dealing(self, number: u64) -> bytes:
        """A deal's bag, and then the opponent's rack."""
        self.deal(number)
        return bytes(self.dealt[: self.size])

    @cfunc
    @nogil
    def deal(self, number: u64) -> void:
        if self.square != number // self.size + 1:
            self.start_square(number // self.size)
        turn: i32 = number % self.size
        row: i32 = HOLDING_ROW * self.holding_at(wrap64(self.first_mark + GOLDEN * turn))
        for place in range(self.size):
            self.held[place] = False
        for i in range(self.holdings[row + HOLDING_SIZE]):
            found: i32 = 0
            while self.pool[found] != self.holdings[row + HOLDING_TILES + i] or self.held[found]:
                found += 1
            self.held[found], self.dealt[self.size - 1 - i] = True, self.pool[found]
        count: i32 = 0
        for place in range(self.size):
            at: i32 = self.offsets[place] + turn
            symbol: i32 = self.symbols[at - self.size if at >= self.size else at]
            if not self.held[symbol]:
                self.dealt[count] = self.pool[symbol]
                count += 1

    @cfunc
    @nogil
    def start_square(self, square: u64) -> void:
        self.square = square + 1
        self.stream.start(square)
        self.first_mark = self.stream.next64()
        for place in range(self.size):
            other: i32 = self.stream.below(place + 1)
            self.symbols[place] = self.symbols[other]
            self.symbols[other] = place
            other = self.stream.below(place + 1)
            self.offsets[place] = self.offsets[other]
            self.offsets[other] = place

    @cfunc
    @inline
    @nogil
    def holding_at(self, fraction: u64) -> i32:
        """The one that lies so far through their weights, in 64-bit fixed point."""
        low: i32 = 0
        high: i32 = len(self.bounds) - 1
        mark: u64 = (fraction >> 32) * self.bounds[high] >> 32
        while low < high:
            middle: i32 = (low + high) // 2
            if self.bounds[middle] > mark:
                high = middle
            else:
                low = middle + 1
        return low
