"""Stones as bytes, from A1 along each row and up; and what the rules make of them."""

from collections.abc import Iterator
from functools import cache

EMPTY, BLACK, WHITE = 0, 1, 2
SIGNS = (0, 1, -1)  # of a point for Black's lead, by whose it is


@cache
def neighbours(size: int) -> list[tuple[int, ...]]:
    return [
        tuple(
            r * size + c
            for r, c in ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
            if 0 <= r < size and 0 <= c < size
        )
        for row in range(size)
        for column in range(size)
    ]


def region(stones: bytes | bytearray, size: int, start: int) -> tuple[set[int], set[int]]:
    """The chain or empty space at a point, and the points around it."""
    beside, inside, around, waiting = neighbours(size), {start}, set[int](), [start]
    while waiting:
        for near in beside[waiting.pop()]:
            if stones[near] != stones[start]:
                around.add(near)
            elif near not in inside:
                inside.add(near)
                waiting.append(near)
    return inside, around


def regions(stones: bytes, size: int) -> Iterator[tuple[int, set[int], set[int]]]:
    """Each `region`, after what it holds."""
    seen = set[int]()
    for start, kind in enumerate(stones):
        if start not in seen:
            inside, around = region(stones, size, start)
            seen |= inside
            yield kind, inside, around


def smothered(stones: bytes | bytearray, size: int, start: int) -> set[int]:
    """The chain at a point if it has no liberty, and otherwise nothing."""
    beside, inside, waiting = neighbours(size), {start}, [start]
    while waiting:
        for near in beside[waiting.pop()]:
            if stones[near] == EMPTY:
                return set()
            if stones[near] == stones[start] and near not in inside:
                inside.add(near)
                waiting.append(near)
    return inside


def after(stones: bytes, size: int, point: int, player: int, suicide: bool = False) -> bytes | None:
    """After a move on an empty point. None if it is a suicide that is not allowed."""
    changed = bytearray(stones)
    changed[point] = player
    for near in neighbours(size)[point]:
        if changed[near] == BLACK + WHITE - player:
            for captured in smothered(changed, size, near):
                changed[captured] = EMPTY
    for lost in smothered(changed, size, point):
        if not suicide:
            return None
        changed[lost] = EMPTY
    return bytes(changed)


def owners(stones: bytes, size: int) -> bytes:
    """The stones, with each empty space filled that only one colour is around."""
    filled = bytearray(stones)
    for kind, inside, around in regions(stones, size):
        if kind == EMPTY and len(colours := {stones[point] for point in around}) == 1:
            for point in inside:
                filled[point] = min(colours)
    return bytes(filled)
