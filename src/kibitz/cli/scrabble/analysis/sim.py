"""`kibitz scrabble sim`, `infer` and `best`: the chance of winning."""

import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output

if TYPE_CHECKING:
    from kibitz.scrabble import Position


_searching = options.together(
    click.argument("position"),
    options.opponent,
    options.rack_and_turn,
    options.rules,
    options.leaves,
    options.seed,
    options.threads,
    options.as_json,
)


@click.command()
@click.option("--plies", default=2, metavar="N", show_default=True, help="Moves after a candidate.")
@click.option("--rollouts", type=int, metavar="N", help="The most for each.  [default: 5000]")
@click.option("--time", type=float, metavar="S", help="For each position.")
@click.option(
    "--move", "moves", multiple=True, metavar="M", help="A candidate; give it again for more."
)
@click.option(
    "--phony",
    "phonies",
    multiple=True,
    metavar="M",
    help="Value it if it stands, and if it is challenged off.",
)
@click.option(
    "--top",
    type=int,
    metavar="N",
    help="Candidates by equity.  [default: 15, or with --move, none]",
)
@click.option("--replies", is_flag=True, help="Show what the opponent does next, and where.")
@options.last
@options.win_model
@_searching
def sim(
    moves: tuple[str, ...],
    phonies: tuple[str, ...],
    top: int | None,
    plies: int,
    replies: bool,
    **given: Any,
) -> None:
    """Rank moves by their chance of winning, against a rack that cannot be seen.

    POSITION is a CGP, or a file with one on each line. Its second rack is ignored. Ctrl-C gives
    the answer so far.
    """
    from kibitz.cli.scrabble.analysis.chances import with_replies
    from kibitz.scrabble import simulate

    search = partial(simulate, moves=moves, phonies=phonies, top=top, plies=plies, replies=replies)
    _answer_each(search, with_replies, **given)


@click.command()
@click.option("--time", type=float, metavar="S", help="The most for each position.  [default: 5]")
@click.option(
    "--rollouts",
    type=int,
    metavar="N",
    help="Limit the work instead of the time.  [default with --seed: 10000]",
)
@options.last
@options.win_model
@_searching
def best(**given: Any) -> None:
    """Choose the move most likely to win, by simulation or a solver, and say how sure it is.

    POSITION is a CGP, or a file with one on each line. Its second rack is ignored.
    """
    from kibitz.cli.scrabble.analysis.chances import choice_text
    from kibitz.scrabble import best

    _answer_each(best, choice_text, **given)


# An exchange, such as -3, looks like an option.
@click.command(context_settings={"ignore_unknown_options": True})
@_searching
@click.argument("move", nargs=-1)
@options.last
@click.option(
    "--error", default=3.7, metavar="POINTS", show_default=True, help="That it typically gives up."
)
def infer(
    position: str,
    move: tuple[str, ...],
    last: str | None,
    opponent: str,
    error: float,
    rack: str | None,
    seed: int | None,
    threads: int | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Show what the opponent probably holds, given its last MOVE.

    POSITION has your rack first, and may have the play on the board or not yet. Mark each tile that
    the play went through, as in 'J6 JO.E' or 'J6 JO(K)E'. An exchange is -3, or -QVW if you saw it.
    """
    from kibitz.cli.scrabble.analysis.chances import inference_text
    from kibitz.cli.scrabble.setup import Setup
    from kibitz.scrabble import infer
    from kibitz.scrabble.engine.problem import pose

    if unknown := [part for part in move if part.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    settings: dict[str, Any] = {
        "opponent": opponent,
        "error": error,
        "seed": seed,
        "threads": threads,
    }
    given, text = Setup(**setup), " ".join(move) or last
    asked = given.positions(position, rack)
    with output.stoppable() as stopped:
        for engine, each, _ in asked:
            with output.progress_bar() as progress:
                found = infer(each, text, engine, **settings, progress=progress, stop=stopped)
            fields = {x: y for x, y in vars(found).items() if not x.startswith("_")}
            fields |= {x: list(map(asdict, fields[x])) for x in ("tiles", "leaves")}
            shown = inference_text(pose(each, engine, opponent, text).position, found)
            output.report(as_json, fields, given.beside(shown, found.notes, as_json))
            if stopped():
                sys.exit(output.INTERRUPTED)


def _answer_each(
    search: Callable[..., Any],
    describe: Callable[["Position", Any], str],
    opponent: str,
    last: str | None,
    win_model: str | None,
    time: float | None,
    rollouts: int | None,
    seed: int | None,
    threads: int | None,
    **given: Any,
) -> None:
    from kibitz.cli.scrabble.analysis.searches import answer_each
    from kibitz.scrabble.engine.problem import pose_playable

    limits = {"time": time, "rollouts": rollouts, "seed": seed, "threads": threads}
    search = partial(search, **limits, opponent=opponent, last=last, model=win_model)
    answer_each(search, partial(pose_playable, opponent=opponent, last=last), describe, **given)
