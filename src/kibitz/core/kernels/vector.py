"""Python twins of vector.pxi: vectors of 32-bit integers, which here are one wide.

Compiled, a vector has `WIDTH` lanes, a divisor of 16, and takes `+ - * & | ^ ~ << >>` lane by
lane, with another vector or an `i32`. Annotate a variable that holds the result of an operator.
Compare only with the helpers: they give masks, in which a lane is all ones or all zeros.
"""

from typing import TypeAlias

Vector: TypeAlias = int
WIDTH = 1


def spread(x: int) -> Vector:
    """The same number in every lane."""
    return x


def load(values: list[int], at: int) -> Vector:
    return values[at]


def store(values: list[int], at: int, v: Vector) -> None:
    values[at] = v


def above(a: Vector, b: Vector) -> Vector:
    return -(a > b)


def nonzero(a: Vector) -> Vector:
    return -(a != 0)


def choose(mask: Vector, yes: Vector, no: Vector) -> Vector:
    return yes if mask else no


def larger(a: Vector, b: Vector) -> Vector:
    return max(a, b)


def largest(v: Vector) -> int:
    """The greatest of the lanes."""
    return v


def bits_of(mask: Vector) -> int:
    """A bit for each lane of a mask."""
    return mask & 1


def bits_above(a: Vector, b: Vector) -> int:
    return bits_of(above(a, b))


def bits_meeting(a: Vector, b: Vector) -> int:
    return bits_of(nonzero(a & b))


def named_bits(view: bytes | bytearray | memoryview, at: int) -> Vector:
    """A lane for each byte from `at`, with one bit set: the byte's number, round a ring of 32."""
    return 1 << (view[at] & 31)


def list_bits(out: list[int], at: int, bits: int, base: int) -> int:
    """Write `base` plus the place of each set bit from `at`, and return the end. To save a branch,
    up to 16 more elements may be overwritten."""
    while bits:
        out[at] = base + (bits & -bits).bit_length() - 1
        at, bits = at + 1, bits & (bits - 1)
    return at
