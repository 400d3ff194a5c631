"""Reports as single HTML files that need no network. Any text that is passed in stays text."""

import base64
import hashlib
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup

from kibitz.core.errors import printable
from kibitz.core.io.files import PathLike, write_atomically
from kibitz.reports.templating import macros, template

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Html = Markup

_LONGEST_LABEL = 40


def _part(name: str, *values: object) -> Html:
    part: Html = getattr(macros("reports/templates/parts.html"), name)(*values)
    return part


def heading(text: str) -> Html:
    return _part("heading", text)


def paragraph(text: str) -> Html:
    return _part("paragraph", text)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    return _part("table", headings, rows)


def data(name: str, value: object) -> Html:
    """JSON, on one line, for a page's script to find by the class `name`."""
    return _part("data", name, value)


def label(text: str) -> str:
    """A user's text, short enough for an axis."""
    return printable(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…")


def plot(description: str, draw: Callable[["Axes"], None], height: float = 4) -> Html:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    svg = io.BytesIO()
    with rc_context({"text.parse_math": False, "svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, in its own fonts
        figure = Figure((9, height), layout="constrained")
        draw(figure.subplots())
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return _part("plot", description, base64.b64encode(svg.getvalue()).decode())


def write(path: PathLike, title: str, parts: Iterable[Html]) -> None:
    write_atomically(path, chunks("reports/templates/page.html", title=title, parts=parts))


def chunks(name: str, **values: object) -> Iterator[bytes]:
    """A template's page, a piece at a time, so that a long one is never whole in memory."""
    return (piece.encode() for piece in template(name).generate(values))


def source_hash(source: str) -> str:
    """How a Content-Security-Policy names the inline script or style that it allows."""
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
