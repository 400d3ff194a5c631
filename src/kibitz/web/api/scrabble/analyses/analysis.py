"""An analysis, and the form in which it is stored.

It is a game's tree, with a number for each node that lasts through edits, so that an address or an
intent can name a place. A what-if is a place too: a node, with another rack for the mover. The
moves that are tried from it are that node's variations with that rack.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from kibitz.core.errors import InputError
from kibitz.scrabble import Event, Node, Position, Regulations, TileSet
from kibitz.scrabble.event import TURNS
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.record import USUAL_NAMES
from kibitz.scrabble.position.position import position_of
from kibitz.scrabble.position.reader import Reader
from kibitz.scrabble.position.state import state_of
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.web.server.store import NotFound
from kibitz.words import sources
from kibitz.words.alphabet import codec

MOST_PLACES = 4000
_EVENT = "kind", "seat", "rack", "move", "score", "computed", "adjustment", "notes", "pragmas"
_tile_set = lru_cache(16)(TileSet.from_text)


class Facts(BaseModel):
    """All but the tree."""

    start: str  # a CGP, whose mover is seat 0
    tiles: tuple[str, str]  # the set's text and name: a word list may be replaced or removed
    lexicon: str | None  # None leaves it to the CGP, which names a list that was not kept
    regulations: dict[str, Any] = {}
    title: str = ""
    names: tuple[str, str] = USUAL_NAMES
    nicknames: tuple[str, str] | None = None
    header: list[str] = []  # a GCG's pragmas
    file: str | None = None  # that it was read from
    warnings: list[str] = []  # about that file


class Line(BaseModel):
    id: int
    parent: int
    event: dict[str, Any]
    racks: tuple[str, str] = ("", "")  # as they were stated to be after the event


class Saved(BaseModel):
    version: Literal[1] = 1
    facts: Facts
    racks: tuple[str, str] = ("", "")  # stated at the start
    lines: list[Line] = []  # a main line comes whole before its variations
    what_ifs: dict[int, tuple[int, str]] = {}  # each one's node and rack
    at: int = 0  # the place of the last edit
    last_id: int = 0


class WhatIf(NamedTuple):
    node: Node
    rack: str


class Analysis:
    """Raises `InputError` if the lines cannot be played out."""

    def __init__(self, saved: Saved) -> None:
        self.facts, self.at, self._last_id = saved.facts.model_copy(), saved.at, saved.last_id
        words = sources.named(self.facts.lexicon) if self.facts.lexicon else None
        choices = UserChoices(words, {"tiles": _tile_set(*self.facts.tiles)})
        self.setting, raw = Reader(choices).read(self.facts.start)
        self.rules = self.setting.rules
        self.start = position_of(raw, self.rules)
        self.root = tree.root_of(state_of(raw, self.rules, Regulations(**self.facts.regulations)))
        self._state_racks(self.root, saved.racks)
        self._nodes = {0: self.root}
        for line in saved.lines:
            texts: dict[str, Any] = {x: tuple(line.event.get(x, ())) for x in ("notes", "pragmas")}
            node = tree.attach(self._nodes[line.parent], Event(**line.event | texts), strict=False)
            self._state_racks(node, line.racks)
            self._nodes[line.id] = node
        self._ids = {node: id for id, node in self._nodes.items()}
        self.what_ifs = {
            id: WhatIf(self._nodes[parent], rack) for id, (parent, rack) in saved.what_ifs.items()
        }

    def saved(self) -> Saved:
        nodes = set(ordered := list(self.walk()))
        lines = [
            Line(
                id=self.id_of(node),
                parent=self.id_of(node.parent),
                event={name: getattr(node.event, name) for name in _EVENT},
                racks=self._stated_racks(node),
            )
            for node in ordered
            if node.parent
        ]
        what_ifs = {
            id: (self.id_of(node), rack)
            for id, (node, rack) in self.what_ifs.items()
            if node in nodes
        }
        if len(lines) + len(what_ifs) > MOST_PLACES:
            raise InputError(f"a game may have {MOST_PLACES:,} lines, with its variations")
        return Saved(
            facts=self.facts,
            racks=self._stated_racks(self.root),
            lines=lines,
            what_ifs=what_ifs,
            at=self.at,
            last_id=self._last_id,
        )

    def adopt(self, root: Node) -> None:
        """Take a tree that was read from a file, in place of an empty one with the same start."""
        self.root, self._nodes, self._ids = root, {0: root}, {root: 0}
        for node in self.walk():
            self.id_of(node)

    def walk(self) -> Iterator[Node]:
        starts = deque([self.root])
        while starts:
            for node in (first := starts.popleft()), *first.main_line():
                yield node
                starts += node.variations[1:]

    # Places

    def id_of(self, node: Node) -> int:
        if node not in self._ids:
            self._ids[node] = self._new_id()
            self._nodes[self._last_id] = node
        return self._ids[node]

    def has(self, place: int) -> bool:
        return place in self._nodes or place in self.what_ifs

    def node(self, place: int) -> Node:
        if not self.has(place):
            raise NotFound(f"the game has no line {place}")
        return self.what_ifs[place].node if place in self.what_ifs else self._nodes[place]

    def position(self, place: int) -> Position:
        """Raises `PositionError` if it has more of some tile than the set."""
        position, what_if = self.node(place).position, self.what_ifs.get(place)
        return position.with_rack(what_if.rack) if what_if else position

    def suppose(self, node: Node, rack: str) -> int:
        """The place of a what-if, which is made if need be."""
        for id, what_if in self.what_ifs.items():
            if what_if == (node, rack):
                return id
        self.what_ifs[self._new_id()] = WhatIf(node, rack)
        return self._last_id

    def branches(self, place: int) -> list[int]:
        """The places that follow one. The first goes on with its line, if the line does go on."""
        node = self.node(place)
        own = [self.id_of(x) for x in node.variations if self.before(x) == place]
        if place in self.what_ifs:
            return own
        return own + [id for id, what_if in self.what_ifs.items() if what_if.node is node]

    def before(self, node: Node) -> int:
        """The place that an event follows."""
        assert node.parent
        if node.parent.variations[0] is not node and node.event.kind in TURNS:
            for id, what_if in self.what_ifs.items():
                if what_if == (node.parent, node.event.rack):
                    return id
        return self.id_of(node.parent)

    def end_of(self, place: int) -> Node:
        """The last node of the line that goes through a place."""
        node = self.node(place)
        if place in self.what_ifs:
            with suppress(IndexError):
                node = self.node(self.branches(place)[0])
        return [node, *node.main_line()][-1]

    def _new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def _state_racks(self, node: Node, racks: tuple[str, str]) -> None:
        if any(racks):
            read = codec(self.rules.tiles.alphabet).loose_tiles
            tree.state_racks(node, (read(racks[0], "the rack"), read(racks[1], "the rack")))

    def _stated_racks(self, node: Node) -> tuple[str, str]:
        first, second = map(codec(self.rules.tiles.alphabet).exact, tree.stated_racks(node))
        return first, second


def facts_of(
    start: Position, lexicon: str | None, regulations: Regulations | None = None, **more: Any
) -> Facts:
    tiles, usual = start.rules.tiles, asdict(Regulations())
    changed = {x: y for x, y in asdict(regulations or Regulations()).items() if y != usual[x]}
    return Facts(
        start=start.cgp,
        tiles=(str(tiles), tiles.name),
        lexicon=lexicon,
        regulations=changed,
        **more,
    )
