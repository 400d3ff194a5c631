"""Python twins of shorts.pxi: vectors of 16-bit integers, which here are one wide.

Compiled, they have `SHORTS` lanes, a divisor of 16, and work as those of vector.py do. A lane may
overflow. Spread a variable before it meets an operator, and shift only lanes that are not negative.
"""

from typing import TypeAlias

from kibitz.core.kernels.vector import Vector

Shorts: TypeAlias = int
SHORTS = 1


def short_spread(x: int) -> Shorts:
    """The number's low 16 bits, in every lane."""
    return (x + 0x8000 & 0xFFFF) - 0x8000


def short_load(values: list[int], at: int) -> Shorts:
    return values[at]


def short_store(values: list[int], at: int, v: Shorts) -> None:
    values[at] = short_spread(v)


def short_above(a: Shorts, b: Shorts) -> Shorts:
    return -(short_spread(a) > short_spread(b))


def short_zero(a: Shorts) -> Shorts:
    return -(short_spread(a) == 0)


def short_choose(mask: Shorts, yes: Shorts, no: Shorts) -> Shorts:
    return yes if mask else no


def short_larger(a: Shorts, b: Shorts) -> Shorts:
    return max(short_spread(a), short_spread(b))


def short_largest(v: Shorts) -> int:
    """The greatest of the lanes."""
    return short_spread(v)


def short_bits(mask: Shorts) -> int:
    """A bit for each lane of a mask."""
    return mask & 1


def low_halves(values: list[int], at: int) -> Shorts:
    """The low 16 bits of some 32-bit integers."""
    return short_spread(values[at])


def high_halves(values: list[int], at: int) -> Shorts:
    return short_spread(values[at] >> 16)


def widened(values: list[int], at: int) -> Vector:
    """Some 16-bit integers, as a vector of 32-bit ones."""
    return values[at]
