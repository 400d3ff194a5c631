"""What a game is worth after each of some given draws, for a review.

Static play goes on from the draw for some plies, and while the bag is low. The value network then
gives the chance; or once the bag is empty, the finisher estimates the endgame.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        F64Buffer,
        I64View,
        Ints,
        U8View,
        f64,
        i32,
        i64,
        u64,
    )
    from kibitz.fair.kernels.stream import Stream
    from kibitz.scrabble.kernels.board.play import AS_BLANK, POINT, RACK_SIZE
    from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher
    from kibitz.scrabble.kernels.endgame.finishing.static_finish import OTHER_RACK
    from kibitz.scrabble.kernels.evaluation.afterstate import Afterstate, count_tile
    from kibitz.scrabble.kernels.evaluation.network import ValueNetwork
    from kibitz.scrabble.kernels.luck.dealt import first_in_group, group_size
    from kibitz.scrabble.kernels.luck.playout import Playout
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.search import Search

# The row of a rollout's end.
VALUED_POINTS = declare(ConstI32, 0)  # the first move's equity; or the gain, in an endgame
VALUED_SEAT = declare(ConstI32, 1)  # on turn
VALUED_LEAD = declare(ConstI32, 2)  # seat 0's
VALUED_UNSEEN = declare(ConstI32, 3)  # 0 if the lead is final
VALUED_LEAVES = declare(ConstI32, 4)  # each seat's last, in points
VALUED_DOUBT = declare(ConstI32, 6)  # the scale of a final lead's error
VALUED_WIN = declare(ConstI32, 7)  # seat 0's chance, by the network
VALUED_ROW = declare(ConstI32, 8)


@final
@cclass
class DrawValues(Playout):
    finisher: Finisher
    has_network: bint
    network: ValueNetwork
    afterstate: Afterstate

    posed_score: i32  # of the move that led to the record
    score: i32  # of the latest move
    first_play: u64
    undealt: Ints  # by tile
    racks: Ints

    def __init__(
        self, search: Search, leaves: LeaveTable, stream: Stream, tiles: bytes, finisher: Finisher
    ) -> None:
        """The finisher, and any network, must share the search's board."""
        super().__init__(search, leaves, stream, tiles)
        self.finisher = finisher

    def use_network(self, network: ValueNetwork) -> None:
        self.has_network, self.network, self.afterstate = True, network, network.afterstate

    def pose(self, board: U8View, record: I64View, score: i32) -> None:
        """The set must hold all of its tiles, and the game must not be over."""
        self.boards, self.draws, self.posed_score = board, record, score
        self.load(0)

    def run(self, number: u64, drawn: U8View, plies: i32, low_bag: i32, out: F64Buffer) -> int:
        """Write a row for each draw. They are of one size, and each is tiles of the pool that the
        mover has room for. The rest is shuffled. Return the last rollout's first move."""
        count: i32 = len(out) // VALUED_ROW
        due: i32 = len(drawn) // count
        with nogil:
            self.stream.start(number)
            for sample in range(count):
                self.go_back()
                self.deal(drawn, sample * due, due)
                self.play_on(plies, low_bag, out, sample * VALUED_ROW)
        return self.first_play

    @cfunc
    @nogil
    def deal(self, drawn: U8View, first: i64, due: i32) -> void:
        for tile in range(AS_BLANK):
            self.undealt[tile] = self.in_pool[tile]
        for i in range(due):
            self.undealt[drawn[first + i]] -= 1
        self.size = 0
        for tile in range(AS_BLANK):
            for _ in range(self.undealt[tile]):
                place: i32 = self.stream.below(self.size + 1)
                self.bag[self.size] = self.bag[place]
                self.bag[place] = tile
                self.size += 1
        for i in range(due):
            self.bag[self.size] = drawn[first + i]
            self.size += 1

    @cfunc
    @nogil
    def play_on(self, plies: i32, low_bag: i32, out: F64Buffer, at: i64) -> void:
        point: f64 = POINT
        self.score, self.first_play = self.posed_score, 0
        out[at + VALUED_POINTS] = out[at + VALUED_DOUBT] = out[at + VALUED_WIN] = 0
        while not self.now.over and self.left_to_draw():
            if self.ply >= plies and self.left_to_draw() > low_bag:
                break
            self.take_turn(True)
            self.score = self.search.ranking.score(0)
            if self.ply == 1:
                self.first_play = self.unmade
                out[at + VALUED_POINTS] = self.search.ranking.equity(0) / point
        out[at + VALUED_SEAT], out[at + VALUED_LEAD] = self.now.seat, self.now.lead
        out[at + VALUED_UNSEEN] = 0
        for seat in range(2):
            out[at + VALUED_LEAVES + seat] = self.now.kept_value[seat] / point
        if self.now.over:
            return
        if self.left_to_draw():
            out[at + VALUED_UNSEEN] = self.now.off_board - RACK_SIZE
            if self.has_network:
                out[at + VALUED_WIN] = self.forecast()
        else:
            self.finish(out, at)

    @cfunc
    @nogil
    def finish(self, out: F64Buffer, at: i64) -> void:
        seat: i32 = self.now.seat
        sign: i32 = 1 - 2 * seat
        size = self.take_rack(seat, 0)
        other_size = self.take_rack(1 - seat, OTHER_RACK)
        if not size or not other_size:
            return
        self.make_move()
        gain = self.finisher.estimate(
            self.racks, 0, size, OTHER_RACK, other_size, self.now.scoreless, sign * self.now.lead
        )
        out[at + VALUED_LEAD] = self.now.lead + sign * gain
        out[at + VALUED_DOUBT] = self.finisher.scale
        if not self.ply:
            out[at + VALUED_POINTS] = gain

    @cfunc
    @nogil
    def take_rack(self, seat: i32, first: i32) -> i32:
        size = self.draw_up(seat)
        for i in range(size):
            self.racks[first + i] = self.tiles[i]
        return size

    @cfunc
    @nogil
    def forecast(self) -> f64:
        """Seat 0's chance. The network sees the game as the seat that has just moved does, and is
        told the other's leave too."""
        seat: i32 = 1 - self.now.seat
        point: f64 = POINT
        self.make_move()
        self.search.spaces.refresh()
        self.afterstate.clear()
        for i in range(self.size):
            count_tile(self.afterstate.pool, self.bag[i], 1)
        self.count_group(self.afterstate.pool, self.now.returned[1 - seat])
        self.count_group(self.afterstate.leave, self.now.kept[seat])
        self.count_group(self.afterstate.their_leave, self.now.kept[1 - seat])
        self.afterstate.knows_their_leave = True
        self.afterstate.leave_value = self.now.kept_value[seat] / point
        self.afterstate.their_leave_value = self.now.kept_value[1 - seat] / point
        self.afterstate.lead = (1 - 2 * seat) * self.now.lead
        self.afterstate.score, self.afterstate.placed = self.score, not self.now.scoreless
        self.afterstate.draws = RACK_SIZE - group_size(self.now.kept[seat])
        self.afterstate.bag = self.left_to_draw()
        self.network.appraise()
        return 1 - self.network.win if seat else self.network.win

    @cfunc
    @nogil
    def count_group(self, counts: Ints, group: u64) -> void:
        while group:
            counts[first_in_group(group)] += 1
            group >>= 8
