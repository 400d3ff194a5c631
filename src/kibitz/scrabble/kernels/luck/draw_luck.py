"""Rollouts from just before each draw of a game, and from just after it.

A draw's luck is the mean value of those after it, less that of those before. Both sets are static
play up to the same turn, and differ only in whether the draw is the real one or a random one.

A seat draws only when it comes to move. So one draw's "after" is the next one's "before", if the
real move was the static one. They then share their rollouts, and all but the last ply's noise
cancels in the game's total.

A seat whose real moves so far have gone by score, more than by equity, goes by score here too.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32Buffer,
        I32View,
        I64View,
        Ints,
        U8Buffer,
        U8View,
        i32,
        i64,
        u64,
    )
    from kibitz.fair.kernels.stream import Stream
    from kibitz.scrabble.kernels.board.play import AS_BLANK, RACK_SIZE, STRIDE
    from kibitz.scrabble.kernels.luck.dealt import (
        DEALT_DRAWN,
        DEALT_KEPT,
        DEALT_LEAD,
        DEALT_RETURNED,
        DEALT_ROW,
        DEALT_SCORELESS,
        DEALT_SEAT,
        group_size,
    )
    from kibitz.scrabble.kernels.luck.playout import Playout
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.search import Search

# The row of a rollout's end.
TERM_DRAW = declare(ConstI32, 0)  # whose luck it counts toward
TERM_SHARE = declare(ConstI32, 1)  # its value is divided by this, which is negative before the draw
TERM_SEAT = declare(ConstI32, 2)  # on turn
TERM_LEAD = declare(ConstI32, 3)  # seat 0's
TERM_UNSEEN = declare(ConstI32, 4)  # 0 if the game is over
TERM_LEAVES = declare(ConstI32, 5)  # each seat's last, in thousandths of a point
TERM_ROW = declare(ConstI32, 7)

SAMPLE_BITS = declare(ConstI32, 20)  # a rollout's stream is numbered by the draw, then by itself


@final
@cclass
class DrawLuck(Playout):
    low_bag: i32  # with no more tiles in the bag, a rollout goes on to the end
    terms: I32Buffer
    written: i64
    greed: Ints  # by seat: how many more of its moves had the top score than the static one
    pool: U8Buffer  # where rollouts start

    def __init__(self, search: Search, leaves: LeaveTable, stream: Stream, tiles: bytes) -> None:
        super().__init__(search, leaves, stream, tiles)
        self.pool = bytearray(len(tiles))

    def compare(
        self,
        boards: U8View,
        draws: I64View,
        samples: I32View,
        plies: i32,
        low_bag: i32,
        terms: I32Buffer,
    ) -> int:
        """Write the ends of one game's rollouts, and count them. `samples` has the number of
        rollouts from before each draw and from after the last, and `terms` room for twice all."""
        self.boards, self.draws, self.low_bag = boards, draws, low_bag
        self.terms, self.written = terms, 0
        count: i32 = len(draws) // DEALT_ROW
        shared: bint = False
        with nogil:
            for draw in range(count):
                if not shared:
                    self.load(draw)
                self.roll_out(draw, samples[draw], plies, shared, True)
                seat: i32 = self.start.seat
                drawn: u64 = draws[draw * DEALT_ROW + DEALT_DRAWN]
                greedy_lead = self.try_out(drawn, False)
                static_lead = self.try_out(drawn, True)
                self.follow(drawn)
                shared = draw + 1 < count and self.has_reached(draw + 1)
                if not shared:
                    self.roll_out(draw + 1, samples[draw + 1], plies, True, False)
                if draw + 1 < count:
                    lead: i32 = draws[(draw + 1) * DEALT_ROW + DEALT_LEAD]
                    self.greed[seat] += (lead == greedy_lead) - (lead == static_lead)
        return self.written // TERM_ROW

    @cfunc
    @nogil
    def try_out(self, drawn: u64, by_equity: bint) -> i32:
        """The lead after the real draw, and the best move with it."""
        self.go_back()
        self.size = self.unpack(drawn)
        for i in range(self.size):
            self.bag[i] = self.tiles[i]
        self.take_turn(by_equity)
        return self.now.lead

    @cfunc
    @nogil
    def follow(self, drawn: u64) -> void:
        """Start from after the real draw, which has just been tried out by equity."""
        if self.greed[self.start.seat] > 0:
            self.try_out(drawn, False)
        self.count_in(drawn, -1)
        self.count_in(self.start.returned[self.start.seat], 1)
        self.make_move()
        self.start_here()

    @cfunc
    @nogil
    def has_reached(self, draw: i32) -> bint:
        at: i32 = draw * DEALT_ROW
        if (
            self.now.over
            or self.now.seat != self.draws[at + DEALT_SEAT]
            or self.now.lead != self.draws[at + DEALT_LEAD]
            or self.now.scoreless != self.draws[at + DEALT_SCORELESS]
        ):
            return False
        for seat in range(2):
            kept: u64 = self.draws[at + DEALT_KEPT + seat]
            returned: u64 = self.draws[at + DEALT_RETURNED + seat]
            if self.now.kept[seat] != kept or self.now.returned[seat] != returned:
                return False
        for row in range(self.config.rows):
            first: i32 = (draw * self.config.rows + row) * self.config.columns
            for column in range(self.config.columns):
                tile: i32 = self.boards[first + column]
                square: i32 = row * STRIDE + column
                if self.board.letter[square] != tile & ~AS_BLANK or (
                    tile and self.board.face[square] != self.config.values[tile]
                ):
                    return False
        return True

    @cfunc
    @nogil
    def roll_out(self, draw: u64, count: i32, plies: i32, after: bint, before: bint) -> void:
        """From `after` the previous draw, `before` this one, or both.

        Successive rollouts take their first tiles from different parts of one shuffle. Each is
        still a fair draw, and together they hold every tile about equally often.
        """
        size: i32 = 0
        for tile in range(AS_BLANK):
            for _ in range(self.in_pool[tile]):
                self.pool[size] = tile
                size += 1
        due: i32 = max(1, RACK_SIZE - group_size(self.start.kept[self.start.seat]))
        if size <= due or self.start.over:
            count = 1
        cut: i32 = size
        for sample in range(count):
            self.stream.start(draw << SAMPLE_BITS | sample)
            if cut + due > size:
                cut = 0
                for i in range(1, size):
                    place: i32 = self.stream.below(i + 1)
                    self.pool[i], self.pool[place] = self.pool[place], self.pool[i]
            for i in range(size):
                self.bag[i] = self.pool[i + cut - (size if i + cut >= size else 0)]
            self.size = size
            cut += due
            self.go_back()
            if after:
                self.play_on(plies - 1)
                self.write_term(draw - 1, count)
            if before:
                self.play_on(plies)
                self.write_term(draw, -count)

    @cfunc
    @nogil
    def play_on(self, plies: i32) -> void:
        while not self.now.over and (self.ply < plies or self.left_to_draw() <= self.low_bag):
            self.take_turn(self.greed[self.now.seat] <= 0)

    @cfunc
    @nogil
    def write_term(self, draw: i32, share: i32) -> void:
        at: i64 = self.written
        self.terms[at + TERM_DRAW], self.terms[at + TERM_SHARE] = draw, share
        self.terms[at + TERM_SEAT], self.terms[at + TERM_LEAD] = self.now.seat, self.now.lead
        self.terms[at + TERM_UNSEEN] = 0 if self.now.over else self.now.off_board - RACK_SIZE
        for seat in range(2):
            self.terms[at + TERM_LEAVES + seat] = self.now.kept_value[seat]
        self.written += TERM_ROW
