"""What a search finds."""

from dataclasses import dataclass

from kibitz.go.points import Colour


@dataclass(frozen=True)
class Candidate:
    move: str
    visits: int
    win: float  # the mover's chance
    prior: float  # the network's, or 0
    line: tuple[str, ...]  # the likeliest way on, from this move
    lead: float  # the mover's, in points, with komi counted


@dataclass(frozen=True)
class Analysis:
    mover: Colour
    candidates: list[Candidate]  # the best first
    lead: float  # Black's, in points, with komi counted
    ownership: dict[str, float]  # from 1 for Black's to -1 for White's
    playouts: int
    seconds: float

    @property
    def best(self) -> str:
        return self.candidates[0].move

    @property
    def win(self) -> float:
        """The mover's chance."""
        return self.candidates[0].win
