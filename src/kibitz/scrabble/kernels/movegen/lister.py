"""Rank the moves of some positions, all in one call."""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, U8View, i32, i64, zero_fields
    from kibitz.scrabble.kernels.board.play import RACK_SIZE
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.move_list import MoveList
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, Search

# A task is a position in bytes.
TASK_RACK_SIZE = declare(ConstI32, 0)
TASK_RACK = declare(ConstI32, 1)  # seven places for its tiles
TASK_BOARD = declare(ConstI32, 8)  # row by row
UNKNOWN_TILE = declare(ConstI32, 255)  # in the rack's spare places, if the mover has more tiles


@final
@cclass
class Lister:
    search: Search
    moves: MoveList
    leaves: LeaveTable
    wanted: i64
    by_equity: bint
    counted: bint  # whether to meet every placement, even if few are wanted

    def __init__(
        self, search: Search, leaves: LeaveTable, wanted: i64, by_equity: bint, counted: bint
    ) -> None:
        zero_fields(self)
        self.search, self.moves, self.leaves = search, MoveList(), leaves
        self.wanted, self.by_equity, self.counted = wanted, by_equity, counted

    def answer(self, tasks: U8View) -> list[tuple[int, bytes]]:
        """For each task, how many placements were met, and the records of the best moves."""
        size: i64 = TASK_BOARD + self.search.config.rows * self.search.config.columns
        with nogil:
            for task in range(len(tasks) // size):
                self.search.spaces.board.load(tasks, task * size + TASK_BOARD)
                self.search.spaces.refresh()
                self.rank(tasks, task * size, EVERY_LENGTH)
                self.moves.append(self.search.ranking, self.search.scorer.placements)
        return self.moves.searches()

    # The same in steps, for threads that share one position.

    def load(self, task: U8View) -> None:
        self.search.spaces.board.load(task, TASK_BOARD)

    def fill(self, task: U8View, lengths: i32) -> None:
        with nogil:
            self.rank(task, 0, lengths)
            self.search.ranking.finish()

    def merge(self, others: list[Search]) -> list[tuple[int, bytes]]:
        other: Search
        for other in others:
            self.search.absorb(other.ranking, other.scorer.placements)
        with nogil:
            self.moves.append(self.search.ranking, self.search.scorer.placements)
        return self.moves.searches()

    @cfunc
    @nogil
    def rank(self, tasks: U8View, at: i64, lengths: i32) -> void:
        size: i32 = tasks[at + TASK_RACK_SIZE]
        left: i32 = self.search.config.tile_count - self.search.spaces.board.tile_count
        unseen_points: i32 = self.search.config.points - self.search.spaces.board.points
        self.search.rack.size = size
        for i in range(size):
            self.search.rack.tiles[i] = tasks[at + TASK_RACK + i]
            unseen_points -= self.search.config.values[self.search.rack.tiles[i]]
        if left - size > RACK_SIZE or tasks[at + TASK_BOARD - 1] == UNKNOWN_TILE:
            unseen_points = 0  # there is a bag, or the rack is not whole: no play goes out
        self.search.ranking.start(self.wanted, self.by_equity)
        self.search.lengths, self.search.counting = lengths, self.counted
        self.search.run(self.leaves, max(left - 2 * RACK_SIZE, 0), unseen_points)
