"""Options that several commands share."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from kibitz.cli import writing
from kibitz.core.io import files, text
from kibitz.core.tasks.parallel import stated_threads

_Command = TypeVar("_Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    """Several options as one, in the order of the help."""

    def add(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def player(purpose: str) -> Callable[[_Command], _Command]:
    help = f"{purpose} Give it again for other nicknames."
    return click.option("--player", multiple=True, metavar="NAME", help=help)


as_json = click.option(
    "--json", "as_json", is_flag=True, help="Print each result as a line of JSON."
)


def _assume_encoding(ctx: click.Context, _: click.Parameter, name: str | None) -> None:
    if name is not None:
        ctx.with_resource(text.assuming(name))


def _state_threads(ctx: click.Context, _: click.Parameter, count: int | None) -> int | None:
    token = stated_threads.set(count)
    ctx.call_on_close(lambda: stated_threads.reset(token))
    return count


encoding = click.option(
    "--encoding",
    metavar="NAME",
    expose_value=False,
    callback=_assume_encoding,
    help="Of files that are not Unicode, such as cp1250.  [default: detected]",
)
lexicon = together(
    click.option(
        "--lexicon",
        metavar="NAME|FILE",
        help="A kept word list, or a text, KWG or .dawg file.  [default: your usual list]",
    ),
    encoding,
)
tiles = click.option(
    "--tiles",
    metavar="NAME|FILE",
    help="english, catalan, dutch, french, german, norwegian, polish, spanish, swedish, "
    "english_super, or a file.  [default: the word list's, or english]",
)
leaves = click.option(
    "--leaves",
    metavar="FILE",
    help="Leave values: .leaves, KLV2 or CSV.  [default: the list's own]",
)
win_model = click.option(
    "--win-model", metavar="FILE", help="An .evaluation or .wins file.  [default: the list's own]"
)
opponent = click.option(
    "--opponent", default="", metavar="TILES", help="Tiles that are known to be on the other rack."
)
last = click.option(
    "--last",
    metavar="MOVE",
    help="The opponent's last move, to infer its rack from.  [default: the CGP's lm]",
)
seed = click.option("--seed", type=int, help="Repeats a run exactly.  [default: a fresh one]")
threads = click.option(
    "--threads", type=int, metavar="T", callback=_state_threads, help="[default: all cores]"
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on a Dask cluster that you trust."
)
database = click.option(
    "--db",
    type=writing.STORE,
    help="The results, in SQLite.  [default: one in Kibitz's data folder]",
)


# The word list and the rules. They reach the command as keywords for `Setup`.
rules = together(
    lexicon,
    tiles,
    click.option("--layout", metavar="NAME|FILE", help="standard, super (21x21), or a file."),
    click.option(
        "--bingo-bonus", type=int, metavar="N", help="For playing 7 tiles.  [default: 50]"
    ),
    click.option(
        "--exchange-limit",
        type=int,
        metavar="N",
        help="The smallest bag that allows an exchange.  [default: 7; with Spanish tiles, 1]",
    ),
)


def rack_and_turn(command: _Command) -> _Command:
    """For commands that take a POSITION. All but the rack reach them as keywords for `Setup`."""
    rack = click.option("--rack", metavar="TILES", help="The mover's tiles; ? is a blank.")
    turn = click.option("--turn", type=int, metavar="N", help="Of a game, if POSITION is a GCG.")
    scores = click.option("--scores", metavar="MINE/THEIRS", help="The mover's, then the other's.")
    return rack(scores(turn(command)))


def anchor(command: _Command) -> _Command:
    elo = click.option("--anchor-elo", default=0.0, metavar="ELO", help="Its rating.  [default: 0]")
    return click.option("--anchor", metavar="SPEC", help="Rate the others from this player.")(
        elo(command)
    )


def bytes_of(file: str, limit: int, what: str) -> tuple[bytes, str]:
    """The content of a FILE argument, where - is standard input; and its name, for messages."""
    if file == "-" and sys.stdin:
        name = "standard input"
        return files.read_stream(sys.stdin.buffer, name, limit, what), name
    return files.read_bytes(file, limit, what), file


def text_of(file: str, limit: int, what: str) -> tuple[str, str]:
    data, name = bytes_of(file, limit, what)
    return text.decode(data, name), name
