"""The report: one HTML file. page.js draws the games from the JSON in it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kibitz.reports import board, pages
from kibitz.reports.pages import Html
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.luck.story import luck_text
from kibitz.scrabble.reviews.results import Review, as_fields
from kibitz.scrabble.reviews.season import PlayerSeason

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FOLDER = Path(__file__).parent
_IN_DETAIL = 4  # players


def game_part(review: Review) -> Html:
    fields = as_fields(review)
    fields |= {"title": wording.title(review), "sentence": wording.story_sentence(review)}
    fields["turns"] = [
        shown
        | {"label": wording.label(x), "sentences": wording.verdict_sentences(x)}
        | {"luck_text": luck_text(x.luck)}
        for x, shown in zip(review.turns, fields["turns"], strict=True)
    ]
    fields["file"] = Path(review.file).name
    return pages.data("game", fields)


def chunks(
    games: Iterable[Html], players: Sequence[PlayerSeason], notes: Iterable[str]
) -> Iterator[bytes]:
    script, style = (
        Html(
            "".join(
                x.read_text("utf-8") for x in (board.FOLDER / f"board.{y}", _FOLDER / f"page.{y}")
            )
        )
        for y in ("js", "css")
    )
    return pages.chunks(
        "scrabble/reviews/report/page.html",
        title="Kibitz review",
        notes=notes,
        players=players,
        in_detail=[x for x in players if x.judged][:_IN_DETAIL],
        games=games,
        wording=wording,
        accuracy_plot=_accuracy_plot,
        style=style,
        script=script,
        script_hash=pages.source_hash(script),
    )


def _accuracy_plot(player: PlayerSeason) -> Html:
    def draw(axes: "Axes") -> None:
        assert player.trend
        shares, change = [100 * x for x in player.accuracies], 100 * player.trend.change
        mean = sum(shares) / len(shares)
        axes.plot(range(1, len(shares) + 1), shares, ".")
        axes.plot([1, len(shares)], [mean - change / 2, mean + change / 2])
        axes.set(xlabel="Game", ylabel="Turns with no mistake, %", ylim=(0, 103))

    return pages.plot("Accuracy, game by game", draw, 2.6)
