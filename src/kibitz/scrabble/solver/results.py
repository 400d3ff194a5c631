"""What the solvers find."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kibitz.scrabble.position.move import Playable


@dataclass(frozen=True)
class EndgameMove(Playable):
    """`value` is the spread gained from here. `low` and `high` are proved; None is no bound.

    The first move has a line, as an `Endgame` does, and so has a proved one that was asked about.
    """

    move: str
    score: int
    value: int
    proved: bool
    low: int | None
    high: int | None
    line: list[str] = field(default_factory=list)
    line_scores: list[int] = field(default_factory=list)
    end_bonus: int | None = None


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
    line_scores: list[int]  # the opponent's are negative
    end_bonus: int  # what the tiles that are left add for the mover; with the scores, `value`


class Line(NamedTuple):
    moves: list[str]
    scores: list[int]
    end_bonus: int

    @property
    def value(self) -> int:
        return sum(self.scores) + self.end_bonus


def with_line(move: EndgameMove, line: Line) -> EndgameMove:
    return replace(move, line=line.moves, line_scores=line.scores, end_bonus=line.end_bonus)


def endgame_of(moves: list[EndgameMove], line: Line, outcome: str | None) -> Endgame:
    """`line` is the first move's."""
    head = with_line(moves[0], line)
    bounds, listed = (head.low, head.high), [head, *moves[1:]]
    return Endgame(head.value, head.proved, *bounds, outcome, line.moves, listed, [], *line[1:])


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
