"""A recorded game."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from kibitz.core.errors import InputError, whole_number
from kibitz.core.io import files
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.formats import gcg
from kibitz.scrabble.formats.cgp import Record
from kibitz.scrabble.position.position import Position, checked_position
from kibitz.scrabble.records.guessing import replayed
from kibitz.scrabble.records.replay import RecordedEvent, Replay, Step
from kibitz.scrabble.rules.catalogue import TILE_SETS
from kibitz.scrabble.rules.drawing import board_text
from kibitz.scrabble.rules.layout import is_super
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.words.alphabet import codec

LARGEST_FILE = 5 * files.MEGABYTE


class GameRecord:
    """A game from a GCG file. Without `rules`, they are those that it names, or that fit it best.

    No word list is used. Raises `FileFormatError`, with the line.
    """

    def __init__(self, path: files.PathLike, rules: Rules | None = None) -> None:
        data = files.read_bytes(path, LARGEST_FILE, "a game")
        self._replay = _read(data, str(path), vars(rules) if rules else {}, {})

    @classmethod
    def from_text(cls, text: str, rules: Rules | None = None, *, name: str = "the game") -> Self:
        record = cls.__new__(cls)
        record._replay = _read(
            text.encode(errors="replace"), name, vars(rules) if rules else {}, {}
        )
        return record

    @property
    def rules(self) -> Rules:
        return self._replay.rules

    @property
    def players(self) -> tuple[str, str]:
        """Their nicknames."""
        players = self._replay.sheet.players
        return players[0][0], players[1][0]

    @property
    def names(self) -> tuple[str, str]:
        players = self._replay.sheet.players
        return players[0][1] or players[0][0], players[1][1] or players[1][0]

    @property
    def lexicon(self) -> str | None:
        """The word list that the file names."""
        named = " ".join(gcg.values(self._replay.sheet.header, "lexicon")).split()
        return named[0] if named else None

    @property
    def events(self) -> tuple[RecordedEvent, ...]:
        return tuple(self._replay.events)

    @property
    def turns(self) -> int:
        return len(self._replay.steps)

    @property
    def scores(self) -> tuple[int, int]:
        """The last totals that were recorded."""
        return self._replay.totals[0], self._replay.totals[1]

    @property
    def finished(self) -> bool:
        replay = self._replay
        counted = any(x.kind in ("out", "rack") for x in replay.events)
        return counted or not all(replay.held) or replay.zeros >= self.rules.scoreless_limit

    @property
    def warnings(self) -> list[str]:
        found = sorted(self._replay.sheet.warnings + self._replay.warnings, key=lambda x: x[0])
        return [f"line {number}: {words}" for number, words in found]

    def position(self, turn: int | None = None) -> Position:
        """What the mover saw before a turn; by default, after the last one.

        Raises `PositionError` if the record has more of some tile than the set does.
        """
        steps, replay = self._replay.steps, self._replay
        turn = len(steps) + 1 if turn is None else whole_number("the turn", turn, 1, len(steps) + 1)
        record = steps[turn - 1].before if turn <= len(steps) else _last_view(replay)
        stated = [f"lm {_last_move(steps[turn - 2])};"] if turn > 1 else []
        if self.lexicon and ";" not in self.lexicon:
            stated.append(f"lex {self.lexicon};")
        try:
            return checked_position(record._replace(operations=" ".join(stated)), self.rules)
        except PositionError as error:
            raise PositionError(f"turn {turn}: {error}") from None

    def to_gcg(self, notes: Mapping[int, str] | None = None) -> str:
        """In the most widely read dialect. `notes` are added after the turns so numbered, in place
        of any that start with the same word and a colon."""
        sheet, nicks, totals, lines = self._replay.sheet, gcg.nicknames(self.players), [0, 0], []
        for line, event in zip(sheet.lines, self.events, strict=True):
            score = event.score
            if event.kind == "withdrawn" and event.total - totals[event.seat] == event.computed:
                score = event.computed
            added = [gcg.note(notes[event.turn or 0])] if notes and event.turn in notes else []
            labels = tuple(x.split(": ")[0] + ": " for x in added if ": " in x)
            kept = [x for x in line.pragmas if not x.startswith(labels)]
            rack = "" if event.kind == "out" else _best_known_rack(self._replay, event)
            changes: dict[str, Any] = {"nick": nicks[event.seat], "rack": rack, "move": event.move}
            lines.append(replace(line, **changes, score=score, pragmas=kept + added))
            totals[event.seat] = event.total
        players = {seat: (nicks[seat], self.names[seat]) for seat in (0, 1)}
        header = sheet.header + rule_pragmas(self.rules, sheet.header)
        return gcg.write(gcg.Sheet(players, header, lines))

    def __str__(self) -> str:
        return board_text(self.rules.layout, self.rules.tiles, self._replay.board)

    def __repr__(self) -> str:
        return "<GameRecord: {!r} {}, {!r} {}>".format(
            *sum(zip(self.players, self.scores, strict=True), ())
        )


def _read(data: bytes, name: str, given: Mapping[str, Any], usual: Mapping[str, Any]) -> Replay:
    return replayed(
        lambda alphabet: gcg.read(gcg.decode(data, name, alphabet), name), name, given, usual
    )


def _best_known_rack(replay: Replay, event: RecordedEvent) -> str:
    """Other readers need one. A withdrawal's is its play's, and a pass's is the next turn's."""
    own = [x for x in replay.steps if x.event.seat == event.seat]
    racks = [x.before.racks[0] for x in own if x.event is event]
    if event.kind == "withdrawn":
        racks = [x.before.racks[0] for x in own if x.event.line < event.line][-1:]
    elif event.kind == "pass" and not event.rack:
        racks = [x.before.racks[0] for x in own if x.event.line > event.line][:1]
    return codec(replay.rules.tiles.alphabet).exact(racks[0]) if racks else event.rack


def _last_view(replay: Replay) -> Record:
    seat = 1 - replay.steps[-1].event.seat if replay.steps else 0
    since = replay.sheet.lines[-1].pragmas if replay.steps else replay.sheet.header
    try:
        stated = gcg.values(since, "incomplete") + gcg.values(since, f"rack{seat + 1}")
        rack = replay.tiles("".join(stated[-1:]))
    except InputError:
        rack = b""
    return replay.view(seat, rack if len(rack) <= RACK_SIZE else b"")


def _last_move(step: Step) -> str:
    """As a CGP writes it, with no more than the opponent saw."""
    event = step.event
    if event.kind == "play":
        return "phony." * step.withdrawn + event.move.replace(" ", ".")
    if event.kind == "pass":
        return "pass"
    return f"ex.{event.move[1:] if step.used is None else len(step.used)}"


# For Kibitz's own packages.


def read_record(
    data: bytes, name: str, given: Mapping[str, Any], usual: Mapping[str, Any]
) -> GameRecord:
    """`given` arguments for `Rules` are certain, and `usual` ones are tried first."""
    record = GameRecord.__new__(GameRecord)
    record._replay = _read(data, name, given, usual)
    return record


def replay_of(record: GameRecord) -> Replay:
    return record._replay


def rule_pragmas(rules: Rules, header: list[str]) -> list[str]:
    """Those that a header lacks, and that another reader would not assume."""
    stated = []
    if TILE_SETS.shipped(rules.tiles.name) not in (None, "english"):
        stated.append(("tile-distribution", rules.tiles.name))
    if is_super(rules.layout):
        stated.append(("board-layout", "SuperCrosswordGame"))
    return [f"#{name} {value}" for name, value in stated if not gcg.values(header, name)]
