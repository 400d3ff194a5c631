"""`kibitz scrabble train` and `leaves`: learn, show and convert leave values."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from kibitz.cli import options, output

_USUAL_TRAINING = 50_000


@click.command()
@click.option("--games", type=int, metavar="N", help=f"In all.  [default: {_USUAL_TRAINING}]")
@click.option("--time", "seconds", type=float, metavar="S", help="Stop after this many seconds.")
@click.option(
    "--output", "file", metavar="FILE", help="Write a .leaves, .klv2 or .csv file instead."
)
@options.seed
@options.threads
@options.scheduler
@options.rules
@options.as_json
def train(
    games: int | None,
    seconds: float | None,
    file: str | None,
    seed: int | None,
    threads: int | None,
    scheduler: str | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Learn leave values by self-play, and keep them for this word list and tile set.

    A run that was stopped, or is given more games, goes on from where it was.
    """
    from kibitz.arena.cluster import executor_for
    from kibitz.scrabble.engine import usual_leaves
    from kibitz.scrabble.engine.engine import source_of, workshop_of
    from kibitz.scrabble.engine.leaves import check_suffix
    from kibitz.scrabble.engine.training import Training

    if games is None and seconds is None:
        games = _USUAL_TRAINING
    engine = options.scrabble_setup(setup, quiet_leaves=True).engine()
    subject = engine.lexicon, engine.rules.tiles
    path = usual_leaves.trained_path(*subject) if file is None else Path(file)
    check_suffix(path, engine.rules.tiles)
    checkpoint = path.with_name(f"{path.name}.training")
    training = Training(workshop_of(engine), engine.lexicon, seed, checkpoint, source_of(engine))
    if training.games:
        output.notify([f"Going on from game {training.games:,}."])
    with (
        closing(executor_for(threads, scheduler, output.notice)) as executor,
        output.stoppable() as stopped,
        output.progress_bar() as progress,
    ):
        training.run(games, executor, progress, seconds=seconds, stop=stopped).save(path)
    automatic = file is None and not usual_leaves.has_shipped(*subject)
    use = f"{engine.lexicon.name} now uses them" if automatic else f"use them with --leaves {path}"
    output.report(
        as_json,
        {"games": training.games, "seed": training.seed, "file": str(path)},
        f"Learned leave values from {output.counted(training.games, 'game')}; {use}.",
    )
    if stopped():
        sys.exit(output.INTERRUPTED)


@click.command("leaves")
@click.argument("asked", metavar="[LEAVE]...", nargs=-1)
@click.option(
    "--output", "file", metavar="FILE", help="Write all to a .leaves, .klv2 or .csv file."
)
@options.lexicon
@options.tiles
@options.leaves
@options.as_json
def leave_values(asked: tuple[str, ...], file: str | None, as_json: bool, **setup: Any) -> None:
    """Show what some leaves are worth, by default each single tile; or convert a leaves file."""
    leaves = options.scrabble_setup(setup).engine().leaves
    singles = ("?", *leaves.tiles.alphabet.letters) if file is None else ()
    values = {leave.upper(): leaves[leave] for leave in asked or singles}
    if file is not None:
        leaves.save(file)
    lines = [f"{leave:8}{value:7.2f}" for leave, value in values.items()]
    lines += [f"Wrote {file}."] * (file is not None)
    output.report(as_json, {"values": values, "file": file}, "\n".join(lines))
