"""`kibitz scrabble train` and `leaves`: learn, show and convert leave values."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output, writing
from kibitz.core.tasks.progress import Progress

if TYPE_CHECKING:
    from kibitz.scrabble import Engine

_USUAL_TRAINING = 50_000
_USUAL_FOR_EVALUATION = 3000
_MOST_WITH_LEAVES = 100_000  # games for the win model


def _has_checkpoint(path: Path) -> bool:
    """Whether these are the leaves of a run that can be resumed."""
    from kibitz.core.errors import FileFormatError
    from kibitz.core.io import tables

    try:
        tables.load(tables.Format("leaves", 1), path)
        tables.load(tables.Format("training", 1), f"{path}.training")
    except FileFormatError:
        return False
    return True


@click.command(cls=writing.Command)
@click.option("--games", type=int, metavar="N", help=f"In all.  [default: {_USUAL_TRAINING}]")
@click.option("--time", "seconds", type=float, metavar="S", help="Stop after this many seconds.")
@click.option(
    "--output",
    "file",
    type=writing.Output(is_own=_has_checkpoint),
    help="Write a .leaves, .klv2, .csv or .wins file instead; or an .evaluation for the quick bot.",
)
@click.option("--wins-only", is_flag=True, help="Learn just the win model, for the leaves in use.")
@options.leaves
@options.seed
@options.threads
@options.scheduler
@options.rules
@options.as_json
def train(
    games: int | None,
    seconds: float | None,
    file: str | None,
    wins_only: bool,
    seed: int | None,
    threads: int | None,
    scheduler: str | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Learn leave values and a win model by self-play, for this word list and tile set.

    A run that was stopped, or is given more games, goes on from where it was.
    """
    from kibitz.arena.running.cluster import executor_for
    from kibitz.scrabble.engine import usual_leaves
    from kibitz.scrabble.engine.engine import assemble, backend_of, source_of
    from kibitz.scrabble.engine.leaves import check_suffix
    from kibitz.scrabble.training.leaves import Training

    if file and file.lower().endswith(".evaluation") and not wins_only:
        if seconds is not None or scheduler is not None:
            raise click.UsageError("an evaluation is learned with no --time or --scheduler")
        engine = options.scrabble_setup(setup).engine()
        return _train_evaluation(engine, games, file, seed, threads, as_json)
    if wins_only or (file or "").lower().endswith(".wins"):
        if seconds is not None or scheduler is not None:
            raise click.UsageError(
                "a win model takes under a minute, with no --time or --scheduler"
            )
        engine = options.scrabble_setup(setup).engine()
        return _train_wins(engine, games, file, seed, threads, as_json)
    if setup["leaves"] is not None:
        raise click.UsageError("leaves are learned from nothing, so --leaves needs --wins-only")
    if games is None and seconds is None:
        games = _USUAL_TRAINING
    engine = options.scrabble_setup(setup, quiet_leaves=True).engine()
    subject = engine.lexicon, engine.rules.tiles
    path = usual_leaves.trained_path(*subject) if file is None else Path(file)
    check_suffix(path, engine.rules.tiles)
    checkpoint = path.with_name(f"{path.name}.training")
    training = Training(backend_of(engine), engine.lexicon, seed, checkpoint, source_of(engine))
    if training.games:
        output.notify([f"Going on from game {training.games:,}."])
    with (
        closing(executor_for(threads, scheduler, output.notice)) as executor,
        output.stoppable() as stopped,
        output.progress_bar() as progress,
    ):
        learned = training.run(games, executor, progress, seconds=seconds, stop=stopped)
        learned.save(path)
        wins = None if file or stopped() or not training.games else path.with_suffix(".wins")
        if wins:
            engine, count = assemble(engine.lexicon, engine.rules, learned), training.games
            count = min(count, _MOST_WITH_LEAVES)
            wins = _learn_wins(engine, count, wins, training.seed + 1, threads, progress, stopped)
    automatic = file is None and not usual_leaves.has_shipped(*subject)
    use = f"{engine.lexicon.name} now uses them" if automatic else f"use them with --leaves {path}"
    output.report(
        as_json,
        {
            "games": training.games,
            "seed": training.seed,
            "file": str(path),
            "win_model": wins and str(wins),
        },
        f"Learned leave values{' and a win model' * bool(wins)} from "
        f"{output.counted(training.games, 'game')}; {use}.",
    )
    if stopped():
        sys.exit(output.INTERRUPTED)


def _train_evaluation(
    engine: "Engine",
    games: int | None,
    file: str,
    seed: int | None,
    threads: int | None,
    as_json: bool,
) -> None:
    from kibitz.core.io import tables
    from kibitz.fair.seeded import fresh_seed
    from kibitz.scrabble.engine.evaluation import FORMAT
    from kibitz.scrabble.training.evaluation import learn

    games = _USUAL_FOR_EVALUATION if games is None else games
    seed = fresh_seed() if seed is None else seed
    with output.stoppable() as stopped, output.progress_bar() as progress:
        if not (content := learn(engine, games, seed, threads, progress, stopped)):
            sys.exit(output.INTERRUPTED)
    tables.save(FORMAT, content, file)
    output.report(
        as_json,
        {"games": games, "seed": seed, "file": file, "win_model": None},
        f"Learned an evaluation from {output.counted(games, 'game')}; "
        f"use it as scrabble:quick,weights={file}",
    )


def _train_wins(
    engine: "Engine",
    games: int | None,
    file: str | None,
    seed: int | None,
    threads: int | None,
    as_json: bool,
) -> None:
    from kibitz.fair.seeded import fresh_seed
    from kibitz.scrabble.engine.usual_leaves import has_shipped
    from kibitz.scrabble.simulation.wins import trained_model_path

    games, seed = (
        _USUAL_TRAINING if games is None else games,
        fresh_seed() if seed is None else seed,
    )
    path = trained_model_path(engine) if file is None else Path(file)
    if path.suffix.lower() != ".wins":
        raise click.UsageError("a win model's file has the suffix .wins")
    with output.stoppable() as stopped, output.progress_bar() as progress:
        if not _learn_wins(engine, games, path, seed, threads, progress, stopped):
            sys.exit(output.INTERRUPTED)
    automatic = file is None and not has_shipped(engine.lexicon, engine.rules.tiles)
    use = f"{engine.lexicon.name} now uses it" if automatic else f"use it with --win-model {path}"
    fields = {"games": games, "seed": seed, "file": str(path), "win_model": str(path)}
    output.report(
        as_json, fields, f"Learned a win model from {output.counted(games, 'game')}; {use}."
    )


def _learn_wins(
    engine: "Engine",
    games: int,
    path: Path,
    seed: int,
    threads: int | None,
    progress: Progress,
    stopped: Callable[[], bool],
) -> Path | None:
    from kibitz.core.io import tables
    from kibitz.scrabble.simulation.wins import FORMAT
    from kibitz.scrabble.training.wins import learn

    if content := learn(engine, games, seed, threads, progress, stopped):
        tables.save(FORMAT, content, path)
    return content and path


@click.command("leaves", cls=writing.Command)
@click.argument("asked", metavar="[LEAVE]...", nargs=-1)
@click.option(
    "--output", "file", type=writing.OUTPUT, help="Write all to a .leaves, .klv2 or .csv file."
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
