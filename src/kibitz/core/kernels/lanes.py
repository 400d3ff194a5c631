"""Python twins of lanes.pxi: vectors of unsigned bytes, which here are one wide.

Compiled, there are `LANES` of them, which divides 128. Sums wrap. A mask's lanes are 255 or 0, so
`minus(count, mask)` counts.
"""

from typing import TypeAlias

Lanes: TypeAlias = int
LANES = 1


def every(x: int) -> Lanes:
    return x & 255


def read(view: bytearray | memoryview, at: int) -> Lanes:
    return view[at]


def write(view: bytearray | memoryview, at: int, v: Lanes) -> None:
    view[at] = v


def plus(a: Lanes, b: Lanes) -> Lanes:
    return (a + b) & 255


def minus(a: Lanes, b: Lanes) -> Lanes:
    return (a - b) & 255


def both(a: Lanes, b: Lanes) -> Lanes:
    return a & b


def either(a: Lanes, b: Lanes) -> Lanes:
    return a | b


def unless(a: Lanes, b: Lanes) -> Lanes:
    return a & ~b


def same(a: Lanes, b: Lanes) -> Lanes:
    """A mask."""
    return 255 * (a == b)


def lesser(a: Lanes, b: Lanes) -> Lanes:
    return min(a, b)


def all_reach(v: Lanes, floor: int) -> bool:
    """Whether no lane is below the floor."""
    return v >= floor


def least(v: Lanes) -> int:
    """The smallest of the lanes."""
    return v
