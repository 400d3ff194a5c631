"""`kibitz scrabble train`: learn leave values, a win model or an evaluation."""

import math
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output, writing
from kibitz.core.tasks.executors import Executor, Stopped

if TYPE_CHECKING:
    from kibitz.scrabble import Engine
    from kibitz.scrabble.training.adoption import Verdict
    from kibitz.scrabble.training.comparison import Comparison, Effort

_USUAL_TRAINING = 50_000
_USUAL_FOR_EVALUATION = 3000
_MOST_WITH_LEAVES = 100_000  # games for the win model
_PAIRS_PER_GAME, _MOST_PAIRS = 2, 200_000  # a longer run earns a match that shows a smaller gain


def _has_checkpoint(path: Path) -> bool:
    """Whether these are the leaves of a run that can be resumed."""
    from kibitz.core.errors import FileFormatError
    from kibitz.core.io import tables
    from kibitz.scrabble.engine.leaves import FORMAT
    from kibitz.scrabble.training import checkpoints

    try:
        tables.load(FORMAT, path)
        checkpoints.load(Path(f"{path}.training"))
    except FileFormatError:
        return False
    return True


@click.command(cls=writing.Command)
@click.option("--games", type=int, metavar="N", help=f"In all.  [default: {_USUAL_TRAINING}]")
@click.option(
    "--time", "seconds", type=float, metavar="S", help="End the self-play after so many seconds."
)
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

    They go into use only if they then beat the ones in use. A run that was stopped, or is given
    more games, goes on from where it was.
    """
    from kibitz.cli.scrabble.setup import Setup

    suffix = Path(file or "").suffix.lower()
    if wins_only or suffix in (".wins", ".evaluation"):
        if seconds is not None:
            raise click.UsageError("--time is only for learning leave values")
        if wins_only and file and suffix != ".wins":
            raise click.UsageError("a win model's file has the suffix .wins")
        engine = Setup(**setup).engine()
        with _running(seed, threads, scheduler) as (effort, executor):
            if suffix == ".evaluation":
                fields, lines = _train_evaluation(engine, games, file, effort)
            else:
                fields, lines = _train_wins(engine, games, file, seed, executor, effort)
    else:
        if setup["leaves"] is not None:
            raise click.UsageError("leaves are learned from nothing, so --leaves needs --wins-only")
        if games is None and seconds is None:
            games = _USUAL_TRAINING
        engine = Setup(learn=False, **setup).engine()
        with _running(seed, threads, scheduler) as (effort, executor):
            fields, lines = _train_leaves(engine, games, seconds, file, seed, executor, effort)
    unused = {"in_use": False, "match": None, "win_model": None, "win_model_in_use": False}
    output.report(as_json, unused | fields | {"notes": lines[1:]}, "\n".join(lines))
    if effort.task.stop():
        sys.exit(output.INTERRUPTED)


_Report = tuple[dict[str, Any], list[str]]  # the JSON fields; what was learned, and then notes


@contextmanager
def _running(
    seed: int | None, threads: int | None, scheduler: str | None
) -> Iterator[tuple["Effort", Executor]]:
    from kibitz.arena.running.cluster import executor_for
    from kibitz.fair.seeded import fresh_seed
    from kibitz.scrabble.training.comparison import Effort

    try:
        with (
            closing(executor_for(threads, scheduler, output.notice)) as executor,
            output.working(threads) as task,
        ):
            yield Effort(0, fresh_seed() if seed is None else seed, task), executor
    except Stopped:
        output.notice("Stopped early. The same command resumes.")
        sys.exit(output.INTERRUPTED)


def _for_comparison(effort: "Effort", most: int) -> "Effort":
    """Its games are others than those that were learned from."""
    return effort._replace(most=min(most, _MOST_PAIRS), seed=effort.seed + 2)


def _train_leaves(
    engine: "Engine",
    games: int | None,
    seconds: float | None,
    file: str | None,
    seed: int | None,
    executor: Executor,
    effort: "Effort",
) -> _Report:
    from kibitz.scrabble.engine.engine import backend_of, source_of
    from kibitz.scrabble.engine.leaves import check_suffix
    from kibitz.scrabble.engine.usual_leaves import general_path
    from kibitz.scrabble.training import adoption
    from kibitz.scrabble.training.leaves import Training

    path = Path(file or general_path(engine.lexicon, engine.rules.tiles, ".leaves"))
    check_suffix(path, engine.rules.tiles)
    checkpoint = path.with_name(f"{path.name}.training")
    training = Training(backend_of(engine), engine.lexicon, seed, checkpoint, source_of(engine))
    if training.games:
        output.notice(f"Going on from game {training.games:,}.")
    leaves = training.run(games, executor, effort.task, seconds)
    effort, games = effort._replace(seed=training.seed), training.games
    fields: dict[str, Any] = {"games": games, "seed": training.seed}
    learned = f"Learned leave values from {output.counted(games, 'game')}"
    if file:
        leaves.save(file)
        return fields | {"file": str(path)}, [f"{learned}; use them with --leaves {path}."]

    trial = _for_comparison(effort, _PAIRS_PER_GAME * games)
    verdict = adoption.offer_leaves(engine, leaves, trial)
    fields |= {"file": str(verdict.file), "in_use": verdict.in_use}
    lines = [f"{learned}."]
    if verdict.comparison:
        fields["match"] = _elo(verdict.comparison)
        lines.append(_match_text(verdict.comparison, "the leaves in use"))
    lines.append(_fate(engine, verdict, "leaves", "--leaves"))
    if not verdict.in_use:
        lines.append("The run is kept: train again with more --games or --time to go on from it.")
    if games:
        with suppress(Stopped):
            engine = adoption.usual_engine(engine, effort.task)
            games = min(games, _MOST_WITH_LEAVES)
            more, notes = _train_wins(engine, games, None, effort.seed + 1, executor, effort)
            fields |= {name: more[name] for name in ("win_model", "win_model_in_use")}
            lines += notes
    return fields, lines


def _train_wins(
    engine: "Engine",
    games: int | None,
    file: str | None,
    seed: int | None,
    executor: Executor,
    effort: "Effort",
) -> _Report:
    from kibitz.core.training.runs import open_run
    from kibitz.scrabble.simulation.wins import from_tables
    from kibitz.scrabble.training.adoption import offer_win_model
    from kibitz.scrabble.training.portable import subject_of
    from kibitz.scrabble.training.wins import learn_in

    games = _USUAL_TRAINING if games is None else games
    with open_run("wins", subject_of(engine), seed, executor, effort.task) as run:
        model = from_tables(learn_in(run, engine, games), "the trained model")
        fields: dict[str, Any] = {"games": games, "seed": run.seed}
        learned = f"Learned a win model from {output.counted(games, 'game')}"
        if file:
            model.save(file)
            fields |= {"file": file, "win_model": file}
            return fields, [f"{learned}; use it with --win-model {file}."]
        trial = _for_comparison(effort._replace(seed=run.seed), games)
        verdict = offer_win_model(engine, model, trial)
    fields |= dict.fromkeys(["file", "win_model"], str(verdict.file))
    fields |= dict.fromkeys(["in_use", "win_model_in_use"], verdict.in_use)
    lines = [f"{learned}."]
    if found := verdict.comparison:
        how = "better" if found.is_better else "no better"
        lines.append(f"It foretold {found.games:,} other games {how} than the model in use.")
    return fields, [*lines, _fate(engine, verdict, "win model", "--win-model")]


def _train_evaluation(
    engine: "Engine", games: int | None, file: str | None, effort: "Effort"
) -> _Report:
    from kibitz.core.io import tables
    from kibitz.scrabble.engine.evaluation import FORMAT, load_weights, weights_in
    from kibitz.scrabble.training.evaluation import learn, match

    assert file
    games = _USUAL_FOR_EVALUATION if games is None else games
    content = learn(engine, games, effort.seed, effort.task)
    tables.save(FORMAT, content, file)
    fields: dict[str, Any] = {"games": games, "seed": effort.seed, "file": file}
    lines = [f"Learned an evaluation from {output.counted(games, 'game')}, and wrote {file}."]
    with suppress(Stopped):
        trial = _for_comparison(effort, _PAIRS_PER_GAME * games)
        found = match(engine, weights_in(content, file), load_weights(), trial)
        fields["match"] = _elo(found)
        lines.append(_match_text(found, "the evaluation that ships"))
        if found.is_better:
            lines.append(f"Use it as scrabble:quick,weights={file}")
    return fields, lines


def _elo(found: "Comparison") -> dict[str, float]:
    def elo(gain: float) -> float:
        share = min(max(0.5 + gain, 1 / found.games), 1 - 1 / found.games)
        return 400 * math.log10(share / (1 - share))

    return {
        "games": found.games,
        "elo": elo(found.gain),
        "low": elo(found.low),
        "high": elo(found.high),
    }


def _match_text(found: "Comparison", rival: str) -> str:
    measured = "{elo:+.1f} Elo ({low:+.1f} to {high:+.1f}) over {games:,} games".format(
        **_elo(found)
    )
    return f"The new values {'beat' if found.is_better else 'did not beat'} {rival}: {measured}."


def _fate(engine: "Engine", verdict: "Verdict", what: str, option: str) -> str:
    name = engine.lexicon.name
    if verdict.in_use:
        return f"{name} now uses the new {what}."
    reason = "" if verdict.comparison else "The comparison was stopped. "
    return (
        f"{reason}{name} keeps the {what} that it had; to try the new, give {option} {verdict.file}"
    )
