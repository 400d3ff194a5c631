"""The options that choose a Go player, and reading a game."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from kibitz.cli import options, output
from kibitz.core.errors import InputError, printable, quoted

if TYPE_CHECKING:
    from kibitz.go import GameRecord, Player

_Command = TypeVar("_Command", bound=Callable[..., Any])

komi = click.option("--komi", type=float, default=7.5, show_default=True, metavar="K")


def rules(default: str) -> Callable[[_Command], _Command]:
    names = "chinese, japanese, korean, aga, new-zealand, tromp-taylor or area"
    return click.option("--rules", metavar="NAME", help=f"{names}.  [default: {default}]")


line = options.together(
    click.option("--game", default=1, metavar="N", help="Of a collection.  [default: 1]"),
    click.option("--variation", default=1, metavar="N", help="[default: 1, the main line]"),
)


def size(default: int) -> Callable[[_Command], _Command]:
    return click.option("--size", default=default, metavar="N", help=f"[default: {default}]")


player = options.together(
    click.option(
        "--player",
        "spec",
        default="go:default",
        metavar="SPEC",
        help="Such as go:rave,policy=mogo.  [default: go:default]",
    ),
    click.option("--playouts", type=int, metavar="N", help="For each move.  [default: 10000]"),
    click.option("--time", type=float, metavar="S", help="Seconds for each move."),
    click.option("--threads", type=int, metavar="T", help="[default: all cores; 1 with --seed]"),
    click.option("--memory", type=int, metavar="MB", help="For the tree.  [default: 512]"),
    options.seed,
)


def player_of(spec: str, **given: object) -> "Player":
    """From the keywords that `player` adds."""
    from kibitz.arena.players import catalogue, specs
    from kibitz.core.tasks.parallel import thread_count
    from kibitz.go import Player

    parsed = specs.parse(spec if ":" in spec.partition(",")[0] else f"go:{spec}")
    parsed = parsed.with_options({name: x for name, x in given.items() if x is not None})
    if "seed" not in parsed.options:
        parsed.options.setdefault("threads", str(thread_count(None)))
    if parsed.name.startswith("go:") and isinstance(built := catalogue.built(parsed), Player):
        return built
    raise InputError(f"{quoted(spec)} is not one of Kibitz's searching Go players")


def record_of(file: str, game: int, variation: int, rules: str | None) -> "GameRecord":
    from kibitz.go.record import LARGEST_FILE, GameRecord

    data, name = options.bytes_of(file, LARGEST_FILE, "a game")
    record = GameRecord.from_text(data, name=name, game=game, variation=variation, rules=rules)
    output.notify(printable(f"{name}: {warning}") for warning in record.warnings)
    return record
