"""`kibitz scrabble`: find and score moves, and play games."""

import sys
import time
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal

import click

from kibitz.cli import options, output, writing
from kibitz.cli.scrabble.analysis.explain import explain
from kibitz.cli.scrabble.analysis.sim import best, infer, sim
from kibitz.cli.scrabble.analysis.solve import solve
from kibitz.cli.scrabble.leaves import leave_values
from kibitz.cli.scrabble.play import play
from kibitz.cli.scrabble.replay import replay
from kibitz.cli.scrabble.reviews.commands import luck, review
from kibitz.cli.scrabble.reviews.puzzles import puzzles
from kibitz.cli.scrabble.train import train
from kibitz.core.errors import whole_number

_USUAL_TOP = 10


@click.group(
    commands=[
        train,
        leave_values,
        solve,
        sim,
        infer,
        best,
        explain,
        play,
        replay,
        review,
        luck,
        puzzles,
    ]
)
def scrabble() -> None:
    """Find, score and simulate Scrabble moves, and play games.

    POSITION is a CGP, a file with a CGP on each line, a grid of text with --rack, or a GCG with
    --turn. "-" reads standard input.
    """


@scrabble.command()
@click.argument("position", required=False)
@click.option("--top", type=int, metavar="N", help=f"How many moves.  [default: {_USUAL_TOP}]")
@click.option("--all", "everything", is_flag=True, help="Every play and exchange, and the pass.")
@click.option("--by", type=click.Choice(["equity", "score"]), default="equity", show_default=True)
@click.option(
    "--no-count", is_flag=True, help="Do not count the plays: faster, for many positions."
)
@options.rack_and_turn
@options.rules
@options.leaves
@options.threads
@options.as_json
def moves(
    position: str | None,
    top: int | None,
    everything: bool,
    by: Literal["equity", "score"],
    no_count: bool,
    rack: str | None,
    threads: int | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Show the best moves of a position.

    POSITION is a CGP, a file with a CGP on each line, or a grid of text with --rack. With --rack
    alone, the board is empty.
    """
    from kibitz.cli.scrabble.setup import Setup
    from kibitz.cli.scrabble.view import show_moves
    from kibitz.scrabble.position.position import raw_of

    if everything and top is not None:
        raise click.UsageError("give --top or --all, not both")
    top = None if everything else whole_number("--top", _USUAL_TOP if top is None else top, 1)
    if position is None and rack is None:
        raise click.UsageError("give a POSITION, or --rack for the first move")
    given = Setup(**setup)
    asked = given.positions(position, rack)
    if not all(raw_of(each.position).racks[0] for each in asked):
        output.notify(["With an empty rack the only move is the pass; --rack gives the tiles."])
    for engine, group in groupby(asked, attrgetter("engine")):
        positions = [each.position for each in group]
        if len(positions) == 1:
            split = 1 if threads is None else threads
            found = iter(
                [engine.moves(positions[0], top, by=by, count=not no_count, threads=split)]
            )
        else:
            found = engine.batch(positions, top, by=by, count=not no_count, threads=threads)
        for each, ranked in zip(positions, found, strict=True):
            if as_json:
                given.tell(ranked.notes)
                sys.stdout.write(ranked.to_json() + "\n")
            else:
                text = given.beside(show_moves(each, ranked), ranked.notes, as_json)
                click.echo(f"{text}\n" if len(asked) > 1 else text)
    sys.stdout.flush()


# An exchange, such as -QV, looks like an option.
@scrabble.command(context_settings={"ignore_unknown_options": True})
@click.argument("position")
@click.argument("move", nargs=-1, required=True)
@options.rack_and_turn
@options.rules
@options.as_json
def score(
    position: str, move: tuple[str, ...], rack: str | None, as_json: bool, **setup: Any
) -> None:
    """Score a move and check its words. Exits with 1 if one is not in the list.

    Write '8G CAT' across, 'H7 B.D' or 'H7 BAD' down, '-QV' to exchange and '-' to pass. Lower
    case is a blank. With an empty rack, any tile that is off the board may be played.
    """
    from dataclasses import asdict

    from kibitz.cli.scrabble.setup import Setup
    from kibitz.scrabble.position import referee
    from kibitz.scrabble.position.position import raw_of

    if unknown := [part for part in move if part.startswith("--") and part != "--"]:
        raise click.NoSuchOption(unknown[0])
    text, given = " ".join(move), Setup(learn=False, **setup)
    results = [(x, x.engine.score(x.position, text)) for x in given.positions(position, rack)]
    for (engine, each, setting), result in results:
        shown = referee.judge(text, raw_of(each), each.rules).display
        sentence = f"{shown} scores {result.score}"
        sentence += f", making {', '.join(result.words)}." if result.words else "."
        if result.invalid:
            sentence += f" Not in {engine.lexicon.name}: {', '.join(result.invalid)}."
        fields = asdict(result) | ({"notes": setting.notes} if setting.notes else {})
        output.report(as_json, fields, given.beside(sentence, setting.notes, as_json))
    if any(result.invalid for _, result in results):
        sys.exit(output.NEGATIVE)


@scrabble.command(cls=writing.Command)
@click.option("--games", type=int, default=1000, show_default=True, metavar="N")
@click.option(
    "--output",
    "path",
    type=writing.OUTPUT,
    metavar="FILE.npz",
    help="Write every turn, as arrays for NumPy.",
)
@options.seed
@options.threads
@options.rules
@options.leaves
@options.as_json
def autoplay(
    games: int, path: str | None, seed: int | None, threads: int | None, as_json: bool, **setup: Any
) -> None:
    """Play whole games of best static play, and report the totals.

    Ctrl-C keeps the games so far, in the totals and in the output.
    """
    from dataclasses import asdict

    from kibitz.cli.scrabble.setup import Setup
    from kibitz.scrabble.engine.engine import play_out

    engine = Setup(**setup).engine()
    with output.working(threads) as task:
        start = time.perf_counter()
        totals = play_out(engine, games, seed, task, path)
        seconds = time.perf_counter() - start
    output.report(
        as_json,
        asdict(totals) | ({} if path is None else {"output": path}),
        f"{output.counted(totals.games, 'game')} in {seconds:.2f} s: "
        f"{totals.games / seconds:,.0f} games and {totals.turns / seconds:,.0f} moves a second.\n"
        f"A game took {totals.turns / totals.games:.1f} turns, and a player scored "
        f"{totals.mean_score:.1f}. Seed {totals.seed}, signature {totals.signature}."
        + ("" if path is None else f"\nWrote {output.counted(totals.turns, 'turn')} to {path}."),
    )
    if totals.games < games:
        sys.exit(output.INTERRUPTED)
