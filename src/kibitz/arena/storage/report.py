"""The arena's results, as one page with plots."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from kibitz.arena.statistics.pairs import elo_estimate
from kibitz.arena.statistics.results import Match, Rating
from kibitz.arena.statistics.tables import matches_table, ratings_table
from kibitz.arena.statistics.tally import Tally
from kibitz.arena.storage.history import Section
from kibitz.arena.storage.store import Store
from kibitz.core.io.files import PathLike
from kibitz.reports import pages

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_COURSES = 6


def title(section: Section) -> str:
    return f"{section.game} (version {section.fingerprint[:8]})"


def write_page(path: PathLike, store: Store, sections: Sequence[Section]) -> None:
    parts = [pages.paragraph("Each version of a game or a player is counted apart.")]
    for section in sections:
        parts.append(pages.heading(title(section)))
        for table in section.ratings:
            plot = pages.plot("Ratings", partial(_ratings, table), 1 + 0.4 * len(table))
            parts += [plot, pages.table(*ratings_table(table))]
        parts += [pages.heading("Matches"), pages.table(*matches_table(section.matches))]
        for match in section.matches[-_MOST_COURSES:]:
            caption = f"Match {match.id}: {match.a} against {match.b}, as the games came in"
            plot = pages.plot(caption, partial(_course, store, match), 2.5)
            parts += [pages.paragraph(caption), plot]
    pages.write(path, "Arena results", parts)


def _ratings(table: Sequence[Rating], axes: "Axes") -> None:
    rows = range(len(table))
    widths = [x.elo_high - x.elo for x in table]
    axes.errorbar([x.elo for x in table], rows, xerr=widths, fmt="o", capsize=4)
    axes.set_yticks(rows, [f"{pages.label(x.player)} {x.fingerprint[:8]}" for x in table])
    axes.set(xlabel="Elo, with its 95% interval", ylim=(len(table) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)


def course(store: Store, match: Match) -> list[tuple[int, float, float, float]]:
    """The games so far, and A's lead with its interval, now and then."""
    tally, points, due = Tally(), [], match.games / 100
    for row in store.pairs(match.id):
        tally.take(row)
        if tally.pairs >= due or 2 * tally.pairs == match.games:
            points.append((2 * tally.pairs, *elo_estimate(tally.counts)))
            due = tally.pairs * 1.1
    return points


def _course(store: Store, match: Match, axes: "Axes") -> None:
    games, elos, lows, highs = zip(*course(store, match), strict=True)
    axes.fill_between(games, lows, highs, alpha=0.2, linewidth=0)
    axes.plot(games, elos, marker="." if len(games) < 10 else "")
    reach = min(1000, 3 * (match.elo_high - match.elo_low))
    axes.set(xlabel="Games", ylabel="A's lead, in Elo", ylim=(match.elo - reach, match.elo + reach))
    axes.axhline(0, color="grey", linewidth=0.8)
