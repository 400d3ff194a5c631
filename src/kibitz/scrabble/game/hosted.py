"""A game against a bot, for a player elsewhere. The host holds the bot's hash chain."""

import secrets
from typing import Literal, Self

from kibitz.core.errors import InputError
from kibitz.fair import HostKey
from kibitz.fair.deals.messages import digest
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.game.remote import RemoteGame, new_state
from kibitz.scrabble.rules.regulations import Regulations

PLAYER, BOT = "player", "bot"
LINKS = 1000  # in each chain: more than the scoreless limit lets a game use


def _link(secret: str, number: int) -> str:
    for _ in range(LINKS - number):
        secret = digest("link", secret)
    return secret


class HostedGame(RemoteGame):
    @classmethod
    def begin(cls, commitment: str, seat: int, engine: Engine, regulations: Regulations) -> Self:
        chain = secrets.token_hex(32)
        seats = [(PLAYER, commitment), (BOT, _link(chain, 0))][:: -1 if seat else 1]
        state = new_state(dict(seats), HostKey(), engine)
        return cls(state | {"chain": chain}, engine, regulations)

    @property
    def seat(self) -> int:
        return self.names.index(PLAYER)

    @property
    def next(self) -> Literal["link", "player", "bot", "over"]:
        if self.is_waiting or not self.game:
            return "link"
        return "over" if self.game.over else "player" if self.game.mover == self.seat else "bot"

    def release(self, link: str) -> None:
        if not (offer := self.offer(self.seat)):
            raise InputError("no move is waiting for a link")
        links = [link, _link(self._state["chain"], offer["receipt"]["number"])]
        self.draw(links[::-1] if self.seat else links)
