"""Reports as single HTML files that need no network. Any text that is passed in stays text."""

import base64
import hashlib
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import chain
from typing import TYPE_CHECKING, NewType

from kibitz.core.errors import printable
from kibitz.core.io.files import PathLike, write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Html = NewType("Html", str)

_LONGEST_LABEL = 40
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'{scripts}">
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem } h2 { font-size: 1.2rem; margin-top: 2rem }
h1, h2, p { overflow-wrap: anywhere } p { margin: .4rem 0 }
img { width: 100%; background: white } div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .9rem }
th, td { padding: .3rem .8rem .3rem 0; text-align: left; vertical-align: top }
tr { border-bottom: 1px solid #8884 }
</style>
"""


def _tag(name: str, text: str) -> Html:
    return Html(f"<{name}>{escape(printable(text))}</{name}>")


def heading(text: str) -> Html:
    return _tag("h2", text)


def paragraph(text: str, kind: str = "") -> Html:
    return Html(_tag("p", text).replace("<p>", f'<p class="{kind}">') if kind else _tag("p", text))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    lines = [[_tag("th", x) for x in headings], *([_tag("td", x) for x in row] for row in rows)]
    body = "\n".join("<tr>" + "".join(line) + "</tr>" for line in lines)
    return Html(f"<div><table>\n{body}\n</table></div>")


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
    data = base64.b64encode(svg.getvalue()).decode()
    return Html(f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">')


def write(
    path: PathLike, title: str, parts: Iterable[Html], script: str = "", style: str = ""
) -> None:
    write_atomically(path, chunks(title, parts, script, style))


def chunks(title: str, parts: Iterable[Html], script: str = "", style: str = "") -> Iterator[bytes]:
    """No script but this one can run on the page."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    head = _HEAD.replace("{scripts}", f"; script-src 'sha256-{digest}'" * bool(script))
    top = [head.replace("</style>", f"{style}</style>"), _tag("title", title), _tag("h1", title)]
    lines = chain(top, parts, [f"<script>{script}</script>"] * bool(script), ["</html>"])
    return (f"{line}\n".encode() for line in lines)
