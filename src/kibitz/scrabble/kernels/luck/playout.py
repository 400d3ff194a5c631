"""Static play from the record of a draw. The arena's luck and a review's are both built on it.

A seat draws only when it comes to move, which deals the same tiles as drawing at once would.
"""

from cython import bint, cclass, cfunc, compiled, declare, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64View,
        Ints,
        U8Buffer,
        U8View,
        bit,
        i32,
        u64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import Stream
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import (
        EXCHANGE,
        LINES,
        PLACEMENT,
        RACK_SIZE,
        kind_of,
        rack_tile,
    )
    from kibitz.scrabble.kernels.luck.dealt import (
        DEALT_KEPT,
        DEALT_LEAD,
        DEALT_RETURNED,
        DEALT_ROW,
        DEALT_SCORELESS,
        DEALT_SEAT,
        Undrawn,
        first_in_group,
        group_size,
        group_with,
    )
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.search import Search

LONGEST_STALL = declare(ConstI32, 6)  # scoreless turns, after which a rollout ends under any rules


@cclass
class Playout:
    search: Search
    config: GameConfig
    leaves: LeaveTable
    stream: Stream
    every_tile: U8View
    boards: U8View  # these two are the records
    draws: I64View

    # Where rollouts start.
    start: Undrawn
    start_board: Board
    in_pool: Ints  # by tile

    now: Undrawn
    board: Board
    differing: u64  # the lines in which the two boards do
    unmade: u64  # the latest move, which goes on the board only if another follows
    bag: U8Buffer  # drawn from its end
    size: i32
    ply: i32
    tiles: Ints
    values: Ints

    def __init__(self, search: Search, leaves: LeaveTable, stream: Stream, tiles: bytes) -> None:
        zero_fields(self)
        self.search, self.config, self.board = search, search.config, search.spaces.board
        self.leaves, self.stream, self.every_tile = leaves, stream, tiles
        self.start, self.now = Undrawn(), Undrawn()
        self.start_board = Board(self.config, self.board.runs)
        self.bag = bytearray(len(tiles))

    @cfunc
    @nogil
    def load(self, draw: i32) -> void:
        squares: i32 = self.config.rows * self.config.columns
        at: i32 = draw * DEALT_ROW
        self.board.load(self.boards, draw * squares)
        for i in range(len(self.every_tile)):
            self.in_pool[self.every_tile[i]] = 0
        for i in range(len(self.every_tile)):
            self.in_pool[self.every_tile[i]] += 1
        for i in range(draw * squares, (draw + 1) * squares):
            self.in_pool[rack_tile(self.boards[i])] -= self.boards[i] != 0
        self.now.seat, self.now.lead = self.draws[at + DEALT_SEAT], self.draws[at + DEALT_LEAD]
        self.now.scoreless, self.now.over = self.draws[at + DEALT_SCORELESS], False
        self.now.off_board = self.config.tile_count - self.board.tile_count
        for seat in range(2):
            self.now.kept[seat] = self.draws[at + DEALT_KEPT + seat]
            self.now.returned[seat] = self.draws[at + DEALT_RETURNED + seat]
            self.count_in(self.now.kept[seat], -1)
            self.count_in(self.now.returned[seat], -1)
            held = self.unpack(self.now.kept[seat])
            self.leaves.value_subsets(self.tiles, held, self.values)
            self.now.kept_value[seat] = self.values[(1 << held) - 1]
        self.differing, self.unmade = bit(LINES) - 1, 0
        self.start_here()

    @cfunc
    @nogil
    def take_turn(self, by_equity: bint) -> void:
        seat: i32 = self.now.seat
        held = self.draw_up(seat)
        self.make_move()
        self.search.spaces.refresh()
        left = self.left_to_draw()
        other_rack: i32 = self.config.points - self.board.points
        for i in range(held):
            other_rack -= self.config.values[self.tiles[i]]
        self.search.rack.take(self.tiles, 0, held)
        self.search.find_first(self.leaves, left, 0 if left else other_rack, by_equity)
        self.unmade = self.search.ranking.play(0)
        kept = self.search.rack.kept_after(self.unmade)
        kind = kind_of(self.unmade)
        gain: i32 = self.search.ranking.score(0)
        own_rack: i32 = 0
        self.now.kept[seat] = self.now.returned[seat] = 0
        self.now.kept_value[seat] = self.search.rack.kept[kept]
        for i in range(held):
            tile: i32 = self.search.rack.tiles[i]
            if kept >> i & 1:
                self.now.kept[seat] = group_with(self.now.kept[seat], tile)
                own_rack += self.config.values[tile]
            elif kind == EXCHANGE:
                self.now.returned[seat] = group_with(self.now.returned[seat], tile)
            else:
                self.now.off_board -= 1
        self.now.scoreless = 0 if kind == PLACEMENT else self.now.scoreless + 1
        if not left and not kept:
            self.now.over = True
            gain += 2 * other_rack
        elif self.now.scoreless >= min(self.config.scoreless_limit, LONGEST_STALL):
            self.now.over = True
            gain += 0 if left else other_rack - own_rack
        self.now.lead += -gain if seat else gain
        self.now.seat = 1 - seat
        self.ply += 1

    @cfunc
    @nogil
    def draw_up(self, seat: i32) -> i32:
        """Put a seat's rack in `tiles`, and return its size."""
        held = self.unpack(self.now.kept[seat])
        while held < RACK_SIZE and self.size:
            self.size -= 1
            self.tiles[held] = self.bag[self.size]
            held += 1
        returned: u64 = self.now.returned[seat]
        while returned:
            place: i32 = self.stream.below(self.size + 1)
            self.bag[self.size] = self.bag[place]
            self.bag[place] = first_in_group(returned)
            self.size += 1
            returned >>= 8
        return held

    @cfunc
    @nogil
    def left_to_draw(self) -> i32:
        """The size of the bag, once both seats have drawn."""
        return max(0, self.now.off_board - 2 * RACK_SIZE)

    @cfunc
    @nogil
    def make_move(self) -> void:
        if kind_of(self.unmade) == PLACEMENT:
            self.board.make(self.unmade)
            self.differing |= self.board.changed
        self.unmade = 0

    @cfunc
    @nogil
    def start_here(self) -> void:
        self.start_board.restore(self.board, self.differing)
        self.start.become(self.now)
        self.differing = 0

    @cfunc
    @nogil
    def go_back(self) -> void:
        self.board.restore(self.start_board, self.differing)
        self.now.become(self.start)
        self.differing = self.unmade = self.ply = 0

    @cfunc
    @nogil
    def unpack(self, group: u64) -> i32:
        size = group_size(group)
        for i in range(size):
            self.tiles[i] = first_in_group(group >> 8 * i)
        return size

    @cfunc
    @nogil
    def count_in(self, group: u64, change: i32) -> void:
        while group:
            self.in_pool[first_in_group(group)] += change
            group >>= 8
