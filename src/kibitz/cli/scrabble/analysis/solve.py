"""`kibitz scrabble solve`: endgames and pre-endgames."""

from functools import partial
from typing import Any

import click

from kibitz.cli import options
from kibitz.core.errors import whole_number

_USUAL_TOP = 3


@click.command()
@click.argument("position")
@click.option("--time", type=float, metavar="S", help="For each position.  [default: until proved]")
@click.option("--top", type=int, metavar="N", help=f"How many moves.  [default: {_USUAL_TOP}]")
@click.option("--all", "everything", is_flag=True, help="Every play, and the pass.")
@click.option("--win-only", is_flag=True, help="Prove only who wins an endgame, which is faster.")
@click.option("--memory", type=int, default=512, metavar="MB", show_default=True, help="A cap.")
@options.opponent
@options.rack_and_turn
@options.rules
@options.threads
@options.as_json
def solve(
    time: float | None,
    top: int | None,
    everything: bool,
    win_only: bool,
    memory: int,
    opponent: str,
    threads: int | None,
    **given: Any,
) -> None:
    """Find the best play with six tiles or fewer in the bag, and say whether it is proved.

    POSITION is a CGP, or a file with one on each line. Its second rack is ignored. With three or
    more in the bag, --time is 30 by default. Ctrl-C gives the best answer so far.
    """
    from kibitz.cli.scrabble.analysis.proofs import described
    from kibitz.cli.scrabble.analysis.searches import answer_each
    from kibitz.scrabble import solve
    from kibitz.scrabble.engine.problem import pose_playable
    from kibitz.scrabble.solver.solve import solvable

    if everything and top is not None:
        raise click.UsageError("give --top or --all, not both")
    if win_only and (everything or top not in (None, 1)):
        raise click.UsageError("--win-only finds one move, so it does not go with --top or --all")
    top = None if everything else whole_number("--top", _USUAL_TOP if top is None else top, 1)
    limits: dict[str, Any] = {"time": time, "top": top, "threads": threads, "memory": memory}
    answer_each(
        partial(solve, **limits, win_only=win_only, opponent=opponent),
        lambda position, engine: solvable(pose_playable(position, engine, opponent)),
        described,
        learn=False,
        **given,
    )
