"""A ladder as tables, and as a page with a plot."""

from typing import TYPE_CHECKING

from kibitz.arena.ladder.rungs import Difference, Ladder
from kibitz.arena.statistics.tables import Table, duration, elo_range
from kibitz.core.io.files import PathLike
from kibitz.reports import pages

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def method(ladder: Ladder) -> str:
    return (
        f"On 9x9 with a budget of {ladder.playouts:,} playouts, and seed {ladder.seed}. "
        f"The anchor is {ladder.anchor}. Intervals are 95%."
    )


def verdict(difference: Difference) -> str:
    if difference.elo_low <= 0 <= difference.elo_high:
        return "within noise"
    if difference.published is None:
        return "better" if difference.elo_low > 0 else "worse"
    return "holds" if difference.elo_low * difference.published > 0 else "reversed"


def tables(ladder: Ladder) -> list[Table]:
    rungs = [
        (
            x.name,
            "an outside engine" if x.player.startswith("gtp:") else x.player,
            str(x.published),
            f"{x.elo:.0f}",
            elo_range(x.elo_low, x.elo_high).replace("+", "")
            if x.name != ladder.anchor
            else "anchor",
            f"{x.games:,}",
            duration(x.cpu_per_game),
        )
        for x in ladder.rungs
    ]
    differences = [
        (
            x.name,
            x.against,
            "" if x.published is None else f"{x.published:+}",
            f"{x.elo:+.0f}",
            elo_range(x.elo_low, x.elo_high),
            verdict(x),
        )
        for x in ladder.findings + ladder.sweeps
    ]
    found: list[Table] = [
        (("Rung", "Player", "Fluke", "Elo", "Interval", "Games", "CPU a game"), list(rungs)),
        (("Change", "From", "Fluke", "Elo", "Interval", "Verdict"), list(differences)),
    ]
    return [table for table in found if table[1]]


def write(ladder: Ladder, path: PathLike) -> None:
    def draw(axes: "Axes") -> None:
        rungs, rows = ladder.rungs, range(len(ladder.rungs))
        errors = [[x.elo - x.elo_low for x in rungs], [x.elo_high - x.elo for x in rungs]]
        axes.errorbar([x.elo for x in rungs], rows, xerr=errors, fmt="o", capsize=3, label="Kibitz")
        axes.plot([x.published for x in rungs], rows, "x", color="black", label="Published")
        axes.set_yticks(rows, [x.name for x in rungs])
        axes.set_xlabel("Elo")
        axes.grid(alpha=0.3)
        axes.legend(loc="upper left")

    plot = pages.plot("Each rung's Elo, beside the published one", draw, 5)
    parts = [pages.paragraph(method(ladder)), plot, *(pages.table(*x) for x in tables(ladder))]
    pages.write(path, "Fluke's ladder", parts)
