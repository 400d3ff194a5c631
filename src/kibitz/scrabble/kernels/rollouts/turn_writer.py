"""A turn as a record of bytes, for bot authors. engine/turns/records.py reads the records.

Self-play, rollouts and the ranking of candidates all write through `TurnWriter.write`, so a record
means the same in each. It is never shown the bag or the other rack: the unseen tiles are those that
are neither on the board nor on the mover's rack.
"""

from typing import Any

from cython import cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        I64View,
        Ints,
        U8Buffer,
        U8View,
        i32,
        i64,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import (
        DOWN,
        PLACEMENT,
        RACK_SIZE,
        kind_of,
        line_of,
        rack_tile,
        start_of,
        tile_of,
    )
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.rack import Rack
    from kibitz.scrabble.kernels.movegen.search import Search

# A record starts with three numbers of 32 bits.
TURN_SPREAD = declare(ConstI32, 0)  # the mover's lead before the move
TURN_SCORE = declare(ConstI32, 1)
TURN_LEAVE_VALUE = declare(ConstI32, 2)  # in thousandths of a point

# The rest is in bytes.
TURN_MOVE = declare(ConstI32, 12)  # a tile, its row and its column, in each of seven places
TURN_RACK = declare(ConstI32, 33)  # counts by tile; the leave's, the unseen's and the board follow
NO_PLACE = declare(ConstI32, 255)  # -1, in a move


@final
@cclass
class TurnWriter:
    config: GameConfig
    kinds: i32  # of tile
    size: i64  # of a record, in bytes
    start: U8View  # the tiles off the board, as counts, and then the board row by row
    now: U8Buffer  # the same, after the plays that were laid since
    records: U8Buffer
    numbers: I32Buffer  # the same memory
    squares: Ints  # of a play's tiles

    def __init__(self, config: GameConfig, start: U8View, records: Any, size: i64) -> None:
        zero_fields(self)
        self.config, self.size = config, size
        self.kinds = len(start) - self.config.rows * self.config.columns
        self.start, self.now = start, bytearray(start)
        self.records, self.numbers = records, records.cast("i")

    def write_moves(
        self, search: Search, leaves: LeaveTable, tiles: bytes, moves: I64View, lead: i32
    ) -> None:
        """A record for each of a sorted rack's moves, given as a play and a score."""
        rack: Rack = search.rack
        unseen: i32 = -len(tiles)
        unseen_points: i32 = 0
        for i in range(self.kinds):
            unseen += self.now[i]
            unseen_points += self.now[i] * self.config.values[i]
        rack.size = len(tiles)
        for i in range(rack.size):
            rack.tiles[i] = tiles[i]
            unseen_points -= self.config.values[rack.tiles[i]]
        rack.add_up()
        if unseen > RACK_SIZE:
            rack.value_by(leaves)
        else:
            rack.value_for_the_end(unseen_points)
        for row in range(len(moves) // 2):
            self.write(row, rack, moves[2 * row], moves[2 * row + 1], lead)

    @cfunc
    @nogil
    def restart(self) -> void:
        for i in range(len(self.start)):
            self.now[i] = self.start[i]

    @cfunc
    @nogil
    def lay(self, play: u64) -> void:
        for i in range(self.find_squares(play)):
            self.now[self.kinds + self.squares[i]] = tile_of(play, i)
            self.now[rack_tile(tile_of(play, i))] -= 1

    @cfunc
    @nogil
    def write(self, row: i64, rack: Rack, play: u64, score: i32, lead: i32) -> void:
        """The move is not laid yet, and the rack is whole, with its subsets valued."""
        first: i64 = row * self.size
        kept = rack.kept_after(play)
        self.numbers[first // 4 + TURN_SPREAD] = lead
        self.numbers[first // 4 + TURN_SCORE] = score
        self.numbers[first // 4 + TURN_LEAVE_VALUE] = rack.kept[kept]
        self.write_move(first + TURN_MOVE, play)
        held: i64 = first + TURN_RACK
        leave: i64 = held + self.kinds
        unseen: i64 = leave + self.kinds
        for i in range(2 * self.kinds):
            self.records[held + i] = 0
        for i in range(len(self.now)):
            self.records[unseen + i] = self.now[i]
        for i in range(rack.size):
            self.records[held + rack.tiles[i]] += 1
            self.records[leave + rack.tiles[i]] += kept >> i & 1
            self.records[unseen + rack.tiles[i]] -= 1

    @cfunc
    @nogil
    def write_move(self, at: i64, play: u64) -> void:
        for i in range(3 * RACK_SIZE):
            self.records[at + i] = NO_PLACE
        placed = self.find_squares(play)
        number: i32 = 0
        while tile_of(play, number):
            tile = tile_of(play, number)
            self.records[at] = tile if placed else rack_tile(tile)
            if placed:
                self.records[at + 1] = self.squares[number] // self.config.columns
                self.records[at + 2] = self.squares[number] % self.config.columns
            at += 3
            number += 1

    @cfunc
    @nogil
    def find_squares(self, play: u64) -> i32:
        """Where a move's tiles go, and how many go on the board."""
        if kind_of(play) != PLACEMENT:
            return 0
        step: i32 = 1
        square: i32 = line_of(play) * self.config.columns + start_of(play)
        if line_of(play) >= DOWN:
            step = self.config.columns
            square = start_of(play) * step + line_of(play) - DOWN
        number: i32 = 0
        while tile_of(play, number):
            if not self.now[self.kinds + square]:
                self.squares[number] = square
                number += 1
            square += step
        return number
