"""Lay a play on the board lightly, to look at the squares around it, and rub it out again.

It costs a third of making the play. It sets only the tiles, and the letters and points at the ends
of their runs. Between two runs, it allows any letter that may stand beside both.
"""

from cython import cclass, cfunc, compiled, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import Ints, Masks, i32, lowest, u64, zero_fields
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import (
        AS_BLANK,
        STRIDE,
        crossing_line,
        crossing_place,
        tile_of,
        transposed,
    )
    from kibitz.scrabble.kernels.board.runs import (
        BACK_HOOKS,
        FRONT_HOOKS,
        LETTERS_AFTER,
        LETTERS_BEFORE,
    )
    from kibitz.scrabble.kernels.endgame.play_list import line_in, span_in


@final
@cclass
class Pencil:
    board: Board
    line: i32
    placed: i32

    # The ends of the play's runs, each as a square of its run's line, and what the board held.
    count: i32
    ends: Ints
    crossings: Ints  # the same squares, in the other lines
    cross_points: Ints
    cross_letters: Masks
    after_run: Masks
    before_run: Masks

    def __init__(self, board: Board) -> None:
        zero_fields(self)
        self.board = board

    @cfunc
    @inline
    @nogil
    def lay(self, play: u64, facts: u64) -> void:
        line = line_in(facts)
        places: i32 = span_in(facts) & ~self.board.occupied[line]
        self.line, self.placed, self.count = line, places, 0
        self.board.occupied[line] = self.board.occupied[line] | places
        number: i32 = 0
        while places:
            place = lowest(places)
            places &= places - 1
            tile = tile_of(play, number)
            number += 1
            self.write(line, place, tile & ~AS_BLANK, self.board.config.values[tile])
            crossing = crossing_line(line, place)
            self.mark_ends(crossing, self.board.run_start(crossing, crossing_place(line)))
        self.mark_ends(line, lowest(span_in(facts)))

    @cfunc
    @inline
    @nogil
    def rub_out(self) -> void:
        for i in range(self.count):
            end, crossing = self.ends[i], self.crossings[i]
            self.board.cross_points[crossing] = self.cross_points[i]
            self.board.cross_letters[crossing] = self.cross_letters[i]
            self.board.after_run[end] = self.after_run[i]
            self.board.before_run[end] = self.before_run[i]
        places: i32 = self.placed
        self.board.occupied[self.line] = self.board.occupied[self.line] ^ places
        while places:
            self.write(self.line, lowest(places), 0, 0)
            places &= places - 1

    @cfunc
    @inline
    @nogil
    def write(self, line: i32, place: i32, letter: i32, points: i32) -> void:
        square, crossing = line * STRIDE + place, crossing_line(line, place)
        self.board.letter[square] = self.board.letter[transposed(line, place)] = letter
        self.board.face[square] = self.board.face[transposed(line, place)] = points
        self.board.occupied[crossing] = self.board.occupied[crossing] ^ 1 << crossing_place(line)

    @cfunc
    @nogil
    def mark_ends(self, line: i32, start: i32) -> void:
        end = self.board.run_end(line, start)
        points = self.board.copy_letters(line, start, end, 1)
        self.board.runs.look_up(end - start)
        if start:
            square: i32 = line * STRIDE + start - 1
            crossing = self.remember(line, start - 1)
            letters = self.board.before_run[square] = self.board.runs.fact(LETTERS_BEFORE)
            beyond = self.board.run_start(line, start - 1)
            letters &= self.board.after_run[square]
            if beyond == start - 1:
                letters = self.board.runs.fact(FRONT_HOOKS)
            self.board.cross_letters[crossing] = letters & self.board.config.usable[square]
            self.board.cross_points[crossing] = points + self.points_of(line, beyond, start - 1)
        if end < self.board.config.length[line]:
            square = line * STRIDE + end
            crossing = self.remember(line, end)
            letters = self.board.after_run[square] = self.board.runs.fact(LETTERS_AFTER)
            beyond = self.board.run_end(line, end + 1)
            letters &= self.board.before_run[square]
            if beyond == end + 1:
                letters = self.board.runs.fact(BACK_HOOKS)
            self.board.cross_letters[crossing] = letters & self.board.config.usable[square]
            self.board.cross_points[crossing] = points + self.points_of(line, end + 1, beyond)

    @cfunc
    @inline
    @nogil
    def remember(self, line: i32, place: i32) -> i32:
        at, end, crossing = self.count, line * STRIDE + place, transposed(line, place)
        self.count += 1
        self.ends[at], self.crossings[at] = end, crossing
        self.cross_points[at] = self.board.cross_points[crossing]
        self.cross_letters[at] = self.board.cross_letters[crossing]
        self.after_run[at] = self.board.after_run[end]
        self.before_run[at] = self.board.before_run[end]
        return crossing

    @cfunc
    @inline
    @nogil
    def points_of(self, line: i32, start: i32, end: i32) -> i32:
        points: i32 = 0
        for square in range(line * STRIDE + start, line * STRIDE + end):
            points += self.board.face[square]
        return points
