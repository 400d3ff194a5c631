"""Python twins of floats.pxi: vectors of 32-bit floats, which here are one wide.

Compiled, a vector has `FLOATS` lanes, a divisor of 16, and takes `+ - * /` lane by lane with
another vector. It is as wide as an integer `Vector`.
"""

from math import exp, log, sqrt
from typing import TypeAlias

from kibitz.core.kernels.vector import Vector

__all__ = ["exp", "log", "sqrt"]

f32: TypeAlias = float
F32Buffer: TypeAlias = "memoryview[float]"
Floats: TypeAlias = float
FLOATS = 1


def new_floats(count: int) -> F32Buffer:
    return memoryview(bytearray(4 * count)).cast("f")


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


def floats_of(v: Vector) -> Floats:
    return float(v)


def masked(v: Floats, mask: Vector) -> Floats:
    """Zero in the lanes that the mask leaves out."""
    return v if mask else 0.0


def exceeding(a: Floats, b: Floats) -> Vector:
    return -(a > b)


def greatest(v: Floats) -> float:
    """Of the lanes."""
    return v
