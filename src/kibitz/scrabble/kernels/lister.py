"""Rank the moves of some positions, and write the answers, all in one call.

A task is a position: `boards` has its squares row by row, and `numbers` has the bag's size, the
other rack's points, the rack's size, and seven places for its tiles.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, I32View, U8View, i32, i64, zero_fields
    from kibitz.scrabble.kernels.leave_table import LeaveTable
    from kibitz.scrabble.kernels.notation import Notation
    from kibitz.scrabble.kernels.search import EVERY_LENGTH, Search

TASK_SIZE = declare(ConstI32, 10)


@final
@cclass
class Lister:
    search: Search
    notation: Notation
    leaves: LeaveTable
    wanted: i64
    by_equity: bint
    counted: bint  # whether to meet every placement, even if few are wanted

    def __init__(
        self, search: Search, leaves: LeaveTable, wanted: i64, by_equity: bint, counted: bint
    ) -> None:
        zero_fields(self)
        self.search, self.notation, self.leaves = search, Notation(search), leaves
        self.wanted, self.by_equity, self.counted = wanted, by_equity, counted

    def answer(self, boards: U8View, numbers: I32View) -> bytearray:
        """A line of marked JSON for each task."""
        with nogil:
            for task in range(len(numbers) // TASK_SIZE):
                self.search.spaces.board.load(boards, task)
                self.search.spaces.refresh()
                self.rank(numbers, task * TASK_SIZE, EVERY_LENGTH)
                self.notation.put_answer(self.counted)
        return self.notation.written()

    # The same in steps, for threads that share one position.

    def load(self, board: U8View) -> None:
        self.search.spaces.board.load(board, 0)

    def fill(self, numbers: I32View, lengths: i32) -> None:
        with nogil:
            self.rank(numbers, 0, lengths)
            self.search.ranking.finish()

    def merge(self, others: list[Search]) -> bytearray:
        other: Search
        for other in others:
            self.search.absorb(other.ranking, other.scorer.placements)
        with nogil:
            self.notation.put_answer(self.counted)
        return self.notation.written()

    @cfunc
    @nogil
    def rank(self, numbers: I32View, at: i64, lengths: i32) -> void:
        self.search.rack.size = numbers[at + 2]
        for i in range(self.search.rack.size):
            self.search.rack.tiles[i] = numbers[at + 3 + i]
        self.search.ranking.start(self.wanted, self.by_equity)
        self.search.lengths, self.search.counting = lengths, self.counted
        self.search.run(self.leaves, numbers[at], numbers[at + 1])
