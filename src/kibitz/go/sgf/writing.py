"""Make SGF's nodes from a board, and add lines to a tree."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from string import ascii_lowercase

from kibitz import __version__
from kibitz.go.board import Board, Step, steps_of
from kibitz.go.points import place_of
from kibitz.go.rules import AREA, CHINESE, spelled
from kibitz.go.sgf.nodes import Node

VERSION, LATEST = "KV", "2"  # a property of Kibitz's own, which files from 0.1.0 lack


def tree_of(board: Board) -> Node:
    facts = {
        "FF": "4", "GM": "1", "CA": "UTF-8", "AP": f"Kibitz:{__version__}", VERSION: LATEST,
        "SZ": str(board.size), **terms_of(board),
    }  # fmt: skip
    root, steps = Node.of({key: [value] for key, value in facts.items() if value}), steps_of(board)
    root.raw |= _set_up(Step(bytes(board.size**2), "black"), steps[0], board.size).raw
    graft(root, nodes_of(steps, board.size))
    return root


def terms_of(board: Board) -> dict[str, str]:
    """Without a handicap, Kibitz's usual rules are the Chinese ones."""
    rules = board.rules.title
    if board.rules == AREA:
        rules = spelled(AREA) if board.handicap else CHINESE.title
    return {"RU": rules, "KM": f"{board.komi:g}", "HA": str(board.handicap or "")}


def nodes_of(steps: Sequence[Step], size: int) -> list[Node]:
    """That lead from the first step to the last."""
    nodes = []
    for before, step in pairwise(steps):
        if step.move:
            nodes.append(move_node(*step.move, size))
            if step.mover == step.move[0]:
                nodes.append(Node.of({"PL": [step.mover[0].upper()]}))
        else:
            nodes.append(_set_up(before, step, size))
    return nodes


def move_node(colour: str, move: str, size: int) -> Node:
    return Node.of({colour[0].upper(): [_letters(place_of(move, size), size)]})


def graft(parent: Node, nodes: Iterable[Node]) -> Node:
    """Add a line after the other variations, as far as it is new. Returns its end."""
    for node in nodes:
        same = (x for x in parent.children if node.moves and _is_only(x, node.moves))
        if not (child := next(same, None)):
            parent.children.append(child := node)
        parent = child
    return parent


def _is_only(node: Node, moves: list[tuple[str, str]]) -> bool:
    return node.moves == moves and not any(key in node for key in ("AB", "AW", "AE"))


def fork_before(line: list[Node], number: int) -> Node:
    """The node from which another move can take the place of that one; or the line's last."""
    for at, node in enumerate(line):
        if number <= len(moves := node.moves):
            if at and _is_only(node, moves[:1]):
                return line[at - 1]
            # The moves share a node with the root, with set-up stones or with each other.
            parts = [Node.of({key: [value]}) for key, value in moves]
            node.put("B")
            node.put("W")
            parts[-1].children, node.children = node.children, []
            graft(node, parts)
            line[at + 1 : at + 1] = parts
            return line[at + number - 1]
        number -= len(moves)
    return line[-1]


def promote(root: Node, end: Node) -> None:
    """Make the line through a node the main one."""
    parents = {child: node for node in root.walk() for child in node.children}
    while parent := parents.get(end):
        parent.children.remove(end)
        parent.children.insert(0, end)
        end = parent


def _set_up(before: Step, step: Step, size: int) -> Node:
    found: dict[str, list[str]] = {} if step == before else {"PL": [step.mover[0].upper()]}
    for at, (old, new) in enumerate(zip(before.stones, step.stones, strict=True)):
        if old != new:
            found.setdefault(("AE", "AB", "AW")[new], []).append(_letters(at, size))
    return Node.of(found)


def _letters(at: int | None, size: int) -> str:
    return "" if at is None else ascii_lowercase[at % size] + ascii_lowercase[size - 1 - at // size]
