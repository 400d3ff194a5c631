"""Make plays on a board and take them back, noting which squares each one touches.

A square is touched if a tile lands on it, or joins a run that ends beside it. A play whose word
covers no touched square is as legal as it was, and scores the same.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        U8View,
        bit,
        i32,
        lowest,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import GOLDEN, scrambled
    from kibitz.scrabble.kernels.arrays import SpaceInts, SquareInts, SquareMasks
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import (
        STRIDE,
        crossing_line,
        crossing_place,
        line_of,
        start_of,
        tile_of,
        transposed,
    )
    from kibitz.scrabble.kernels.board.runs import ANY_AFFIX

LINE_ROOM = declare(ConstI32, 48)  # `LINES`, in whole vectors
AFFIX_BITS = declare(ConstI32, 3)


@cfunc
@inline
@nogil
def tile_hash(square: i32, tile: u64) -> u64:
    """`square` is in a row."""
    return scrambled(wrap64((tile << 16 | square) * GOLDEN))


@final
@cclass
class UndoLog:
    board: Board
    began_empty: bint
    made: i32  # how many plays are on the board
    hashes: Masks  # these four by that number
    lines: Masks  # those that the latest play touched
    placed: Ints
    saved_from: Ints
    touched: SpaceInts  # likewise, and by line

    # A stack of squares, with what the board held for each.
    saved: i32
    square_and_affixes: SquareInts
    cross_letters: SquareMasks
    cross_points: SquareInts
    after_run: SquareMasks
    before_run: SquareMasks

    def __init__(self, board: Board) -> None:
        zero_fields(self)
        self.board = board

    @cfunc
    @nogil
    def load(self, tiles: U8View) -> void:
        self.board.load(tiles, 0)
        self.begin()
        columns = self.board.config.columns
        for at in range(len(tiles)):
            if tiles[at]:
                self.hashes[0] ^= tile_hash(at // columns * STRIDE + at % columns, tiles[at])

    @cfunc
    @inline
    @nogil
    def begin(self) -> void:
        """Count plays from the board as it is."""
        self.began_empty = not self.board.tile_count
        self.made = self.saved = self.hashes[0] = 0

    @cfunc
    @nogil
    def prepare(self, play: u64) -> void:
        """The first half of making a play, which gives the new hash."""
        line, place = line_of(play), start_of(play)
        digest = self.hashes[self.made]
        self.made += 1
        self.saved_from[self.made] = self.saved
        self.lines[self.made] = 0
        first: i32 = self.made * LINE_ROOM
        for each in range(LINE_ROOM):
            self.touched[first + each] = 0
        placed: i32 = 0
        number: i32 = 0
        while tile_of(play, number):
            place = self.board.run_end(line, place)
            crossing = crossing_line(line, place)
            self.save_ends(crossing, crossing_place(line), crossing_place(line))
            self.touch(crossing, 1 << crossing_place(line))
            square: i32 = min(line * STRIDE + place, transposed(line, place))
            digest ^= tile_hash(square, tile_of(play, number))
            placed |= 1 << place
            place += 1
            number += 1
        self.save_ends(line, lowest(placed), place - 1)
        self.touch(line, placed)
        self.hashes[self.made], self.placed[self.made] = digest, placed

    @cfunc
    @nogil
    def make(self, play: u64) -> void:
        line = line_of(play)
        placed: i32 = self.placed[self.made]
        while placed:
            self.save(line * STRIDE + lowest(placed))
            self.save(transposed(line, lowest(placed)))
            placed &= placed - 1
        self.board.make(play)

    @cfunc
    @nogil
    def undo(self, play: u64) -> void:
        line = line_of(play)
        placed: i32 = self.placed[self.made]
        self.board.occupied[line] = self.board.occupied[line] ^ placed
        while placed:
            place = lowest(placed)
            placed &= placed - 1
            crossing = crossing_line(line, place)
            self.board.occupied[crossing] = self.board.occupied[crossing] ^ 1 << crossing_place(
                line
            )
            self.board.points = self.board.points - self.board.face[transposed(line, place)]
            self.board.tile_count = self.board.tile_count - 1
            self.board.letter[line * STRIDE + place] = self.board.face[line * STRIDE + place] = 0
            self.board.letter[transposed(line, place)] = self.board.face[
                transposed(line, place)
            ] = 0
        while self.saved > self.saved_from[self.made]:
            self.saved -= 1
            at = self.saved
            square: i32 = self.square_and_affixes[at] >> AFFIX_BITS
            self.board.affixes[square] = self.square_and_affixes[at] & ANY_AFFIX
            self.board.cross_letters[square] = self.cross_letters[at]
            self.board.after_run[square] = self.after_run[at]
            self.board.before_run[square] = self.before_run[at]
            self.board.cross_points[square] = self.cross_points[at]
        self.made -= 1

    @cfunc
    @inline
    @nogil
    def save_ends(self, line: i32, first: i32, last: i32) -> void:
        """The squares at the ends of the run that will pass through these places."""
        before, after = self.board.run_start(line, first) - 1, self.board.run_end(line, last + 1)
        if before >= 0:
            self.save_anchor(line, before)
        if after < self.board.config.length[line]:
            self.save_anchor(line, after)
        else:
            self.save(line * STRIDE + after)

    @cfunc
    @inline
    @nogil
    def save_anchor(self, line: i32, place: i32) -> void:
        self.save(line * STRIDE + place)
        self.save(transposed(line, place))
        self.touch(line, 1 << place)
        self.touch(crossing_line(line, place), 1 << crossing_place(line))

    @cfunc
    @inline
    @nogil
    def save(self, square: i32) -> void:
        at = self.saved
        self.saved += 1
        self.square_and_affixes[at] = square << AFFIX_BITS | self.board.affixes[square]
        self.cross_letters[at] = self.board.cross_letters[square]
        self.after_run[at] = self.board.after_run[square]
        self.before_run[at] = self.board.before_run[square]
        self.cross_points[at] = self.board.cross_points[square]

    @cfunc
    @inline
    @nogil
    def touch(self, line: i32, places: i32) -> void:
        self.touched[self.made * LINE_ROOM + line] |= places
        self.lines[self.made] |= bit(line)
