"""Python twins of floats.pxi: vectors of 32-bit floats, which here are one wide.

Compiled, a vector has `FLOATS` lanes, a divisor of 16, and takes `+ - * /` lane by lane with
another vector.
"""

from math import exp, log, sqrt
from typing import TypeAlias

__all__ = ["exp", "log", "sqrt"]

f32: TypeAlias = float
F32Buffer: TypeAlias = "memoryview[float]"
Floats: TypeAlias = float
FLOATS = 1


def alike(x: float) -> Floats:
    """The same number in every lane."""
    return x


def floats_at(view: F32Buffer, at: int) -> Floats:
    return view[at]


def put_floats(view: F32Buffer, at: int, v: Floats) -> None:
    view[at] = v


def at_least(a: Floats, b: Floats) -> Floats:
    return max(a, b)


def roots(a: Floats) -> Floats:
    return sqrt(a)
