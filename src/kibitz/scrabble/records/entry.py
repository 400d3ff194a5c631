"""A score sheet that is being written, line by line, from any position."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kibitz.core.errors import InputError, whole_number
from kibitz.scrabble.formats import cgp, gcg
from kibitz.scrabble.formats.cgp import Record
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.position import Position, checked_position, record_of
from kibitz.scrabble.records.record import GameRecord, rule_pragmas
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.words.alphabet import codec


@dataclass(frozen=True)
class Entry:
    """With no `score`, the rules give it. A move that `stood` is not refused for breaking them."""

    kind: gcg.Kind
    seat: int
    rack: str = ""
    move: str = ""
    score: int | None = None
    stood: bool = False
    notes: tuple[str, ...] = ()


class Row(NamedTuple):
    entry: Entry  # with its score
    total: int
    mover: int  # after it, and so whose position this is
    position: Position


def entries_of(record: GameRecord) -> list[Entry]:
    """Each score is what the recorded totals make it."""
    totals, entries = [0, 0], []
    for x in record.events:
        rack = record.position(x.turn).rack if x.turn else x.rack
        entries.append(Entry(x.kind, x.seat, rack, x.move, x.total - totals[x.seat], True, x.notes))
        totals[x.seat] = x.total
    return entries


class Sheet:
    """Seat 0 has the first rack and score of `start`."""

    def __init__(self, start: Position, entries: Sequence[Entry]) -> None:
        self._start, self._rules = record_of(start), start.rules
        self._codec = codec(start.rules.tiles.alphabet)
        self._board, racks, scores, self._zeros, _ = self._start
        self._held, self._totals, self._mover = list(racks), list(scores), 0
        self._before: tuple[bytes, int, bytes] = self._board, 0, b""  # the last play
        self.rows: list[Row] = []
        for number, entry in enumerate(entries):
            done = self._take(entry)
            self._totals[entry.seat] += done.score or 0
            following = next((x for x in entries[number + 1 :] if x.kind in gcg.TURNS), None)
            mover = following.seat if following else self._mover
            rack = cgp.read_rack(following.rack, self._codec) if following else self._held[mover]
            self.rows.append(
                Row(done, self._totals[entry.seat], mover, self._view(mover, rack, done))
            )

    def _view(self, seat: int, rack: bytes, last: Entry) -> Position:
        scores = self._totals[seat], self._totals[1 - seat]
        seen = f" lm {last.move.replace(' ', '.')};" * (last.kind == "play")
        stated = (cgp.lasting(self._start.operations) + seen).strip()
        record = Record(self._board, (rack, b""), scores, self._zeros, stated)
        return checked_position(record, self._rules)

    def _take(self, entry: Entry) -> Entry:
        if entry.kind in gcg.TURNS:
            entry, score = self._turn(entry)
        elif entry.kind == "withdrawn":
            last = self.rows[-1].entry if self.rows else None
            if not last or (last.kind, last.seat) != ("play", entry.seat):
                raise InputError("only the play that was just made can be challenged off")
            self._board, self._zeros, self._held[entry.seat] = self._before
            entry, score = replace(entry, rack=last.rack, move=last.move), -(last.score or 0)
        elif entry.kind in ("out", "rack"):
            tiles = self._codec.loose_tiles(entry.move, "the tiles that are left")
            if not tiles:
                raise InputError("name the tiles that are left")
            points = sum(self._rules.tiles.points[tile] for tile in tiles)
            entry = replace(entry, move=self._codec.exact(tiles))
            score = 2 * points if entry.kind == "out" else -points
        else:
            entry, score = replace(entry, move=""), 5 if entry.kind == "challenge" else -10
        rack = self._codec.exact(self._codec.loose_tiles(entry.rack, "the rack"))
        return replace(
            entry, rack=rack, score=score if entry.score is None else entry.score, stood=True
        )

    def _turn(self, entry: Entry) -> tuple[Entry, int]:
        """A rack that is not full may lack the tiles that are used."""
        rack, move = cgp.read_rack(entry.rack, self._codec), entry.move or "-"
        if move[0] == "-" and move[1:].isdecimal():
            whole_number(
                "the number of tiles exchanged", int(move[1:]), 1, 99 if entry.stood else RACK_SIZE
            )
            outcome = referee.Outcome(self._board, b"", 0, [], b"", move)
            rack_after = b""
        else:
            outcome = self._outcome(move, rack if len(rack) == RACK_SIZE else b"", entry.stood)
            rack = bytes(sorted(rack + without(outcome.used, rack)))
            rack = rack if len(rack) <= RACK_SIZE else outcome.used[:RACK_SIZE]
            rack_after = without(rack, outcome.used)
        kind: gcg.Kind = "play" if outcome.words else "pass" if outcome.text == "-" else "exchange"
        self._before = self._board, self._zeros + 1, rack
        self._board, self._zeros = outcome.board, 0 if outcome.words else self._zeros + 1
        self._held[entry.seat], self._mover = rack_after, 1 - entry.seat
        return replace(
            entry, kind=kind, rack=self._codec.exact(rack), move=outcome.text
        ), outcome.score

    def _outcome(self, move: str, rack: bytes, stood: bool) -> referee.Outcome:
        if not stood:
            return referee.judge(move, Record(self._board, (rack, b"")), self._rules)
        if move[0] != "-":
            return referee.place(move, self._board, self._rules)[0]
        used = self._codec.loose_tiles(move[1:], "the exchange")
        return referee.Outcome(self._board, b"", 0, [], used, f"-{self._codec.exact(used)}")

    def to_gcg(self, names: tuple[str, str], lexicon: str) -> str | None:
        """None unless it began on an empty board."""
        if any(self._start.board) or any(self._start.scores):
            return None
        names = " ".join(names[0].split()), " ".join(names[1].split())
        nicks, header = gcg.nicknames(names), [f"#lexicon {'_'.join(lexicon.split())}"]
        lines = [
            gcg.Line(nicks[x.seat], x.kind, x.rack, x.move, x.score or 0, total, 0,
                     list(map(gcg.note, x.notes)))
            for x, total, _, _ in self.rows
        ]  # fmt: skip
        players = {seat: (nicks[seat], names[seat]) for seat in (0, 1)}
        return gcg.write(gcg.Sheet(players, header + rule_pragmas(self._rules, []), lines))


def edited(position: Position, place: str, scores: tuple[int, int] | None) -> Position:
    """With a word put on the board outside any turn, or with other scores."""
    record = record_of(position)
    if place:
        outcome = referee.place(place, record.board, position.rules)[0]
        racks = without(record.racks[0], outcome.used), record.racks[1]
        record = record._replace(board=outcome.board, racks=racks)
    changed = record._replace(scores=scores or record.scores)
    return checked_position(
        changed._replace(operations=cgp.lasting(record.operations)), position.rules
    )
