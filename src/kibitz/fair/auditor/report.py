"""An audit as a page."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kibitz.core.io.files import PathLike
from kibitz.fair.auditor.battery.finding import Test
from kibitz.fair.auditor.battery.places import Places
from kibitz.reports import pages

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELS = 60
_FULL_COLOUR = 6  # standard deviations


def write_report(
    path: PathLike, summary: list[str], tests: list[Test], names: list[str], places: Places | None
) -> None:
    """The first line of `summary` is the title."""
    title, *lines = summary
    parts = [pages.paragraph(line) for line in lines]
    if places is not None:
        parts += [
            pages.heading("Items by place"),
            pages.paragraph(
                "Red is more often than chance, and blue less often. Fair deals give a pale "
                "speckle, with no stripes, bands or strong spots."
            ),
            _heat_map(names, places),
        ]
    rows = [
        (x.name, x.purpose, "pass" if x.passed else "FAIL", f"{x.p:.2g}", x.detail) for x in tests
    ]
    headings = "Test", "What it looks for", "Result", "p", "The most unusual thing that it saw"
    parts += [
        pages.heading("Tests"),
        pages.paragraph("Each p is corrected for all the tests. One of 0.001 or less fails."),
        pages.table(headings, rows),
    ]
    pages.write(path, title, parts)


def deviations(places: Places) -> NDArray[np.float64]:
    """How many standard deviations from chance each item is, in each place."""
    rates = places.rates[:, None]
    return (places.table - places.deals * rates) / np.sqrt(places.deals * rates * (1 - rates))


def _heat_map(names: list[str], places: Places) -> pages.Html:
    scores = deviations(places)

    def draw(axes: "Axes") -> None:
        cells = axes.imshow(
            scores,
            cmap="RdBu_r",
            vmin=-_FULL_COLOUR,
            vmax=_FULL_COLOUR,
            aspect="auto",
            interpolation="none",
            extent=(0.5, places.length + 0.5, len(names) - 0.5, -0.5),
        )
        shown = range(0, len(names), -(-len(names) // _MOST_LABELS))
        axes.set_yticks(shown, [pages.label(names[kind]) for kind in shown], fontsize=7)
        axes.locator_params("x", integer=True, min_n_ticks=1)
        axes.set(xlabel="Place in the deal", ylabel="Item, in starting order")
        axes.figure.colorbar(cells, label="Standard deviations from chance", extend="both")

    return pages.plot("A heat map of items by places", draw, height=8)
