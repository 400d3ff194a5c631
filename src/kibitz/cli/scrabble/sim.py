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
    click.option("--opponent", default="", metavar="TILES", help="Known to be on its rack."),
    options.rack_and_turn,
    options.rules,
    options.leaves,
    options.seed,
    options.threads,
    options.as_json,
)


_last = click.option(
    "--last",
    metavar="MOVE",
    help="The opponent's last move, to infer its rack from.  [default: the CGP's lm]",
)


@click.command()
@click.option("--plies", default=2, metavar="N", show_default=True, help="Moves after a candidate.")
@click.option("--rollouts", type=int, metavar="N", help="The most for each.  [default: 5000]")
@click.option("--time", type=float, metavar="S", help="For each position.")
@click.option(
    "--move", "moves", multiple=True, metavar="M", help="A candidate; give it again for more."
)
@click.option(
    "--top",
    type=int,
    metavar="N",
    help="Candidates by equity.  [default: 15, or with --move, none]",
)
@click.option("--replies", is_flag=True, help="Show what the opponent does next, and where.")
@_last
@options.win_model
@_searching
def sim(moves: tuple[str, ...], top: int | None, plies: int, replies: bool, **given: Any) -> None:
    """Rank moves by their chance of winning, against a rack that cannot be seen.

    POSITION is a CGP, or a file with one on each line. Its second rack is ignored. Ctrl-C gives
    the answer so far.
    """
    from kibitz.cli.scrabble.chances import simulation_table, with_replies
    from kibitz.scrabble import simulate

    search = partial(simulate, moves=moves, top=top, plies=plies, replies=replies)
    _answer_each(search, simulation_table, with_replies, **given)


@click.command()
@click.option("--time", type=float, metavar="S", help="The most for each position.  [default: 5]")
@click.option("--rollouts", type=int, metavar="N", help="Limit the work instead of the time.")
@_last
@options.win_model
@_searching
def best(**given: Any) -> None:
    """Choose the move most likely to win, by simulation or a solver, and say how sure it is.

    POSITION is a CGP, or a file with one on each line. Its second rack is ignored.
    """
    from kibitz.cli.scrabble.chances import choice_text
    from kibitz.scrabble import best

    _answer_each(best, choice_text, lambda _, choice: choice_text(choice), **given)


# An exchange, such as -3, looks like an option.
@click.command(context_settings={"ignore_unknown_options": True})
@_searching
@click.argument("move", nargs=-1)
@_last
@click.option(
    "--error", default=3.0, metavar="POINTS", show_default=True, help="That it typically gives up."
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

    POSITION has your rack first, and may have the play on the board or not yet. Write a dot for
    each tile that the play went through, as in 'J6 JO.E'. An exchange is -3, or -QVW if you saw it.
    """
    from kibitz.cli.scrabble.chances import inference_text
    from kibitz.scrabble import infer

    if unknown := [part for part in move if part.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    settings: dict[str, Any] = {
        "opponent": opponent,
        "error": error,
        "seed": seed,
        "threads": threads,
    }
    pairs = options.scrabble_setup(setup).positions(position, rack)
    with output.stoppable() as stopped:
        for engine, each in pairs:
            with output.progress_bar() as progress:
                text = " ".join(move) or last
                found = infer(each, text, engine, **settings, progress=progress, stop=stopped)
            fields = {x: y for x, y in vars(found).items() if not x.startswith("_")}
            fields |= {x: list(map(asdict, fields[x])) for x in ("tiles", "leaves")}
            output.report(as_json, fields, inference_text(found))
            if stopped():
                sys.exit(output.INTERRUPTED)


def _answer_each(
    search: Callable[..., Any],
    so_far: Callable[[Any], str],
    in_full: Callable[["Position", Any], str],
    position: str,
    rack: str | None,
    opponent: str,
    last: str | None,
    win_model: str | None,
    time: float | None,
    rollouts: int | None,
    seed: int | None,
    threads: int | None,
    as_json: bool,
    **setup: Any,
) -> None:
    from kibitz.cli.scrabble.view import show_position
    from kibitz.scrabble.position.position import check_playable
    from kibitz.scrabble.simulation.inference import known_tiles
    from kibitz.scrabble.simulation.sighting import sighting

    def check(each: "Position") -> None:
        check_playable(each)
        known_tiles(each, opponent)

    pairs, said = options.scrabble_setup(setup).contested(position, rack, check), set()
    limits = {"time": time, "rollouts": rollouts, "seed": seed, "threads": threads}
    known = {"opponent": opponent, "last": last, "model": win_model}
    with output.stoppable() as stopped:
        for engine, given in pairs:
            with output.live(so_far) as update:
                answer = search(given, engine, **limits, **known, update=update, stop=stopped)
            each = given if last is None else sighting(given, last).position
            output.notify(note for note in answer.notes if note not in said)
            said.update(answer.notes)
            text = "" if as_json else f"{show_position(each)}\n\n{in_full(each, answer)}"
            output.report(as_json, asdict(answer), text + "\n" * (len(pairs) > 1))
            if stopped():
                sys.exit(output.INTERRUPTED)
