"""`kibitz scrabble solve`: endgames and pre-endgames."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output
from kibitz.core.errors import whole_number

if TYPE_CHECKING:
    from kibitz.scrabble import Endgame, PreEndgame
    from kibitz.scrabble.solver.results import EndgameMove, PreEndgameMove

_USUAL_TOP = 3
_DRAWS_SHOWN = 12
_OUTCOMES = {"win": "The mover wins", "tie": "It is a tie", "loss": "The mover loses"}


@click.command()
@click.argument("position")
@click.option("--time", type=float, metavar="S", help="For each position.  [default: until proved]")
@click.option("--top", type=int, metavar="N", help=f"How many moves.  [default: {_USUAL_TOP}]")
@click.option("--all", "everything", is_flag=True, help="Every play, and the pass.")
@click.option("--win-only", is_flag=True, help="Prove only who wins an endgame, which is faster.")
@click.option("--memory", type=int, default=512, metavar="MB", show_default=True, help="A cap.")
@options.rack_and_turn
@options.rules
@options.threads
@options.as_json
def solve(
    position: str,
    time: float | None,
    top: int | None,
    everything: bool,
    win_only: bool,
    memory: int,
    rack: str | None,
    threads: int | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Find the best play with six tiles or fewer in the bag, and say whether it is proved.

    POSITION is a CGP, or a file with one on each line. With three or more in the bag, --time is
    30 by default. Ctrl-C gives the best answer so far.
    """
    from kibitz.cli.scrabble.view import show_position
    from kibitz.scrabble import solve
    from kibitz.scrabble.solver.solve import situation

    if everything and top is not None:
        raise click.UsageError("give --top or --all, not both")
    if win_only and (everything or top not in (None, 1)):
        raise click.UsageError("--win-only finds one move, so it does not go with --top or --all")
    top = None if everything else whole_number("--top", _USUAL_TOP if top is None else top, 1)
    pairs = options.scrabble_setup(setup, quiet_leaves=True).contested(position, rack, situation)
    settings: dict[str, Any] = {
        "time": time,
        "top": top,
        "win_only": win_only,
        "threads": threads,
        "memory": memory,
    }
    with output.stoppable() as stopped:
        for engine, each in pairs:
            with output.live(described) as update:
                answer = solve(each, engine, **settings, update=update, stop=stopped)
            output.notify(getattr(answer, "notes", ()))
            text = "" if as_json else f"{show_position(each)}\n\n{described(answer)}"
            output.report(as_json, asdict(answer), text + "\n" * (len(pairs) > 1))
            if stopped():
                sys.exit(output.INTERRUPTED)


def described(answer: "Endgame | PreEndgame") -> str:
    from kibitz.scrabble import Endgame

    if isinstance(answer, Endgame):
        rows = [(x.move, str(x.score), f"{x.value:+}", _endgame_status(x)) for x in answer.moves]
        verdict = (
            f"{_OUTCOMES[answer.outcome]}: proved." if answer.outcome else "Who wins is not proved."
        )
        kind = "Best" if answer.proved else "A likely"
        table = output.table(("Move", "Score", "Gain", ""), rows, (0, 3))
        return f"{table}\n\n{verdict} {kind} line: {', '.join(answer.line)}"
    chances = [
        (
            x.move,
            str(x.score),
            f"{x.win:.1%}",
            "" if x.spread is None else f"{'' if x.spread_proved else 'about '}{x.spread:+.1f}",
            _status(x),
            _draws(x),
        )
        for x in answer.moves
    ]
    spread = "Gain" * any(x.spread is not None for x in answer.moves)
    table = output.table(
        ("Move", "Score", "Win", spread, "", "With the bag holding"), chances, (0, 4, 5)
    )
    lines = [
        table,
        "",
        "The best chance is proved." if answer.proved else "The best move is not proved.",
    ]
    if any(x.guaranteed and x.proved for x in answer.moves):
        lines.append("A guaranteed chance holds even if the opponent sees everything.")
    return "\n".join(lines)


def _endgame_status(move: "EndgameMove") -> str:
    bounds = (("at least", move.low), ("at most", move.high))
    known = [f"{words} {x:+}" for words, x in bounds if x is not None]
    return "proved" if move.proved else ", ".join(["estimate", *known])


def _status(move: "PreEndgameMove") -> str:
    if move.proved:
        return "guaranteed" if move.guaranteed else "proved"
    return "estimate" + f", {move.low:.0%} to {move.high:.0%}" * (move.high - move.low < 1)


def _draws(move: "PreEndgameMove") -> str:
    if move.proved and move.win in (0, 1):
        return f"anything: {'wins' if move.win else 'loses'}"
    parts = []
    for result, verb in (1, "wins"), (0.5, "ties"), (0, "loses"):
        if tiles := [draw.tiles for draw in move.draws if draw.win == result]:
            more = f" and {len(tiles) - _DRAWS_SHOWN:,} more" * (len(tiles) > _DRAWS_SHOWN)
            parts.append(f"{' '.join(tiles[:_DRAWS_SHOWN])}{more}: {verb}")
    return "; ".join(parts)
