"""Play on from each candidate move, with best static play for both sides.

Every candidate gets the same deals. The two sides draw from opposite ends of the bag, so what one
draws never shifts the other's tiles. Only the lines that a rollout changes are ever laid out or put
back. Once the bag is empty the endgame is estimated, unless `low_bag` is negative.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        F64Buffer,
        I64Buffer,
        I64View,
        Ints,
        U8Buffer,
        U8View,
        f64,
        i32,
        i64,
        lowest,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import Stream, scrambled
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import (
        EXCHANGE,
        PLACEMENT,
        POINT,
        RACK_SIZE,
        kind_of,
        rack_tile,
        tile_of,
    )
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher
    from kibitz.scrabble.kernels.evaluation.afterstate import Afterstate, count_tile
    from kibitz.scrabble.kernels.evaluation.network import ValueNetwork
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.rollouts.deals import Deals
    from kibitz.scrabble.kernels.rollouts.endgame_cache import EndgameCache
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

# The row of a rollout's result.
RESULT_GAIN = declare(ConstI32, 0)  # in spread
RESULT_PLIES = declare(ConstI32, 1)  # the moves made after the candidate
RESULT_BAG = declare(ConstI32, 2)  # its size, or -1 if the game is over
RESULT_MY_LEAVE = declare(ConstI32, 3)  # the value of the mover's last leave; 0 if the game is over
RESULT_THEIR_LEAVE = declare(ConstI32, 4)
RESULT_DOUBT = declare(ConstI32, 5)  # once it is over: the scale of the gain's error, likewise
RESULT_REPLY = declare(ConstI32, 6)  # the opponent's first move
RESULT_REPLY_SCORE = declare(ConstI32, 7)
RESULT_ROW = declare(ConstI32, 8)

# The row of what the network makes of a rollout's end, for the candidate's player.
FORECAST_WIN = declare(ConstI32, 0)
FORECAST_SPREAD = declare(ConstI32, 1)
FORECAST_ROW = declare(ConstI32, 2)

PLY_BITS = declare(ConstI32, 16)  # an exchange's stream is numbered by the deal, then by the ply


@final
@cclass
class Rollouts:
    board: Board
    start: Board
    differing: u64  # the lines in which the two do
    cache: LineCache
    first_reply: CachedSearch
    second_reply: CachedSearch
    later_reply: CachedSearch
    endgames: EndgameCache
    stream: Stream

    deals: Deals
    lead_before: i32
    scoreless_before: i32
    opponent_size: i32
    plies: i32
    low_bag: i32  # with fewer tiles in the bag, a rollout goes on until it is empty

    number: u64  # of the deal
    bag: U8Buffer
    front: i32
    back: i32
    racks: Ints
    held: Ints  # these three by seat; the mover's is 0
    kept: Ints  # so many of its first tiles are its last leave
    kept_value: Ints
    gain: i32
    scoreless: i32
    play: u64  # the latest
    score: i32

    written: i64  # how many rollouts this run has ended
    writing: bint
    writer: TurnWriter
    forecasting: bint
    network: ValueNetwork
    afterstate: Afterstate
    forecasts: F64Buffer

    def __init__(
        self, spaces: Spaces, finisher: Finisher, leaves: LeaveTable, stream: Stream
    ) -> None:
        zero_fields(self)
        self.board, self.endgames, self.stream = spaces.board, EndgameCache(finisher), stream
        self.start = Board(self.board.config, self.board.runs)
        self.cache = LineCache(spaces)
        self.first_reply = CachedSearch(self.cache, leaves)
        self.second_reply = CachedSearch(self.cache, leaves)
        self.later_reply = CachedSearch(self.cache, leaves)

    def pose(self, board: U8View, lead: i32, scoreless: i32, deals: Deals, opponent: i32) -> None:
        """The `opponent` holds so many of the deals' tiles."""
        self.start.load(board, 0)
        self.board.load(board, 0)
        self.differing, self.lead_before, self.scoreless_before = 0, lead, scoreless
        self.deals, self.opponent_size, self.bag = deals, opponent, bytearray(deals.size + 1)

    def write_turns(self, writer: TurnWriter) -> None:
        """For an author's evaluator: record the last turn of each rollout of the next run."""
        self.writing, self.writer = True, writer

    def use_network(self, network: ValueNetwork) -> None:
        """It must share these rollouts' spaces."""
        self.network, self.afterstate = network, network.afterstate

    def write_forecasts(self, forecasts: F64Buffer) -> None:
        """Write a row for each rollout of the next run that stops before the end of the game."""
        self.forecasting, self.forecasts = True, forecasts

    def run(
        self, first: u64, count: i32, candidates: I64View, plies: i32, low_bag: i32, out: I64Buffer
    ) -> None:
        """Write a result for each deal and candidate."""
        self.plies, self.low_bag, self.written = plies, low_bag, 0
        at: i64 = 0
        with nogil:
            for deal in range(count):
                self.number = first + deal
                self.deals.deal(self.number)
                for candidate in range(len(candidates) // CANDIDATE_ROW):
                    self.begin(candidates, candidate * CANDIDATE_ROW)
                    self.roll_out(out, at)
                    at += RESULT_ROW
                    self.written += 1
        self.writing = self.forecasting = False

    @cfunc
    @nogil
    def begin(self, candidates: I64View, row: i64) -> void:
        self.board.restore(self.start, self.differing)
        self.differing = 0
        if self.writing:
            self.writer.restart()
        self.held[1] = self.opponent_size
        self.front, self.back = 0, self.deals.size - self.held[1]
        for i in range(self.back):
            self.bag[i] = self.deals.dealt[i]
        for i in range(self.held[1]):
            self.racks[SEAT + i] = self.deals.dealt[self.back + i]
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
        out[at + RESULT_REPLY] = out[at + RESULT_REPLY_SCORE] = out[at + RESULT_DOUBT] = 0
        over = self.take_turn(ply)
        while not over and (ply < self.plies or self.back - self.front < self.low_bag):
            self.place_tiles()
            if self.low_bag >= 0 and self.front == self.back:
                out[at + RESULT_DOUBT], over = self.estimate_the_endgame(1 - (ply & 1)), True
                break
            ply += 1
            if ply == 1:
                self.choose(self.first_reply, 1)
                out[at + RESULT_REPLY], out[at + RESULT_REPLY_SCORE] = self.play, self.score
            elif ply == 2:
                self.choose(self.second_reply, 0)
            else:
                self.choose(self.later_reply, ply & 1)
            over = self.take_turn(ply)
        if self.forecasting and not over:
            self.forecast(ply & 1)
        out[at + RESULT_GAIN], out[at + RESULT_PLIES] = self.gain, ply
        out[at + RESULT_BAG] = -1 if over else self.back - self.front
        out[at + RESULT_MY_LEAVE] = 0 if over else self.kept_value[0]
        out[at + RESULT_THEIR_LEAVE] = 0 if over else self.kept_value[1]

    @cfunc
    @nogil
    def estimate_the_endgame(self, seat: i32) -> i32:
        """Add it to the gain, and return the scale of its error."""
        sign: i32 = 1 - 2 * seat
        lead: i32 = sign * (self.lead_before + self.gain)
        self.endgames.estimate(self.racks, self.held, seat, self.scoreless, lead)
        self.gain += sign * self.endgames.gain
        return self.endgames.doubt

    @cfunc
    @nogil
    def forecast(self, seat: i32) -> void:
        """The network is told both leaves, and not what was drawn to them."""
        self.place_tiles()
        self.cache.lay_out(self.cache.lines)
        self.afterstate.clear()
        for i in range(self.front, self.back):
            count_tile(self.afterstate.pool, self.bag[i], 1)
        self.split_rack(seat, self.afterstate.leave)
        self.split_rack(1 - seat, self.afterstate.their_leave)
        number: i32 = 0
        while kind_of(self.play) == EXCHANGE and tile_of(self.play, number):
            count_tile(self.afterstate.pool, rack_tile(tile_of(self.play, number)), -1)
            number += 1
        sign: i32 = 1 - 2 * seat
        point: f64 = POINT
        self.afterstate.knows_their_leave = True
        self.afterstate.leave_value = self.kept_value[seat] / point
        self.afterstate.their_leave_value = self.kept_value[1 - seat] / point
        self.afterstate.lead = sign * (self.lead_before + self.gain)
        self.afterstate.score, self.afterstate.placed = self.score, kind_of(self.play) == PLACEMENT
        self.afterstate.draws = self.held[seat] - self.kept[seat]
        self.afterstate.bag = self.back - self.front
        self.network.appraise()
        row: i64 = FORECAST_ROW * self.written
        self.forecasts[row + FORECAST_WIN] = seat + sign * self.network.win
        self.forecasts[row + FORECAST_SPREAD] = sign * self.network.spread

    @cfunc
    @inline
    @nogil
    def split_rack(self, seat: i32, leave: Ints) -> void:
        for i in range(self.kept[seat]):
            leave[self.racks[seat * SEAT + i]] += 1
        for i in range(self.kept[seat], self.held[seat]):
            count_tile(self.afterstate.pool, self.racks[seat * SEAT + i], 1)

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
        self.kept[seat] = self.held[seat]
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
