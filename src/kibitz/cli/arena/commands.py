"""`kibitz arena`: play matches, and rate players."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import click

from kibitz.cli import options, output
from kibitz.cli.arena.results import export, players, report, show
from kibitz.core.errors import InputError, printable, quoted

if TYPE_CHECKING:
    from kibitz.arena import Adjusted, Arena, Match

_Command = TypeVar("_Command", bound=Callable[..., Any])
_USUAL_GAMES = 1000
_GAME_OPTIONS = ("lexicon", "tiles", "layout", "bingo_bonus", "exchange_limit")


@click.group(commands=[players, report, export, show])
def arena() -> None:
    """Measure who is stronger.

    A player is a spec, such as scrabble:static,leaves=FILE or python:FILE:CLASS. Games are stored
    as they end, and after an interruption the same command resumes.
    """


_playing = options.together(
    options.seed,
    options.database,
    click.option(
        "--game",
        default="",
        metavar="SPEC",
        help="Such as scrabble,challenge=double,clock=60.  [default: the players' own]",
    ),
    click.option(
        "--timeout",
        type=float,
        metavar="S",
        help="A slower move forfeits.  [default: 60, or the game's clock]",
    ),
    click.option(
        "--load-timeout",
        type=float,
        metavar="S",
        help="For importing a bot's file.  [default: the timeout, but at least 15]",
    ),
    options.threads,
    options.scheduler,
    options.rules,
    options.as_json,
)


def _games(what: str, default: int | None) -> Callable[[_Command], _Command]:
    text = f"{what}  [default: {default or _USUAL_GAMES}]"
    return click.option("--games", type=int, default=default, metavar="N", help=text)


@contextmanager
def arena_of(given: dict[str, Any]) -> Iterator["Arena"]:
    from kibitz.arena import Arena

    rules = [f"{name}={x}" for name in _GAME_OPTIONS if (x := given.pop(name, None)) is not None]
    given["game"] = ",".join(filter(None, [given["game"], *rules]))
    with (
        output.stoppable_once_polled() as stopped,
        output.progress_bar() as progress,
        redirect_stdout(sys.stderr),  # a game from a file may print
    ):
        arena = Arena(**given, progress=progress, stop=stopped)
        yield replace(arena, notify=lambda text: output.notice(printable(text)))


def finish(as_json: bool, result: Any, lines: list[str]) -> None:
    from kibitz.arena.statistics.results import as_dict

    lines += [] if result.finished else ["Stopped early. The same command resumes."]
    output.report(as_json, as_dict(result), "\n".join(lines))
    if not result.finished:
        sys.exit(output.INTERRUPTED)


def _numbers(text: str, what: str) -> list[float]:
    try:
        low, high = map(float, re.split(r"[,:]|\.\.", text))
    except ValueError:
        raise InputError(f"{what} is two numbers, LOW,HIGH, not {quoted(text)}") from None
    return [low, high]


def _lead(result: "Match | Adjusted") -> str:
    from kibitz.arena.statistics.tables import elo_range

    return f"Elo {result.elo:+.1f} (95%: {elo_range(result.elo_low, result.elo_high)})"


def _verdict(result: "Match | Adjusted") -> str:
    known = "stronger" if result.elo_low > 0 else "weaker" if result.elo_high < 0 else ""
    return f"{_lead(result)}: " + (
        f"A is {known}." if known else "the difference may be only noise."
    )


@arena.command()
@click.argument("a")
@click.argument("b")
@_games("With --sprt, at most; then there is no default.", None)
@click.option(
    "--sprt", metavar="LOW,HIGH", help="Stop once it is known which Elo A's lead is nearer."
)
@click.option(
    "--adjust-luck", is_flag=True, help="Subtract the luck of the draw, to need fewer games."
)
@_playing
def match(
    a: str,
    b: str,
    games: int | None,
    sprt: str | None,
    adjust_luck: bool,
    seed: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Play A against B, in pairs of games with the seats swapped."""
    from kibitz.arena.statistics.tables import duration

    bounds = None if sprt is None else _numbers(sprt, "--sprt")
    games = _USUAL_GAMES if games is None and bounds is None else games
    with arena_of(given) as arena:
        result = arena.match(a, b, games, seed=seed, sprt=bounds, adjust_luck=adjust_luck)
    rows = [
        (
            f"{'AB'[side]}  {spec}",
            result.fingerprints[side][:8],
            duration(result.cpu[side] / max(1, result.games)),
            f"{result.forfeits[side]:,}",
        )
        for side, spec in enumerate((result.a, result.b))
    ]
    lines = [
        output.table(("Player", "Version", "CPU a game", "Forfeits"), rows),
        "",
        f"A scored {result.score:.1%} in {result.games:,} games: {result.wins:,} won, "
        f"{result.draws:,} drawn, {result.losses:,} lost. Match {result.id}, seed {result.seed}.",
    ]
    if adjusted := result.adjusted:
        lines.append(f"{_lead(result)}.")
        lines.append(f"Less the luck of the draw, A scored {adjusted.score:.1%}.")
    lines.append(_verdict(adjusted or result))
    if not result.games:
        lines = ["No pair of games was finished."]
    if forfeits := sum(result.forfeits):
        lines.append(
            f"That counts {output.counted(forfeits, 'game')} lost by forfeit, not by play."
        )
    if bounds:
        low, high = (f"{x:+g}" for x in bounds)
        answer = {"high": f"{high}, not {low}", "low": f"{low}, not {high}"}.get(result.sprt or "")
        lines.append(f"SPRT: A's lead is nearer {answer}." if answer else "SPRT: undecided.")
    finish(as_json, result, lines)


@arena.command()
@click.argument("players", nargs=-1, required=True)
@_games("For every two players.", _USUAL_GAMES)
@options.anchor
@_playing
def tournament(
    players: tuple[str, ...],
    games: int,
    anchor: str | None,
    anchor_elo: float,
    seed: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Play all against all, and rate them together."""
    from kibitz.arena.statistics.tables import ratings_table

    with arena_of(given) as arena:
        result = arena.tournament(players, games, seed=seed, anchor=anchor, anchor_elo=anchor_elo)
    finish(as_json, result, [output.table(*ratings_table(result.ratings)), f"Seed {result.seed}."])


# A value may be negative, and so look like an option.
@arena.command(context_settings={"ignore_unknown_options": True})
@click.argument("player")
@click.argument("option")
@click.argument("values", nargs=-1, required=True)
@click.option("--against", metavar="SPEC", help="The opponent.  [default: PLAYER as it is]")
@_games("For each value.", _USUAL_GAMES)
@_playing
def sweep(
    player: str,
    option: str,
    values: tuple[str, ...],
    against: str | None,
    games: int,
    seed: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Try several VALUES of one OPTION, and say which differences are only noise.

    \b
      kibitz arena sweep scrabble:static leave_weight 0.5 1 1.5
    """
    from kibitz.arena.statistics.tables import elo_range

    for unknown in (value for value in values if value.startswith("--")):
        raise click.NoSuchOption(unknown)
    listed = values if len(values) > 1 else values[0].split(",")
    with arena_of(given) as arena:
        result = arena.sweep(player, option, listed, games, against=against, seed=seed)
    verdicts = dict.fromkeys(result.as_good, "as good, within noise") | {result.best: "best"}
    rows = [
        (
            value,
            f"{x.games:,}",
            f"{x.score:.1%}",
            f"{x.elo:+.1f}",
            elo_range(x.elo_low, x.elo_high),
            verdicts.get(value, "worse than the best" if result.finished else ""),
        )
        for value, x in zip(result.values, result.matches, strict=True)
    ]
    table = output.table((option, "Games", "Score", "Elo", "95% interval", ""), rows, (0, 5))
    finish(as_json, result, [table, f"Against {result.matches[0].b}. Seed {result.seed}."])


@arena.command()
@click.argument("player")
@click.argument("ranges", metavar="OPTION=LOW,HIGH...", nargs=-1, required=True)
@_games("In all.", 20 * _USUAL_GAMES)
@_playing
def tune(
    player: str, ranges: tuple[str, ...], games: int, seed: int | None, as_json: bool, **given: Any
) -> None:
    """Improve a player's numeric options by play, and check the result on fresh games.

    \b
      kibitz arena tune scrabble:static,leave_weight=0.2 leave_weight=0,2
    """
    pairs = (text.partition("=") for text in ranges)
    spans = {name: _numbers(span, f"the range of {quoted(name)}") for name, _, span in pairs}
    with arena_of(given) as arena:
        result = arena.tune(player, spans, games, seed=seed)
    lines = [f"Tuned: {result.spec}"]
    if result.check and result.check.games:
        lines += [f"As A against {result.check.b}, in {result.check.games:,} fresh games:"]
        lines += [_verdict(result.check)]
    finish(as_json, result, [*lines, f"Seed {result.seed}."])
