"""A game whose players are elsewhere, and hold their own hash chains.

A draw must wait for their links, perhaps across a restart. So all that is kept is the deal and a
list of entries, and the game is played again from them. An entry is a move and its seconds; or
"wait", a seat and its seconds; or "forfeit", a seat and the cause. At most one move still waits.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from kibitz.core.errors import InputError
from kibitz.fair import Dealer, HostKey, Seat
from kibitz.fair.deals.keys import secret_of
from kibitz.fair.deals.messages import Message
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.game.supply import DealSupply, Undrawn
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.scrabble.rules.tiles import tile_names


class _AbsentSeat:
    def __init__(self, name: str) -> None:
        self.name, self.commitment = name, ""

    def join(self, header: Message) -> None:
        """The header was made before the game."""

    def ask(self, **move: list[str]) -> Message:
        return move

    def release(self, message: Message) -> str:
        raise Undrawn


class _Replay(Game):
    def __init__(self, engine: Engine, regulations: Regulations, dealer: Dealer) -> None:
        self._dealer = dealer
        seats = [_AbsentSeat(seat["name"]) for seat in dealer.header["seats"]]
        super().__init__(engine, regulations, seats=cast(list[Seat], seats))

    def _dealer_so_far(self) -> Dealer:
        return self._dealer

    @property
    def clocks(self) -> tuple[float, float]:
        return self._now.clocks

    @property
    def is_played_out(self) -> bool:
        return self._state.is_played_out

    def attempt(self, entry: Sequence[Any]) -> bool:
        """False if it needs a draw that has not been made. The game is then as it was."""
        supply = cast(DealSupply, self._supply)
        before, mark = replace(self._now), supply.mark()
        try:
            match entry:
                case ["wait", seat, seconds]:
                    self._add_time(seat, -seconds)
                case ["forfeit", seat, cause]:
                    self.forfeit(seat, cause)
                case [move, seconds]:
                    self.play(move, seconds)
        except Undrawn:
            self._now = before
            tree.detach_after(before.node)
            supply.rewind(mark)
            return False
        return True

    def see_draws(self) -> None:
        supply = cast(DealSupply, self._supply)
        supply.rewind(supply.mark())


def new_state(seats: Mapping[str, str], key: HostKey, engine: Engine) -> Message:
    """`seats` maps names to commitments, in the order of play."""
    dealer = Dealer(tile_names(engine.rules.tiles), seats, key)
    return {"key": secret_of(key), "dealer": dealer.state(), "moves": []}


class RemoteGame:
    """`game` is without any move that waits for links, and is None until the racks are dealt."""

    def __init__(self, state: Message, engine: Engine, regulations: Regulations) -> None:
        self._state, self.engine, self._regulations = state, engine, regulations
        self._entries: list[list[Any]] = list(state["moves"])
        self.dealer = Dealer.restore(state["dealer"], HostKey(state["key"]))
        self.header = self.dealer.header
        self.names: list[str] = [seat["name"] for seat in self.header["seats"]]
        self.game: _Replay | None = None
        self.made = 0  # how many entries the game has had
        self._slips: list[list[Message]] = [[], []]
        self._drawn: list[Message] = []  # steps, which are copied from the dealer only once
        self._catch_up()

    def state(self) -> Message:
        """It holds the secrets."""
        steps = self._drawn + self.dealer.steps(after=len(self._drawn))
        self._drawn = [step for step in steps if step["links"]]
        dealer = self.dealer.state() if self.over else self._state["dealer"] | {"steps": steps}
        return self._state | {"dealer": dealer, "moves": list(self._entries)}

    @property
    def over(self) -> bool:
        return bool(self.game and self.game.over)

    @property
    def is_waiting(self) -> bool:
        """For links."""
        return not self.game or self.made < len(self._entries)

    @property
    def pending(self) -> str | None:
        """The move that waits. An exchange names its tiles, so this is for the host's eyes."""
        return self._entries[self.made][0] if self.game and self.is_waiting else None

    @property
    def clocks(self) -> list[float]:
        """By seat, less the time of any move that waits."""
        clocks = list(self.game.clocks) if self.game else [self._regulations.clock or 0] * 2
        for _, seat, seconds in self._unmade_times():
            clocks[seat] -= seconds
        return clocks

    def offer(self, seat: int) -> Message | None:
        """The receipt that waits for links."""
        return self.dealer.waiting[self.names[seat]] if self.is_waiting else None

    def slips(self, seat: int) -> list[Message]:
        for step in self.dealer.steps(after=sum(map(len, self._slips))):
            if step["links"]:
                slip = self.dealer.slip(step["receipt"]["number"])
                self._slips[self.names.index(step["receipt"]["seat"])].append(slip)
        return list(self._slips[seat])

    def play(self, move: str, seconds: float) -> None:
        """As `Game.play`. A move that is refused changes nothing."""
        if self.is_waiting or not self.game:
            raise InputError("the last move still waits for its draw")
        self.made += self.game.attempt(entry := [move, seconds])
        self._entries.append(entry)

    def draw(self, links: Sequence[str]) -> None:
        """The links are by seat."""
        self.dealer.draw(dict(zip(self.names, links, strict=True)))
        self._catch_up()

    def charge(self, seat: int, seconds: float) -> None:
        """For time in which a seat kept a draw waiting."""
        self._entries.append(["wait", seat, seconds])

    def forfeit(self, seat: int, cause: str) -> None:
        """A move that waits is never made, though its receipt stays in the record."""
        if not self.game or self.over:
            raise InputError("the game is over" if self.game else "the game has not begun")
        self._entries[self.made :] = [*self._unmade_times(), ["forfeit", seat, cause]]
        self._catch_up()

    def _unmade_times(self) -> list[list[Any]]:
        mover = self.game.mover if self.game else 0
        return [x if len(x) == 3 else ["wait", mover, x[1]] for x in self._entries[self.made :]]

    def _catch_up(self) -> None:
        if self.game:
            self.game.see_draws()
        else:
            with suppress(Undrawn):
                self.game = _Replay(self.engine, self._regulations, self.dealer)
        for entry in self._entries[self.made :]:
            if not (self.game and self.game.attempt(entry)):
                break
            self.made += 1
