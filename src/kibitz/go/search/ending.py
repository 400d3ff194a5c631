"""Which stones are dead, and whether a game has anything left to play for."""

from collections.abc import Sequence
from typing import NamedTuple

from kibitz.go import grid
from kibitz.go.board import Board, code_of, steps_of
from kibitz.go.grid import SIGNS
from kibitz.go.points import vertices

_DEAD = 0.3  # a chain is dead if its enemy owns it by more than this
_DOOMED = 0.05  # or than this, at the end, unless it is in seki
_SURE = 0.5


class Ending(NamedTuple):
    dead: list[str]
    score: float  # Black's lead without them
    open_points: int  # that may yet change hands
    enclosed: set[str]  # the empty points that are surely territory


def ending(board: Board, ownership: Sequence[float], margin: float = _DEAD) -> Ending:
    stones, size = steps_of(board)[-1].stones, board.size
    cleared = bytearray(stones)
    for kind, inside, _ in grid.regions(stones, size):
        if SIGNS[kind] * sum(ownership[at] for at in inside) < -margin * len(inside):
            for at in inside:
                cleared[at] = grid.EMPTY
    owners = grid.owners(bytes(cleared), size)
    dead = [name for at, name in enumerate(vertices(size)) if stones[at] != cleared[at]]
    return Ending(
        dead,
        board.score(dead),
        sum(
            SIGNS[owner] * ownership[at] < _SURE if owner else _can_take(board, at)
            for at, owner in enumerate(owners)
        ),
        {
            name
            for at, name in enumerate(vertices(size))
            if not stones[at] and SIGNS[owners[at]] * ownership[at] > _SURE
        },
    )


def dead_at_the_end(board: Board, ownership: Sequence[float]) -> list[str]:
    """The players have left nothing unsettled, so a chain in doubt is dead or else in seki."""
    sure = ending(board, ownership).dead
    in_seki = board.seki(sure)
    return [x for x in ending(board, ownership, _DOOMED).dead if x in sure or x not in in_seki]


def _can_take(board: Board, at: int) -> bool:
    """A neutral point is worth nothing if a stone there would be in atari, as in a seki."""
    stones = steps_of(board)[-1].stones
    if stones[at]:
        return True
    changed = grid.after(stones, board.size, at, code_of(board.mover))
    if not changed:
        return False
    return sum(not changed[near] for near in grid.region(changed, board.size, at)[1]) > 1
