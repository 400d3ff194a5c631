"""Where a game's tiles come from: a bag, or a deal that the players can verify."""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

from kibitz.core.errors import InputError
from kibitz.fair import Bag, Source
from kibitz.words.alphabet import Codec

if TYPE_CHECKING:
    from kibitz.fair import Dealer, HostKey, Seat

_OTHER_MOVES = "the moves are not those that the deal has signed"


class Undrawn(InputError):
    """A turn is fixed in a receipt, and its links have not come."""

    def __init__(self) -> None:
        super().__init__(_OTHER_MOVES)


class BagSupply:
    signed_note = None

    def __init__(self, tiles: bytes, source: Source | None) -> None:
        self.bag = Bag(tiles, source)

    def copy(self) -> "BagSupply":
        twin = copy(self)
        twin.bag = copy(self.bag)
        return twin

    def __len__(self) -> int:
        return len(self.bag)

    def turn(
        self, seat: int, note: str, play: bytes = b"", exchange: bytes = b"", draw: int = 0
    ) -> bytes:
        """The tiles that a seat gets. The bag itself is told only how many."""
        return bytes(self.bag.exchange(exchange) if exchange else self.bag.draw(draw))


class DealSupply:
    def __init__(
        self,
        tiles: bytes,
        codec: Codec,
        seats: Sequence["Seat"],
        key: "HostKey | None",
        dealer: "Dealer | None",
    ) -> None:
        """The turns that a `dealer` has already dealt must be asked for again, in order."""
        from kibitz.fair import Dealer, HostKey

        if len({seat.name for seat in seats}) != len(seats) or len(seats) != 2:
            raise InputError("a verifiable game needs two seats, with different names")
        self._seats, self._codec = list(seats), codec
        commitments = {seat.name: seat.commitment for seat in seats}
        self.dealer = (
            Dealer(self._names(tiles), commitments, key or HostKey()) if dealer is None else dealer
        )
        if self.dealer.header["items"] != self._names(tiles):
            raise InputError("the deal was begun with other tiles")
        self.rewind((0, len(tiles)))
        for seat in seats:
            seat.join(self.dealer.header)

    def __len__(self) -> int:
        return self._left

    def mark(self) -> tuple[int, int]:
        return self._turns, self._left

    def rewind(self, mark: tuple[int, int]) -> None:
        """The turns that the dealer has fixed since the `mark` must be asked for again."""
        self._turns: int = mark[0]
        self._left: int = mark[1]
        self._dealt = self.dealer.steps(after=self._turns)
        self._begun: tuple[Any, ...] | None = None  # a turn that a seat's failure cut short

    @property
    def signed_note(self) -> str | None:
        """That of the next turn, if the deal has it already."""
        return str(self._dealt[0]["receipt"]["note"]) if self._dealt else None

    def turn(
        self, seat: int, note: str, play: bytes = b"", exchange: bytes = b"", draw: int = 0
    ) -> bytes:
        if self._dealt:
            step = self._dealt.pop(0)
            if (step["receipt"]["note"], step["receipt"]["draw"]) != (note, draw):
                raise InputError(_OTHER_MOVES)
            if step["drawn"] is None:
                raise Undrawn
            self._turns, self._left = self._turns + 1, self._left - draw
            return self._codes(step["drawn"])
        mover, turn = self._seats[seat], (seat, note, play, exchange, draw)
        if self._begun is None:
            asked = mover.ask(play=self._names(play), exchange=self._names(exchange))
            self.dealer.fix(mover.name, draw=draw, note=note, **asked)
            self._begun = turn
        elif self._begun != turn:
            raise InputError("a move is already fixed in a receipt; only that one can be made")
        if messages := self.dealer.waiting:
            self._slip = self.dealer.draw(
                {x.name: x.release(messages[x.name]) for x in self._seats}
            )
        mover.take(self._slip)
        self._begun, self._turns, self._left = None, self._turns + 1, self._left - draw
        return self._codes(self._slip["items"])

    def check_caught_up(self) -> None:
        if self._dealt:
            raise InputError(_OTHER_MOVES)

    def _codes(self, names: list[str]) -> bytes:
        return bytes(self._codec.codes.get(name, 0) for name in names)

    def _names(self, tiles: bytes) -> list[str]:
        return [self._codec.plain(bytes([tile])) for tile in tiles]
