"""Play on from each candidate move, with best static play for both sides.

A *deal* is a rack for the opponent and an order for the bag, and every candidate gets the same
ones. The two sides draw from opposite ends, so what one draws never shifts the other's tiles.
Only the lines that a rollout changes are ever laid out or put back.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        I64View,
        Ints,
        U8Buffer,
        U8View,
        U32View,
        i32,
        i64,
        lowest,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import Stream, scrambled
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import (
        EXCHANGE,
        PLACEMENT,
        RACK_SIZE,
        kind_of,
        rack_tile,
        tile_of,
    )
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.rollouts.line_cache import CachedSearch, LineCache
    from kibitz.scrabble.kernels.rollouts.self_play import SEAT
    from kibitz.scrabble.kernels.rollouts.turn_writer import TurnWriter

# A candidate's row.
CANDIDATE_PLAY = declare(ConstI32, 0)
CANDIDATE_SCORE = declare(ConstI32, 1)
CANDIDATE_LEAVE_VALUE = declare(ConstI32, 2)  # in thousandths of a point
CANDIDATE_LEAVE_SIZE = declare(ConstI32, 3)
CANDIDATE_LEAVE = declare(ConstI32, 4)  # seven places for its tiles
CANDIDATE_ROW = declare(ConstI32, 11)

# The row of a holding, which is some tiles that the opponent may have.
HOLDING_SIZE = declare(ConstI32, 0)
HOLDING_TILES = declare(ConstI32, 1)  # seven places
HOLDING_ROW = declare(ConstI32, 8)

# The row of a rollout's result.
RESULT_GAIN = declare(ConstI32, 0)  # in spread
RESULT_PLIES = declare(ConstI32, 1)  # the moves made after the candidate
RESULT_BAG = declare(ConstI32, 2)  # its size, or -1 if the game is over
RESULT_MY_LEAVE = declare(ConstI32, 3)  # the value of the mover's last leave; 0 if the game is over
RESULT_THEIR_LEAVE = declare(ConstI32, 4)
RESULT_REPLY = declare(ConstI32, 5)  # the opponent's first move
RESULT_REPLY_SCORE = declare(ConstI32, 6)
RESULT_ROW = declare(ConstI32, 7)

PLY_BITS = declare(ConstI32, 16)  # an exchange's stream is numbered by the deal, then by the ply


@final
@cclass
class Rollouts:
    board: Board
    start: Board
    differing: u64  # the lines in which the two do
    first_reply: CachedSearch
    second_reply: CachedSearch
    later_reply: CachedSearch
    stream: Stream

    pool: U8View  # the unseen tiles
    holdings: U8View
    bounds: U32View  # the holdings' weights, added up
    scoreless_before: i32
    opponent_size: i32
    plies: i32
    low_bag: i32  # with fewer tiles in the bag, a rollout goes on to the end

    number: u64  # of the deal
    dealt: U8Buffer  # the bag, then the opponent's rack
    bag: U8Buffer
    front: i32
    back: i32
    racks: Ints
    held: Ints  # these two by seat; the mover's is 0
    kept_value: Ints
    gain: i32
    scoreless: i32
    play: u64  # the latest
    score: i32

    writing: bint
    writer: TurnWriter
    written: i64  # how many rollouts it has seen
    lead_before: i32

    def __init__(self, spaces: Spaces, leaves: LeaveTable, stream: Stream, board: U8View) -> None:
        zero_fields(self)
        self.board, self.stream = spaces.board, stream
        self.start = Board(self.board.config, self.board.runs)
        self.start.load(board, 0)
        self.board.load(board, 0)
        cache = LineCache(spaces)
        self.first_reply = CachedSearch(cache, leaves)
        self.second_reply = CachedSearch(cache, leaves)
        self.later_reply = CachedSearch(cache, leaves)

    def set_unseen(self, pool: U8View, holdings: U8View, bounds: U32View, scoreless: i32) -> None:
        self.pool, self.holdings, self.bounds = pool, holdings, bounds
        self.scoreless_before = scoreless
        self.dealt, self.bag = bytearray(len(pool) + 1), bytearray(len(pool) + 1)

    def set_opponent_size(self, size: i32) -> None:
        self.opponent_size = size

    def write_turns(self, writer: TurnWriter, lead: i32) -> None:
        """For an author's evaluator: record the last turn of each rollout from now on."""
        self.writing, self.writer, self.written, self.lead_before = True, writer, 0, lead

    def run(
        self, first: u64, count: i32, candidates: I64View, plies: i32, low_bag: i32, out: I64Buffer
    ) -> None:
        """Write a result for each deal and candidate."""
        self.plies, self.low_bag = plies, low_bag
        at: i64 = 0
        with nogil:
            for deal in range(count):
                self.deal(first + deal)
                for candidate in range(len(candidates) // CANDIDATE_ROW):
                    self.begin(candidates, candidate * CANDIDATE_ROW)
                    self.roll_out(out, at)
                    at += RESULT_ROW
                    self.written += 1

    def dealing(self, number: u64) -> bytes:
        """A deal's bag, and then the opponent's rack."""
        self.deal(number)
        return bytes(self.dealt[: len(self.pool)])

    @cfunc
    @nogil
    def deal(self, number: u64) -> void:
        self.number = number
        self.stream.start(number)
        size: i32 = len(self.pool)
        for i in range(size):
            self.dealt[i] = self.pool[i]
        row: i32 = HOLDING_ROW * self.pick_holding()
        for i in range(self.holdings[row + HOLDING_SIZE]):
            place: i32 = 0
            while self.dealt[place] != self.holdings[row + HOLDING_TILES + i]:
                place += 1
            size -= 1
            self.dealt[place], self.dealt[size] = self.dealt[size], self.dealt[place]
        while size > 1:
            place = self.stream.below(size)
            size -= 1
            self.dealt[place], self.dealt[size] = self.dealt[size], self.dealt[place]

    @cfunc
    @inline
    @nogil
    def pick_holding(self) -> i32:
        low: i32 = 0
        high: i32 = len(self.bounds) - 1
        mark: u32 = self.stream.below(self.bounds[high])
        while low < high:
            middle: i32 = (low + high) // 2
            if self.bounds[middle] > mark:
                high = middle
            else:
                low = middle + 1
        return low

    @cfunc
    @nogil
    def begin(self, candidates: I64View, row: i64) -> void:
        self.board.restore(self.start, self.differing)
        self.differing = 0
        if self.writing:
            self.writer.restart()
        self.held[1] = self.opponent_size
        self.front, self.back = 0, len(self.pool) - self.held[1]
        for i in range(self.back):
            self.bag[i] = self.dealt[i]
        for i in range(self.held[1]):
            self.racks[SEAT + i] = self.dealt[self.back + i]
        self.gain, self.scoreless, self.kept_value[1] = 0, self.scoreless_before, 0
        self.play, self.score = candidates[row + CANDIDATE_PLAY], candidates[row + CANDIDATE_SCORE]
        self.kept_value[0] = candidates[row + CANDIDATE_LEAVE_VALUE]
        self.held[0] = candidates[row + CANDIDATE_LEAVE_SIZE]
        for i in range(self.held[0]):
            self.racks[i] = candidates[row + CANDIDATE_LEAVE + i]

    @cfunc
    @nogil
    def roll_out(self, out: I64Buffer, at: i64) -> void:
        ply: i32 = 0
        out[at + RESULT_REPLY] = out[at + RESULT_REPLY_SCORE] = 0
        over = self.take_turn(ply)
        while not over and (ply < self.plies or self.back - self.front < self.low_bag):
            self.place_tiles()
            ply += 1
            if ply == 1:
                self.choose(self.first_reply, 1)
                out[at + RESULT_REPLY], out[at + RESULT_REPLY_SCORE] = self.play, self.score
            elif ply == 2:
                self.choose(self.second_reply, 0)
            else:
                self.choose(self.later_reply, ply & 1)
            over = self.take_turn(ply)
        out[at + RESULT_GAIN], out[at + RESULT_PLIES] = self.gain, ply
        out[at + RESULT_BAG] = -1 if over else self.back - self.front
        out[at + RESULT_MY_LEAVE] = 0 if over else self.kept_value[0]
        out[at + RESULT_THEIR_LEAVE] = 0 if over else self.kept_value[1]

    @cfunc
    @inline
    @nogil
    def place_tiles(self) -> void:
        if kind_of(self.play) == PLACEMENT:
            self.board.changed = 0
            self.board.make(self.play)
            self.differing |= self.board.changed
            if self.writing:
                self.writer.lay(self.play)

    @cfunc
    @nogil
    def choose(self, searcher: CachedSearch, seat: i32) -> void:
        """Find a seat's move, and leave it holding the rest of its tiles."""
        bag: i32 = self.back - self.front
        other_rack: i32 = 0 if bag else self.points_held(1 - seat)
        searcher.hold(self.racks, seat * SEAT, self.held[seat], bag, other_rack)
        searcher.find_best()
        self.play, self.score = searcher.ranking.play(0), searcher.ranking.score(0)
        if self.writing:
            lead: i32 = (1 - 2 * seat) * (self.lead_before + self.gain)
            self.writer.write(self.written, searcher.search.rack, self.play, self.score, lead)
        kept = searcher.search.rack.kept_after(self.play)
        self.kept_value[seat], self.held[seat] = searcher.search.rack.kept[kept], 0
        while kept:
            self.give(seat, searcher.search.rack.tiles[lowest(kept)])
            kept &= kept - 1

    @cfunc
    @nogil
    def take_turn(self, ply: i32) -> bint:
        """Score the latest move and draw for it. Whether the game is then over."""
        seat: i32 = ply & 1
        sign: i32 = 1 - 2 * seat
        self.gain += sign * self.score
        while self.held[seat] < RACK_SIZE and self.front < self.back:
            self.give(seat, self.bag[self.back - 1 if seat else self.front])
            self.front, self.back = self.front + 1 - seat, self.back - seat
        if kind_of(self.play) == EXCHANGE:
            self.put_back(ply)
        self.scoreless = 0 if kind_of(self.play) == PLACEMENT else self.scoreless + 1
        if not self.held[seat]:
            self.gain += 2 * sign * self.points_held(1 - seat)
        elif self.scoreless >= self.board.config.scoreless_limit:
            self.gain += self.points_held(1) - self.points_held(0)
        else:
            return False
        return True

    @cfunc
    @nogil
    def put_back(self, ply: i32) -> void:
        """Each tile goes in at the end that was drawn from, and swaps with any."""
        self.stream.start(scrambled(wrap64(self.number << PLY_BITS | ply)))
        number: i32 = 0
        while tile_of(self.play, number):
            self.front, self.back = self.front - 1 + (ply & 1), self.back + (ply & 1)
            end: i32 = self.back - 1 if ply & 1 else self.front
            place: i32 = self.front + self.stream.below(self.back - self.front)
            self.bag[end] = self.bag[place]
            self.bag[place] = rack_tile(tile_of(self.play, number))
            number += 1

    @cfunc
    @inline
    @nogil
    def give(self, seat: i32, tile: i32) -> void:
        self.racks[seat * SEAT + self.held[seat]] = tile
        self.held[seat] += 1

    @cfunc
    @nogil
    def points_held(self, seat: i32) -> i32:
        points: i32 = 0
        for i in range(self.held[seat]):
            points += self.board.config.values[self.racks[seat * SEAT + i]]
        return points
