"""Audits, shuffles and odds. A deal's record is verified in the browser, not here."""

import io
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, cast

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz.core.errors import InputError, quoted, suggestion
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource, broken, items, odds, shuffles
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.rules.odds import RACKS_A_GAME, rack_rarity, tile_chance
from kibitz.scrabble.rules.tiles import tile_names
from kibitz.web.api.forms import Form, Short, Upload
from kibitz.web.api.words import shipped_tiles
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using

if TYPE_CHECKING:
    from kibitz.fair import Audit

router = APIRouter(prefix="/fair", tags=["fairness"])
Count = Annotated[int, Field(ge=0, le=100_000)]
Rate = Annotated[float, Field(ge=0, le=1)]
_METHODS = shuffles.METHODS | broken.METHODS
_LARGEST_MAP = 150 * 150


class Deals(Form):
    file: Upload
    deck: str | None = Field(
        None, max_length=10_000, description="cards, a tile set, a range such as 1-6, or a list"
    )
    columns: Short | None = Field(None, description="Those that hold the deal, such as 2-6")
    hands: Short | None = Field(None, description="The sizes of sorted hands, such as 13 or 2,2,5")
    replacement: bool = False


class Shuffles(Form):
    method: Short
    count: int = Field(5000, ge=100, le=100_000, description="Deals of 52 cards")


class Tiles(Form):
    wanted: Short
    draw: int | None = Field(None, ge=0, le=200)
    any_of: bool = False
    seen: str = Field("", max_length=500)
    tiles: Short = "english"


class Rack(Form):
    rack: Short
    kept: Short = ""
    seen: str = Field("", max_length=500)
    games: int = Field(1, ge=1, le=100_000)
    tiles: Short = "english"


class Streak(Form):
    win_rate: Rate
    games: Count
    run: Count
    players: int = Field(1, ge=1, le=10**9, description="To any of whom it might have happened")


class Series(Form):
    win_rate: Rate
    wins: Count
    losses: Count


@router.post("/audit", **STREAMED)
def audit_deals(form: Deals, using: Using) -> Response:
    """The result has the `verdict`, a `summary`, the `tests`, and a `map` of items by places.

    If the verdict is inconclusive, `needs` names the field that would settle it.
    """
    from kibitz.fair.auditor.reading import arguments
    from kibitz.fair.auditor.reading.lines import read_deals
    from kibitz.fair.auditor.verdict import judge

    deck = None
    if form.deck:
        deck = arguments.typed_deck(form.deck) or tile_names(shipped_tiles(form.deck))
    columns, hands = arguments.typed_columns(form.columns), arguments.typed_hands(form.hands)
    stream = cast(io.BufferedReader, io.BufferedReader(io.BytesIO(form.file.data)))

    def work(task: Task) -> dict[str, Any]:
        deals = read_deals(stream, form.file.label, deck, columns=columns)
        stated, progress = arguments.numbered_as(deals, deck, form.deck), task.advance
        return _found(judge(deals, stated, progress, hands=hands, replacement=form.replacement))

    return using.jobs.start(work)


@router.get("/shuffles")
def list_shuffles() -> dict[str, list[str]]:
    return {"right": list(shuffles.METHODS), "wrong": list(broken.METHODS)}


@router.post("/shuffles", **STREAMED)
def audit_shuffle(form: Shuffles, using: Using) -> Response:
    """Deal with a right or a wrong shuffle. The result is as for an audit."""
    from kibitz.fair import audit

    if form.method not in _METHODS:
        raise InputError(f"no shuffle is {quoted(form.method)}{suggestion(form.method, _METHODS)}")
    source = SeededSource(fresh_seed())

    def work(task: Task) -> dict[str, Any]:
        def deal(number: int) -> list[str]:
            task.advance("Shuffling", number, form.count)
            return _METHODS[form.method](items.CARDS, source)

        return _found(audit(map(deal, range(form.count)), items.CARDS, progress=task.advance))

    return using.jobs.start(work)


def _found(audit: "Audit") -> dict[str, Any]:
    from kibitz.fair.auditor.report import deviations
    from kibitz.fair.auditor.result import places_of, summary_of

    places = places_of(audit)
    small = places is not None and places.table.size <= _LARGEST_MAP
    scores = deviations(places).round(1).tolist() if places and small else None
    fields: dict[str, Any] = {"verdict": audit.verdict, "summary": "\n".join(summary_of(audit))}
    fields |= {"notes": audit.notes, "needs": audit.needs}
    tests = [asdict(test) | {"purpose": test.purpose} for test in audit.tests]
    return fields | {"tests": tests, "map": scores}


@router.post("/odds/tiles")
def tile_odds(form: Tiles) -> dict[str, Any]:
    """Each of the odds gives a `probability` and a `sentence`."""
    tiles = shipped_tiles(form.tiles)
    exact, event = tile_chance(tiles, form.wanted, form.draw, form.any_of, form.seen, None)
    return _odds(event, float(exact), exact in (0, 1))


@router.post("/odds/rack")
def rack_odds(form: Rack) -> dict[str, Any]:
    """How rare a rack as awkward as this one is, in one draw and in so many games."""
    tiles, racks = shipped_tiles(form.tiles), RACKS_A_GAME * form.games
    fields = asdict(rack_rarity(tiles, form.rack, form.kept, form.seen, racks=racks))
    return fields | {"sentence": "\n".join(fields["sentences"])}


@router.post("/odds/streak")
def streak_odds(form: Streak) -> dict[str, Any]:
    chance = odds.losing_streak_chance(form.win_rate, form.games, form.run)
    event = f"{form.run:,} or more losses in a row, in {form.games:,} games"
    found = _odds(event, chance, form.win_rate in (0, 1) or form.run > form.games)
    if form.players > 1:
        found["any_player"], sentence = odds.among_players(chance, form.players)
        found["sentence"] += f"\n{sentence}"
    return found


@router.post("/odds/series")
def series_odds(form: Series) -> dict[str, Any]:
    chance = odds.series_chance(form.win_rate, form.wins, form.losses, or_worse=True)
    return _odds(
        f"{form.wins}-{form.losses} or worse", chance, form.win_rate in (0, 1) or not form.losses
    )


def _odds(event: str, chance: float, sure: bool) -> dict[str, Any]:
    return {"probability": chance, "sentence": f"{event}: {odds.format_chance(chance, sure)}"}
