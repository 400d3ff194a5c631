"""`kibitz scrabble puzzles`."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output
from kibitz.core.errors import printable, whole_number
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task

if TYPE_CHECKING:
    from kibitz.cli.scrabble.reviews.games import Games
    from kibitz.scrabble import Engine
    from kibitz.scrabble.study import Puzzle

_Made = Iterator[tuple["Puzzle", "Engine"]]
_PRACTISE = "To practise them, add --json and pipe them to `kibitz study add -`."


@click.command()
@click.argument("paths", metavar="[FILE_OR_FOLDER]...", nargs=-1)
@click.option("--count", type=int, metavar="N", help="From self-play; or with games, the most.")
@options.player("Only their mistakes.")
@options.rules
@options.leaves
@options.win_model
@click.option("--seed", type=int, help="Repeats a run.  [default: 0; in self-play, a fresh one]")
@options.threads
@options.as_json
def puzzles(
    paths: tuple[str, ...],
    count: int | None,
    player: tuple[str, ...],
    win_model: str | None,
    seed: int | None,
    threads: int | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Make puzzles from the mistakes in GCG games, or --count of them from self-play.

    Each has a move that is clearly best. The answers are printed after the last puzzle.
    """
    from kibitz.cli.scrabble.reviews.games import Games
    from kibitz.cli.scrabble.setup import Setup
    from kibitz.scrabble.study import puzzles_from_self_play

    if not paths and (count is None or player):
        raise click.UsageError("Give GCG games; or for self-play, --count and no --player.")
    count = None if count is None else whole_number("the count", count, 1)
    games, answers = None, list[str]()
    with output.stoppable() as stopped:
        if paths:
            games = Games(paths, player, (), seed or 0, win_model=win_model, **setup)
            made = _from_games(
                games, win_model, seed or 0, Task(thread_count(threads), stop=stopped)
            )
        else:
            engine = Setup(**setup).engine()
            limits: dict[str, Any] = {"seed": seed, "threads": threads, "stop": stopped}
            found = puzzles_from_self_play(count or 0, engine, model=win_model, **limits)
            made = ((x, engine) for x in found)
        for number, (puzzle, engine) in enumerate(islice(made, count), 1):
            output.report(
                as_json, asdict(puzzle), "" if as_json else _shown(number, puzzle, engine)
            )
            answers.append(printable(f"{number}. {_answer(puzzle)}"))
    if answers and not as_json:
        click.echo("\n".join(["Answers", *answers, "", _PRACTISE]))
    if stopped():
        sys.exit(output.INTERRUPTED)
    if games:
        games.players()  # which fails if none is the one that was asked for
        games.tell_the_rest()
        if games.failures:
            sys.exit(output.BAD_INPUT)
        if not answers:
            output.notice("No mistake has one clear answer. Try more games, or --count alone.")


def _from_games(games: "Games", model: str | None, seed: int, task: Task) -> _Made:
    from kibitz.scrabble.study import puzzles_from_review

    settings: dict[str, Any] = {"model": model, "seed": seed, "threads": task.threads}
    for game, review in games.reviewed(task):
        engine = game.reviewer.engine
        found = puzzles_from_review(
            game.record, review, engine, seat=games.seat_in(game.record), stop=task.stop, **settings
        )
        yield from ((x, engine) for x in found)


def _shown(number: int, puzzle: "Puzzle", engine: "Engine") -> str:
    from kibitz.cli.scrabble.view import show_position
    from kibitz.scrabble.engine.engine import engine_and_position

    _, position = engine_and_position(engine, puzzle.cgp)
    title = printable(f"Puzzle {number}, from {puzzle.source}")
    return f"{title}\n\n{show_position(position)}\nUnseen: {position.unseen}\n"


def _answer(puzzle: "Puzzle") -> str:
    return f"{puzzle.display} [{', '.join(puzzle.tags)}]. {puzzle.reason}"
