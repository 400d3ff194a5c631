"""`kibitz scrabble play`: a game against a bot."""

import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kibitz.cli import options, output, writing
from kibitz.core.errors import InputError, quoted
from kibitz.core.io import files

if TYPE_CHECKING:
    from kibitz.scrabble.game.saved import SavedGame

_USUAL_BOT = "scrabble:club"
_LATEST = "\0"
_SUFFIX = ".game"
_RESULTS = ("gcg", "record.json", "receipts.json")
_RULES = ("void", "single", "double", "triple", "5pt", "10pt")
_FOR_REVIEW = ("lexicon", "tiles", "layout", "bingo_bonus", "exchange_limit")


def _read_clock(_: click.Context, __: click.Parameter, text: str | None) -> float | None:
    """Minutes, as seconds."""
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]+)?)(?::([0-5][0-9]))?", text.strip())
    if found and (seconds := 60 * float(found[1]) + int(found[2] or 0)):
        return seconds
    raise click.BadParameter(f"give minutes above 0, as in 25 or 2:30, not {quoted(text)}")


@click.command(cls=writing.Command)
@click.option("--bot", metavar="SPEC", help=f"See `kibitz arena players`.  [default: {_USUAL_BOT}]")
@click.option("--name", help="Yours, for the score sheet.  [default: Player]")
@click.option("--first", type=click.Choice(["me", "bot"]), help="[default: me]")
@click.option("--challenge", type=click.Choice(_RULES), help="[default: void, with no phonies]")
@click.option("--regulations", metavar="NAME|FILE", help="A national variation.")
@click.option(
    "--clock", metavar="MINUTES", callback=_read_clock, help="For each player.  [default: none]"
)
@click.option("--increment", type=float, metavar="S", help="Seconds added after each move.")
@click.option("--save", type=writing.CLAIMED, help="[default: one in Kibitz's data folder]")
@click.option(
    "--resume",
    is_flag=False,
    flag_value=_LATEST,
    metavar="[FILE]",
    help="Take up a saved game; by default, the latest.",
)
@click.option(
    "--seed", type=int, help="Deal from this, to repeat a game. It is then not verifiable."
)
@options.rules
@options.as_json
def play(
    bot: str | None,
    name: str | None,
    first: str | None,
    clock: float | None,
    increment: float | None,
    save: str | None,
    resume: str | None,
    seed: int | None,
    as_json: bool,
    **rules: Any,
) -> None:
    """Play a game against a bot. It is saved after every move; type help for the commands."""
    from kibitz.arena.experiments.run import Lineup
    from kibitz.arena.players import specs
    from kibitz.arena.players.seats import end_idle_bots, seat_for
    from kibitz.cli.scrabble.table import Table
    from kibitz.scrabble.game.saved import SavedGame
    from kibitz.scrabble.game.setting_copies import copied, make_copies

    given = {x: _absolute(x, y) for x, y in rules.items() if y is not None}
    timing: dict[str, Any] = {"clock": clock, "increment": increment}
    timing = {x: y for x, y in timing.items() if y is not None}
    bot = bot and _in_full(bot)
    if resume is None:
        path, facts = _new_game(
            save, bot or _USUAL_BOT, name or "Player", first or "me", seed, given
        )
    elif given or timing or save or name or first or seed is not None:
        raise click.UsageError("a game that is resumed keeps all but its --bot")
    else:
        path, facts = _old_game(resume, bot)
    spec = specs.parse(facts["game"])
    facts["copies"] = make_copies(spec.options) if facts.get("copies") is None else facts["copies"]
    lineup = Lineup(spec.with_options(copied(facts["copies"])), [specs.parse(facts["bot"])])
    output.notify(map(lineup.game.plainly, lineup.contest.notes))
    regulations = replace(lineup.contest.regulations, **timing)
    if increment is not None and regulations.clock is None:
        raise click.UsageError("--increment needs --clock")
    game = SavedGame(path, facts, lineup.contest.engine, regulations)
    # A game that had ended already keeps the files that it left, which may have been edited.
    due = [x for x in _RESULTS if not (game.over and files.exists(_beside(path, f".{x}")))]
    _claim_results(path, due)
    try:
        with closing(seat_for(lineup.players[0], lineup.game, lineup.contest, bool)) as seat:
            Table(game, seat, lineup, as_json).run()
    finally:
        end_idle_bots()
        if not game.over:
            command = f"kibitz scrabble play --resume {shlex.quote(str(path))}"
            output.notice(f"\nThe game is saved. To go on: {command}")
    _report(game, due, as_json)
    if game.over and not as_json and sys.stdin and sys.stdin.isatty():
        _offer_review(game)


def _absolute(option: str, value: object) -> object:
    """So that the game can be resumed from any folder."""
    is_file = isinstance(value, str) and option != "challenge" and Path(value).is_file()
    return Path(str(value)).resolve() if is_file else value


def _in_full(bot: str) -> str:
    from kibitz.arena.players import specs

    spec = specs.parse(bot if ":" in bot.partition(",")[0] else f"scrabble:{bot}")
    paths = {x: _absolute(x, y) for x, y in spec.options.items() if x in ("leaves", "weights")}
    if ":" in spec.options.get("evaluator", ""):
        file, _, function = spec.options["evaluator"].rpartition(":")
        paths["evaluator"] = f"{_absolute('evaluator', file)}:{function}"
    return str(spec.with_options(paths))


def _new_game(
    save: str | None, bot: str, name: str, first: str, seed: int | None, rules: dict[str, object]
) -> tuple[Path, dict[str, Any]]:
    from kibitz.words.sources import default_name

    path = files.new_game_path(_SUFFIX) if save is None else Path(save)
    writing.outputs().claim(path, exclusive=True, hint="take a game up with --resume, ")
    _claim_results(path, _RESULTS)
    if path.suffix.lower() == ".gcg":
        output.notice(f"{path} is for --resume. At the end, the GCG is {_beside(path, '.gcg')}.")
    rules.setdefault("lexicon", default_name())
    names = [name.encode(errors="replace").decode(), bot.removeprefix("scrabble:")]
    return path, {
        "game": ",".join(["scrabble", *(f"{x}={y}" for x, y in rules.items())]),
        "bot": bot,
        "names": names if first == "me" else names[::-1],
        "bot_seat": 1 if first == "me" else 0,
        "seed": None if seed is None else str(seed),
        "moves": [],
        "deal": None,
    }


def _old_game(resume: str, bot: str | None) -> tuple[Path, dict[str, Any]]:
    from kibitz.scrabble.game.saved import read_saved

    path = Path(resume)
    if resume == _LATEST:
        folder = files.games_folder()
        unfinished = [x for x in folder.glob(f"*{_SUFFIX}") if not _beside(x, ".gcg").exists()]
        if not unfinished:
            raise InputError(f"{folder} has no unfinished game; name a file after --resume")
        path = max(unfinished, key=lambda x: x.stat().st_mtime)
    facts = read_saved(path)
    if facts["game"].partition(",")[0] != "scrabble":
        raise InputError(f"{path}: the saved game is damaged")
    if bot is None and not facts["bot"].startswith("scrabble:"):
        raise InputError(f"a saved game never runs a file; give --bot {quoted(facts['bot'])} again")
    writing.outputs().claim(path, known=True, exclusive=True)
    return path, facts | {"bot": bot or facts["bot"]}


def _claim_results(path: Path, kinds: Sequence[str]) -> None:
    for kind in kinds:
        writing.outputs().claim(_beside(path, f".{kind}"), exclusive=True)


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name.removesuffix(_SUFFIX) + suffix)


def _for_review(game: "SavedGame") -> list[str]:
    """A review's arguments: the GCG, and the parts of the setting that it does not give."""
    from kibitz.arena.players import specs
    from kibitz.words import sources

    stated = dict(specs.parse(game.facts["game"]).options)
    if stated.get("lexicon", "").lower() in sources.names():
        del stated["lexicon"]
    chosen = [f"--{x.replace('_', '-')}={stated[x]}" for x in _FOR_REVIEW if x in stated]
    return [str(_beside(game.path, ".gcg")), *chosen]


def _offer_review(game: "SavedGame") -> None:
    from kibitz.cli.scrabble.reviews.commands import review

    click.echo("Review the game now? [Y/n] ", nl=False)
    if (line := sys.stdin.readline()) and line.strip().lower() in ("", "y", "yes"):
        review.main(_for_review(game), "kibitz scrabble review", standalone_mode=False)


def _report(game: "SavedGame", due: list[str], as_json: bool) -> None:
    from kibitz.fair import verify
    from kibitz.fair.deals.messages import canonical

    me, written = 1 - game.facts["bot_seat"], dict[str, str]()
    lines, verified = [], None
    if game.over:
        contents = {"gcg": game.to_gcg(game.facts["names"]).encode()}
        if game.seats:
            record, receipts = game.record(), game.seats[me].receipts()
            contents |= {"record.json": canonical(record), "receipts.json": canonical(receipts)}
            verified = bool(verify(record, receipts))
        for kind, content in contents.items():
            path = _beside(game.path, f".{kind}")
            if kind in due:
                files.write_atomically(path, [content])
            written[kind.removesuffix(".json")] = str(path)
        lines.append(f"To review it: kibitz scrabble review {shlex.join(_for_review(game))}")
    if verified is not None:
        lines.append(f"The deal {'verifies' if verified else 'does NOT verify'}. To check it:")
        check = ["kibitz", "fair", "verify", written["record"], "--receipts", written["receipts"]]
        lines.append(f"  {shlex.join(check)}")
    fields = {"players": game.facts["names"], "scores": game.scores, "over": game.over}
    fields |= {"result": game.result, "verified": verified, "file": str(game.path), **written}
    if as_json or lines:
        output.report(as_json, fields, "\n".join(lines))
    if verified is False:
        sys.exit(output.NEGATIVE)
