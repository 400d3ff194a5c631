"""The best move with the tiles that were drawn, and with others that might have been."""

from cython import cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        Ints,
        U8Buffer,
        U8View,
        i32,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import Stream
    from kibitz.scrabble.kernels.board.play import PLACEMENT, kind_of
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.search import Search

# A draw's row.
DRAW_SCORE = declare(ConstI32, 0)  # of the best move
DRAW_EQUITY = declare(ConstI32, 1)  # in thousandths of a point
DRAW_PLACED = declare(ConstI32, 2)  # how many tiles it puts on the board
DRAW_TILES = declare(ConstI32, 3)  # seven places for the tiles that were drawn
DRAW_ROW = declare(ConstI32, 10)


@final
@cclass
class Draws:
    search: Search
    leaves: LeaveTable
    stream: Stream
    tiles: Ints

    def __init__(self, search: Search, leaves: LeaveTable, stream: Stream) -> None:
        zero_fields(self)
        self.search, self.leaves, self.stream = search, leaves, stream

    def compare(
        self,
        board: U8View,
        rack: U8View,
        kept: i32,
        pool: U8Buffer,
        bag: i32,
        number: u64,
        out: I32Buffer,
    ) -> None:
        """The rack's first `kept` tiles were kept, and the rest came from the pool. Write a row for
        it and for each random draw."""
        size: i32 = len(rack)
        with nogil:
            self.search.spaces.board.load(board, 0)
            self.search.spaces.refresh()
            self.stream.start(number)
            for i in range(size):
                self.tiles[i] = rack[i]
            for row in range(len(out) // DRAW_ROW):
                self.value(size, bag, out, row * DRAW_ROW)
                for i in range(size - kept):
                    out[row * DRAW_ROW + DRAW_TILES + i] = self.tiles[kept + i]
                    chosen: i32 = i + self.stream.below(len(pool) - i)
                    pool[i], pool[chosen] = pool[chosen], pool[i]
                    self.tiles[kept + i] = pool[i]

    @cfunc
    @nogil
    def value(self, size: i32, bag: i32, out: I32Buffer, at: i32) -> void:
        unseen: i32 = self.search.config.points - self.search.spaces.board.points
        for i in range(size):
            unseen -= self.search.config.values[self.tiles[i]]
        self.search.rack.take(self.tiles, 0, size)
        self.search.find_best(self.leaves, bag, unseen)
        play = self.search.ranking.play(0)
        placed: i32 = size - popcount(self.search.rack.kept_after(play))
        out[at + DRAW_SCORE] = self.search.ranking.score(0)
        out[at + DRAW_EQUITY] = self.search.ranking.equity(0)
        out[at + DRAW_PLACED] = placed if kind_of(play) == PLACEMENT else 0
