"""Replay the nodes of a game on a board."""

import re
from dataclasses import replace

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.go.board import Board, before_move
from kibitz.go.points import PASS, IllegalMoveError, checked_size, rectangle, star_points, vertices
from kibitz.go.rules import Rules
from kibitz.go.sgf.nodes import Node, first
from kibitz.go.sgf.terms import terms_of

MOST_NODES = 5000


def replay(
    nodes: list[Node], name: str, rules: Rules | None, is_main: bool
) -> tuple[Board, bool, list[str]]:
    """The last board, whether its rules were assumed, and warnings.

    Few servers hold players to superko, so a repetition is let pass. So is a suicide under rules
    that are not known, such as Ing's, or in a variation of a game that names none.
    """
    number, warnings = 0, list[str]()
    place = name
    try:
        if len(nodes) > MOST_NODES:
            raise InputError(f"the line has more than {MOST_NODES:,} nodes")
        if (game := first(nodes, "GM")) not in ("", "1"):
            raise InputError(f"this is not a game of Go, as GM is {quoted(game)}")
        stated = first(nodes, "HA") or first(nodes[:1], "HD")
        handicap = int(stated) if re.fullmatch("[0-9]{1,3}", stated) else 0
        rules, komi, assumed = terms_of(nodes, handicap, rules, warnings)
        board = Board(_size(first(nodes, "SZ")), komi, rules=rules)
        may_allow_suicide = assumed and bool(first(nodes, "RU") or not is_main)
        if handicap > 1 and not _places_handicap(nodes):
            board = _with_handicap(board, handicap, warnings)
        for node in nodes:
            place = f"{name}, set-up " + (f"after move {number}" if number else "stones")
            board = _set_up(board, node, at_start=not number)
            for key, value in node.moves:
                number += 1
                place = f"{name}, move {number}, {'White' if key == 'W' else 'Black'}"
                move = _move(value, board.size)
                try:
                    board = board.play(move, key, superko=False)
                except IllegalMoveError:
                    if not may_allow_suicide:
                        raise
                    board = board.with_rules(replace(rules, suicide=True))
                    board = board.play(move, key, superko=False)
                    warnings.append(f"move {number} is a suicide, so its rules must allow that")
    except InputError as error:
        raise FileFormatError(f"{place}: {error}") from None
    return board.with_handicap(min(handicap, _head_start(board))), assumed, warnings


def _head_start(board: Board) -> int:
    """Black's stones when White first plays one."""
    plays = (n for n, (colour, x) in enumerate(board.moves, 1) if colour == "white" and x != PASS)
    return len(before_move(board, next(plays, len(board.moves) + 1)).stones("black"))


def first_move(node: Node, size: int) -> str:
    """Of a variation that has not been replayed. Empty if its first node has no sound one."""
    try:
        return _move(node.moves[0][1], size) if node.moves else ""
    except InputError:
        return ""


def _size(text: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,9})(\s*:\s*\1)?", text or "19")):
        raise InputError(f"the board must be a square, and SZ is {quoted(text)}")
    return checked_size(int(match[1]))


def _places_handicap(nodes: list[Node]) -> bool:
    """Whether Black's stones are set up, or played, before White's first move."""
    keys = (key for node in nodes for key in ("AB", "B", "W") if key in node)
    return next(keys, "W") != "W"


def _with_handicap(board: Board, handicap: int, warnings: list[str]) -> Board:
    cause = f"it gives a handicap of {handicap} but places no stones"
    try:
        points = star_points(board.size, handicap)
    except InputError:
        warnings.append(f"{cause}, and there are no usual points for them")
        return board
    warnings.append(f"{cause}, so they were put on the usual points, {' '.join(points)}")
    return board.set_up(black=points, mover="white")


def _set_up(board: Board, node: Node, at_start: bool) -> Board:
    black, white, empty = (
        [point for value in node.get(key) for point in _points(value, board.size)]
        for key in ("AB", "AW", "AE")
    )
    named = first([node], "PL").upper()
    mover = {"B": "black", "1": "black", "W": "white", "2": "white"}.get(named)
    if not mover and at_start and black and not white and not board.stones("white"):
        mover = "white"  # after a handicap
    return board.set_up(black, white, empty, mover) if black or white or empty or mover else board


def _points(value: str, size: int) -> list[str]:
    """A point, or a rectangle such as aa:cc."""
    return rectangle((_place(x, size) for x in value.split(":", 1)), size) if value else []


def _move(value: str, size: int) -> str:
    if value.lower() in ("", "tt", PASS):
        return PASS
    return vertices(size)[_place(value, size)]


def _place(value: str, size: int) -> int:
    if not re.fullmatch("[a-zA-Z]{2}", value):
        raise InputError(f"{quoted(value)} is not a point, which is two letters")
    column, down = (ord(letter) - ord("a") for letter in value.lower())
    if max(column, down) >= size:
        raise InputError(f"{quoted(value)} is off the {size}x{size} board")
    return (size - 1 - down) * size + column
