"""Go as plainly as it can be written, for the kernels to be tested against."""

import random

from kibitz.core.native import builds
from kibitz.go import Board
from kibitz.go.points import PASS, other, vertices
from kibitz.go.search.backend import Backend
from kibitz.go.search.options import Options

BUILDS = [*builds.available("go"), builds.UNCOMPILED]
SIDES = [(-1, 0), (0, -1), (0, 1), (1, 0)]
CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


def backend_for(size, build=None, **options):
    return Backend(Options(**options), size, build)


def drawn(picture, mover="black", komi=7.5):
    """Rows from the top, with X for Black and O for White."""
    rows = picture.split()
    signs = dict(zip(vertices(len(rows)), "".join(reversed(rows)), strict=True))
    black, white = ([x for x in signs if signs[x] == sign] for sign in "XO")
    return Board(len(rows), komi).set_up(black, white, mover=mover)


def after(board, moves):
    for move in moves.split():
        board = board.play(move)
    return board


def near(board, point, steps=SIDES):
    names, size = vertices(board.size), board.size
    row, column = divmod(names.index(point), size)
    places = [(row + r, column + c) for r, c in steps]
    return [names[r * size + c] for r, c in places if 0 <= r < size and 0 <= c < size]


def chain(board, point):
    stones = [point]
    for stone in stones:
        stones += [x for x in near(board, stone) if board[x] == board[point] and x not in stones]
    return frozenset(stones)


def liberties(board, point):
    return {x for stone in chain(board, point) for x in near(board, stone) if not board[x]}


def played(board, move):
    """With simple ko. None if the move is illegal."""
    try:
        return board.play(move, superko=False)
    except ValueError:
        return None


def is_eye(board, point, rule="standard", limit=2):
    sides = near(board, point)
    if any(board[x] != board.mover for x in sides):
        return False
    corners = near(board, point, CORNERS)
    false = 2 * sum(board[x] == other(board.mover) for x in corners) >= len(corners)
    if rule == "standard":
        return not false
    counts = [len(liberties(board, x)) for x in sides]
    may_fill = {
        "solid": True,
        "shared": len(set().union(*(liberties(board, x) for x in sides))) > limit,
        "each": min(counts) > limit,
        "atari": min(counts) == 1,
        "diagonals": false,
    }
    return len({chain(board, x) for x in sides}) == 1 or not may_fill[rule]


def playable(board, rule="standard"):
    empty = (x for x in vertices(board.size) if not board[x])
    return {x for x in empty if played(board, x) and not is_eye(board, x, rule)}


def random_game(size, seed):
    """Each position of it."""
    rng, board = random.Random(seed), Board(size)
    while not board.over and len(board.moves) < 3 * size * size:
        yield board
        empty = [x for x in vertices(size) if not board[x]]
        rng.shuffle(empty)
        moves = (x for x in empty if not is_eye(board, x) and played(board, x))
        board = played(board, next(moves, PASS))
