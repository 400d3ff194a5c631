"""A board's game as SGF."""

from collections.abc import Mapping
from string import ascii_lowercase

from kibitz import __version__
from kibitz.go.board import Board, Step, steps_of
from kibitz.go.points import place_of
from kibitz.go.sgf.nodes import Node, serialised


def sgf_of(
    board: Board, names: tuple[str, str], result: str, comments: Mapping[int, str] = {}
) -> str:
    """`comments` are by move, from 1."""
    facts = {"PB": names[0], "PW": names[1], "RE": result}
    root = {
        "FF": "4", "GM": "1", "CA": "UTF-8", "AP": f"Kibitz:{__version__}", "RU": "Chinese",
        "SZ": str(board.size), "KM": f"{board.komi:g}",
    } | {key: value for key, value in facts.items() if value}  # fmt: skip
    nodes, number = list[Node](), 0
    before = Step(bytes(board.size**2), "black")
    for step in steps_of(board):
        if step.move:
            colour, move = step.move
            number += 1
            node = {colour[0].upper(): [_letters(place_of(move, board.size), board.size)]}
            nodes.append(node | {"C": [comments[number]] if number in comments else []})
            if step.mover == colour:
                nodes.append({"PL": [step.mover[0].upper()]})
        else:
            nodes.append(_set_up(before, step, board.size))
        before = step
    if set(nodes[0]) == {"AB", "PL"} and len(nodes[0]["AB"]) > 1 and nodes[0]["PL"] == ["W"]:
        root["HA"] = str(len(nodes[0]["AB"]))
    nodes[0] |= {key: [value] for key, value in root.items()}
    return serialised(nodes)


def _set_up(before: Step, step: Step, size: int) -> Node:
    node: Node = {} if step == before else {"PL": [step.mover[0].upper()]}
    for at, (old, new) in enumerate(zip(before.stones, step.stones, strict=True)):
        if old != new:
            node.setdefault(("AE", "AB", "AW")[new], []).append(_letters(at, size))
    return node


def _letters(at: int | None, size: int) -> str:
    return "" if at is None else ascii_lowercase[at % size] + ascii_lowercase[size - 1 - at // size]
