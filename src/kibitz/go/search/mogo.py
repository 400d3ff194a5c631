"""MoGo's 3x3 patterns, from Gelly, Wang, Munos and Teytaud (2006), as a table for the kernel.

The move is in the middle. X and O are stones, x is anything but X, ? is anything, # is the border.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product

_FOR_EITHER = (
    "XOX ... ???", "XO. ... ?.?", "XO? X.. ?.?",  # hane
    "?X? O.O ooo",  # a cut between two stones
    "X.? O.? ###", "?X? x.O ###",  # on the edge
)  # fmt: skip
_CUT, _GUARDED_CUTS = "XO? O.? ???", ("XO? O.O ?.?", "XO? O.. ?O?")
_FOR_X = ("XOO ... ?.?", "?XO ?.? ###", "?OX ?.o ###", "?OX X.O ###")
_BITS = (0x100, 1, 0x200, 2, 0, 4, 0x400, 8, 0x800)  # as in kernels/board/patterns.py
_KINDS = {".": [0], "X": [1], "O": [16], "#": [17], "x": [0, 16], "o": [0, 1], "?": [0, 1, 16, 17]}


@cache
def table() -> bytes:
    """1 at each `FastBoard.pattern` that matches."""
    cuts = _codes(_CUT) - _codes(*_GUARDED_CUTS)
    either = _codes(*_FOR_EITHER) | cuts
    matches = bytearray(1 << 16)
    for code in either | {x >> 4 & 0x0F0F | x << 4 & 0xF0F0 for x in either} | _codes(*_FOR_X):
        matches[code] = 1
    return bytes(matches)


def _codes(*patterns: str) -> set[int]:
    return {
        sum(kind * bit for kind, bit in zip(kinds, _BITS, strict=True))
        for pattern in patterns
        for turned in _symmetries(pattern.split())
        for kinds in product(*(_KINDS[sign] for sign in turned))
    }


def _symmetries(rows: list[str]) -> Iterator[str]:
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        yield "".join(rows)
        yield "".join(reversed(rows))
