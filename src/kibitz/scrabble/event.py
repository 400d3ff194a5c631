"""An event: one line of a score sheet."""

from dataclasses import dataclass, field
from typing import Literal, get_args

Kind = Literal[
    "play", "exchange", "pass", "withdrawn", "challenge", "lost turn", "penalty",
    "out", "rack", "time", "forfeit",
]  # fmt: skip
KINDS = get_args(Kind)
TURNS = ("play", "exchange", "pass", "lost turn")


@dataclass(frozen=True, slots=True)
class Event:
    """`seat` is whose score it changes, and `rack` is as much as was recorded of what it held.

    `score` is what counts, and `computed` is what the rules give, where they say. The two differ
    when the players made a mistake, and then the `score` is kept through any edit of the game.
    """

    seat: int
    kind: Kind
    rack: str = ""
    move: str = ""  # a move; the tiles counted at the end; or the cause of a forfeit
    score: int = 0
    total: int = 0
    computed: int | None = 0
    adjustment: int = 0  # how far the total on the score sheet is from the sum
    turn: int | None = None  # counts plays, exchanges, passes and lost turns, from 1
    display: str = ""  # the move as people read it: UP(R)OOT for UP.OOT
    words: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    pragmas: tuple[str, ...] = field(default=(), repr=False)  # a GCG's other lines after it
    line: int = field(default=0, compare=False, repr=False)  # in a GCG, if it had one

    def __str__(self) -> str:
        move = self.display or self.move
        what = move if self.kind == "play" else f"{self.kind} {move}".removesuffix(" -")
        return f"Player {self.seat + 1}  {self.rack:7}  {what:22}{self.score:+5}{self.total:6}"
