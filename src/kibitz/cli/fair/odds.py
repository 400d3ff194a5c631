"""`kibitz fair streak` and `odds`: exact chances, for people who feel unlucky."""

import re
import sys
from dataclasses import asdict
from typing import Any

import click

from kibitz.cli import options, output
from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.io import files


@click.command()
@click.argument("sequence", nargs=-1)
@click.option("--flips", type=int, metavar="N", help="How many tosses.")
@click.option("--run", type=int, metavar="K", help="The run of equal faces.")
@options.encoding
@options.as_json
def streak(sequence: tuple[str, ...], flips: int | None, run: int | None, as_json: bool) -> None:
    """The chance of a run in some coin tosses; or whether a SEQUENCE looks tossed or made up.

    SEQUENCE is H and T, or 1 and 0, or a file of them. One that looks made up exits with 1.
    """
    if not sequence and flips is not None and run is not None:
        from kibitz.fair.odds import format_chance, streak_chance

        chance = streak_chance(flips, run)
        text = format_chance(chance, not 1 < run <= flips)
        sentence = f"{run:,} or more equal faces in a row, in {flips:,} tosses: {text}"
        return output.report(as_json, {"probability": chance}, sentence)
    if not sequence or flips is not None or run is not None:
        raise InputError("give either --flips and --run, or a sequence of heads and tails")
    from kibitz.fair import judge_tosses

    text, name = " ".join(sequence), ""
    if text == "-" or files.exists(text) or re.search(r"\.\w+$", text):
        text, name = options.text_of(text, 10 * files.MEGABYTE, "heads and tails")
    try:
        result = judge_tosses(text)
    except InputError as error:
        raise InputError(f"{name}: {error}" if name else str(error)) from None
    lines = [f"These {result.flips:,} tosses look {result.verdict}.", *result.reasons]
    output.report(as_json, asdict(result), "\n".join(lines))
    if result.verdict != "tossed":
        sys.exit(output.NEGATIVE)


@click.command()
@click.argument("wanted", metavar="[TILES]", required=False)
@click.option("--draw", type=int, metavar="N", help="How many tiles are drawn.  [default: 7]")
@click.option("--any", "any_of", is_flag=True, help="One of TILES is enough.")
@click.option("--tiles", metavar="NAME|FILE", help="The tile set.  [default: english]")
@click.option("--seen", metavar="TILES", help="Tiles already out of the bag.")
@click.option("--bag", metavar="TILES", help="All the tiles that are left.")
@click.option("--racks", type=int, metavar="N", help="The chance of at least once in N such draws.")
@click.option("--rack", metavar="TILES", help="How rare a rack as awkward as this one is.")
@click.option("--kept", metavar="TILES", help="The tiles of that rack that were not drawn.")
@click.option("--win-rate", metavar="P", help="The chance of winning a game: 0.6, or 60%.")
@click.option("--losing-streak", type=int, metavar="K", help="K or more losses in a row...")
@click.option(
    "--games", type=int, metavar="N", help="...somewhere in N games; for --rack too.  [default: K]"
)
@click.option("--series", metavar="WINS-LOSSES", help="A score as bad as this, such as 2-8.")
@click.option("--players", type=int, metavar="N", help="The chance that it befalls one of N.")
@options.as_json
def odds(as_json: bool, players: int | None, **given: Any) -> None:
    """The exact chance of drawing TILES (? is a blank), of an awkward rack, of a losing streak,
    or of a series score.

    \b
      kibitz fair odds '?'
      kibitz fair odds WOOGLES --racks 1000
      kibitz fair odds --rack IIIOUUV --kept IU --games 50
      kibitz fair odds --win-rate 0.6 --losing-streak 5 --games 30 --players 20
      kibitz fair odds --win-rate 0.6 --series 2-8
    """
    used = {
        name: value for name, value in given.items() if value is not None and value is not False
    }
    about_games = used.keys() & {"win_rate", "losing_streak", "games", "series"}
    if "rack" in used:
        if used.keys() - {"rack", "kept", "tiles", "seen", "bag", "racks", "games"}:
            raise InputError("--rack goes with --kept, --tiles, --seen, --bag, --racks or --games")
        fields, sentence = _rack(**used)
    elif "wanted" in used and not about_games and "kept" not in used:
        fields, sentence = _tiles(**used)
    elif used.keys() - {"games"} == {"win_rate", "losing_streak"}:
        fields, sentence = _losing_streak(**used)
    elif used.keys() == {"win_rate", "series"}:
        fields, sentence = _series(**used)
    else:
        raise InputError(
            "give TILES; or --rack; or --win-rate, --losing-streak and --games; "
            "or --win-rate and --series"
        )
    if players is not None:
        from kibitz.fair.odds import among_players

        chance = fields.get("at_least_once", fields["probability"])
        fields["any_player"], more = among_players(chance, players)
        sentence += f"\n{more}"
    output.report(as_json, fields, sentence)


def _rack(
    tiles: str = "english", racks: int | None = None, games: int | None = None, **given: str
) -> tuple[dict[str, Any], str]:
    from kibitz.scrabble import TileSet
    from kibitz.scrabble.rules.odds import RACKS_A_GAME, rack_rarity

    if racks is not None and games is not None:
        raise InputError("give --racks or --games, not both")
    if racks is None:
        racks = RACKS_A_GAME * whole_number("--games", 1 if games is None else games, 1)
    fields = asdict(rack_rarity(TileSet.load(tiles), racks=racks, **given))
    return fields, "\n".join(fields.pop("sentences"))


def _tiles(
    wanted: str,
    draw: int | None = None,
    any_of: bool = False,
    tiles: str = "english",
    seen: str = "",
    bag: str | None = None,
    racks: int | None = None,
) -> tuple[dict[str, Any], str]:
    from kibitz.fair.odds import at_least_once, format_chance
    from kibitz.scrabble import TileSet
    from kibitz.scrabble.rules.odds import tile_chance

    exact, event = tile_chance(TileSet.load(tiles), wanted, draw, any_of, seen, bag)
    sentence = f"{event}: {format_chance(float(exact), exact in (0, 1))}"
    fields = {"probability": float(exact), "fraction": str(exact)}
    if racks is not None:
        fields["at_least_once"] = once = at_least_once(exact, whole_number("--racks", racks, 1))
        sentence += f"\nAt least once in {output.counted(racks, 'rack')}: "
        sentence += format_chance(once, exact in (0, 1))
    return fields, sentence


def _rate(text: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise InputError(f"--win-rate is a number such as 0.6 or 60%, not {quoted(text)}") from None


def _losing_streak(
    win_rate: str, losing_streak: int, games: int | None = None
) -> tuple[dict[str, Any], str]:
    from kibitz.fair.odds import format_chance, losing_streak_chance

    whole_number("--losing-streak", losing_streak, 1)
    games = losing_streak if games is None else games
    chance = losing_streak_chance(_rate(win_rate), games, losing_streak)
    text = format_chance(chance, _rate(win_rate) in (0, 1) or losing_streak > games)
    sentence = f"{losing_streak:,} or more losses in a row, in {games:,} games: {text}"
    return {"probability": chance}, sentence


def _series(win_rate: str, series: str) -> tuple[dict[str, Any], str]:
    from kibitz.fair.odds import format_chance, series_chance

    if not (score := re.fullmatch(r"([0-9]{1,9}) ?[-:\u2013] ?([0-9]{1,9})", series)):
        raise InputError(f"--series is wins and losses, such as 2-8, not {quoted(series)}")
    numbers = _rate(win_rate), int(score[1]), int(score[2])
    exactly, or_worse = series_chance(*numbers), series_chance(*numbers, or_worse=True)
    sure = numbers[0] in (0, 1)
    sentence = f"{series} or worse: {format_chance(or_worse, sure or not numbers[2])}\n"
    sentence += f"Exactly {series}: {format_chance(exactly, sure)}"
    return {"probability": or_worse, "exactly": exactly}, sentence
