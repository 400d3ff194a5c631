"""Scrabble positions and score sheets. Nothing here is stored."""

import json
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz import scrabble
from kibitz.scrabble.engine.engine import usual_rules
from kibitz.scrabble.formats import gcg
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.position import check_playable, record_of
from kibitz.scrabble.records import entry
from kibitz.scrabble.records.record import read_record
from kibitz.scrabble.solver.solve import situation
from kibitz.web import engines
from kibitz.web.forms import Cgp, Form, ListName, Short, Upload
from kibitz.web.jobs import STREAMED
from kibitz.web.services import Using
from kibitz.words import sources

router = APIRouter(prefix="/scrabble", tags=["Scrabble analysis"])
Score = Annotated[int, Field(ge=-(10**6), le=10**6)]
_SOLVERS_MEMORY = 256  # MB


class At(Form):
    cgp: Cgp | None = None
    lexicon: ListName = None


class Edit(At):
    rack: Short | None = None
    place: Short = Field("", description="A word to put on the board, outside any turn")
    scores: tuple[Score, Score] | None = None
    top: int = Field(15, ge=0, le=1000)


class Trial(At):
    move: Short


class Search(At):
    time: float = Field(30, gt=0, le=600, description="The most seconds")


class Simulation(Search):
    moves: list[Short] = Field([], max_length=50, description="Besides the `top` by equity")
    top: int | None = Field(None, ge=1, le=100)
    plies: int = Field(2, ge=1, le=8)
    rollouts: int = Field(50_000, ge=1, le=10**9)
    replies: bool = False


class Line(Form):
    kind: gcg.Kind = "play"
    seat: Literal[0, 1]
    rack: Short = ""
    move: Short = ""
    score: Score | None = Field(None, description="As recorded; by default, what the rules give")
    stood: bool = Field(False, description="Whether it is kept even if it broke a rule")
    notes: tuple[Annotated[str, Field(max_length=100_000)], ...] = ()


class Sheet(At):
    names: tuple[Short, Short] = ("Player 1", "Player 2")
    played_with: Short | None = Field(None, description="The GCG's word list, if it is not kept")
    lines: list[Line] = Field(max_length=500)


class GameFile(Form):
    file: Upload
    lexicon: ListName = None


@router.post("/position")
def analyse_position(form: Edit) -> dict[str, Any]:
    """The board, rack, scores and unseen tiles after any edits, and the best `moves`."""
    engine, position, notes = engines.read_position(form.cgp, form.lexicon)
    if form.rack is not None:
        position = position.with_rack(form.rack)
    if form.place or form.scores:
        position = entry.edited(position, form.place, form.scores)
    listed = engine.moves(position, form.top) if position.rack and form.top else None
    moves = json.loads(listed.to_json())["moves"] if listed else []
    return engines.picture(position) | {
        "moves": moves,
        "lexicon": engine.lexicon.name,
        "notes": notes,
    }


@router.post("/score")
def score_move(form: Trial) -> dict[str, Any]:
    """The `move` as GCG writes it, its `score`, `words` and `invalid` ones; or its `fault`."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    try:
        position = position.with_rack("")
        written = referee.judge(form.move, record_of(position), position.rules).text
        return asdict(engine.score(position, form.move)) | {"move": written, "fault": None}
    except (scrabble.IllegalMoveError, scrabble.MoveSyntaxError) as error:
        return {"fault": str(error)}


@router.post("/simulate", **STREAMED)
def simulate(form: Simulation, using: Using) -> Response:
    """Results are as `kibitz scrabble sim --json` prints them."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    check_playable(position)
    settings = form.model_dump(exclude={"cgp", "lexicon"})
    return using.jobs.start(
        lambda job: scrabble.simulate(
            position, engine, **settings, threads=job.threads, update=job.update, stop=job.stop
        )
    )


@router.post("/solve", **STREAMED)
def solve(form: Search, using: Using) -> Response:
    """Results are as `kibitz scrabble solve --json` prints them."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    situation(position)
    limits: dict[str, Any] = {"time": form.time, "top": 5, "memory": _SOLVERS_MEMORY}
    return using.jobs.start(
        lambda job: scrabble.solve(
            position, engine, **limits, threads=job.threads, update=job.update, stop=job.stop
        )
    )


@router.post("/sheet")
def play_sheet(form: Sheet) -> dict[str, Any]:
    """The `rows` that some lines make from a position, and their `gcg` if the board began empty."""
    engine, start, _ = engines.read_position(form.cgp, form.lexicon)
    sheet = entry.Sheet(start, [entry.Entry(**line.model_dump()) for line in form.lines])
    return {
        "rows": _rows(sheet),
        "gcg": sheet.to_gcg(form.names, form.played_with or engine.lexicon.name),
    }


@router.post("/gcg")
def read_gcg(form: GameFile) -> dict[str, Any]:
    """A game's first `cgp` and `mover`, and its `rows`, `names`, `lexicon` and `warnings`."""
    source = engines.source_of(form.lexicon)
    record = read_record(form.file.data, form.file.label, {}, usual_rules(source))
    named = sources.spelled_like(record.lexicon) if record.lexicon else None
    lacking = record.lexicon[:100] if record.lexicon and not named else None
    start, entries = record.position(1), entry.entries_of(record)
    return {
        "cgp": start.cgp,
        "mover": entries[0].seat if entries else 0,
        "rows": _rows(entry.Sheet(start, entries)),
        "names": [name[:100] for name in record.names],
        "lexicon": named and named.name,
        "played_with": lacking,
        "warnings": [f"the word list {lacking} is not kept here"] * bool(lacking) + record.warnings,
    }


def _rows(sheet: entry.Sheet) -> list[dict[str, Any]]:
    return [
        {"line": x.entry, "total": x.total, "mover": x.mover, "cgp": x.position.cgp}
        for x in sheet.rows
    ]
