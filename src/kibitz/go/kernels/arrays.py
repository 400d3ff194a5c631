"""Arrays that lie inside the engine's objects: the twins of arrays.pxi, which has their lengths."""

from typing import TypeAlias

PointInts: TypeAlias = list[int]  # the largest board, with its border
ChainMasks: TypeAlias = list[int]  # a set of points for each of those
MoveInts: TypeAlias = list[int]  # the moves of a simulation
