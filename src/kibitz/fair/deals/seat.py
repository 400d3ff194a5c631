"""A player's side of a verifiable deal."""

import secrets
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from typing import Self

from kibitz.core.errors import FileFormatError, quoted, whole_number
from kibitz.fair.deals import documents, schema
from kibitz.fair.deals.keys import check_signed
from kibitz.fair.deals.ledger import Chain, check_hidden, spend
from kibitz.fair.deals.messages import Message, ProtocolError, digest, unsigned
from kibitz.fair.deals.schema import check_shape


class _Move(schema.Model):
    play: schema.List[schema.Text]
    discard: schema.List[schema.Text]
    exchange: schema.List[schema.Text]


class _State(schema.Model):
    seat: schema.Text
    header: schema.Header | None
    moves: schema.List[schema.KeptMove]
    secret: schema.Hash
    links: schema.Count
    asked: _Move


class Seat:
    """One player in one deal, good for `moves` moves by all the players together.

    Run it on the player's own machine: a host that can read it can steer the draws.
    """

    def __init__(self, name: str, moves: int = 1000) -> None:
        check_shape(name, schema.Text, "a seat's name")
        self._start(name, secrets.token_hex(32), moves)

    def _start(self, name: str, secret: str, moves: int) -> None:
        self.name = name
        self._links = [secret]
        for _ in range(whole_number("the number of moves", moves, 1, schema.MOST_ITEMS)):
            self._links.append(digest("link", self._links[-1]))
        self._links.reverse()  # each is released after its own hash
        self._header: Message | None = None
        self._moves: list[Message] = []
        self._hand: Counter[str] = Counter()
        self.ask()

    @property
    def commitment(self) -> str:
        """Send this to the host."""
        return self._links[0]

    @property
    def hand(self) -> list[str]:
        return sorted(self._hand.elements())

    def join(
        self, header: Message, *, items: Iterable[str] | None = None, host_key: str | None = None
    ) -> None:
        """Accept the host's header. Give the `items` and `host_key` expected, to check them."""
        chain = Chain(header)
        if self._header not in (None, header):
            raise ProtocolError("this seat has joined another deal; make a new one for each")
        if chain.links.get(self.name) != self.commitment:
            raise ProtocolError(f"the header does not seat {quoted(self.name)} with its commitment")
        if items is not None and Counter(items) != Counter(header["items"]):
            raise ProtocolError("the header's items are not the ones expected")
        if host_key not in (None, chain.host_key):
            raise ProtocolError("the header is signed with another key than the one expected")
        if self._header is None:
            self._header, self._chain = deepcopy(header), chain

    def ask(
        self, *, play: Iterable[str] = (), discard: Iterable[str] = (), exchange: Iterable[str] = ()
    ) -> Message:
        """Say what this seat's next move spends. Returns those keywords, for `Dealer.fix`."""
        move = {"play": list(play), "discard": list(discard), "exchange": list(exchange)}
        check_shape(move, _Move, "the move")
        self._asked = move
        return deepcopy(move)

    def release(self, message: Message) -> str:
        """Check a receipt, keep it, and return the link for it. The same receipt may come twice.

        This checks the protocol. Whether the move fits the game's rules is the caller's to check
        first: whose turn it is, and how many items it draws.
        """
        if self._header is None:
            raise ProtocolError("this seat has not joined a deal")
        check_shape(message, schema.Offer, "the message")
        receipt, hidden = message["receipt"], message["hidden"]
        number: int = receipt["number"]
        if 0 < number <= len(self._moves) and receipt == self._moves[number - 1]["receipt"]:
            return self._links[number]
        self._chain.check(receipt)
        if number >= len(self._links):
            raise ProtocolError(f"this seat was made for {len(self._links) - 1:,} moves")
        if receipt["seat"] == self.name:
            check_hidden(receipt, hidden)
            spent = {**hidden, "play": receipt["play"]}
            if any(sorted(spent[part]) != sorted(self._asked[part]) for part in self._asked):
                hint = "" if any(self._asked.values()) else "; call ask() before a move that spends"
                raise ProtocolError(
                    f"receipt {number} is not the move that this seat asked for{hint}"
                )
        self._keep(receipt, hidden)
        return self._links[number]

    def _keep(self, receipt: Message, hidden: Message) -> None:
        if receipt["seat"] == self.name:
            spend(self._hand, receipt, hidden)
            self.ask()
        self._chain.add(receipt)
        self._moves.append(deepcopy({"receipt": receipt, "hidden": hidden, "slip": None}))

    def take(self, slip: Message) -> list[str]:
        """Check and keep the slip for this seat's draw, or the table's. Returns its items."""
        check_shape(slip, schema.Slip, "slip")
        if not 0 < slip["number"] <= len(self._moves):
            raise ProtocolError(f"this seat holds no receipt {slip['number']}")
        move = self._moves[slip["number"] - 1]
        check_slip(slip, move["receipt"], self._chain.host_key)
        if move["slip"] not in (None, slip):
            raise ProtocolError(f"the host has signed two draws for move {slip['number']}")
        if move["slip"] is None and move["receipt"]["seat"] == self.name:
            self._hand.update(slip["items"])
        move["slip"] = deepcopy(slip)
        return list(slip["items"])

    def receipts(self) -> Message:
        """What the host signed for this seat, for `verify`. It shows the seat's draws."""
        if self._header is None:
            raise ProtocolError("this seat has not joined a deal")
        return documents.new("receipts", seat=self.name, header=self._header, moves=self._moves)

    def state(self) -> Message:
        """All that `restore` needs. It holds the secret: store it after each call, privately."""
        return documents.new(
            "seat",
            seat=self.name,
            header=self._header,
            moves=self._moves,
            secret=self._links[-1],
            links=len(self._links) - 1,
            asked=self._asked,
        )

    @classmethod
    def restore(cls, state: documents.Document) -> Self:
        fields = documents.load(state, "seat", _State)
        seat = cls.__new__(cls)
        try:
            seat._start(fields["seat"], fields["secret"], fields["links"])
            if fields["header"] or fields["moves"]:
                seat.join(fields["header"])
            for move in fields["moves"]:
                receipt, hidden = move["receipt"], move["hidden"]
                if hidden:
                    seat.ask(
                        play=receipt["play"], **{x: hidden[x] for x in ("discard", "exchange")}
                    )
                seat.release({"receipt": receipt, "hidden": hidden})
                if move["slip"]:
                    seat.take(move["slip"])
        except ProtocolError as error:
            raise FileFormatError(f"{documents.name_of(state, 'seat')}: {error}") from None
        seat.ask(**fields["asked"])
        return seat


def check_slip(slip: Message, receipt: Message, host_key: str) -> None:
    check_signed(slip, schema.Slip, "slip", host_key)
    if (slip["number"], slip["receipt"]) != (
        receipt["number"],
        digest("receipt", unsigned(receipt)),
    ):
        raise ProtocolError(f"the slip is not for receipt {receipt['number']}")
    if len(slip["items"]) != receipt["draw"] + receipt["exchange"]:
        raise ProtocolError(f"the slip for receipt {receipt['number']} miscounts the draw")
