"""What the solvers find."""

from dataclasses import dataclass

from kibitz.scrabble.position.move import Playable


@dataclass(frozen=True)
class EndgameMove(Playable):
    """`value` is the spread gained from here. `low` and `high` are proved; None is no bound."""

    move: str
    score: int
    value: int
    proved: bool
    low: int | None
    high: int | None


@dataclass(frozen=True)
class Endgame:
    """With an empty bag. `line` plays to the end of the game, and gains exactly `value`."""

    value: int
    proved: bool
    low: int | None
    high: int | None
    outcome: str | None  # "win", "tie" or "loss" for the mover, if that much is proved
    line: list[str]
    moves: list[EndgameMove]  # best first
    notes: list[str]


@dataclass(frozen=True)
class Draw:
    tiles: str  # all that the bag holds; in order, if the move does not empty it
    chance: float
    win: float  # 1, 0.5 or 0


@dataclass(frozen=True)
class PreEndgameMove(Playable):
    """`win` counts a tie as half. Unless it is `proved`, it is an estimate from `low` to `high`.

    A move that leaves tiles in the bag has no exact chance. What is proved of it is the most that
    the mover can be sure of against an opponent who sees everything, and `guaranteed` says so.
    """

    move: str
    score: int
    win: float
    proved: bool
    guaranteed: bool
    low: float
    high: float
    spread: float | None  # the mean gain, if time was left to break a tie
    spread_proved: bool
    draws: list[Draw]  # those that are proved


@dataclass(frozen=True)
class PreEndgame:
    """With tiles in the bag. `proved` says that the first move's chance is, and none is better."""

    win: float
    proved: bool
    bag: int
    moves: list[PreEndgameMove]  # best first
    notes: list[str]
