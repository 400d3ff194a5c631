"""The Python twins of arrays.pxi: mostly arrays, whose lengths it gives.

They lie inside the engine's objects, where the compiler knows that none overlap.
"""

from typing import TypeAlias

# By square or lane: 42 lines of 32, and room for a vector to read past the last.
SquareInts: TypeAlias = list[int]
SquareShorts: TypeAlias = list[int]
SquareBits: TypeAlias = list[int]
SquareMasks: TypeAlias = list[int]

# A few rows of a rack's subsets, or a queue of up to 1,024.
SlotInts: TypeAlias = list[int]
SlotShorts: TypeAlias = list[int]
SlotBits: TypeAlias = list[int]
SlotMasks: TypeAlias = list[int]

# By space: 84 blocks, each of 8 sizes by 16 lanes.
SpaceInts: TypeAlias = list[int]
SpaceShorts: TypeAlias = list[int]

# By tile.
Reals: TypeAlias = list[float]

# Four numbers for each of the 16 sets of four letters, for 32 letters.
TableFloats: TypeAlias = list[float]

# A literal, whose length the compiler knows.
Ascii: TypeAlias = bytes
length_of_text = len

# Fills in a frozen dataclass, far sooner than its `__init__` does.
set_field = object.__setattr__
