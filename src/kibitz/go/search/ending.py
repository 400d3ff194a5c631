"""Which stones are dead, and whether a game has anything left to play for."""

from collections.abc import Sequence
from typing import NamedTuple

from kibitz.go import grid
from kibitz.go.board import Board, code_of, steps_of
from kibitz.go.grid import SIGNS
from kibitz.go.points import COLOURS, vertices

_DEAD = 0.3  # a chain is dead if its enemy owns it by more than this
_DOOMED = 0.05  # or than this, at the end, unless it is in seki
_SURE = 0.5
_LARGEST_FIGHT = 0.25  # of the board; with more in doubt, the game is not finished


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


def is_in_doubt(board: Board, ownership: Sequence[float]) -> bool:
    """Whether some chain is about as likely to die as to live. One stone may be only a ko."""
    return any(
        kind and len(chain) > 1 and abs(sum(ownership[at] for at in chain)) < _DEAD * len(chain)
        for kind, chain, _ in grid.regions(steps_of(board)[-1].stones, board.size)
    )


def dead_at_the_end(board: Board, ownership: Sequence[float]) -> list[str]:
    """The players have left nothing unsettled, so a chain in doubt is dead or else in seki."""
    sure = ending(board, ownership).dead
    in_seki = board.seki(sure)
    dead = [x for x in ending(board, ownership, _DOOMED).dead if x in sure or x not in in_seki]
    return _with_borders_closed(board, ownership, dead)


def _with_borders_closed(board: Board, ownership: Sequence[float], dead: list[str]) -> list[str]:
    """Playouts often split a fight evenly that the players could read. If a small one leaves a
    border open, it goes to the likelier of the colours whose win would close that border."""
    names, still_open = vertices(board.size), board.open_points(dead)
    doubtful = bytearray(abs(share) < _SURE for share in ownership)
    for kind, chain, _ in grid.regions(steps_of(board)[-1].stones, board.size):
        for at in chain if kind else ():  # a chain lives or dies as a whole
            doubtful[at] = doubtful[min(chain)]
    for is_doubtful, inside, _ in grid.regions(bytes(doubtful), board.size):
        fight = {names[at] for at in inside}
        if (
            not is_doubtful
            or fight.isdisjoint(still_open)
            or len(fight) > _LARGEST_FIGHT * len(names)
        ):
            continue
        favours_black = sum(ownership[at] for at in inside) > 0
        for loser in reversed(COLOURS) if favours_black else COLOURS:
            tried = [x for x in names if (board[x] == loser if x in fight else x in dead)]
            if not board.open_points(tried):
                return tried
    return dead


def _can_take(board: Board, at: int) -> bool:
    """A neutral point is worth nothing if a stone there would be in atari, as in a seki."""
    stones = steps_of(board)[-1].stones
    if stones[at]:
        return True
    changed = grid.after(stones, board.size, at, code_of(board.mover))
    if not changed:
        return False
    return sum(not changed[near] for near in grid.region(changed, board.size, at)[1]) > 1
