"""What a simulation finds, and what is chosen."""

from dataclasses import dataclass
from typing import Literal

from kibitz.scrabble.position.move import Playable
from kibitz.scrabble.solver.results import Endgame, PreEndgame


@dataclass(frozen=True)
class Reply(Playable):
    move: str
    score: int
    chance: float


@dataclass(frozen=True)
class Replies:
    """What the opponent does next."""

    mean_score: float
    bingo: float  # the chance of one
    likeliest: list[Reply]
    heat: list[list[float]]  # by row and column: the chance that a tile lands there


@dataclass(frozen=True)
class SimulatedMove(Playable):
    move: str
    score: int
    leave: str
    static: float  # equity, with no rollouts
    equity: float  # the mean spread gained in a rollout, with the value of both last leaves
    win: float
    win_low: float  # a 95% interval
    win_high: float
    rollouts: int
    beaten: bool  # clearly, by the first move
    replies: Replies | None
    phonies: tuple[str, ...] = ()  # the words that the list lacks; such a move is listed twice
    challenged: bool = False  # whether this is its value if it comes off


@dataclass(frozen=True)
class Simulation:
    moves: list[SimulatedMove]  # best first
    confidence: float  # that more rollouts would leave the first move first
    plies: int
    seed: int
    notes: list[str]


@dataclass(frozen=True)
class Choice(Playable):
    """`win` is None only for an endgame whose winner is not proved. `confidence` is a simulation's,
    1 for a proof, and None for a solver's estimate."""

    move: str
    score: int
    method: Literal["simulation", "preendgame", "endgame"]
    win: float | None
    proved: bool
    confidence: float | None
    analysis: Simulation | PreEndgame | Endgame
    notes: list[str]
