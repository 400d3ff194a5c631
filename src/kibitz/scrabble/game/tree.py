"""A game as a tree of events. The first of a node's variations goes on with the main line.

A node's state holds what the events up to it have shown. Later events show more of the racks that
were held then, and `in_hindsight` adds that. A variation starts from the state in hindsight, so it
knows the racks that the main line knew.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from kibitz.core.errors import InputError, expect, suggestion, whole_number
from kibitz.scrabble.event import KINDS, TURNS, Event, Kind
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position, checked_position
from kibitz.scrabble.position.state import State, with_seat
from kibitz.scrabble.position.step import Fault, Step, misplaced, step
from kibitz.scrabble.rules.tiles import joined, without
from kibitz.words.alphabet import codec

_FARTHEST_SCORE = 10**7


class Node:
    """The game after an event; or at the root, before any. An edit that raises changes nothing."""

    __slots__ = ("_event", "_faults", "_parent", "_racks", "_state", "_variations")

    def __init__(self, parent: "Node | None", event: Event | None, state: State) -> None:
        self._parent, self._event, self._state = parent, event, state
        self._variations: list[Node] = []
        self._faults: tuple[Fault, ...] = ()
        self._racks = b"", b""  # by seat, as they were stated to be after the event

    @property
    def event(self) -> Event:
        if self._event is None:
            raise InputError("the start of a game has no event")
        return self._event

    @property
    def parent(self) -> "Node | None":
        return self._parent

    @property
    def variations(self) -> tuple["Node", ...]:
        return tuple(self._variations)

    @property
    def scores(self) -> tuple[int, int]:
        """By seat."""
        return self._state.scores

    @property
    def mover(self) -> int:
        turns = (x.event.seat for x in self.main_line() if x.event.kind in TURNS)
        return next(turns, self._state.mover)

    @property
    def position(self) -> Position:
        """What the mover sees. Raises `PositionError` if it has more of some tile than the set."""
        return checked_position(in_hindsight(self).view(self.mover), self._state.rules)

    def main_line(self) -> Iterator["Node"]:
        """The nodes that follow this one, by the first variation of each."""
        node = self
        while node._variations:
            yield (node := node._variations[0])

    def add(
        self,
        move: Move | str = "",
        *,
        kind: Kind | None = None,
        seat: int | None = None,
        rack: str = "",
        score: int | None = None,
        notes: Iterable[str] = (),
    ) -> "Node":
        """Add an event after this one: as the main line if there is none, or else as a variation.

        Without a `kind`, the move is a play, an exchange or the pass. `score` is for one that the
        players got wrong, or that the rules do not give. Raises `InputError`, or one of its kinds.
        """
        return attach(self, _new_event(self, move, kind, seat, rack, score, notes), strict=True)

    def insert(
        self,
        move: Move | str = "",
        *,
        kind: Kind | None = None,
        seat: int | None = None,
        rack: str = "",
        score: int | None = None,
        notes: Iterable[str] = (),
    ) -> "Node":
        """As `add`, but whatever followed this event now follows the new one."""
        event = _new_event(self, move, kind, seat, rack, score, notes)
        with _editing(self):
            following, self._variations = self._variations, []
            node = attach(self, event, strict=True)
            _adopt(node, following)
            if node.event.score:
                _drop_adjustments(node)
        return node

    def replace(
        self,
        move: Move | str | None = None,
        *,
        rack: str | None = None,
        score: int | None = None,
        notes: Iterable[str] | None = None,
    ) -> None:
        """Correct this event. The later ones stay, and their scores and totals follow."""
        old, parent = self.event, self._parent
        assert parent
        new = replace(old, rack=old.rack if rack is None else _checked_rack(rack))
        if move is not None:
            was_only_the_move = rack is None and not _had_whole_rack(self)
            held = "" if was_only_the_move else new.rack
            new = replace(new, move=str(move), rack=held, score=0, computed=0, adjustment=0)
            new = replace(new, kind="play" if old.kind in TURNS else old.kind)
        if score is not None:
            new = replace(new, score=_checked_score(score), computed=None, adjustment=0)
        if notes is not None:
            new = replace(new, notes=_checked_notes(notes))
        with _editing(self):
            strict = move is not None or rack is not None
            self._event = step(parent._state, new, strict=strict).event
            if move is not None or score is not None:
                _drop_adjustments(self)

    def delete(self) -> None:
        """Take this event out, with its withdrawal if it came off. Whatever followed it now
        follows its parent."""
        with _editing(self):
            siblings = _siblings(self)
            assert self._parent
            at = siblings.index(self)
            if self.event.score:
                _drop_adjustments(self)
            following: list[Node] = []
            for node in self._variations:
                following += node._variations if node.event.kind == "withdrawn" else [node]
            _adopt(self._parent, [*siblings[:at], *following, *siblings[at + 1 :]])

    def cut(self) -> None:
        """Take out this event and all that follow it."""
        with _editing(self):
            siblings = _siblings(self)
            _keep_racks(self)
            siblings.remove(self)

    def promote(self) -> None:
        """Make this the first of its parent's variations."""
        with _editing(self):
            siblings = _siblings(self)
            _keep_racks(self)
            siblings.sort(key=lambda node: node is not self)

    def set_rack(self, rack: str) -> None:
        """Say what the mover holds here, for a turn that is not yet recorded."""
        tiles = cgp.read_rack(_checked_rack(rack), codec(self._state.rules.tiles.alphabet))
        checked_position(cgp.RawPosition(self._state.board, (tiles, b"")), self._state.rules)
        state_racks(self, with_seat(self._racks, self.mover, tiles))

    def __repr__(self) -> str:
        return f"<Node: {' '.join(str(self._event or 'the start').split())}>"


# For Kibitz's own packages.


def root_of(state: State) -> Node:
    return Node(None, None, state)


def state_at(node: Node) -> State:
    return node._state


def faults_at(node: Node) -> tuple[Fault, ...]:
    return node._faults


def stated_racks(node: Node) -> tuple[bytes, bytes]:
    return node._racks


def state_racks(node: Node, racks: tuple[bytes, bytes]) -> None:
    node._racks = racks


def attach(parent: Node, event: Event, *, strict: bool) -> Node:
    state = _state_for_child(parent, is_main_line=not parent._variations)
    return append(parent, step(state, event, strict=strict))


def append(parent: Node, done: Step) -> Node:
    """`done` is a step from the parent's state."""
    node = Node(parent, done.event, done.state)
    node._faults = done.faults
    parent._variations.append(node)
    return node


def detach(node: Node) -> None:
    """Take back a variation that has only just been added."""
    _siblings(node).remove(node)


def detach_after(node: Node) -> None:
    node._variations = []


def in_hindsight(node: Node) -> State:
    """The state at a node, with what its main line shows of the racks that were then held."""
    state = _stated(node)
    for seat in 0, 1:
        for later, rack in enumerate(_later_racks(node, seat)):
            fits = len(rack) <= state.sizes[seat] and not without(state.racks[seat], rack)
            if fits or not later:
                state = state.with_rack(seat, rack)
    return state.with_deduced_racks()


def _later_racks(node: Node, seat: int) -> Iterator[bytes]:
    """Until a seat draws, its rack is the tiles that it goes on to play, and those it then has."""
    played = b""
    for later in node.main_line():
        event, state = later.event, later._state
        assert state.last or event.kind not in TURNS
        if event.seat == seat and event.kind in TURNS and state.last:
            yield joined(played, state.last.before.racks[seat])
            if event.kind in ("play", "exchange") and state.last.before.bag:
                return
            played = joined(played, state.last.used or b"")
        elif event.seat == seat and event.kind == "withdrawn" and state.last:
            if state.last.event is node._event:
                return
            played = without(played, state.last.used or b"")
    last = later if node._variations else node
    yield joined(played, _stated(last).racks[seat])


def _stated(node: Node) -> State:
    state = node._state
    for seat, rack in enumerate(node._racks):
        if rack:
            state = state.with_rack(seat, rack)
    return state


def _had_whole_rack(node: Node) -> bool:
    ply = node._state.last
    return bool(ply and ply.before.is_whole(ply.event.seat))


def _new_event(
    node: Node,
    move: Move | str,
    kind: Kind | None,
    seat: int | None,
    rack: str,
    score: int | None,
    notes: Iterable[str],
) -> Event:
    if kind is not None and kind not in KINDS:
        raise InputError(f"no kind of event is {kind!r}{suggestion(str(kind), KINDS)}")
    if kind is None and not move:
        raise InputError("give a move, or the kind of an event")
    if seat is None:
        state = node._state
        seat = 1 - state.mover if kind in ("withdrawn", "challenge", "out") else state.mover
    event = Event(whole_number("seat", seat, 0, 1), kind or "play", _checked_rack(rack), str(move))
    if score is not None:
        event = replace(event, score=_checked_score(score), computed=None)
    return replace(event, notes=_checked_notes(notes))


def _checked_score(score: int) -> int:
    return whole_number("the score", score, -_FARTHEST_SCORE, _FARTHEST_SCORE)


def _checked_rack(rack: str) -> str:
    expect("a rack", rack, str, "a string")
    return rack


def _checked_notes(notes: Iterable[str]) -> tuple[str, ...]:
    expect("the notes", notes, Iterable, "strings")
    return (notes,) if isinstance(notes, str) else tuple(map(str, notes))


def _siblings(node: Node) -> list[Node]:
    if node._parent is None or node not in node._parent._variations:
        raise InputError("this is the start of a game, or an event that has been taken out")
    return node._parent._variations


def _drop_adjustments(node: Node) -> None:
    """A player's later totals were written down for other scores, so now they follow from these."""
    for later in _walk(node):
        if later.event.seat == node.event.seat:
            later._event = replace(later.event, adjustment=0)


def _keep_racks(node: Node) -> None:
    """The main line is about to change, and the racks that it showed were held all the same."""
    assert node._parent
    node._parent._racks = in_hindsight(node._parent).racks


def _adopt(parent: Node, children: list[Node]) -> None:
    parent._variations = children
    for child in children:
        child._parent = parent


@contextmanager
def _editing(node: Node) -> Iterator[None]:
    """After the change, the whole tree is played again. If it cannot be, it is put back."""
    while node._parent:
        node = node._parent
    kept = [(x, {name: getattr(x, name) for name in Node.__slots__}) for x in _walk(node)]
    for x, _ in kept:
        x._variations = list(x._variations)  # so that the kept lists are not changed
    try:
        yield
        for later in list(_walk(node))[1:]:
            _replay(later)
    except BaseException:
        for x, parts in kept:
            for name, value in parts.items():
                setattr(x, name, value)
        raise


def _state_for_child(parent: Node, *, is_main_line: bool) -> State:
    return _stated(parent) if is_main_line else in_hindsight(parent)


def _replay(node: Node) -> None:
    parent = node._parent
    assert parent
    state = _state_for_child(parent, is_main_line=parent._variations[0] is node)
    try:
        node._event, node._state, node._faults = step(state, node.event, strict=False)
    except InputError as error:
        raise InputError(f"a later event would not fit: {error}") from None
    if problem := misplaced(state, node.event):
        node._faults += (Fault(problem, False),)


def _walk(root: Node) -> Iterator[Node]:
    """A main line comes whole before its variations, which need its hindsight."""
    starts = [root]
    while starts:
        for node in (first := starts.pop()), *first.main_line():
            yield node
            starts += node._variations[1:]
