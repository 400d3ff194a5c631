"""What an explanation holds. A move is referred to by its place in `moves`: 0 or 1."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from kibitz.scrabble.position.move import Playable

Square = tuple[int, int]
"""A row and a column, counted from 0."""
Kind = Literal[
    "score", "bingo", "leave", "stuck", "balance", "blank", "bingo chance", "setup", "spot",
    "next turn", "opens", "blocks", "reply", "threats", "their bingo", "swing", "out", "bag",
    "ends", "later", "position", "draws", "refutation", "line",
]  # fmt: skip


class Tile(NamedTuple):
    row: int
    column: int
    letter: str  # a blank is in lower case


@dataclass(frozen=True)
class ComparedMove(Playable):
    move: str
    display: str
    score: int
    leave: str
    win: float
    equity: float  # as in `sim`; in an endgame, the spread gained
    tiles: tuple[Tile, ...]  # that it puts on the board
    phonies: tuple[str, ...] = ()  # the words that the list lacks
    challenged: bool = False  # whether it is valued as challenged off


@dataclass(frozen=True)
class Parts:
    """In points, for the first move. They add up to the difference."""

    score: float
    leave: float  # of the tiles kept; in an endgame, of those left on the racks at the end
    reply: float  # what the opponent's next move scores
    follow_up: float  # the mover's next turn, beyond what its leave accounts for
    rest: float  # the opponent's next leave, and any later turns


@dataclass(frozen=True)
class LaterMove(Playable):
    """A reply, a follow-up, or a step of a line."""

    move: str
    display: str
    score: int
    tiles: tuple[Tile, ...]
    is_reply: bool  # the opponent makes it
    chance: float | None = None  # that it is made; None in a line


@dataclass(frozen=True)
class Fact:
    kind: Kind
    favours: int
    points: float  # its weight: about the size of the part that it bears on, or 0 for a detail
    text: str
    after: int  # the move whose board its squares and plays belong on
    squares: tuple[Square, ...] = ()
    plays: tuple[LaterMove, ...] = ()


@dataclass(frozen=True)
class Explanation:
    moves: tuple[ComparedMove, ComparedMove]
    difference: float  # the first's equity less the second's
    parts: Parts
    better: int | None  # None if they cannot be told apart
    summary: str
    reason: str | None  # the main fact in favour of the better move
    facts: tuple[Fact, ...]  # the weightiest first, and those for the better move before the rest
    method: Literal["simulation", "preendgame", "endgame"]
    proved: bool  # both chances of winning; and in an endgame, both equities
    difference_error: float | None  # standard errors of sampling, if there was any
    win_difference_error: float | None
    rollouts: int  # of each move
    seed: int
    notes: list[str]
