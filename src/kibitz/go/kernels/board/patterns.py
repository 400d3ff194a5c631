"""The colours of points, and the 3x3 patterns that they make."""

from cython import bint, cfunc, compiled, declare, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32

# What is on a point.
EMPTY = declare(ConstI32, 0)
BLACK = declare(ConstI32, 1)
WHITE = declare(ConstI32, 2)
BORDER = declare(ConstI32, 3)  # so `colour ^ BORDER` is the other player


# A point's 3x3 pattern is four nibbles: Black's sides from bit 0, and then these. The border counts
# as both colours. Sides go below, left, right, above; corners likewise by rows.
WHITE_SIDES_AT = declare(ConstI32, 4)
BLACK_CORNERS_AT = declare(ConstI32, 8)
WHITE_CORNERS_AT = declare(ConstI32, 12)
NIBBLE = declare(ConstI32, 0xF)
BLACK_NIBBLES = declare(ConstI32, 0x0F0F)
WHITE_NIBBLES = declare(ConstI32, 0xF0F0)


@cfunc
@inline
@nogil
def black_sides(pattern: i32) -> i32:
    """A nibble of the sides that hold a black stone. The border does not count."""
    return pattern & ~(pattern >> WHITE_SIDES_AT) & NIBBLE


@cfunc
@inline
@nogil
def is_surrounded(pattern: i32) -> bint:
    """Whether each side is Black's or the border."""
    return pattern & NIBBLE == NIBBLE


@cfunc
@inline
@nogil
def first_side_of(colour: i32) -> i32:
    """A pattern's bit for the side below: 0x01 for Black, and 0x10 for White."""
    return 15 * colour - 14


@cfunc
@inline
@nogil
def sign_of(colour: i32) -> i32:
    """1 for Black, and -1 for White."""
    return 3 - 2 * colour
