"""A game as a tree of nodes, which keep every property as the file has it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from sgfmill import sgf_grammar

from kibitz.core.errors import FileFormatError, quoted
from kibitz.go.sgf.collection import VALUE

# sgfmill drops the lower-case letters of a name, which would leave nothing of these.
_SMALL_NAME = re.compile(rf"{VALUE}|(?<![A-Za-z])([a-z]{{1,64}})(?=\s*\[)", re.DOTALL)
_WIDTH = 79


@dataclass(eq=False, repr=False)
class Node:
    raw: dict[str, list[bytes]] = field(default_factory=dict)  # in UTF-8, with SGF's escapes
    children: list["Node"] = field(default_factory=list)

    @classmethod
    def of(cls, properties: Mapping[str, Sequence[str]]) -> Self:
        node = cls()
        for key, values in properties.items():
            node.put(key, *values)
        return node

    def __contains__(self, key: str) -> bool:
        return key in self.raw

    def get(self, key: str) -> list[str]:
        return [sgf_grammar.simpletext_value(x).decode().strip() for x in self.raw.get(key, [])]

    def put(self, key: str, *values: str) -> None:
        """With no values, it takes the property away."""
        self.raw[key] = [sgf_grammar.escape_text(x.encode(errors="replace")) for x in values]
        if not values:
            del self.raw[key]

    @property
    def moves(self) -> list[tuple[str, str]]:
        """Each is B or W, and a point. A node should have only one."""
        return [(key, value) for key in self.raw if key in ("B", "W") for value in self.get(key)]

    @property
    def comment(self) -> str:
        return "\n".join(sgf_grammar.text_value(x).decode() for x in self.raw.get("C", []))

    def add_comment(self, text: str) -> None:
        """After any that it has, unless that already says so."""
        if text not in self.comment:
            *others, last = self.raw.get("C", [b""])
            new = sgf_grammar.escape_text(text.encode(errors="replace"))
            self.raw["C"] = [*others, last + b"\n\n" + new if last else new]

    def walk(self) -> Iterator["Node"]:
        """Itself and all below it, in the order of the file."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


def first(nodes: list[Node], key: str) -> str:
    return next((node.get(key)[0] for node in nodes if key in node), "")


def variations(root: Node) -> dict[Node, range]:
    """The lines through each node. Lines are numbered from 1 in the order in which they end."""
    nodes, found = list(root.walk()), dict[Node, range]()
    number = sum(not node.children for node in nodes)
    for node in reversed(nodes):
        last = found[node.children[-1]][-1] if node.children else number
        number -= not node.children
        found[node] = range(number + 1, last + 1)
    return found


def line_of(root: Node, lines: Mapping[Node, range], variation: int) -> list[Node]:
    line = [root]
    while line[-1].children:
        line.append(next(x for x in line[-1].children if variation in lines[x]))
    return line


def parsed(game: str, name: str, first_line: int = 1) -> Node:
    data = _SMALL_NAME.sub(lambda found: found[1].upper() if found[1] else found[0], game).encode()
    try:
        tree = sgf_grammar.parse_sgf_game(data)
    except ValueError as error:
        raise FileFormatError(_explained(str(error), data, name, first_line)) from None
    root = Node(tree.sequence[0])
    sgf_grammar.make_tree(tree, root, lambda _, raw: Node(raw), lambda x, y: x.children.append(y))
    return root


def _explained(cause: str, data: bytes, place: str, first_line: int) -> str:
    tokens, end = sgf_grammar.tokenise(data)
    first_end = tokens.index(("D", b")")) if ("D", b")") in tokens else len(tokens)
    if cause.startswith("unexpected end"):
        rest = data[end:].decode().lstrip()
        line = first_line + data.count(b"\n") - rest.count("\n")
        cut = not rest or rest.startswith("[")
        cause = "the file is cut short" if cut else f"{quoted(rest[:20])} is not SGF"
        place = f"{place}, line {line}"
    elif misfit := re.search("I[ID]|DV", "".join(kind for kind, _ in tokens)):
        # sgfmill does not say where a name lacks its value, or a value its name.
        first_end = min(first_end, misfit.end() - 1)
    moves = sum(token in (("I", b"B"), ("I", b"W")) for token in tokens[:first_end])
    near = f"at or after move {moves}" if moves else "before the first move"
    return f"{place}, {near}: {cause}"


def serialised(root: Node) -> str:
    """sgfmill would sort the properties, and so the moves of a node that has several."""
    pieces, waiting = list[bytes](), list[Node | bytes]([b")", root, b"("])
    while waiting:
        if isinstance(node := waiting.pop(), bytes):
            pieces.append(node)
            continue
        written = [b"%s[%s]" % (key.encode(), b"][".join(x)) for key, x in node.raw.items()]
        pieces += [b";" + b"".join(written[:1]), *written[1:]]
        for child in reversed(node.children):
            waiting += [b")", child, b"("] if len(node.children) > 1 else [child]
    text = str(sgf_grammar.block_format([pieces[0] + pieces[1], *pieces[2:]], _WIDTH).decode())
    return text.lstrip()
