"""`kibitz wordle`: play, get hints, solve and review."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output, writing
from kibitz.core.io import files

if TYPE_CHECKING:
    from datetime import datetime

    from kibitz.wordle import WordLists

_LONGEST_PASTE = 10_000  # characters
_LEVELS = click.Choice(["simple", "intermediate", "best"])


@click.group()
def wordle() -> None:
    """Play Wordle, get hints, and find the best play."""


_settings = options.together(
    click.option("--hard", is_flag=True, help="Greens stay put, and revealed letters are used."),
    click.option(
        "--tries",
        default=6,
        metavar="N",
        show_default=True,
        help="How many guesses a game has.",
    ),
    click.option("--length", type=int, metavar="N", help="4 to 8.  [default: the list's, or 5]"),
    click.option("--answers", metavar="FILE", help="With weights or without.  [default: Kibitz's]"),
    click.option("--guesses", metavar="FILE", help="Besides the answers.  [default: a wide list]"),
    options.encoding,
    options.as_json,
)


def _lists(answers: str | None, guesses: str | None, length: int | None) -> "WordLists":
    from kibitz.wordle import WordLists

    lists = WordLists(answers, guesses, length)
    output.notify(lists.notes)
    return lists


@wordle.command()
@click.option("--answer", metavar="WORD", help="[default: one at random]")
@click.option("--daily", is_flag=True, help="Today's answer, the same for everyone.")
@click.option(
    "--date", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="Another day's."
)
@click.option("--any-word", is_flag=True, help="Guesses need not be words.")
@options.seed
@_settings
def play(
    answer: str | None,
    daily: bool,
    date: "datetime | None",
    any_word: bool,
    seed: int | None,
    hard: bool,
    tries: int,
    as_json: bool,
    **words: Any,
) -> None:
    """Play a game. Type a guess; or hint, hint simple, hint intermediate, or give up."""
    from kibitz.cli.wordle.view import converse
    from kibitz.fair import SeededSource
    from kibitz.wordle import Game

    if [answer is not None, bool(daily or date), seed is not None].count(True) > 1:
        raise click.UsageError("give one of --answer, --daily and --seed")
    if answer and not (words["length"] or words["answers"] or words["guesses"]):
        words["length"] = len(answer.strip())
    lists, rules = _lists(**words), dict[str, Any](hard=hard, tries=tries, any_word=any_word)
    if answer is not None:
        game = Game(lists, answer, **rules)
    elif daily or date:
        game = Game.daily(lists, date.date() if date else None, **rules)
    else:
        game = Game.random(lists, None if seed is None else SeededSource(seed), **rules)
    game, shown = converse(
        game, lambda text, end="\n": click.echo(f"{text}{end}", nl=False, err=as_json)
    )
    fields = {"won": game.won, "answer": game.answer if shown else None, "grid": game.grid}
    verdict = (
        f"Found in {len(game.clues)}." if game.won else f"The answer was {game.answer.upper()}."
    )
    if shown or as_json:
        output.report(
            as_json,
            fields | {"clues": list(map(str, game.clues))},
            f"{verdict}\n\nKibitz Wordle {game.grid}",
        )


@wordle.command()
@click.argument("clues", metavar="[WORD:COLOURS]...", nargs=-1)
@click.option("--level", type=_LEVELS, default="best", show_default=True)
@click.option("--explain", is_flag=True, help="Show what is known.")
@click.option("--top", default=5, metavar="N", show_default=True, help="How many suggestions.")
@click.option("--time", type=float, metavar="S", help="To look for them.  [default: a quick look]")
@click.option("--all", "every_word", is_flag=True, help="List the words however many fit.")
@options.threads
@_settings
def hint(
    clues: tuple[str, ...],
    explain: bool,
    every_word: bool,
    as_json: bool,
    answers: str | None,
    guesses: str | None,
    length: int | None,
    **settings: Any,
) -> None:
    """Show the words that fit, likely answers first, and the best next guesses.

    A clue is like party:-Y---, with G for green, Y for yellow and - for grey; or pasted squares.
    """
    from kibitz.cli.wordle.view import explanation, hint_text
    from kibitz.wordle import hint

    lists = _lists(answers, guesses, length)
    with output.stoppable() as stopped:
        found = hint(clues, lists, **settings, stop=stopped)
    if as_json:
        output.notify(found.notes)
    text = hint_text(found, every_word)
    if explain:
        text = f"{explanation(found.known)}\n\n{text}"
    nested = {"known": asdict(found.known), "suggestions": list(map(asdict, found.suggestions))}
    output.report(as_json, vars(found) | nested, text)
    if stopped():
        sys.exit(output.INTERRUPTED)


@wordle.command(cls=writing.Command)
@click.option("--opener", metavar="WORD", help="[default: find the best]")
@click.option("--time", type=float, metavar="S", help="[default: until it is proved]")
@click.option("--export", type=writing.OUTPUT, help="Write each answer's guesses, as JSON.")
@click.option("--memory", default=1000, metavar="MB", show_default=True, help="A cap.")
@options.threads
@_settings
def solve(
    export: str | None,
    as_json: bool,
    answers: str | None,
    guesses: str | None,
    length: int | None,
    **settings: Any,
) -> None:
    """Find the least total of guesses over all the answers. Exits with 1 if some cannot be found.

    After Ctrl-C or --time, the same command goes on from where it was.
    """
    from kibitz.cli.wordle.view import solution_text
    from kibitz.wordle import solve

    lists = _lists(answers, guesses, length)
    if lists.is_stated and lists.weights:
        output.notice("Solving counts each answer once. `hint` and `review` use the weights.")
    with output.working() as task:
        found = solve(
            lists, **settings, strategy=export is not None, progress=task.progress, stop=task.stop
        )
    if export is not None and found.total and found.strategy:
        from kibitz.wordle.solver.strategy_file import StrategyFile

        file = StrategyFile(
            total=found.total, hard=settings["hard"], tries=settings["tries"], games=found.strategy
        )
        files.write_atomically(export, [file.model_dump_json(indent=1).encode(), b"\n"])
    elif export is not None:
        cause = "the run was interrupted" if found.total else "no strategy was found"
        output.notice(f"Nothing is written to {export}, as {cause}.")
    fields = {name: value for name, value in vars(found).items() if name != "strategy"}
    output.report(
        as_json, fields, solution_text(found, settings["tries"], bool(settings["opener"]))
    )
    if task.stop() or (found.proved and found.total is None):
        sys.exit(output.INTERRUPTED if task.stop() else output.NEGATIVE)


@wordle.command()
@click.argument("played", metavar="GUESS...", nargs=-1, required=True)
@click.option("--answer", metavar="WORD", help="[default: the grid's green row]")
@click.option("--grid", metavar="SQUARES", help="As a game shares them; - reads standard input.")
@click.option("--time", type=float, metavar="S", help="For each guess.  [default: a set effort]")
@options.threads
@_settings
def review(
    played: tuple[str, ...],
    answer: str | None,
    grid: str | None,
    as_json: bool,
    answers: str | None,
    guesses: str | None,
    length: int | None,
    **settings: Any,
) -> None:
    """Show what each guess cost against best play, and how lucky it was.

    A guess may have its colours, as in party:-Y---, or a pasted grid may stand among the guesses.
    """
    from kibitz.cli.wordle.view import review_notes, review_text
    from kibitz.wordle import review
    from kibitz.wordle.grids import answer_in, guesses_and_grid

    pasted = sys.stdin.read(_LONGEST_PASTE) if grid == "-" else grid
    words, grid = guesses_and_grid(played)
    first = answer or next(iter(words), "")
    lists = _lists(answers, guesses, length or (None if answers or guesses else len(first.strip())))
    answer = answer_in(pasted or grid, words, answer, lists.length)
    with output.stoppable() as stopped:
        found = review(words, answer, lists, **settings, stop=stopped)
    notes = review_notes(found, lists, answer)
    fields = {"guesses": list(map(asdict, found)), "notes": notes}
    output.report(as_json, fields, review_text(found, notes))
    if stopped():
        sys.exit(output.INTERRUPTED)
