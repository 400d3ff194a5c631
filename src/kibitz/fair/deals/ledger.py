"""What host, players and verifier must all agree on: the chain of receipts, and the draws."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

from kibitz.core.errors import quoted
from kibitz.fair.bag import Bag
from kibitz.fair.deals import schema
from kibitz.fair.deals.keys import check_signed
from kibitz.fair.deals.messages import Message, ProtocolError, digest, keyed, unsigned
from kibitz.fair.deals.schema import check_shape


class Chain:
    """The public side of a deal. `check` changes nothing; `add` follows it."""

    def __init__(self, header: Message) -> None:
        check_signed(header, schema.Header, "header", None)
        self.links = {seat["name"]: seat["commitment"] for seat in header["seats"]}
        if not self.links:
            raise ProtocolError("a deal needs at least one seat")
        if not len(header["seats"]) == len(self.links) == len(set(self.links.values())):
            raise ProtocolError("two seats have the same name, or the same commitment")
        self.host_key: str = header["host_key"]
        self.start = self.previous = digest("header", unsigned(header))
        self.number = 0
        self.left = len(header["items"])

    def check(self, receipt: Message) -> None:
        check_signed(receipt, schema.Receipt, "receipt", self.host_key)
        if receipt["number"] != self.number + 1:
            raise ProtocolError(f"receipt {receipt['number']} is where {self.number + 1} is due")
        if receipt["previous"] != self.previous:
            raise ProtocolError("the receipt does not follow from what came before it")
        if receipt["seat"] is not None and receipt["seat"] not in self.links:
            raise ProtocolError(f"there is no seat {quoted(receipt['seat'])}")
        if (wanted := receipt["draw"] + receipt["exchange"]) > self.left:
            raise ProtocolError(f"cannot draw {wanted:,}: the bag holds {self.left:,}")

    def check_link(self, seat: str, link: str) -> None:
        check_shape(link, schema.Hash, f"the link of {quoted(seat)}")
        if digest("link", link) != self.links.get(seat):
            raise ProtocolError(f"the link of {quoted(seat)} is not the next in its chain")

    def add(self, receipt: Message) -> None:
        self.previous = digest("receipt", unsigned(receipt))
        self.number += 1
        self.left -= receipt["draw"]


class Ledger:
    """The whole of a deal, given the host's secret. A refused step changes nothing."""

    def __init__(self, header: Message, secret: str) -> None:
        self.chain = Chain(header)
        self.hands: dict[str | None, Counter[str]] = {
            seat: Counter() for seat in (None, *self.chain.links)
        }
        self._secret = secret
        self._source = _StepSource()
        self._bag: Bag[str] = Bag(header["items"], self._source)

    def fix(self, receipt: Message, hidden: Message) -> None:
        self.chain.check(receipt)
        check_hidden(receipt, hidden)
        spend(self.hands[receipt["seat"]], receipt, hidden)
        self.chain.add(receipt)

    def draw(self, receipt: Message, hidden: Message, links: list[str]) -> list[str]:
        """The draw for the receipt last fixed. `links` are in the seats' order."""
        chain = self.chain
        if len(links) != len(chain.links):
            raise ProtocolError(f"{len(chain.links)} links are needed, and there are {len(links)}")
        for seat, link in zip(chain.links, links, strict=True):
            chain.check_link(seat, link)
        chain.links = dict(zip(chain.links, links, strict=True))
        self._source.start(keyed(self._secret, "draw", [chain.start, chain.number, links]))
        drawn = self._bag.draw(receipt["draw"] + receipt["exchange"])
        self._bag.put_back(hidden["exchange"])
        self.hands[receipt["seat"]].update(drawn)
        return drawn


def check_hidden(receipt: Message, hidden: Message) -> None:
    check_shape(hidden, schema.Hidden, "hidden")
    if digest("hidden", hidden) != receipt["hidden"]:
        raise ProtocolError("the hidden parts are not those that the receipt fixed")
    if any(len(hidden[part]) != receipt[part] for part in ("discard", "exchange")):
        raise ProtocolError("the receipt miscounts the items discarded or exchanged")


def spend(hand: Counter[str], receipt: Message, hidden: Message) -> None:
    """Take a move's items from a hand, if it holds them all."""
    spent = Counter(receipt["play"] + hidden["discard"] + hidden["exchange"])
    if lacking := spent - hand:
        who = "the table" if receipt["seat"] is None else quoted(receipt["seat"])
        split = all(len(x) == 1 for x in spent) and any(len(x) > 1 for x in hand)
        hint = "; give items in a list, as a string is taken letter by letter" if split else ""
        raise ProtocolError(
            f"{who} spends what it does not hold: {listed(lacking.elements())}{hint}"
        )
    hand -= spent


def listed(items: Iterable[str]) -> str:
    return quoted(" ".join(items))


class _StepSource:
    """Random numbers from a step's key: 32 bits at a time, less those that would cause a bias."""

    def start(self, key: str) -> None:
        self._words = (int(keyed(key, "word", index)[:8], 16) for index in count())

    def below(self, limit: int) -> int:
        return next(x % limit for x in self._words if x < (1 << 32) // limit * limit)
