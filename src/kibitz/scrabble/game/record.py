"""The record of a game: its players, and the tree of its events."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from kibitz.core.errors import InputError, whole_number
from kibitz.core.io import files
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.event import TURNS, Event
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.formats.game_file import GameFile
from kibitz.scrabble.formats.gcg import writing
from kibitz.scrabble.formats.gcg.conventions import values
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.reading import lexicon_in, read_game
from kibitz.scrabble.game.tree import Node
from kibitz.scrabble.position.position import Position, raw_of
from kibitz.scrabble.position.state import Ply, State, state_of
from kibitz.scrabble.rules.catalogue import TILE_SETS
from kibitz.scrabble.rules.drawing import board_text
from kibitz.scrabble.rules.layout import is_super
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.setting import Setting, Stated, UserChoices, resolve
from kibitz.words import sources
from kibitz.words.alphabet import codec

LARGEST_FILE = 5 * files.MEGABYTE
USUAL_NAMES = ("Player 1", "Player 2")


class GameRecord:
    """A game from a GCG file. Without `rules`, they are those that it names, or that fit it best.

    Its members describe the main line; `root` and `node` lead to the tree, which can be edited.
    No word is checked. Raises `FileFormatError`, with the line.
    """

    def __init__(self, path: files.PathLike, rules: Rules | None = None) -> None:
        data = files.read_bytes(path, LARGEST_FILE, "a game")
        self._read(data, str(path), UserChoices().with_rules(rules))

    @classmethod
    def from_text(cls, text: str, rules: Rules | None = None, *, name: str = "the game") -> Self:
        record = cls.__new__(cls)
        record._read(text.encode(errors="replace"), name, UserChoices().with_rules(rules))
        return record

    @classmethod
    def new(
        cls, position: Position | str | None = None, names: Sequence[str] = USUAL_NAMES
    ) -> Self:
        """An empty score sheet. The mover of the `position` is seat 0."""
        start = position if isinstance(position, Position) else Position(position)
        if len(names) != 2 or not all(isinstance(name, str) for name in names):
            raise InputError(f"a game has two players' names, not {names!r}")
        record = cls.__new__(cls)
        record._root = tree.root_of(state_of(raw_of(start), start.rules, Regulations()))
        record._name, record._warnings, record._header = "the game", [], []
        record._players = {seat: (names[seat], names[seat]) for seat in (0, 1)}
        if lexicon := cgp.operations(raw_of(start).operations).get("lex"):
            record._header.append(lexicon_pragma(lexicon))
        return record

    @property
    def rules(self) -> Rules:
        return tree.state_at(self._root).rules

    @property
    def players(self) -> tuple[str, str]:
        """Their nicknames."""
        return self._players[0][0], self._players[1][0]

    @property
    def names(self) -> tuple[str, str]:
        return self._players[0][1] or self.players[0], self._players[1][1] or self.players[1]

    @property
    def lexicon(self) -> str | None:
        """The word list that the game names."""
        return lexicon_in(self._header)

    @property
    def root(self) -> Node:
        return self._root

    @property
    def end(self) -> Node:
        """The last node of the main line."""
        return [self._root, *self._root.main_line()][-1]

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(node.event for node in self._root.main_line())

    @property
    def turns(self) -> int:
        return tree.state_at(self.end).turns

    @property
    def scores(self) -> tuple[int, int]:
        """The last totals."""
        return self.end.scores

    @property
    def result(self) -> float | None:
        """Seat 0's share of the win: 1, 0.5 or 0. None if the game is not finished."""
        return tree.state_at(self.end).result

    @property
    def finished(self) -> bool:
        return self.result is not None

    @property
    def warnings(self) -> list[str]:
        found = [(f"line {number}", number, words) for number, words in self._warnings]
        for number, node in enumerate(self._root.main_line(), 1):
            line = node.event.line
            place = f"line {line}" if line else f"event {number}"
            found += [(place, line or number, words) for words in _problems(node)]
        found.sort(key=lambda warning: warning[1])
        return list(dict.fromkeys(f"{place}: {words}" for place, _, words in found))

    def node(self, turn: int) -> Node:
        """The node of a turn of the main line. Turns count from 1."""
        whole_number("the turn", turn, 1, max(self.turns, 1))
        for node in self._root.main_line():
            if node.event.turn == turn:
                return node
        raise InputError("the game has no turn yet")

    def position(self, turn: int | None = None) -> Position:
        """What the mover saw before a turn; by default, after the last one.

        Raises `PositionError` if the record has more of some tile than the set does.
        """
        last = self.turns + 1
        turn = last if turn is None else whole_number("the turn", turn, 1, last)
        try:
            return (self.end if turn == last else self.node(turn).parent or self._root).position
        except PositionError as error:
            raise PositionError(f"turn {turn}: {error}") from None

    def to_gcg(self, notes: Mapping[int, str] | None = None) -> str:
        """The main line, as GCG has no variations. `notes` are added after the turns so numbered,
        in place of any that start with the same word and a colon."""
        return gcg_of(self.end, self._players, self._header, notes or {})

    def __str__(self) -> str:
        return board_text(self.rules.layout, self.rules.tiles, tree.state_at(self.end).board)

    def __repr__(self) -> str:
        (first, second), (one, two) = self.players, self.scores
        return f"<GameRecord: {first!r} {one}, {second!r} {two}>"

    def _read(self, data: bytes, name: str, choices: UserChoices) -> None:
        reading = read_game(data, name, choices)
        self._root, self._name = reading.root, name
        self._players, self._header = reading.file.players, reading.file.header
        self._warnings = reading.file.warnings + reading.warnings


def _problems(node: Node) -> Iterator[str]:
    event = node.event
    yield from (fault.text for fault in tree.faults_at(node))
    if event.adjustment and event.score + event.adjustment != event.computed:
        added_up = event.total - event.adjustment
        yield f"the total is recorded as {event.total}, and comes to {added_up}"


# For Kibitz's own packages.


def open_record(path: files.PathLike, choices: UserChoices) -> GameRecord:
    return read_record(files.read_bytes(path, LARGEST_FILE, "a game"), str(path), choices)


def read_record(data: bytes, name: str, choices: UserChoices) -> GameRecord:
    record = GameRecord.__new__(GameRecord)
    record._read(data, name, choices)
    return record


def setting_for(record: GameRecord, choices: UserChoices) -> Setting:
    """That in which a game is judged: its own rules, and the word list that it resolves to."""
    return resolve(replace(choices, rules=vars(record.rules)), Stated(record.lexicon))


def name_of(record: GameRecord) -> str:
    """Its file's, for messages."""
    return record._name


def header_of(record: GameRecord) -> list[str]:
    return list(record._header)


def file_warnings(record: GameRecord) -> list[str]:
    """Those that are about the file, and not about an event as it now stands."""
    return [f"line {number}: {words}" for number, words in record._warnings]


def problems_of(node: Node) -> list[str]:
    return list(_problems(node))


def plies_of(record: GameRecord) -> list[Ply]:
    """The turns of the main line, each with its state in hindsight."""
    plies: list[Ply] = []
    for node in record.root.main_line():
        ply, event = tree.state_at(node).last, node.event
        if ply and event.kind == "withdrawn":
            plies[-1] = plies[-1]._replace(withdrawn=True)
        elif ply and node.parent and event.kind in TURNS:
            is_known = ply.before.is_whole(event.seat)
            plies.append(ply if is_known else ply._replace(before=tree.in_hindsight(node.parent)))
    return plies


def lexicon_pragma(name: str) -> str:
    is_file = Path(name).suffix.lower() in (".txt", ".kwg", ".dawg", ".csv") or "/" in name
    return f"#lexicon {'_'.join((Path(name).stem if is_file else name).split())}"


def with_lexicon(header: Sequence[str], name: str) -> list[str]:
    """A header that names this word list, in the spelling that it had if it did already."""
    named = lexicon_in(list(header))
    if named and sources.name_key(named) == sources.name_key(name):
        return list(header)
    return [lexicon_pragma(name), *(x for x in header if not values([x], "lexicon"))]


def gcg_of(
    end: Node,
    players: dict[int, tuple[str, str]],
    header: Sequence[str],
    notes: Mapping[int, str],
) -> str:
    """The line that leads to a node."""
    nodes = [end]
    while nodes[-1].parent:
        nodes.append(nodes[-1].parent)
    start = tree.state_at(nodes.pop())
    if any(start.board) or any(start.scores):
        raise InputError("a game that began from a position cannot be written as GCG")
    events = [_as_written(node, notes) for node in reversed(nodes)]
    header = [*header, *_rule_pragmas(start.rules, header)]
    if events:
        events[-1] = replace(events[-1], pragmas=_with_next_rack(end, events[-1].pragmas))
    else:
        header = list(_with_next_rack(end, header))
    return writing.write(GameFile(players, header, events), start.rules.tiles.alphabet)


def _as_written(node: Node, notes: Mapping[int, str]) -> Event:
    """Other programs need a rack on each line, so it is given as fully as it is known."""
    event, state = node.event, tree.state_at(node)
    if event.kind in TURNS and state.last and not state.last.before.is_whole(event.seat):
        assert node.parent
        is_main = node.parent.variations[0] is node
        before = tree.in_hindsight(node.parent) if is_main else state.last.before
        event = replace(event, rack=_rack(before, event.seat))
    elif event.kind in TURNS and state.last:
        event = replace(event, rack=_rack(state.last.before, event.seat))
    elif event.kind == "withdrawn" and node.parent and node.parent.event.kind == "play":
        event = replace(event, rack=_as_written(node.parent, {}).rack)
    elif event.kind in ("challenge", "time") and not event.rack:
        # Quackle needs a rack, and MAGPIE needs it to be off the board, even after going out.
        known = tree.in_hindsight(node)
        holder = event.seat if known.sizes[event.seat] else 1 - event.seat
        event = replace(event, rack=_rack(known, holder))
    if event.turn and event.turn in notes:
        note = " ".join(notes[event.turn].split())
        label, colon, _ = note.partition(": ")
        kept = (x for x in event.notes if not (colon and x.startswith(label + colon)))
        event = replace(event, notes=(*kept, note))
    return event


def _with_next_rack(end: Node, pragmas: Sequence[str]) -> tuple[str, ...]:
    """With the rack that was stated for the mover, if they do not give it already."""
    state, rack = tree.state_at(end), tree.stated_racks(end)[end.mover]
    text, name = codec(state.rules.tiles.alphabet).exact(rack), f"rack{end.mover + 1}"
    given = values(pragmas, name) or values(pragmas, "incomplete")
    if not rack or (given and sorted(given[-1].upper()) == sorted(text)):
        return tuple(pragmas)
    kept = [x for x in pragmas if not values([x], name) and not values([x], "incomplete")]
    return *kept, f"#{'incomplete' if values(pragmas, 'incomplete') else name} {text}"


def _rack(state: State, seat: int) -> str:
    return codec(state.rules.tiles.alphabet).exact(state.racks[seat])


def _rule_pragmas(rules: Rules, header: Sequence[str]) -> list[str]:
    """Those that a header lacks, and that another reader would not assume."""
    stated = []
    if TILE_SETS.shipped(rules.tiles.name) not in (None, "english"):
        stated.append(("tile-distribution", rules.tiles.name))
    if is_super(rules.layout):
        stated.append(("board-layout", "SuperCrosswordGame"))
    return [f"#{name} {value}" for name, value in stated if not values(header, name)]
