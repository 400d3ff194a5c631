"""What a player is told about their bag."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from kibitz.core.errors import printable
from kibitz.core.io.files import PathLike, write_atomically
from kibitz.reports import pages
from kibitz.scrabble.reviews.bag.deals import Status

Verdict = Literal["ordinary", "unlucky", "unusual", "too few", "no racks", "failed"]


@dataclass(frozen=True)
class Measure:
    """Of honest players, 95 in 100 get from `low` to `high`. `worse`, `same` and `better` are
    shares of them, and `hundred` has those three as whole numbers that add up to 100."""

    name: str
    title: str
    meaning: str
    actual: float
    expected: float
    low: float
    high: float
    worse: float
    same: float
    better: float
    hundred: tuple[int, int, int]
    figures: str
    sentence: str


@dataclass(frozen=True)
class CheckedGame:
    """Its deal is "verified" against the player's receipts, or only "consistent" without them."""

    file: str
    opponent: str
    draws: int
    status: Status
    sentence: str


@dataclass(frozen=True)
class BagReport:
    """`p_value` is the share of honest players whose worst measure is as rare as this player's."""

    player: str
    verdict: Verdict
    headline: str
    summary: list[str]
    p_value: float | None
    draws: int
    measures: list[Measure]
    games: list[CheckedGame]
    deals: list[str]  # sentences on how many were verified
    notes: list[str]
    players: list[str]  # of all the games that were given, the commonest first

    def __str__(self) -> str:
        measures = (f"{x.title}. {x.figures} {x.sentence}" for x in self.measures)
        failures = (f"{x.file}: {x.sentence}" for x in self.games if x.status == "failed")
        opening = [self._question, self.headline, *self.summary]
        parts = [opening, measures, [*self.deals, *failures], self.notes]
        return "\n\n".join(filter(None, ("\n".join(map(printable, part)) for part in parts)))

    def to_html(self) -> str:
        """One page that needs no network, and has no script."""
        return b"".join(self._chunks()).decode()

    def write_report(self, path: PathLike) -> None:
        write_atomically(path, self._chunks())

    @property
    def _question(self) -> str:
        return f"Was the bag fair to {self.player}?"

    def _chunks(self) -> Iterator[bytes]:
        return pages.chunks("scrabble/reviews/bag/page.html", title=self._question, report=self)
