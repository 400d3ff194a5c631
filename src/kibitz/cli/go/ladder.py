"""`kibitz go ladder`."""

import os
import shlex
import shutil
from typing import Any

import click

from kibitz.cli import options, output, writing
from kibitz.cli.arena.commands import arena_of, finish
from kibitz.core.errors import InputError, quoted


@click.command(cls=writing.Command)
@click.option("--games", default=200, metavar="N", help="For each rung.  [default: 200]")
@click.option("--playouts", default=10_000, metavar="N", help="For each move.  [default: 10000]")
@click.option("--first", is_flag=True, help="Fluke's first versions, in place of its later ones.")
@click.option("--gnugo", metavar="FILE|none", help="The anchor.  [default: the one installed]")
@click.option("--out", default="ladder.html", type=writing.OUTPUT, help="[default: ladder.html]")
@click.option("--seed", default=1, metavar="N", help="[default: 1]")
@options.database
@options.threads
@options.scheduler
@options.as_json
def ladder(
    games: int,
    playouts: int,
    first: bool,
    gnugo: str | None,
    out: str,
    seed: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Rate Fluke's ideas one by one, as a table and a plot beside its published ratings.

    In full it takes a CPU hour or two. After a stop, the same command resumes.
    """
    from kibitz.arena.ladder import report as ladder_report
    from kibitz.arena.ladder import rungs

    with arena_of(given | {"game": "go", "timeout": 3600}) as arena:
        result = rungs.ladder(arena, games, playouts, seed, _gnugo(gnugo), first)
    lines = [f"{output.table(*table, (0, 1))}\n" for table in ladder_report.tables(result)]
    if result.rungs:
        ladder_report.write(result, out)
        lines.append(f"{ladder_report.method(result)} The plot is in {out}.")
    finish(as_json, result, lines)


def _gnugo(given: str | None) -> str | None:
    if given == "none":
        return None
    places = os.pathsep.join([*os.get_exec_path(), "/usr/games"])
    if found := shutil.which(given or "gnugo", path=places):
        return shlex.quote(found)
    if given:
        raise InputError(f"there is no program {quoted(given)}")
    output.notice("GNU Go is not installed, so the top rung is the anchor.")
    return None
