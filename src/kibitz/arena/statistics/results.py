"""What the arena reports. Elo intervals are of 95%, and ±2000 stands for no bound."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Adjusted:
    """A match's result, less the luck of the draw."""

    score: float
    elo: float
    elo_low: float
    elo_high: float


@dataclass(frozen=True)
class Match:
    """From A's side. Pairs of values are A's, then B's."""

    games: int
    score: float  # A's share of the points
    elo: float
    elo_low: float
    elo_high: float
    a: str
    b: str
    wins: int
    draws: int
    losses: int
    pairs: tuple[int, ...]  # how many gave A 0, 0.5, 1, 1.5 and 2 points
    cpu: tuple[float, float]  # seconds, in all
    forfeits: tuple[int, int]
    fingerprints: tuple[str, str]
    seed: int
    id: int  # in the database
    sprt: str | None = None  # "high", "low" or "undecided", if there was a test
    finished: bool = True
    adjusted: Adjusted | None = None


@dataclass(frozen=True)
class Rating:
    player: str
    elo: float
    elo_low: float
    elo_high: float
    games: int
    score: float
    cpu_per_game: float
    forfeits: int
    fingerprint: str


@dataclass(frozen=True)
class Tournament:
    ratings: list[Rating]  # best first
    matches: list[Match]
    seed: int
    finished: bool


@dataclass(frozen=True)
class Sweep:
    option: str
    values: list[str]
    matches: list[Match]  # of each value against the opponent
    best: str | None
    as_good: list[str]  # the other values whose distance from the best may be only noise
    seed: int
    finished: bool


@dataclass(frozen=True)
class Tuning:
    spec: str
    values: dict[str, float]
    check: Match | None  # against the starting player, on games that the tuning never saw
    seed: int
    finished: bool


def as_dict(result: Any) -> dict[str, Any]:
    """For JSON, where only a match whose luck was measured has `adjusted`."""
    return asdict(result, dict_factory=lambda xs: dict(x for x in xs if x != ("adjusted", None)))
