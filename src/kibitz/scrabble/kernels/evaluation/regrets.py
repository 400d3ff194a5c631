"""How much equity a move that was seen would have given up, for each rack that may have made it."""

from cython import bint, cclass, cfunc, compiled, final, nogil

if not compiled:
    from kibitz.core.kernels.machine import (
        I32Buffer,
        Ints,
        U8Buffer,
        U8View,
        bit,
        i32,
        lowest,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.play import (
        AS_BLANK,
        LINES,
        POINT,
        RACK_SIZE,
        tile_field,
    )
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.rack import SUBSETS
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, Search


@final
@cclass
class Regrets:
    search: Search
    leaves: LeaveTable
    tiles: Ints

    def __init__(self, search: Search, leaves: LeaveTable, board: U8View) -> None:
        """`board` is as it was before the move."""
        zero_fields(self)
        self.search, self.leaves = search, leaves
        search.spaces.board.load(board, 0)
        search.spaces.refresh()

    def measure(
        self, racks: U8Buffer, kept: i32, score: i32, bag: i32, any_tiles: bint, out: I32Buffer
    ) -> None:
        """Each rack is seven tiles, of which the first `kept` were kept. If `any_tiles` may have
        been, the best so many are written there. The bag held `bag` tiles, 1 or more."""
        with nogil:
            for number in range(len(out)):
                first: i32 = number * RACK_SIZE
                for i in range(RACK_SIZE):
                    self.tiles[i] = racks[first + i]
                self.search.rack.take(self.tiles, 0, RACK_SIZE)
                self.search.ranking.start(1, True)
                self.search.counting, self.search.lengths = False, EVERY_LENGTH
                self.search.prepare(self.leaves, bag, 0)
                leave = self.best_leave(kept) if any_tiles else self.given_leave(kept)
                out[number] = self.regret(score * POINT + self.search.rack.kept[leave], bag)
                for i in range(kept):
                    racks[first + i] = self.search.rack.tiles[lowest(leave)]
                    leave &= leave - 1

    @cfunc
    @nogil
    def regret(self, equity: i32, bag: i32) -> i32:
        self.search.ranking.floor = equity
        self.search.offer_turns_without_tiles(bag)
        self.search.scan(bit(LINES) - 1)
        return self.search.ranking.floor - equity

    @cfunc
    @nogil
    def given_leave(self, kept: i32) -> i32:
        spent: u64 = 0
        for i in range(RACK_SIZE - kept):
            spent |= tile_field(self.tiles[kept + i] or AS_BLANK, i)
        return self.search.rack.kept_after(spent)

    @cfunc
    @nogil
    def best_leave(self, kept: i32) -> i32:
        best: i32 = (1 << kept) - 1
        for leave in range(SUBSETS):
            if (
                popcount(leave) == kept
                and self.search.rack.kept[leave] > self.search.rack.kept[best]
            ):
                best = leave
        return best
