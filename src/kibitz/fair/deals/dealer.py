"""The host's side of a verifiable deal."""

import json
import secrets
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Self

from kibitz.core.errors import FileFormatError, expect, quoted
from kibitz.fair.deals import documents, schema
from kibitz.fair.deals.keys import HostKey, sign
from kibitz.fair.deals.ledger import Ledger
from kibitz.fair.deals.messages import Message, ProtocolError, digest, keyed, unsigned
from kibitz.fair.deals.schema import check_shape


class _State(schema.Model):
    header: schema.Header
    secret: schema.Hash
    steps: schema.List[schema.Step]
    finished: schema.Count


class Dealer:
    """Deals `items` to `seats`, which maps each player's name to its commitment.

    Send every player `header`. Then for each move: `fix` it, send each player its message, and
    `draw` with the links that come back. Messages are plain dictionaries, ready for JSON.
    """

    def __init__(
        self, items: Iterable[str], seats: Mapping[str, str], key: HostKey, game: str | None = None
    ) -> None:
        expect("seats", seats, Mapping, "a dictionary from names to commitments")
        expect("the key", key, HostKey, "a HostKey, such as HostKey.open(FILE)")
        secret = secrets.token_hex(32)
        header = {
            "game": secrets.token_hex(8) if game is None else game,
            "host_key": key.public,
            "commitment": digest("secret", secret),
            "seats": [{"name": name, "commitment": end} for name, end in seats.items()],
            "items": list(items),
        }
        check_shape(header, schema.HeaderBody, "header")
        self._start(sign(key, "header", header), secret, key)

    def _start(self, header: Message, secret: str, key: HostKey) -> None:
        self._header, self._secret, self._key = header, secret, key
        self._ledger = Ledger(header, secret)
        self._steps: list[Message] = []
        self._finished = False

    @property
    def header(self) -> Message:
        return deepcopy(self._header)

    def __len__(self) -> int:
        """How many items are in the bag, once the last move fixed is drawn."""
        return self._ledger.chain.left

    def hand(self, seat: str | None) -> list[str]:
        """What a seat holds, sorted. None is the table."""
        if seat not in self._ledger.hands:
            raise ProtocolError(f"there is no seat {quoted(str(seat))}")
        return sorted(self._ledger.hands[seat].elements())

    def fix(
        self,
        seat: str | None,
        *,
        play: Iterable[str] = (),
        discard: Iterable[str] = (),
        exchange: Iterable[str] = (),
        draw: int = 0,
        note: str = "",
    ) -> dict[str, Message]:
        """Fix a move for good. Returns the message for each seat; only the mover's has secrets.

        `play` is spent face up and `discard` face down. The seat draws `draw` items and one for
        each of `exchange`, which then go back. Seat None is the table, whose draws all may see.
        """
        self._check_open()
        if self._waiting:
            raise ProtocolError(f"move {len(self._steps)} is fixed, and still waits for its links")
        number = len(self._steps) + 1
        salt = keyed(self._secret, "salt", number)
        hidden = {"salt": salt, "discard": list(discard), "exchange": list(exchange)}
        check_shape(hidden, schema.Hidden, "the move")
        receipt = {
            "number": number,
            "previous": self._ledger.chain.previous,
            "seat": seat,
            "note": note,
            "play": list(play),
            "discard": len(hidden["discard"]),
            "exchange": len(hidden["exchange"]),
            "draw": draw,
            "hidden": digest("hidden", hidden),
        }
        check_shape(receipt, schema.ReceiptBody, "the move")
        self._fix(sign(self._key, "receipt", receipt), hidden)
        return self.waiting

    def _fix(self, receipt: Message, hidden: Message) -> None:
        self._ledger.fix(receipt, hidden)
        self._steps.append({"receipt": receipt, "hidden": hidden, "links": None, "drawn": None})

    @property
    def waiting(self) -> dict[str, Message]:
        """What `fix` returned, to send again, until that move is drawn."""
        if not self._waiting:
            return {}
        receipt, hidden = self._steps[-1]["receipt"], self._steps[-1]["hidden"]
        return {
            seat: deepcopy(
                {"receipt": receipt, "hidden": hidden if seat == receipt["seat"] else None}
            )
            for seat in self._ledger.chain.links
        }

    @property
    def fixed(self) -> int:
        """The number of the last move that was fixed."""
        return len(self._steps)

    def steps(self, after: int = 0) -> list[Message]:
        """As the record will have them, but for the first `after`. They show every hand."""
        return list(json.loads(json.dumps(self._steps[after:])))  # which is quicker than deepcopy

    def check_link(self, seat: str, link: str) -> None:
        """For a host that gets links one at a time: raises unless `draw` would take this one."""
        self._ledger.chain.check_link(seat, link)

    def draw(self, links: Mapping[str, str]) -> Message:
        """Draw for the fixed move. Returns a signed slip for the mover, with the new "items"."""
        self._check_open()
        if not self._waiting:
            raise ProtocolError("no move is waiting for its draw")
        for seat in self._ledger.chain.links:
            if seat not in links:
                raise ProtocolError(f"the link of {quoted(seat)} is missing")
        self._draw([links[seat] for seat in self._ledger.chain.links])
        return self.slip(len(self._steps))

    def _draw(self, links: list[str]) -> None:
        step = self._steps[-1]
        drawn = self._ledger.draw(step["receipt"], step["hidden"], links)
        step.update(links=links, drawn=drawn)

    def slip(self, number: int) -> Message:
        """What `draw` returned for a move, to send again."""
        if number not in range(1, self._drawn + 1):
            raise ProtocolError(f"move {number!r} has not been drawn")
        step = self._steps[number - 1]
        receipt = digest("receipt", unsigned(step["receipt"]))
        slip = {"number": number, "receipt": receipt, "items": list(step["drawn"])}
        return sign(self._key, "slip", slip)

    def finish(self) -> Message:
        """End the deal, and return its record. That reveals the secret, so no move can follow."""
        self._finished = True
        ending = {
            "previous": self._ledger.chain.previous,
            "drawn": self._drawn,
            "secret": self._secret,
        }
        ending = sign(self._key, "ending", ending)
        return documents.new("record", header=self._header, steps=self._steps, ending=ending)

    def state(self) -> Message:
        """All that `restore` needs. It holds the secret: store it after each call, privately."""
        return documents.new(
            "dealer",
            header=self._header,
            secret=self._secret,
            steps=self._steps,
            finished=int(self._finished),
        )

    @classmethod
    def restore(cls, state: documents.Document, key: HostKey) -> Self:
        expect("the key", key, HostKey, "a HostKey, such as HostKey.open(FILE)")
        fields = deepcopy(documents.load(state, "dealer", _State))
        if fields["header"]["host_key"] != key.public:
            raise ProtocolError("this deal was begun with another host key")
        dealer = cls.__new__(cls)
        try:
            if digest("secret", fields["secret"]) != fields["header"]["commitment"]:
                raise ProtocolError("the secret is not the one committed to")
            dealer._start(fields["header"], fields["secret"], key)
            for step in fields["steps"]:
                dealer._fix(step["receipt"], step["hidden"])
                if step["links"] is not None:
                    dealer._draw(step["links"])
        except ProtocolError as error:
            raise FileFormatError(f"{documents.name_of(state, 'dealer')}: {error}") from None
        dealer._finished = bool(fields["finished"])
        return dealer

    @property
    def _waiting(self) -> bool:
        return bool(self._steps) and self._steps[-1]["links"] is None

    @property
    def _drawn(self) -> int:
        return len(self._steps) - 1 if self._waiting else len(self._steps)

    def _check_open(self) -> None:
        if self._finished:
            raise ProtocolError("the deal is finished, and its secret is out")
