"""Results as the cells of tables, for the terminal, the report and the web app."""

from collections.abc import Sequence

from kibitz.arena.statistics.pairs import ELO_LIMIT
from kibitz.arena.statistics.results import Adjusted, Match, Rating

Table = tuple[Sequence[str], list[Sequence[str]]]


def elo_range(low: float, high: float) -> str:
    digits = 1 if high - low < 20 else 0
    ends = ("-∞" if low <= -ELO_LIMIT else f"{low:+.{digits}f}",
            "+∞" if high == ELO_LIMIT else f"{high:+.{digits}f}")  # fmt: skip
    return " to ".join(ends)


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"


def ratings_table(ratings: Sequence[Rating]) -> Table:
    return (
        "Player",
        "Version",
        "Elo",
        "95% interval",
        "Games",
        "Score",
        "CPU a game",
        "Forfeits",
    ), [
        (
            x.player,
            x.fingerprint[:8],
            f"{x.elo:+.1f}",
            elo_range(x.elo_low, x.elo_high) if x.elo_low < x.elo_high else "anchor",
            f"{x.games:,}",
            f"{x.score:.1%}",
            duration(x.cpu_per_game),
            f"{x.forfeits:,}",
        )
        for x in ratings
    ]


def matches_table(matches: Sequence[Match]) -> Table:
    adjusted = ("Elo less luck", "95% interval") if any(x.adjusted for x in matches) else ()
    return ("Match", "A", "B", "Games", "A's score", "Elo", "95% interval", *adjusted, "Seed"), [
        (
            str(x.id),
            f"{x.a} {x.fingerprints[0][:8]}",
            f"{x.b} {x.fingerprints[1][:8]}",
            f"{x.games:,}",
            f"{x.score:.1%}",
            *_lead(x),
            *(_lead(x.adjusted) if adjusted else ()),
            str(x.seed),
        )
        for x in matches
    ]


def _lead(x: Match | Adjusted | None) -> tuple[str, str]:
    return (f"{x.elo:+.1f}", elo_range(x.elo_low, x.elo_high)) if x else ("", "")
