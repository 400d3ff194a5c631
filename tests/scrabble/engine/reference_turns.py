"""A turn's row, worked out from the public objects alone."""

import re
from unittest.mock import ANY

import pytest


def as_lists(arrays):
    """Each row, as a dict."""
    columns = zip(*(x.tolist() for x in arrays.values()), strict=True)
    return [dict(zip(arrays, row, strict=True)) for row in columns]


def plain_turn(engine, position, move):
    tiles = engine.rules.tiles
    names = ["?", *tiles.alphabet.letters]

    def code(tile):
        tile = tile.strip("[]")
        return names.index(tile.upper()) + 64 * tile.islower() if tile else 0

    def counts(text):
        codes = list(map(code, re.findall(r"\[.+?\]|.", text)))
        return [codes.count(x) for x in range(len(names))]

    def points(text):
        return sum(n * x for n, x in zip(counts(text), tiles.points, strict=True))

    board = [list(map(code, row)) for row in position.board]
    moved = [
        [code(tile), row, column]
        for row, line in enumerate(position.after(move).board)
        for column, tile in enumerate(line)
        if tile and not board[row][column]
    ] or [[code(tile), -1, -1] for tile in move.tiles]
    if position.bag_size:  # `leaves` has no value for a whole rack
        worth = None if move.kind == "pass" else engine.leaves[move.leave]
    else:
        worth = -2 * points(move.leave) - 10 if move.leave else 2 * points(position.unseen)
    return {
        "board": board,
        "rack": counts(position.rack),
        "unseen": counts(position.unseen),
        "move": moved + [[-1, -1, -1]] * (7 - len(moved)),
        "spread": position.scores[0] - position.scores[1],
        "score": move.score,
        "leave": counts(move.leave),
        "leave_value": ANY if worth is None else pytest.approx(worth, abs=1e-3),
    }
