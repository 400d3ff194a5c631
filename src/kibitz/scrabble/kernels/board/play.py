"""A move in 64 bits, and the numbering of lines and squares.

    bits 0-48    the tiles put down or exchanged, 7 bits each, first tile lowest
         49-53   where the main word starts in its line
         54-59   the line: rows count from 0, and columns from `DOWN`
         60-61   the kind

A board is held twice, by rows and by columns, so that every line is `STRIDE` adjacent squares.
"""

from cython import cfunc, compiled, declare, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32, u64

RACK_SIZE = declare(ConstI32, 7)
POINT = declare(ConstI32, 1000)  # equity is in whole thousandths, so comparisons are exact
NEVER = declare(ConstI32, -(1 << 30))  # below any equity

BLANK = declare(ConstI32, 0)  # on a rack; letters count from 1
AS_BLANK = declare(ConstI32, 64)  # with a letter, a blank that stands for it

# The fields of a move.
TILE_BITS = declare(ConstI32, 7)  # for each tile
START_AT = declare(ConstI32, 49)
START_MASK = declare(ConstI32, 31)
LINE_AT = declare(ConstI32, 54)
LINE_MASK = declare(ConstI32, 63)
KIND_AT = declare(ConstI32, 60)

# The kinds of move. The pass is 0 in every field.
PASS = declare(ConstI32, 0)
EXCHANGE = declare(ConstI32, 1)
PLACEMENT = declare(ConstI32, 2)

DOWN = declare(ConstI32, 21)  # the first line that is a column; no board has more rows
LINES = declare(ConstI32, 42)  # rows and columns, on the largest board
STRIDE = declare(ConstI32, 32)  # from one line's first square to the next's


@cfunc
@inline
@nogil
def empty_play(kind: u64, line: u64, start: u64) -> u64:
    return kind << KIND_AT | line << LINE_AT | start << START_AT


@cfunc
@inline
@nogil
def tile_field(tile: u64, number: i32) -> u64:
    return tile << TILE_BITS * number


@cfunc
@inline
@nogil
def kind_of(play: u64) -> i32:
    return play >> KIND_AT


@cfunc
@inline
@nogil
def line_of(play: u64) -> i32:
    return play >> LINE_AT & LINE_MASK


@cfunc
@inline
@nogil
def start_of(play: u64) -> i32:
    return play >> START_AT & START_MASK


@cfunc
@inline
@nogil
def tile_of(play: u64, number: i32) -> i32:
    """0 when the play has no more tiles. An exchanged blank is `AS_BLANK` alone."""
    return play >> TILE_BITS * number & ((1 << TILE_BITS) - 1) if number < RACK_SIZE else 0


@cfunc
@inline
@nogil
def rack_tile(tile: i32) -> i32:
    return BLANK if tile & AS_BLANK else tile


@cfunc
@inline
@nogil
def crossing_line(line: i32, place: i32) -> i32:
    return place + DOWN if line < DOWN else place


@cfunc
@inline
@nogil
def crossing_place(line: i32) -> i32:
    return line if line < DOWN else line - DOWN


@cfunc
@inline
@nogil
def transposed(line: i32, place: i32) -> i32:
    """The same square in the line that crosses here."""
    return crossing_line(line, place) * STRIDE + crossing_place(line)
