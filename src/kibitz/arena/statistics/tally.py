"""A match's running totals."""

from itertools import count
from operator import add

from kibitz.arena.statistics.luck import Adjustment
from kibitz.arena.statistics.pairs import ELO_LIMIT, Sprt, elo_estimate, mean
from kibitz.arena.statistics.results import Match

# A's points in each game, each player's CPU, each game's forfeit, and A's luck in points.
PairRow = tuple[float, float, float, float, str | None, str | None, float | None]


class Tally:
    """From the side of the player that the database calls A or, if `flipped`, B.

    With `adjust`, it also totals the pairs less their luck, unless one comes without any.
    """

    def __init__(
        self,
        most: int | None = None,
        sprt: Sprt | None = None,
        flipped: bool = False,
        adjust: bool = False,
    ) -> None:
        self._most, self._sprt, self._flipped = most, sprt, flipped
        self._adjustment = Adjustment() if adjust else None
        self.pairs = 0
        self.counts = [0] * 5
        self.verdict: str | None = None
        self.first_forfeits: dict[int, tuple[int, str]] = {}  # by side: the game, and the reason
        self._games = [0, 0, 0]  # losses, draws, wins
        self._cpu = [0.0, 0.0]
        self._forfeits = [0, 0]

    @property
    def done(self) -> bool:
        return self.pairs == self._most or self.verdict is not None

    def take(self, row: PairRow) -> bool:
        """Count a pair, unless the match is already done."""
        if self.done:
            return False
        halves = [round(2 * (1 - x if self._flipped else x)) for x in row[:2]]
        self.pairs += 1
        self.counts[sum(halves)] += 1
        self._cpu[0] += row[3] if self._flipped else row[2]
        self._cpu[1] += row[2] if self._flipped else row[3]
        for number, half, forfeit in zip(count(2 * self.pairs - 1), halves, row[4:6]):
            self._games[half] += 1
            if forfeit is not None:
                self._forfeits[half // 2] += 1
                self.first_forfeits.setdefault(half // 2, (number, forfeit))
        if row[6] is None:
            self._adjustment = None
        elif self._adjustment:
            self._adjustment.add(sum(halves) / 4, (-row[6] if self._flipped else row[6]) / 2)
        if self._sprt and self._adjustment:
            self.verdict = self._adjustment.verdict(self._sprt)
        elif self._sprt:
            self.verdict = self._sprt.verdict(self.counts)
        return True

    def merge(self, later: "Tally") -> None:
        """Count the pairs that follow, all at once. It is not for an SPRT, nor for luck."""
        for side, (number, reason) in later.first_forfeits.items():
            self.first_forfeits.setdefault(side, (2 * self.pairs + number, reason))
        self.pairs += later.pairs
        self.counts = list(map(add, self.counts, later.counts))
        self._games = list(map(add, self._games, later._games))
        self._cpu = list(map(add, self._cpu, later._cpu))
        self._forfeits = list(map(add, self._forfeits, later._forfeits))

    def result(
        self, specs: tuple[str, str], fingerprints: tuple[str, str], seed: int, match: int
    ) -> Match:
        score, elo = 0.5, (0.0, -ELO_LIMIT + 0.0, ELO_LIMIT + 0.0)
        if self.pairs:
            score, elo = mean(self.counts), elo_estimate(self.counts)
        losses, draws, wins = self._games
        return Match(
            2 * self.pairs,
            score,
            *elo,
            *specs,
            wins,
            draws,
            losses,
            tuple(self.counts),
            (self._cpu[0], self._cpu[1]),
            (self._forfeits[0], self._forfeits[1]),
            fingerprints,
            seed,
            match,
            self._sprt and (self.verdict or "undecided"),
            self.done or self._most is None,
            self._adjustment.estimate() if self._adjustment else None,
        )
