"""What a game tells its players."""

from dataclasses import dataclass
from typing import Literal

from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.game.regulations import Regulations
from kibitz.scrabble.position.position import Position

Kind = Literal[
    "play", "exchange", "pass", "withdrawn", "challenge", "lost turn", "penalty",
    "out", "rack", "time", "forfeit",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Event:
    """A line of the score sheet. `seat` is whose score it changes, and `rack` what it held."""

    seat: int
    kind: Kind
    rack: str
    move: str  # a move; the tiles counted at the end; or the cause of a forfeit
    score: int
    total: int

    def __str__(self) -> str:
        what = self.move if self.kind == "play" else f"{self.kind} {self.move}".removesuffix(" -")
        return f"Player {self.seat + 1}  {self.rack:7}  {what:22}{self.score:+5}{self.total:6}"


@dataclass(frozen=True, slots=True)
class View:
    """All that one player may know. It has no way to the bag or the other rack."""

    seat: int
    position: Position  # with this player's rack and score first
    events: tuple[Event, ...]  # without the opponent's racks; its exchanges are counts, as in "-4"
    challengeable: tuple[str, ...]  # the words of the opponent's play, while it can be challenged
    clocks: tuple[float, float] | None  # seconds left, this player's first; below 0 in overtime
    regulations: Regulations
    engine: Engine  # the game's word list and rules
