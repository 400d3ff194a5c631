"""A game against a bot, for a player elsewhere who holds its own hash chain.

A draw must wait for that player's link, perhaps across a restart. So all that is kept is the moves
and the deal, and the game is played again from them. At most the last move is still waiting.
"""

import secrets
from contextlib import suppress
from typing import Any, Literal, Self, cast

from kibitz.core.errors import InputError
from kibitz.fair import Dealer, HostKey, Seat
from kibitz.fair.deals.keys import secret_of
from kibitz.fair.deals.messages import Message, digest
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.scrabble.rules.tiles import tile_names

PLAYER, BOT = "player", "bot"
LINKS = 1000  # in each chain: more than the scoreless limit lets a game use


class _Waiting(Exception):
    """A move is fixed in a receipt."""


class _AbsentSeat:
    def __init__(self, name: str) -> None:
        self.name, self.commitment = name, ""

    def join(self, header: Message) -> None:
        """The header was made before the game."""

    def ask(self, **move: list[str]) -> Message:
        return move

    def release(self, message: Message) -> str:
        raise _Waiting


class _Replay(Game):
    def __init__(self, engine: Engine, regulations: Regulations, dealer: Dealer) -> None:
        self._dealer = dealer
        seats = [_AbsentSeat(seat["name"]) for seat in dealer.header["seats"]]
        super().__init__(engine, regulations, seats=cast(list[Seat], seats))

    def _dealer_so_far(self) -> Dealer:
        return self._dealer


def _link(secret: str, number: int) -> str:
    for _ in range(LINKS - number):
        secret = digest("link", secret)
    return secret


class HostedGame:
    """`game` is without any move that waits for a link, and is None until the racks are dealt."""

    def __init__(self, state: Message, engine: Engine, regulations: Regulations) -> None:
        self._state, self._rules = state, (engine, regulations)
        self._moves: list[list[Any]] = list(state["moves"])
        self._dealer = Dealer.restore(state["dealer"], HostKey(state["key"]))
        self.header = self._dealer.header
        self.seat = [seat["name"] for seat in self.header["seats"]].index(PLAYER)
        self._catch_up()

    @classmethod
    def begin(cls, commitment: str, seat: int, engine: Engine, regulations: Regulations) -> Self:
        key, chain = HostKey(), secrets.token_hex(32)
        seats = [(PLAYER, commitment), (BOT, _link(chain, 0))][:: -1 if seat else 1]
        dealer = Dealer(tile_names(engine.rules.tiles), dict(seats), key)
        state = {"key": secret_of(key), "chain": chain, "dealer": dealer.state(), "moves": []}
        return cls(state, engine, regulations)

    def state(self) -> Message:
        """It holds the secrets."""
        return self._state | {"dealer": self._dealer.state(), "moves": self._moves}

    @property
    def next(self) -> Literal["link", "player", "bot", "over"]:
        if self.offer or not self.game:
            return "link"
        return "over" if self.game.over else "player" if self.game.mover == self.seat else "bot"

    @property
    def offer(self) -> Message | None:
        """The receipt that waits for the player's link."""
        return self._dealer.waiting.get(PLAYER)

    def slips(self) -> list[Message]:
        steps = (x["receipt"] for x in self._dealer.state()["steps"] if x["links"])
        return [self._dealer.slip(x["number"]) for x in steps if x["seat"] == PLAYER]

    def play(self, move: str, seconds: float) -> None:
        if self.offer or not self.game:
            raise InputError("the last move still waits for its link")
        with suppress(_Waiting):
            self.game.play(move, seconds)
        self._moves.append([move, seconds])
        if self._dealer.waiting:
            self._catch_up()

    def release(self, link: str) -> None:
        if not self.offer:
            raise InputError("no move is waiting for a link")
        number = self.offer["receipt"]["number"]
        self._dealer.draw({PLAYER: link, BOT: _link(self._state["chain"], number)})
        self._catch_up()

    def _catch_up(self) -> None:
        self.game: Game | None = None
        if not self.offer:
            with suppress(_Waiting):
                self.game = self._replay(self._moves)
        if self.offer and self._moves:
            self.game = self._replay(self._moves[:-1])

    def _replay(self, moves: list[list[Any]]) -> Game:
        game = _Replay(*self._rules, self._dealer)
        for move, seconds in moves:
            game.play(move, seconds)
        return game
