"""Guess a move's margin in one world: static play until the bag is empty, and then an estimate."""

from cython import cclass, cfunc, compiled, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import Ints, bit, f64, i32, u64, whole, zero_fields
    from kibitz.scrabble.kernels.board.play import LINES, RACK_SIZE
    from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher
    from kibitz.scrabble.kernels.endgame.negamax import Endgame
    from kibitz.scrabble.kernels.endgame.undo_log import UndoLog
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, WITHOUT_TILES, Search
    from kibitz.scrabble.kernels.preendgame.outcomes import Outcomes
    from kibitz.scrabble.kernels.preendgame.packed_rack import (
        packed_leave,
        packed_points,
        packed_size,
        packed_tile,
        unpack_rack,
        with_packed,
    )


@final
@cclass
class Playouts:
    search: Search
    leaves: LeaveTable
    undo_log: UndoLog
    finisher: Finisher
    racks: Ints

    def __init__(self, endgame: Endgame, finisher: Finisher) -> None:
        zero_fields(self)
        self.search, self.leaves, self.undo_log = endgame.static, endgame.leaves, endgame.undo_log
        self.finisher = finisher

    @cfunc
    @nogil
    def margin(self, move: Outcomes, world: i32) -> i32:
        """The move is on the board. What an exchange put back is drawn last."""
        rack = move.worlds.with_bag(move.leave, world, 0, move.drawn)
        other = move.worlds.rack(world)
        return -self.final_lead(move, world, other, rack, move.drawn, -move.lead, 2)

    @cfunc
    @nogil
    def after(self, reply: u64, rack: u64, other: u64, lead: i32) -> i32:
        """The margin after a reply that empties the bag. The racks and the lead already have it."""
        self.undo_log.prepare(reply)
        self.undo_log.make(reply)
        lead = self.estimate(rack, other, lead)
        self.undo_log.undo(reply)
        return lead

    @cfunc
    @nogil
    def final_lead(
        self, move: Outcomes, world: i32, rack: u64, other: u64, gone: i32, lead: i32, passes: i32
    ) -> i32:
        """For the side to move, once so many tiles are `gone` from the bag."""
        bag: i32 = move.worlds.bag_size() + packed_size(move.returned) - gone
        if bag <= 0:
            return self.estimate(rack, other, lead)
        self.find_play(rack, bag)
        if not self.search.ranking.count:
            if passes > 1:
                return -self.final_lead(move, world, other, rack, gone, -lead, 1)
            theirs = packed_points(other, self.search.config)
            return lead + theirs - packed_points(rack, self.search.config)
        play, score = self.search.ranking.play(0), self.search.ranking.score(0)
        leave = packed_leave(rack, play)
        end: i32 = gone + packed_size(rack) - packed_size(leave)
        leave = move.worlds.with_bag(leave, world, gone, end)
        for number in range(packed_size(move.returned)):
            if gone <= move.worlds.bag_size() + number < end:
                leave = with_packed(leave, packed_tile(move.returned, number) + 1)
        self.undo_log.prepare(play)
        self.undo_log.make(play)
        lead = -self.final_lead(move, world, other, leave, end, -lead - score, 2)
        self.undo_log.undo(play)
        return lead

    @cfunc
    @nogil
    def find_play(self, rack: u64, bag: i32) -> void:
        self.search.spaces.board.changed = bit(LINES) - 1
        self.search.spaces.refresh()
        unpack_rack(rack, self.search.rack)
        self.search.ranking.start(1, True)
        self.search.counting, self.search.lengths = False, EVERY_LENGTH ^ WITHOUT_TILES
        self.search.run(self.leaves, bag, 0)

    @cfunc
    @nogil
    def estimate(self, rack: u64, other: u64, lead: i32) -> i32:
        for number in range(RACK_SIZE):
            self.racks[number] = packed_tile(rack, number)
            self.racks[RACK_SIZE + number] = packed_tile(other, number)
        size, other_size = packed_size(rack), packed_size(other)
        margin: f64 = lead + self.finisher.estimate(
            self.racks, 0, size, RACK_SIZE, other_size, 0, lead
        )
        return whole(margin + (0.5 if margin > 0 else -0.5))
