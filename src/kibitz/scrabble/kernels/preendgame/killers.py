"""Plays that lately reached their goals, to be tried first in other draws and after other moves.

A play is kept with a print of the squares around it. On any board that gives the same print, it is
as legal as it was, and scores the same, so it can be made without listing any plays.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, Masks, i32, u64, wrap64, zero_fields
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import AS_BLANK, STRIDE, line_of, start_of, tile_of
    from kibitz.scrabble.kernels.preendgame.packed_rack import NOT_HELD, packed_leave

KILLER_ROOM = declare(ConstI32, 128)
BORROWED_KILLERS = declare(ConstI32, 32)  # the latest so many are offered to other racks too


@final
@cclass
class Killers:
    board: Board
    count: i32
    plays: Masks  # these four with the latest first
    scores: Ints
    prints: Masks
    owners: Masks  # the rack that made the play

    chosen: i32
    chosen_plays: Masks
    chosen_scores: Ints

    def __init__(self, board: Board) -> None:
        zero_fields(self)
        self.board = board

    @cfunc
    @nogil
    def note(self, play: u64, score: i32, rack: u64) -> void:
        mark = self.print_of(play)
        at: i32 = 0
        while at < self.count and (self.plays[at] != play or self.owners[at] != rack):
            at += 1
        at = min(at, KILLER_ROOM - 1)
        self.count = max(self.count, at + 1)
        while at:
            self.plays[at], self.scores[at] = self.plays[at - 1], self.scores[at - 1]
            self.prints[at], self.owners[at] = self.prints[at - 1], self.owners[at - 1]
            at -= 1
        self.plays[0], self.scores[0], self.prints[0], self.owners[0] = play, score, mark, rack

    @cfunc
    @nogil
    def choose(self, rack: u64, most: i32) -> void:
        """Those that a rack can play now: its own, and then those of other racks."""
        self.chosen = 0
        for at in range(self.count):
            if self.chosen < most and self.owners[at] == rack:
                self.consider(at, rack)
        for at in range(min(self.count, BORROWED_KILLERS)):
            if self.chosen < most and self.owners[at] != rack:
                self.consider(at, rack)

    @cfunc
    @inline
    @nogil
    def consider(self, at: i32, rack: u64) -> void:
        play = self.plays[at]
        fresh: bint = packed_leave(rack, play) != NOT_HELD
        for earlier in range(self.chosen):
            fresh &= self.chosen_plays[earlier] != play
        if fresh and self.print_of(play) == self.prints[at]:
            self.chosen_plays[self.chosen], self.chosen_scores[self.chosen] = play, self.scores[at]
            self.chosen += 1

    @cfunc
    @nogil
    def print_of(self, play: u64) -> u64:
        """Of the tiles in its word and just before it, and of each cross word's fit and points."""
        square: i32 = line_of(play) * STRIDE + start_of(play)
        mark: u64 = self.board.letter[square - 1] if start_of(play) else 0
        mark = scrambled(2 * mark + (self.board.tile_count == 0))
        end: i32 = line_of(play) * STRIDE + self.board.config.length[line_of(play)]
        number: i32 = 0
        while square < end and (self.board.letter[square] or tile_of(play, number)):
            seen: u64 = self.board.letter[square]
            points: u64 = self.board.face[square]
            if not seen:
                letter: i32 = tile_of(play, number) & ~AS_BLANK
                seen = AS_BLANK + (self.board.cross_letters[square] >> letter & 1)
                points = self.board.cross_points[square] + 1
                number += 1
            mark = scrambled(wrap64(mark + (points << 8 | seen)))
            square += 1
        return mark
