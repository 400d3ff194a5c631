"""Which points a player treats as its own eyes, and so never fills."""

from cython import bint, cfunc, compiled, declare, inline, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32, popcount
    from kibitz.go.kernels.board.fast_board import FastBoard
    from kibitz.go.kernels.board.patterns import (
        BLACK_CORNERS_AT,
        NIBBLE,
        WHITE_CORNERS_AT,
        is_surrounded,
    )

# Under every rule but the first, one chain all round makes an eye. Other eyes may be filled:
STANDARD_EYES = declare(ConstI32, 0)  # if they are false
SOLID_EYES = declare(ConstI32, 1)  # always
SHARED_EYES = declare(ConstI32, 2)  # if the chains around have over `limit` liberties between them
EACH_EYES = declare(ConstI32, 3)  # if each has over `limit`
ATARI_EYES = declare(ConstI32, 4)  # if one is in atari
DIAGONAL_EYES = declare(ConstI32, 5)  # if the enemy holds half of the corners or more


@cfunc
@inline
@nogil
def is_true_eye(pattern: i32) -> bint:
    """For Black: stones on all sides, and at most one enemy corner, or none on the edge."""
    own, enemy = pattern >> BLACK_CORNERS_AT & NIBBLE, pattern >> WHITE_CORNERS_AT
    return is_surrounded(pattern) & (popcount(enemy & ~own) + (enemy & own != 0) < 2)


@cfunc
@inline
@nogil
def is_playable(board: FastBoard, point: i32, rule: i32, limit: i32) -> bint:
    """Whether a move on an empty point is legal, and fills no eye."""
    pattern = board.pattern(point, board.mover)
    if rule == STANDARD_EYES:
        return board.is_legal(point) & (not is_true_eye(pattern))
    if is_surrounded(pattern):
        return board.is_legal(point) and may_fill(board, point, rule, limit)
    return board.is_legal(point)


@cfunc
@nogil
def may_fill(board: FastBoard, point: i32, rule: i32, limit: i32) -> bint:
    lowest_head: i32 = board.end
    highest_head: i32 = 0
    fewest: i32 = board.end
    for side in range(4):
        head = board.chain[board.neighbour(point, side)]
        if head:
            lowest_head, highest_head = min(lowest_head, head), max(highest_head, head)
            fewest = min(fewest, board.liberties[head])
    if lowest_head == highest_head:
        return False
    if rule == SHARED_EYES:
        return board.liberties_after(board.mover, point) + 1 > limit
    if rule == EACH_EYES:
        return fewest > limit
    if rule == ATARI_EYES:
        return fewest == 1
    return rule == SOLID_EYES or not is_true_eye(board.pattern(point, board.mover))
