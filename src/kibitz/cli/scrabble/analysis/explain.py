"""`kibitz scrabble explain`: why this move, and not that one?"""

import sys
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output

if TYPE_CHECKING:
    from kibitz.scrabble import Engine, Position


# An exchange, such as -QV, looks like an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("position")
@click.argument("moves", metavar="MOVE [OTHER]", nargs=-1)
@click.option("--phony", metavar="M", help="In place of MOVE: value it as if it stands.")
@click.option("--challenged", is_flag=True, help="Value the phony as challenged off instead.")
@click.option(
    "--rollouts", type=int, metavar="N", help="For each move.  [default: until it is precise]"
)
@options.last
@options.win_model
@options.opponent
@options.rack_and_turn
@options.rules
@options.leaves
@options.seed
@options.threads
@options.as_json
def explain(
    position: str,
    moves: tuple[str, ...],
    phony: str | None,
    challenged: bool,
    rollouts: int | None,
    last: str | None,
    win_model: str | None,
    opponent: str,
    rack: str | None,
    seed: int | None,
    threads: int | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Say why MOVE is better or worse than OTHER, by default the best of the rest.

    Write a move as '8G CAT' across, 'G8 CAT' down, -QV to exchange or - to pass.
    """
    from kibitz.cli.scrabble.analysis.reasons import explanation_text
    from kibitz.cli.scrabble.setup import Setup
    from kibitz.scrabble.engine.problem import pose_playable
    from kibitz.scrabble.explanations.explain import explain, named_moves

    named = [*([] if phony is None else [phony]), *_joined(moves)]
    if len(named) not in (1, 2):
        raise click.UsageError("Give one move or two, as in '8G CAT' '-QV'.")
    move, other = named[0], named[1] if len(named) > 1 else None

    def check(each: "Position", engine: "Engine") -> None:
        problem = pose_playable(each, engine, opponent, last)
        named_moves(problem, move, other, phony is not None, challenged)

    settings: dict[str, Any] = {"phony": phony is not None, "challenged": challenged}
    settings |= {"rollouts": rollouts, "seed": seed, "threads": threads}
    settings |= {"opponent": opponent, "last": last, "model": win_model}
    given = Setup(**setup)
    asked = given.positions(position, rack, check)
    with output.stoppable() as stopped:
        for engine, each, _ in asked:
            with output.progress_bar() as progress:
                found = explain(
                    each, move, other, engine, **settings, progress=progress, stop=stopped
                )
            found = replace(found, notes=[*given.assumptions, *found.notes])
            seen = pose_playable(each, engine, opponent, last).position
            text = "" if as_json else explanation_text(seen, found)
            output.report(as_json, asdict(found), given.beside(text, found.notes, as_json))
            if stopped():
                sys.exit(output.INTERRUPTED)


def _joined(arguments: tuple[str, ...]) -> list[str]:
    """A move that was not quoted comes as two arguments."""
    from kibitz.scrabble.formats.move_text import read_start

    moves: list[str] = []
    for argument in arguments:
        if argument.startswith("--"):
            raise click.NoSuchOption(argument)
        if moves and (read_start(moves[-1]) or moves[-1].lower() in ("exchange", "exch")):
            moves[-1] += f" {argument}"
        else:
            moves.append(argument)
    return moves
