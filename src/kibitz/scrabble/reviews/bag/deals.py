"""Which games have a deal's record, and whether it is true and is theirs.

A file's name proves nothing, so a record is found by what it dealt.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Literal, NamedTuple

from kibitz.core.errors import FileFormatError, InputError
from kibitz.fair import verify
from kibitz.fair.deals import documents, schema
from kibitz.fair.deals.messages import Message, ProtocolError
from kibitz.scrabble.game.record import GameRecord, plies_of
from kibitz.scrabble.rules.tiles import tile_names
from kibitz.words.alphabet import codec

Status = Literal["verified", "consistent", "failed", "none"]
_STATUSES: tuple[Status, ...] = "failed", "verified", "consistent", "none"
_OPENING = 3  # turns


class _Turn(NamedTuple):
    seat: int
    rack: tuple[str, ...]  # sorted
    note: str  # as in a receipt
    spent: tuple[str, ...] | None  # sorted; None if the game does not say


class _Record(NamedTuple):
    name: str
    document: Message
    turns: list[_Turn]


class Deals:
    """Records and receipts, in any order. What cannot be used is named in `notes`."""

    def __init__(self, named: Iterable[tuple[str, Message]]) -> None:
        self._notes: list[str] = []
        self._records: dict[Hashable, list[_Record]] = defaultdict(list)
        self._receipts: dict[str, list[Message]] = defaultdict(list)
        self._unused: dict[int, str] = {}
        for name, document in named:
            try:
                self._add(name, document)
            except InputError as error:
                self._notes.append(f"{name} is left out: {error}.")

    def _add(self, name: str, document: Message) -> None:
        if document.get("format") == "kibitz-receipts":
            header = documents.load(document, "receipts", schema.Receipts)["header"]
            self._receipts[header["game"]].append(document)
            return
        if document.get("format") != "kibitz-record":
            raise FileFormatError("it is neither a deal's record nor receipts")
        fields = documents.load(document, "record", schema.Record)
        try:
            schema.check_shape(fields["header"], schema.Header, "header")
            schema.check_shape(fields["steps"], list[schema.Step], "steps")
        except ProtocolError as error:
            raise FileFormatError(f"it fails verification, as {error}") from None
        record = _Record(name, document, list(_dealt(document)))
        self._unused[id(document)] = name
        for key in _keys(record.turns):
            self._records[key].append(record)

    def check(self, game: GameRecord, seat: int) -> tuple[Status, str]:
        """With the cause of a failure. Of several records, one that fails counts first."""
        turns = list(_played(game))
        results = [self._checked(record, game, turns, seat) for record in self._claim(turns)]
        return min(results, key=lambda x: _STATUSES.index(x[0]), default=("none", ""))

    def pass_over(self, game: GameRecord) -> None:
        """Its record is accounted for, even if the game is someone else's."""
        if self._unused:
            self._claim(list(_played(game)))

    def _claim(self, turns: list[_Turn]) -> list[_Record]:
        """The records of a game, which no longer count as unused."""
        found = {id(x.document): x for key in _keys(turns) for x in self._records.get(key, ())}
        for document in found:
            self._unused.pop(document, None)
        return list(found.values())

    @property
    def notes(self) -> list[str]:
        unused = (f"{name} is the record of none of these games." for name in self._unused.values())
        return [*self._notes, *unused]

    def _checked(
        self, record: _Record, game: GameRecord, turns: list[_Turn], seat: int
    ) -> tuple[Status, str]:
        header = record.document["header"]
        receipts = self._receipts.get(header["game"], [])
        try:
            result = verify(record.document, receipts)
        except FileFormatError as error:  # the receipts are no evidence, for or against
            self._notes.append(f"For {record.name}, {error}.")
            result, receipts = verify(record.document), []
        if not result:
            return "failed", f"its record is wrong at {result.error}"
        if Counter(header["items"]) != Counter(tile_names(game.rules.tiles)):
            return "failed", "its record's bag did not hold the game's tiles"
        if (number := _first_difference(turns, record.turns)) is not None:
            return "failed", f"its record has another rack or move at move {number}"
        is_witnessed = any(
            x["seat"] == result.seats[seat] and len(x["moves"]) >= result.steps for x in receipts
        )
        return "verified" if is_witnessed else "consistent", ""


def _played(game: GameRecord) -> Iterator[_Turn]:
    letters = codec(game.rules.tiles.alphabet)

    def named(tiles: bytes) -> tuple[str, ...]:
        return tuple(sorted(letters.plain(bytes([x])) for x in tiles))

    for ply in plies_of(game):
        kind, move = ply.event.kind, ply.event.move
        if kind != "lost turn":
            spent = () if ply.withdrawn else None if ply.used is None else named(ply.used)
            note = f"withdrawn {move}" if ply.withdrawn else move if kind == "play" else kind
            yield _Turn(ply.event.seat, named(ply.rack) if ply.has_rack else (), note, spent)


def _dealt(record: Message) -> Iterator[_Turn]:
    """Every step after the first two racks, so that a host can hide no second try in one."""
    seats = {x["name"]: number for number, x in enumerate(record["header"]["seats"])}
    racks: dict[int, Counter[str]] = defaultdict(Counter)
    for number, step in enumerate(record["steps"]):
        receipt, seat = step["receipt"], seats.get(step["receipt"]["seat"], -1)
        spent = sorted(receipt["play"] + step["hidden"]["exchange"] + step["hidden"]["discard"])
        if (number >= len(seats) or spent) and step["drawn"] is not None:
            yield _Turn(seat, tuple(sorted(racks[seat].elements())), receipt["note"], tuple(spent))
        racks[seat] -= Counter(spent)
        racks[seat] += Counter(step["drawn"] or ())


def _keys(turns: list[_Turn]) -> Iterator[Hashable]:
    """Either is enough, so that a game whose racks or moves were changed still meets its record."""
    if turns and all(x.rack for x in turns[:2]):
        yield tuple(x.rack for x in turns[:2])
    notes = tuple(x.note for x in turns[:_OPENING])
    if len(notes) == _OPENING and not {"pass", "exchange"} & {*notes}:
        yield notes


def _first_difference(played: list[_Turn], dealt: list[_Turn]) -> int | None:
    """A game that was forfeited may end in a play that was never drawn for."""
    for number, (ours, theirs) in enumerate(zip(played, dealt, strict=False), 1):
        spent = theirs.spent if ours.spent is None else ours.spent
        if ours._replace(rack=ours.rack or theirs.rack, spent=spent) != theirs:
            return number
    return None if 0 <= len(played) - len(dealt) <= 1 else min(len(played), len(dealt)) + 1
