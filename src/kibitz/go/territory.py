"""What is territory, and what is seki, on a board whose dead stones have been agreed.

Players often stop before the neutral points are filled. So each colour is judged as if it had
filled them all, which joins whatever it could still join.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kibitz.go import grid
from kibitz.go.grid import BLACK, EMPTY, WHITE

_MOST_SHARED = 4  # points in a space that a seki shares; a larger one is still open
_LARGEST_NAKADE = 6
_MOST_NEUTRAL = 7  # points in one space between the colours, when a game is counted


class _Group(NamedTuple):
    colour: int
    points: set[int]  # its stones, its own spaces and the neutral points that it touches


def seki(stones: bytes, alive: bytes, size: int) -> set[int]:
    """The stones and eyes of groups that lack two eyes, and share liberties with another such.

    `alive` is `stones` without the dead ones.
    """
    owners = grid.owners(alive, size)
    weak = [x for colour in (BLACK, WHITE) for x in _without_two_eyes(stones, alive, size, colour)]
    found = set[int]()
    for kind, inside, _ in grid.regions(owners, size):
        if kind == EMPTY and len(inside) <= _MOST_SHARED:
            sharing = [group for group in weak if inside <= group.points]
            if len({group.colour for group in sharing}) == 2:
                found.update(at for group in sharing for at in group.points if owners[at])
    return found


def false_points(alive: bytes, size: int) -> set[int]:
    """Enclosed points that must be filled to save a chain, whoever takes the neutral ones."""
    found = set[int]()
    for colour in BLACK, WHITE:
        filled = bytearray(_filled(alive, size, colour))
        for kind, inside, _ in grid.regions(bytes(filled), size):
            at = min(inside)
            while kind == colour and len(free := _liberties(filled, size, at)) == 1:
                filled[point := free.pop()] = colour
                if not _liberties(filled, size, at):  # it was an eye, and joined nothing
                    filled[point] = EMPTY
                    break
                found.add(point)
    return found


def open_points(alive: bytes, size: int) -> set[int]:
    """The spaces that nobody has enclosed, and that are too large to be only neutral points."""
    spaces = (x for kind, x, _ in grid.regions(grid.owners(alive, size), size) if kind == EMPTY)
    return {at for space in spaces if len(space) > _MOST_NEUTRAL for at in space}


def _liberties(stones: bytearray, size: int, point: int) -> set[int]:
    return {at for at in grid.region(stones, size, point)[1] if not stones[at]}


def _filled(alive: bytes, size: int, colour: int) -> bytes:
    """With that colour's stones on the neutral points."""
    owners = grid.owners(alive, size)
    return bytes(stone if owner else colour for stone, owner in zip(alive, owners, strict=True))


def _without_two_eyes(stones: bytes, alive: bytes, size: int, colour: int) -> Iterator[_Group]:
    filled = _filled(alive, size, colour)
    spaces = [x[1:] for x in grid.regions(filled, size) if x[0] == EMPTY]
    held = bytes(owner or colour for owner in grid.owners(alive, size))
    for kind, points, _ in grid.regions(held, size):
        own = (space for space in spaces if space[0] <= points)
        if kind == colour and sum(_eyes(stones, filled, size, *space) for space in own) < 2:
            yield _Group(colour, points)


def _eyes(stones: bytes, filled: bytes, size: int, inside: set[int], around: set[int]) -> int:
    """What a space is worth: no eye, one or two."""
    if len(inside) > 2:
        room = sum(not stones[at] for at in inside)
        return 1 if len(inside) <= _LARGEST_NAKADE and room < min(len(inside), 3) else 2
    if len(inside) == 2 or around <= grid.region(filled, size, min(around))[0]:
        return 1
    row, column = divmod(min(inside), size)
    rows, columns = ([x for x in (line - 1, line + 1) if 0 <= x < size] for line in (row, column))
    corners = [filled[r * size + c] for r in rows for c in columns]
    return int(2 * corners.count(BLACK + WHITE - filled[min(around)]) < len(corners))
