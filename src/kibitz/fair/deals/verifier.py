"""Replay a deal's record, and hold it against what the players were given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.fair.deals import documents, schema
from kibitz.fair.deals.keys import check_signed
from kibitz.fair.deals.ledger import Chain, Ledger, listed
from kibitz.fair.deals.messages import Message, ProtocolError, digest
from kibitz.fair.deals.schema import check_shape
from kibitz.fair.deals.seat import check_slip


@dataclass
class Verification:
    """True if the record passed. `step` is the first that is wrong; 0 is the header."""

    verdict: str = "pass"  # or "fail"
    step: int | None = None
    error: str | None = None
    steps: int = 0  # how many were found right
    game: str | None = None
    host_key: str | None = None
    seats: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.verdict == "pass"


def verify(
    record: documents.Document,
    receipts: documents.Document | Iterable[documents.Document] = (),
    host_key: str | None = None,
) -> Verification:
    """Check a record against any players' receipts, and the host's public key if it is known.

    Each document is a dictionary or the path of a JSON file. One that is not what it should be
    raises `FileFormatError`; a record that is wrong inside gives the verdict "fail".
    """
    fields = documents.load(record, "record")
    given = [receipts] if isinstance(receipts, Mapping | str | PathLike) else receipts
    if host_key is not None and not schema.HASH.fullmatch(
        host_key := str(host_key).strip().lower()
    ):
        raise InputError(f"a host's key is 64 hex digits, not {quoted(host_key)}")
    replay = _Replay([_load_receipts(document, host_key) for document in given])
    try:
        replay.run(fields, host_key)
    except ProtocolError as error:
        result = replay.result
        result.verdict, result.step, result.error = "fail", replay.step, f"{replay.place}: {error}"
    return replay.result


def _load_receipts(document: documents.Document, host_key: str | None) -> Message:
    """Receipts are evidence only if the host signed them, so a player cannot frame a known host."""
    held = documents.load(document, "receipts", schema.Receipts)
    try:
        chain = Chain(held["header"])
        if host_key not in (None, chain.host_key):
            raise ProtocolError("they are not signed with the host's key")
        if held["seat"] not in chain.links:
            raise ProtocolError(f"there is no seat {quoted(held['seat'])}")
        for move in held["moves"]:
            chain.check(move["receipt"])
            chain.add(move["receipt"])
            if move["slip"]:
                check_slip(move["slip"], move["receipt"], chain.host_key)
    except ProtocolError as error:
        name = documents.name_of(document, "receipts")
        raise FileFormatError(f"{name}: these receipts are no evidence: {error}") from None
    return held


class _Replay:
    def __init__(self, held: list[Message]) -> None:
        self.held = held
        self.result = Verification()
        self.step, self.place = 0, "the top level"

    def run(self, record: Message, host_key: str | None) -> None:
        check_shape(record, schema.Record, "record")
        header, steps, ending = record["header"], record["steps"], record["ending"]
        self.place = "the header"
        self._header(header, host_key)
        self.place = "the secret"
        check_shape(ending, schema.Ending, "ending")
        if digest("secret", ending["secret"]) != header["commitment"]:
            raise ProtocolError("it is not the one that the host committed to")
        ledger = Ledger(header, ending["secret"])
        for self.step, step in enumerate(steps, 1):
            self.place = f"step {self.step}"
            self._step(ledger, step, is_last=self.step == len(steps))
        self.step = len(steps) + 1
        self.place = f"step {self.step}"
        for player in self.held:
            if len(player["moves"]) > len(steps):
                raise ProtocolError(f"it is missing, but {quoted(player['seat'])} has its receipt")
        self.place = f"the ending, after step {len(steps)}"
        check_signed(ending, schema.Ending, "ending", header["host_key"])
        if (ending["previous"], ending["drawn"]) != (ledger.chain.previous, self.result.steps):
            raise ProtocolError(f"the host signed for other steps, {ending['drawn']} drawn in all")
        self._say_what_is_unchecked(host_key)

    def _header(self, header: Message, host_key: str | None) -> None:
        result = self.result
        result.seats = list(Chain(header).links)
        result.game, result.host_key = header["game"], header["host_key"]
        result.items = list(header["items"])
        if host_key not in (None, header["host_key"]):
            raise ProtocolError(f"it is signed with another key, {header['host_key']}")
        for player in self.held:
            if differing := [x for x in header if header[x] != player["header"][x]]:
                message = (
                    f"it is not the one that {quoted(player['seat'])} was given; "
                    f"they differ in {', '.join(differing)}"
                )
                if "host_key" in differing:
                    message += ". Only the host's published key can show which is real"
                if "game" in differing:
                    message += ". Check that they are of the same game"
                raise ProtocolError(message)

    def _step(self, ledger: Ledger, step: Message, is_last: bool) -> None:
        check_shape(step, schema.Step, "step")
        ledger.fix(step["receipt"], step["hidden"])
        if step["links"] is None:
            if not is_last or step["drawn"] is not None:
                raise ProtocolError("it has no links")
            self.result.unchecked.append(
                f"Step {self.step} was never drawn, and may not have been agreed to: a player "
                "held back a link, or the host saw the draw and quit."
            )
        else:
            drawn = ledger.draw(step["receipt"], step["hidden"], step["links"])
            if drawn != step["drawn"]:
                stated = listed(step["drawn"] or [])
                raise ProtocolError(f"the record draws {stated}, but {listed(drawn)} was due")
        for player in self.held:
            self._compare(step, player)
        if step["links"] is not None:
            self.result.steps += 1

    def _compare(self, step: Message, player: Message) -> None:
        who = quoted(player["seat"])
        if self.step > len(player["moves"]):
            # Its link shows that the player agreed to something, but not to what.
            if step["links"] is not None and self.step == len(player["moves"]) + 1:
                self.result.unchecked.append(f"The receipts of {who} stop before step {self.step}.")
            return
        move = player["moves"][self.step - 1]
        if move["receipt"] != step["receipt"]:
            raise ProtocolError(f"{who} was given another receipt for it")
        if move["slip"] and move["slip"]["items"] != step["drawn"]:
            raise ProtocolError(
                f"{who} was dealt {listed(move['slip']['items'])}, "
                f"but {listed(step['drawn'] or ['nothing'])} was due"
            )
        if not move["slip"] and step["drawn"] and step["receipt"]["seat"] in (None, player["seat"]):
            self.result.unchecked.append(f"{who} has no slip for the draw at step {self.step}.")

    def _say_what_is_unchecked(self, host_key: str | None) -> None:
        unchecked = self.result.unchecked
        absent = [x for x in self.result.seats if all(x != player["seat"] for player in self.held)]
        if not self.held:
            unchecked.append(
                "Without a player's receipts, nothing shows that this is the deal that was played: "
                "a host can make up a record that agrees with itself."
            )
        elif absent:
            unchecked.append(
                f"Without the receipts of {', '.join(map(quoted, absent))}, nothing shows that "
                "they were handed the draws that the record gives them."
            )
        if host_key is None:
            unchecked.append("Without the host's published key, nothing shows who signed it.")
