"""A game that is written to a file after every move, and can be taken up again.

The file holds the moves and the deal's secrets. To resume, the moves are played again, with the
draws that the deal has already made. It keeps its regulations, and names copies of its word list
and its other files, so that nothing which is changed later can change the game.
"""

import json
import math
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kibitz.core.errors import FileFormatError, InputError
from kibitz.core.io import files
from kibitz.fair import Dealer, HostKey, Seat, SeededSource
from kibitz.fair.deals import documents
from kibitz.fair.deals.keys import secret_of
from kibitz.fair.deals.schema import Count, List, Model, Text
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.game.supply import DealSupply
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.rules.regulations import Regulations

_KIND = "scrabble-game"
_VERSION = 2
_MOST_MOVES = 3000


class _Deal(Model):
    key: Text
    dealer: Any
    seats: List[Any]


class _Facts(Model):
    game: Text  # these two are specs
    bot: Text
    names: List[Text]
    bot_seat: Count
    seed: Text | None
    moves: List[Text]
    deal: _Deal | None
    copies: dict[Text, Text] | None = None  # version 1 lacks these, and those that follow
    regulations: dict[Text, Any] | None = None
    milliseconds: List[Count] | None = None  # that each move took, and then the turn in progress


def read_saved(path: files.PathLike) -> dict[str, Any]:
    facts = documents.load(path, _KIND, _Facts, newest=_VERSION)
    is_timed = len(facts.get("milliseconds") or []) in (0, len(facts["moves"]) + 1)
    if len(facts["names"]) != 2 or facts["bot_seat"] > 1 or not is_timed:
        raise FileFormatError(f"{path}: the saved game is damaged")
    return facts


def _kept_regulations(facts: dict[str, Any], named: Regulations) -> Regulations:
    """Under version 1, an exchange always counted as a scoreless turn."""
    if kept := facts.get("regulations"):
        return Regulations.load(**kept)
    return replace(named, exchange_is_scoreless=True) if facts["moves"] else named


class SavedGame(Game):
    """`facts` are as `read_saved` gives them; a new game has no moves and no deal. One with a
    seed is dealt from that, so it repeats and is not verifiable."""

    def __init__(
        self, path: Path, facts: dict[str, Any], engine: Engine, regulations: Regulations
    ) -> None:
        self.path, self.facts, self.seats = path, facts, list[Seat]()
        self._times: list[int] = facts.get("milliseconds") or [0] * (len(facts["moves"]) + 1)
        try:
            self._deal(engine, _kept_regulations(facts, regulations))
            for move, milliseconds in zip(facts["moves"], self._times, strict=False):
                super().play(move, milliseconds / 1000)
            if isinstance(self._supply, DealSupply):
                self._supply.check_caught_up()
        except ValueError as error:
            if not files.exists(path):
                raise
            raise FileFormatError(f"{path}: this game cannot be taken up: {error}") from None
        facts["regulations"], facts["milliseconds"] = asdict(self._regulations), self._times
        self._save()

    def _deal(self, engine: Engine, regulations: Regulations) -> None:
        if (seed := self.facts["seed"]) is not None:
            return super().__init__(engine, regulations, source=SeededSource(int(seed)))
        if deal := self.facts["deal"]:
            self._key = HostKey(deal["key"])
            if not all(isinstance(x, dict) for x in (deal["dealer"], *deal["seats"])):
                raise InputError("its deal is damaged")
            self.seats = list(map(Seat.restore, deal["seats"]))
        else:
            self._key = HostKey()
            self.seats = [Seat(f"player {n}", _MOST_MOVES) for n in (1, 2)]
        super().__init__(engine, regulations, seats=self.seats, key=self._key)

    def _dealer_so_far(self) -> Dealer | None:
        deal = self.facts["deal"]
        return Dealer.restore(deal["dealer"], self._key) if deal else None

    @property
    def thought(self) -> float:
        """The seconds that the mover had spent on this turn when the game was last paused."""
        return self._times[-1] / 1000

    def pause(self, seconds: float) -> None:
        """Keep the time that this turn has taken so far, so that leaving does not give it back."""
        self._times[-1] = math.ceil(1000 * seconds)
        self._save()

    def play(self, move: Move | str, seconds: float = 0) -> None:
        milliseconds = 0 if self.time_left is None else math.ceil(1000 * seconds)
        super().play(move, milliseconds / 1000)
        self.facts["moves"].append(str(move))
        self._times[-1:] = milliseconds, 0
        self._save()

    def _save(self) -> None:
        if isinstance(self._supply, DealSupply):
            seats, dealer = [seat.state() for seat in self.seats], self._supply.dealer.state()
            self.facts["deal"] = {"key": secret_of(self._key), "dealer": dealer, "seats": seats}
        content = json.dumps(documents.new(_KIND, **self.facts) | {"version": _VERSION}).encode()
        files.write_atomically(self.path, [content, b"\n"], private=True)
