"""`kibitz words rank`."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output

if TYPE_CHECKING:
    from kibitz.scrabble import Engine
    from kibitz.scrabble.study.ranking.ranking import Measure, Ranking

MEASURES = click.Choice(["probability", "playability"])
self_play = options.together(
    click.option(
        "--games",
        type=int,
        metavar="N",
        help="Of self-play, for playability.  [default: 5,000 to 30,000, by length]",
    ),
    click.option("--seed", default=0, help="For those games.  [default: 0]"),
    options.threads,
)


@click.command()
@click.option("--length", type=int, required=True, metavar="N", help="Of the words.")
@click.option("--by", type=MEASURES, default="probability", help="[default: probability]")
@click.option("--top", type=int, metavar="K", help="Only the best K.  [default: all]")
@self_play
@options.rules
@options.leaves
@options.as_json
def rank(
    length: int,
    by: "Measure",
    top: int | None,
    games: int | None,
    seed: int,
    threads: int | None,
    as_json: bool,
    **rules: Any,
) -> None:
    """List the alphagrams of a length, in the order in which to learn them.

    Probability is the number of ways to draw the letters, blanks included. Playability is the
    equity that knowing the words earns a player in 1,000 games of self-play.
    """
    from kibitz.cli.scrabble.setup import Setup

    setup = Setup(learn=by == "playability", **rules)
    found, stopped = ranking(setup.engine(), length, by, top, games, seed, threads)
    if as_json:
        setup.tell(found.notes)
        output.report(True, asdict(found), "")
    else:
        click.echo(setup.beside(_table(found), found.notes, False).lstrip("\n"))
    if stopped:
        sys.exit(output.INTERRUPTED)


def ranking(
    engine: "Engine",
    length: int,
    by: "Measure",
    top: int | None,
    games: int | None,
    seed: int,
    threads: int | None,
) -> tuple["Ranking", bool]:
    """And whether Ctrl-C cut it short."""
    from kibitz.scrabble.study.ranking.ranking import Ranker

    ranker = Ranker(engine, length, by, top)
    with output.working(threads) as task:
        return ranker.rank(games, seed, task), task.stop()


def _table(found: "Ranking") -> str:
    if not found.ranked:
        return ""
    headings = ["Points in 1,000 games", "Plays"] if found.games else ["Ways to draw"]
    rows = []
    for place, x in enumerate(found.ranked, 1):
        figures = [f"{x.value:,}"]
        if found.games:
            figures = [f"{'' if x.measured else 'about '}{x.value:,.1f}", f"{x.plays:,}"]
        rows.append([str(place), x.alphagram, *figures, " ".join(x.words)])
    return output.table(["", "Alphagram", *headings, "Words"], rows, (1, len(headings) + 2))
