"""`kibitz go`: the engine, and the commands that are short."""

import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kibitz.cli import options, output, writing
from kibitz.cli.go import options as go_options
from kibitz.cli.go.analyze import analyze
from kibitz.cli.go.ladder import ladder
from kibitz.cli.go.play import play
from kibitz.cli.go.replay import replay
from kibitz.core.errors import InputError, printable, quoted


@click.group(commands=[analyze, ladder, play, replay])
def go() -> None:
    """Play and analyse Go."""


@go.command()
@go_options.rules("area")
@click.option("--ponder", is_flag=True, help="Think on the opponent's time.")
@click.option(
    "--name",
    default="Kibitz",
    metavar="TEXT",
    help="Lizzie shows scores and territory only if this starts with KataGo.  [default: Kibitz]",
)
@go_options.player
def gtp(rules: str | None, ponder: bool, name: str, **given: Any) -> None:
    """Be an engine for Sabaki, Lizzie, GoGui, KGS or CGOS.

    With a clock and no budget, it thinks for as long as the clock allows.
    """
    from kibitz.go.gtp.lines import lines_of
    from kibitz.go.gtp.server import Server
    from kibitz.go.rules import rules_of

    server = Server(
        go_options.player_of(**given),
        lambda text: click.echo(text, nl=False),
        output.notice,
        rules=None if rules is None else rules_of(rules),
        ponder=ponder,
        name=printable(name),
    )
    # Not sys.stdin, whose lock Python takes at exit, while a thread may still be reading.
    server.serve(lines_of(open(sys.stdin.fileno(), "rb", closefd=False)) if sys.stdin else [])  # noqa: SIM115


@go.command()
@go_options.size(9)
@click.option("--count", default=100_000, metavar="K", help="[default: 100000]")
@click.option(
    "--policy",
    default="light",
    metavar="NAME",
    help="light, punish, atari, mogo, mogo_swapped or learned.  [default: light]",
)
@click.option(
    "--eyes",
    default="standard",
    metavar="NAME",
    help="standard, solid, shared, each, atari or diagonals.  [default: standard]",
)
@go_options.komi
@options.seed
@options.threads
@options.as_json
def playouts(size: int, count: int, komi: float, as_json: bool, **given: Any) -> None:
    """Play games out from the empty board, with no search."""
    from kibitz.go import Board, sampling

    board = Board(size, komi)
    with output.working() as task:
        found = sampling.playouts(board, count, progress=task.progress, stop=task.stop, **given)
    text = (
        f"{output.counted(found.playouts, 'playout')} averaged {found.mean_moves:.2f} moves, "
        f"and Black won {found.black_wins:.2%}. Seed {found.seed}."
    )
    output.report(as_json, asdict(found), text)
    if found.playouts < count:
        sys.exit(output.INTERRUPTED)


@go.command(cls=writing.Command)
@click.option("--out", default="go.weights", type=writing.OUTPUT, help="[default: go.weights]")
@click.option("--teacher", metavar="gtp:COMMAND", help="KataGo.  [default: its own searches]")
@click.option("--start", metavar="FILE", help="[default: the shipped weights; none with a teacher]")
@click.option("--positions", default=20_000, metavar="N", help="To learn from.  [default: 20000]")
@click.option("--steps", default=2000, metavar="N", help="For the network.  [default: 2000]")
@click.option(
    "--size", "sizes", type=int, multiple=True, metavar="N", help="Repeat it to mix.  [default: 9]"
)
@click.option("--playouts", default=1000, metavar="N", help="In its searches.  [default: 1000]")
@click.option("--seed", default=1, metavar="N", help="[default: 1]")
@options.threads
@options.scheduler
@options.as_json
def train(
    out: str,
    teacher: str | None,
    start: str | None,
    sizes: tuple[int, ...],
    threads: int | None,
    scheduler: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Learn weights for the playouts and the network. After a stop, the same command resumes.

    It needs PyTorch: pip install 'kibitz[train]'
    """
    from kibitz.arena.players.specs import ENGINE
    from kibitz.arena.running.cluster import executor_for
    from kibitz.core.tasks.executors import Stopped
    from kibitz.go.training.pipeline import Training

    if teacher is not None and not teacher.startswith(ENGINE):
        raise InputError(f"a teacher is {ENGINE}COMMAND, not {quoted(teacher)}")
    training = Training(
        sizes=sizes or (9,),
        teacher=teacher and teacher.removeprefix(ENGINE),
        start=Path(start) if start else None,
        **given,
    )
    try:
        with (
            closing(executor_for(threads, scheduler, output.notice)) as executor,
            output.working(threads) as task,
        ):
            losses = training.run(out, executor, task)
    except Stopped:
        output.notice("Stopped early. The same command resumes.")
        sys.exit(output.INTERRUPTED)
    rows = [(f"{size}x{size}", *(f"{x:.3f}" for x in y.values())) for size, y in losses.items()]
    lines = [
        output.table(("Loss, held out", "Move", "Ownership", "Win", "Lead"), rows),
        f"To use them: go:default,weights={printable(out)}",
    ]
    output.report(as_json, {"out": out, "losses": losses}, "\n".join(lines))
