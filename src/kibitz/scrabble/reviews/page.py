"""The report: one HTML file. page.js draws the games from the JSON in it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from kibitz.reports import pages
from kibitz.reports.pages import Html
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.results import Review, as_fields
from kibitz.scrabble.reviews.season import PlayerSeason

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FOLDER = Path(__file__).parent
_IN_DETAIL = 4  # players


def game_part(review: Review) -> Html:
    fields = as_fields(review)
    fields |= {"title": wording.title(review), "sentence": wording.split_sentence(review)}
    fields["file"] = Path(review.file).name
    content = json.dumps(fields, separators=(",", ":")).replace("<", "\\u003c")
    return Html(f'<script type="application/json" class="game">{content}</script>')


def chunks(
    games: Iterable[Html], players: Sequence[PlayerSeason], notes: Iterable[str]
) -> Iterator[bytes]:
    parts = chain(
        (pages.paragraph(note, "note") for note in notes),
        [Html((_FOLDER / "page.html").read_text("utf-8"))],
        _season(players),
        games,
    )
    script, style = ((_FOLDER / f"page.{kind}").read_text("utf-8") for kind in ("js", "css"))
    return pages.chunks("Kibitz review", parts, script, style)


def _season(players: Sequence[PlayerSeason]) -> Iterator[Html]:
    yield pages.heading("Players")
    yield pages.table(*wording.players_table(players))
    for player in [x for x in players if x.judged][:_IN_DETAIL]:
        yield pages.heading(player.name)
        yield pages.paragraph(wording.mistakes_sentence(player))
        if player.trend:
            yield _accuracy_plot(player)
        if player.costliest:
            table = pages.table(*wording.costliest_table(player))
            yield Html(f'<section class="costliest">{table}</section>')
            yield pages.paragraph(wording.words_sentence(player))
        if player.luck:
            yield pages.table(*wording.luck_table(player))
        yield from map(pages.paragraph, wording.luck_sentences(player))


def _accuracy_plot(player: PlayerSeason) -> Html:
    def draw(axes: "Axes") -> None:
        assert player.trend
        shares, change = [100 * x for x in player.accuracies], 100 * player.trend.change
        mean = sum(shares) / len(shares)
        axes.plot(range(1, len(shares) + 1), shares, ".")
        axes.plot([1, len(shares)], [mean - change / 2, mean + change / 2])
        axes.set(xlabel="Game", ylabel="Turns with no mistake, %", ylim=(0, 103))

    return pages.plot("Accuracy, game by game", draw, 2.6)
