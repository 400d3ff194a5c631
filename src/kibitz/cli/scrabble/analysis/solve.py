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
@click.option(
    "--move", "moves", multiple=True, metavar="M", help="A move to value; give it again for more."
)
@click.option(
    "--top",
    type=int,
    metavar="N",
    help=f"How many of the best moves.  [default: {_USUAL_TOP}, or with --move, 1]",
)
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
    moves: tuple[str, ...],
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
    more in the bag, or an exchange allowed, --time is 30 by default. Ctrl-C gives the best answer
    so far.
    """
    from kibitz.cli.scrabble.analysis.proofs import described
    from kibitz.cli.scrabble.analysis.searches import answer_each
    from kibitz.scrabble import Engine, Position, solve
    from kibitz.scrabble.engine.problem import Problem, pose_playable
    from kibitz.scrabble.solver.named import named_plays
    from kibitz.scrabble.solver.solve import solvable

    if everything and top is not None:
        raise click.UsageError("give --top or --all, not both")
    if win_only and (everything or moves or top not in (None, 1)):
        raise click.UsageError(
            "--win-only finds one move, so it does not go with --move, --top or --all"
        )
    usual = 1 if moves else _USUAL_TOP
    top = None if everything else whole_number("--top", usual if top is None else top, 1)

    def pose(position: Position, engine: Engine) -> Problem:
        problem = solvable(pose_playable(position, engine, opponent))
        named_plays(problem, moves)
        return problem

    limits: dict[str, Any] = {"time": time, "top": top, "threads": threads, "memory": memory}
    answer_each(
        partial(solve, **limits, moves=moves, win_only=win_only, opponent=opponent),
        pose,
        described,
        learn=False,
        **given,
    )
