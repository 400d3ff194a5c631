"""An endgame as two static players would finish it, for when plays are too many to list."""

from cython import cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        bit,
        i32,
        lowest,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.play import LINES
    from kibitz.scrabble.kernels.endgame.undo_log import UndoLog
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, Search

OTHER_RACK = declare(ConstI32, 8)  # where the opponent's tiles begin, after the mover's


@final
@cclass
class StaticFinish:
    search: Search
    undo_log: UndoLog
    racks: Ints
    play: u64  # the first move
    score: i32

    def __init__(self, search: Search, undo_log: UndoLog) -> None:
        zero_fields(self)
        self.search, self.undo_log = search, undo_log

    @cfunc
    @nogil
    def gain(self, first: i32, size: i32, other_size: i32, passes: i32) -> i32:
        """For the side whose tiles begin at `first`, if `passes` more would end the game.

        It uses up `racks`, and lays out the lines in the board's `changed`.
        """
        other: i32 = first ^ OTHER_RACK
        held, other_held = self.points_of(first, size), self.points_of(other, other_size)
        self.find_move(first, size, other_held)
        play, score = self.search.ranking.play(0), self.search.ranking.score(0)
        kept = self.search.rack.kept_after(play)
        gain: i32 = score
        if not kept:
            gain += 2 * other_held
        elif play:
            size = popcount(kept)
            for i in range(size):
                self.racks[first + i] = self.search.rack.tiles[lowest(kept)]
                kept &= kept - 1
            self.undo_log.prepare(play)
            self.undo_log.make(play)
            gain -= self.gain(other, other_size, size, self.search.config.scoreless_limit)
            self.undo_log.undo(play)
        elif passes > 1:
            gain = -self.gain(other, other_size, size, 1)
        else:
            gain = other_held - held
        self.play, self.score = play, score
        return gain

    @cfunc
    @nogil
    def find_move(self, first: i32, size: i32, other_held: i32) -> void:
        self.search.spaces.refresh()
        self.search.rack.take(self.racks, first, size)
        self.search.rack.add_up()
        self.search.rack.value_for_the_end(other_held)
        self.search.rack.fill_slots(True)
        self.search.lengths = EVERY_LENGTH
        self.search.with_graph = (
            popcount(self.search.rack.blanks) >= self.search.config.blanks_for_graph
        )
        if self.search.with_graph:
            self.search.graph_filler.take_rack()
        self.search.ceilings.take_rack()
        self.search.ceilings.find_gains()
        self.search.ranking.start(1, True)
        self.search.ranking.offer(0, 0, self.search.rack.leave_value(0))
        self.search.scan(bit(LINES) - 1)

    @cfunc
    @nogil
    def points_of(self, first: i32, size: i32) -> i32:
        points: i32 = 0
        for i in range(size):
            points += self.search.config.values[self.racks[first + i]]
        return points
