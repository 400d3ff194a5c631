"""`kibitz scrabble train`: learn leave values, a win model or a value network."""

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
    from kibitz.scrabble import Engine, Network
    from kibitz.scrabble.training.adoption import Verdict
    from kibitz.scrabble.training.comparison import Comparison, Effort

_USUAL_TRAINING = 50_000
_USUAL_FOR_NETWORK = 3000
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
    help="Write a .leaves, .klv2, .csv, .wins or .evaluation file instead.",
)
@click.option("--wins-only", is_flag=True, help="Learn just the win model, for the leaves in use.")
@click.option(
    "--network",
    is_flag=True,
    help=f"Learn just the value network (usually {_USUAL_FOR_NETWORK} games). Needs PyTorch.",
)
@click.option("--afresh", is_flag=True, help="Begin it from nothing, not from the one in use.")
@click.option("--start", metavar="FILE", help="Begin it from this .evaluation file.")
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
    network: bool,
    afresh: bool,
    start: str | None,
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
    from kibitz.core.training.runs import need_torch
    from kibitz.scrabble.engine.network import network_for

    suffix = Path(file or "").suffix.lower()
    network = network or suffix == ".evaluation"
    if (afresh or start) and (not network or (afresh and start)):
        raise click.UsageError("give one of --afresh and --start, and only with --network")
    if network or wins_only or suffix == ".wins":
        if network and (wins_only or (file and suffix != ".evaluation")):
            raise click.UsageError("a network is learned alone, into a file that ends .evaluation")
        if seconds is not None:
            raise click.UsageError("--time is only for learning leave values")
        if wins_only and file and suffix != ".wins":
            raise click.UsageError("a win model's file has the suffix .wins")
        if network:
            need_torch("a value network")
        engine = Setup(**setup).engine()
        with _running(seed, threads, scheduler) as (effort, executor):
            if network:
                first = None if afresh else network_for(engine, start)
                fields, lines = _train_network(engine, games, file, first, seed, executor, effort)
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


def _train_network(
    engine: "Engine",
    games: int | None,
    file: str | None,
    start: "Network | None",
    seed: int | None,
    executor: Executor,
    effort: "Effort",
) -> _Report:
    from kibitz.core.training.runs import open_run
    from kibitz.scrabble.engine.network import digest_of, network_for
    from kibitz.scrabble.training.adoption import offer_network
    from kibitz.scrabble.training.network import learn, network_match
    from kibitz.scrabble.training.portable import subject_of

    games = _USUAL_FOR_NETWORK if games is None else games
    subject, found = [subject_of(engine), games, start and digest_of(start)], None
    with open_run("network", subject, seed, executor, effort.task) as run:
        network = learn(engine, games, start, run)
        fields: dict[str, Any] = {"games": games, "seed": run.seed, "file": file}
        learned = f"Learned a value network from {output.counted(games, 'game')}"
        trial = _for_comparison(effort._replace(seed=run.seed), _PAIRS_PER_GAME * games)
        if file:
            network.save(file)
            with suppress(Stopped):
                found = network_match(engine, network, network_for(engine), trial)
            lines = [f"{learned}, and wrote {file}.", f"Try it as scrabble:quick,weights={file}"]
        else:
            verdict = offer_network(engine, network, trial)
            fields |= {"file": str(verdict.file), "in_use": verdict.in_use}
            lines = [f"{learned}.", _fate(engine, verdict, "network", "--win-model")]
            found = verdict.comparison
    if found:
        fields["match"] = _elo(found)
        lines.insert(1, _match_text(found, "the network in use"))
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
