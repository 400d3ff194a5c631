"""`kibitz scrabble review` and `luck`."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from itertools import count
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output, writing
from kibitz.core.errors import printable
from kibitz.core.tasks.parallel import in_order, thread_count
from kibitz.core.tasks.progress import silent
from kibitz.core.tasks.task import Task

if TYPE_CHECKING:
    from kibitz.cli.scrabble.reviews.games import Games, Ready
    from kibitz.scrabble import Review
    from kibitz.scrabble.reviews.season import PlayerSeason

_PLAYERS_SHOWN, _WORDS_SHOWN = 20, 30


_of_games = options.together(
    click.argument("paths", metavar="FILE_OR_FOLDER...", nargs=-1, required=True),
    options.player("Only their games."),
    click.option("--alias", multiple=True, metavar="OTHER=NAME", help="Merge two names."),
    click.option("--seed", default=0, help="For judging moves, not for luck.  [default: 0]"),
    options.rules,
    options.leaves,
    options.win_model,
    options.threads,
    options.as_json,
)


@click.command(cls=writing.Command)
@click.option(
    "--rollouts", type=int, metavar="N", help="The most for a move in doubt.  [default: 12000]"
)
@click.option("--time", type=float, metavar="S", help="The most for each game; 0 is --static.")
@click.option("--static", is_flag=True, help="Judge by static equity, at once.")
@click.option(
    "--report",
    "reports",
    multiple=True,
    type=writing.OUTPUT,
    help="Write a page; or a .csv; or for one game, a .gcg.",
)
@click.option(
    "--annotate",
    type=writing.CLAIMED,
    metavar="FOLDER",
    help="Write each game there, with the findings as notes.",
)
@_of_games
def review(
    time: float | None,
    rollouts: int | None,
    static: bool,
    reports: tuple[str, ...],
    annotate: str | None,
    threads: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Find the mistakes in GCG games, and tell skill from luck.

    A game that has been reviewed in the same way is not worked out again, so a run that was stopped
    goes on from where it was.
    """
    from kibitz.cli.scrabble.reviews.games import Games
    from kibitz.cli.scrabble.reviews.reports import Reports
    from kibitz.scrabble.reviews.cache import kept_or_made
    from kibitz.scrabble.reviews.results import as_fields
    from kibitz.scrabble.reviews.reviewer import limits

    if static and (time or rollouts is not None):
        raise click.UsageError("--static takes no --time and no --rollouts")
    games, threads = Games(**given), thread_count(threads)
    seconds, deals = limits(0 if static else time, rollouts)
    alone = len(games.files) == 1
    games.aloud = as_json or not alone  # a single game has its notes at the top

    def work(game: "Ready") -> "Review":
        def make() -> "Review":
            return game.reviewer.review(seconds, deals, task if alone else task.quiet())

        subject = game.subject, seconds, deals
        return kept_or_made(game.file, subject, make, stopped) if seconds else make()

    with closing(Reports(reports, annotate, games.files)) as written, output.stoppable() as stopped:
        with output.progress_bar() as progress:
            task = Task(threads, progress, stop=stopped)
            at_once = 1 if seconds else threads  # a search has the threads to itself
            over_games = Task(at_once, silent if alone else progress, stop=stopped)
            for game, found in _each(games, work, over_games):
                written.add(game.record, found)
                if as_json:
                    output.report(True, as_fields(found), "")
                else:
                    click.echo(_game_text(found, games.notes) if alone else _game_line(found))
        players = games.players()
        games.tell_the_rest()
        if players and not alone:
            fields = _summary(games) | {"players": list(map(asdict, players))}
            output.report(as_json, fields, _season_text(players))
        if players:
            output.notify(f"Wrote {x}." for x in written.finish(players, games.all_notes()))
    _exit(games, stopped())


@click.command()
@_of_games
def luck(threads: int | None, as_json: bool, **given: Any) -> None:
    """Say how lucky the draws in GCG games were, and test whether they favour either player."""
    from kibitz.cli.scrabble.reviews.games import Games

    games = Games(**given)
    with output.working(threads) as task:
        for _ in _each(games, lambda x: x.reviewer.luck_alone(), task):
            pass
    if players := games.players():
        games.tell_the_rest()
        tested = next((x.luck for x in players if x.luck), None)
        fields = _summary(games) | {
            "p_value": tested and tested.p_value,
            "players": [
                {"name": x.name, "games": x.games, "luck": x.luck and asdict(x.luck)}
                for x in players
            ],
        }
        shown = players[: 2 if len(players) == 2 and not given["player"] else 1]
        text = "\n\n".join(
            f"{printable(x.name)}, {output.counted(x.games, 'game')}\n\n{_luck_text(x)}"
            for x in shown
        )
        output.report(as_json, fields, text)
    _exit(games, task.stop())


def _each(
    games: "Games", work: Callable[["Ready"], "Review"], task: Task
) -> Iterator[tuple["Ready", "Review"]]:
    done = count(1)

    def seen() -> None:
        task.progress("Games", next(done), len(games.files))

    task.progress("Games", 0, len(games.files))
    results = in_order(lambda game: (game, work(game)), games.ready(seen), task.threads)
    with closing(results):
        for game, found in results:
            games.add(game, found)
            yield game, found
            seen()
            if task.stop():
                return


def _summary(games: "Games") -> dict[str, Any]:
    counts = {"games": games.season.games, "failed": games.failures}
    return counts | {"left_out": [*games.left_out], "notes": games.all_notes()}


def _exit(games: "Games", stopped: bool) -> None:
    if stopped or games.failures:
        sys.exit(output.INTERRUPTED if stopped else output.BAD_INPUT)


def _game_line(found: "Review") -> str:
    from kibitz.scrabble.reviews import wording

    mistakes = " and ".join(
        str(x.mistakes) if x.luck and x.judged else "unknown" for x in found.sides
    )
    warned = f"; {output.counted(len(found.warnings), 'warning')}" if found.warnings else ""
    return printable(f"{found.file}: {wording.title(found)}; {mistakes} mistakes{warned}")


def _game_text(found: "Review", notes: Iterable[str]) -> str:
    from kibitz.scrabble.reviews import wording

    table = output.table(*wording.turns_table(found), (1, 2, 3, 7, 10))
    top = [
        wording.title(found),
        *dict.fromkeys([*notes, *found.notes]),
        *(f"Warning, {x}" for x in found.warnings),
    ]
    if not any(x.verdict for x in found.turns):
        return "\n".join(map(printable, top))
    bottom = [*wording.footnotes(found), wording.story_sentence(found)]
    for seat, side in enumerate(found.sides):
        words = dict.fromkeys(x.missed_word for x in found.turns if x.seat == seat)
        if listed := ", ".join(filter(None, words)):
            bottom.append(f"Words to study, for {side.name}: {listed}.")
    return "\n".join([*map(printable, top), "", table, "", *map(printable, bottom)])


def _season_text(players: Sequence["PlayerSeason"]) -> str:
    from kibitz.scrabble.reviews import wording

    player = players[0]
    parts = ["", output.table(*wording.players_table(players[:_PLAYERS_SHOWN]))]
    parts.append(f"{printable(player.name)}. {wording.mistakes_sentence(player)}")
    if player.costliest:
        parts.append(output.table(*wording.costliest_table(player), (0, 2, 3, 4, 7)))
        parts.append(wording.words_sentence(player, _WORDS_SHOWN))
    return "\n\n".join([*parts, _luck_text(player)])[1:]


def _luck_text(player: "PlayerSeason") -> str:
    from kibitz.scrabble.reviews import wording

    table = [output.table(*wording.luck_table(player)), ""] if player.luck else []
    return "\n".join([*table, *map(printable, wording.luck_sentences(player))])
