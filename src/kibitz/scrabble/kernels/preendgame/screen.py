"""Settle an endgame's first turn without listing all of the mover's plays.

If the opponent can go out, then a play that leaves that alone must score enough to make up for it.
So each line of the board gets a floor, from the best out that no tile in the line would disturb,
and the move generator passes over whatever cannot reach it. Few plays survive, and often none.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        bit,
        i32,
        i64,
        lowest,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import LINES, POINT, STRIDE
    from kibitz.scrabble.kernels.endgame.play_list import EVERY_PLAY, PlayList
    from kibitz.scrabble.kernels.endgame.threats import MOST_OUTS, Threats
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.rack import STUCK_PENALTY
    from kibitz.scrabble.kernels.movegen.ranking import NO_FLOOR
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, Search
    from kibitz.scrabble.kernels.preendgame.packed_rack import (
        packed_leave,
        packed_points,
        packed_size,
        unpack_rack,
    )

OUT_PREMIUM = declare(ConstI32, 200)  # points of equity that set the outs above other plays
MOST_OPEN_LINES = declare(ConstI32, 4)  # with no floor; more would cost as much as a whole list
MOST_SURVIVORS = declare(ConstI32, 24)


@final
@cclass
class Screen:
    board: Board
    search: Search
    leaves: LeaveTable
    geometry: PlayList  # any list on the board, to ask where a play lies
    threats: Threats
    reach: Ints  # by line: the threats that it can disturb
    lines: Masks  # by threat: those for which it is the best out of reach

    count: i32
    plays: Masks
    scores: Ints

    def __init__(self, search: Search, leaves: LeaveTable, geometry: PlayList) -> None:
        zero_fields(self)
        self.search, self.leaves, self.geometry = search, leaves, geometry
        self.board = search.spaces.board
        self.threats = Threats(self.board)

    @cfunc
    @nogil
    def lay_out(self) -> void:
        """Call it before the rest, whenever plays have been made or listed."""
        self.board.changed = bit(LINES) - 1
        self.search.spaces.refresh()

    @cfunc
    @nogil
    def may_go_out(self, rack: u64) -> bint:
        """If so, the first of `plays` is its best out, unless another play scores far more."""
        self.find_outs(rack, 1)
        if not self.search.ranking.count:
            return False
        self.plays[0], self.scores[0] = self.search.ranking.play(0), self.search.ranking.score(0)
        return True

    @cfunc
    @nogil
    def sifts(self, rack: u64, other: u64, goal: i32) -> bint:
        """Whether no move that keeps tiles can reach the goal, but for those put in `plays`."""
        self.gather_threats(other)
        if not self.threats.count:
            return False
        held, other_held = self.points(rack), self.points(other)
        passing: i32 = -self.threats.reply(0) - 2 * held
        if self.board.config.scoreless_limit == 1:
            passing = other_held - held
        self.sort_lines()
        if passing >= goal or popcount(self.lines[self.threats.count]) > MOST_OPEN_LINES:
            return False
        self.take(rack, 0, EVERY_PLAY)
        self.count = 0
        for threat in range(self.threats.count + 1):
            if self.lines[threat] and not self.sift_lines(threat, rack, goal):
                return False
        return True

    @cfunc
    @nogil
    def best_equity(self, rack: u64, other_points: i32) -> i32:
        """In points, of a rack's best move with the bag empty."""
        unpack_rack(rack, self.search.rack)
        self.search.find_best(self.leaves, 0, other_points)
        return self.search.ranking.equity(0) // POINT

    @cfunc
    @inline
    @nogil
    def points(self, rack: u64) -> i32:
        return packed_points(rack, self.board.config)

    @cfunc
    @nogil
    def take(self, rack: u64, out_premium: i32, wanted: i64) -> void:
        unpack_rack(rack, self.search.rack)
        self.search.ranking.start(wanted, True)
        self.search.counting, self.search.lengths = False, EVERY_LENGTH
        self.search.prepare(self.leaves, 0, out_premium // 2)

    @cfunc
    @nogil
    def find_outs(self, rack: u64, wanted: i64) -> void:
        self.take(rack, OUT_PREMIUM, wanted)
        self.search.ranking.floor = OUT_PREMIUM * POINT
        self.search.scan(bit(LINES) - 1)

    @cfunc
    @inline
    @nogil
    def facts_of_rank(self, rank: i64, tiles: i32) -> u64:
        play, score = self.search.ranking.play(rank), self.search.ranking.score(rank)
        return self.geometry.facts(play, (1 << tiles) - 1, score)

    @cfunc
    @nogil
    def gather_threats(self, rack: u64) -> void:
        self.find_outs(rack, EVERY_PLAY)
        self.threats.clear()
        for rank in range(self.search.ranking.count):
            if not packed_leave(rack, self.search.ranking.play(rank)):
                self.threats.offer(self.facts_of_rank(rank, packed_size(rack)), MOST_OUTS)
        for threat in range(self.threats.count):
            self.threats.mark(self.threats.facts[threat], threat)

    @cfunc
    @nogil
    def sort_lines(self) -> void:
        for line in range(LINES):
            self.reach[line] = 0
        for mark in range(self.threats.marks):
            square = self.threats.marked[mark]
            self.reach[square // STRIDE] |= self.threats.disturbed[square]
        for threat in range(self.threats.count + 1):
            self.lines[threat] = 0
        for line in range(LINES):
            self.lines[lowest(~self.reach[line])] |= bit(line)

    @cfunc
    @nogil
    def sift_lines(self, threat: i32, rack: u64, goal: i64) -> bint:
        """False if too many of their plays survive."""
        self.search.ranking.start(EVERY_PLAY, True)
        if threat < self.threats.count:
            floor: i64 = (goal + self.threats.reply(threat) - STUCK_PENALTY) * POINT
            self.search.ranking.floor = min(max(floor, NO_FLOOR), -NO_FLOOR)
        self.search.scan(self.lines[threat])
        for rank in range(self.search.ranking.count):
            play, score = self.search.ranking.play(rank), self.search.ranking.score(rank)
            leave = packed_leave(rack, play)
            facts = self.facts_of_rank(rank, packed_size(rack) - packed_size(leave))
            left = self.threats.first_left(facts)
            gain: i32 = score - self.threats.reply(left) - 2 * self.points(leave)
            if leave and (left == self.threats.count or gain >= goal):
                if self.count == MOST_SURVIVORS:
                    return False
                self.plays[self.count], self.scores[self.count] = play, score
                self.count += 1
        return not self.search.ranking.out_of_memory
