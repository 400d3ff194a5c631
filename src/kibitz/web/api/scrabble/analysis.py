"""Scrabble positions: their moves, and searches. Nothing here is stored."""

import json
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz import scrabble
from kibitz.scrabble.engine.problem import pose, pose_playable
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.position import edited, raw_of, with_rack_size
from kibitz.scrabble.solver.solve import solvable
from kibitz.web.api.forms import At, Score, Short
from kibitz.web.server import engines
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using

router = APIRouter(prefix="/scrabble", tags=["Scrabble analysis"])
_SOLVERS_MEMORY = 256  # MB


class Edit(At):
    rack: Short | None = None
    rack_size: int | None = Field(None, ge=0, le=7, description="If the `rack` may be only a part")
    place: Short = Field("", description="A word to put on the board, outside any turn")
    scores: tuple[Score, Score] | None = None
    top: int = Field(15, ge=0, le=1000)


class Trial(At):
    move: Short


class Search(At):
    time: float = Field(30, gt=0, le=600, description="The most seconds")
    opponent: Short = Field("", description="Tiles that are known to be on the other rack")


class Simulation(Search):
    moves: list[Short] = Field([], max_length=50, description="Besides the `top` by equity")
    top: int | None = Field(None, ge=1, le=100)
    plies: int = Field(2, ge=1, le=8)
    rollouts: int = Field(50_000, ge=1, le=10**9)
    replies: bool = False


@router.post("/position")
def analyse_position(form: Edit) -> dict[str, Any]:
    """The board, rack, scores and unseen tiles after any edits, and the best `moves`."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    if form.rack is not None:
        position = position.with_rack(form.rack)
    if form.rack_size is not None and not position.bag_size:
        position = with_rack_size(position, form.rack_size)
    if form.place or form.scores:
        position = edited(position, form.place, form.scores)
    listed = engine.moves(position, form.top) if position.rack and form.top else None
    moves = json.loads(listed.to_json())["moves"] if listed else []
    return engines.picture(position) | {
        "moves": moves,
        "lexicon": engine.lexicon.name,
        "notes": [*pose(position, engine).notes, *engine.notes],
    }


@router.post("/score")
def score_move(form: Trial) -> dict[str, Any]:
    """The `move` as GCG writes it, its `score`, `words` and `invalid` ones; or its `fault`."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    try:
        position = position.with_rack("")
        written = referee.judge(form.move, raw_of(position), position.rules).text
        return asdict(engine.score(position, form.move)) | {"move": written, "fault": None}
    except (scrabble.IllegalMoveError, scrabble.MoveSyntaxError) as error:
        return {"fault": str(error)}


@router.post("/simulate", **STREAMED)
def simulate(form: Simulation, using: Using) -> Response:
    """Results are as `kibitz scrabble sim --json` prints them."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    pose_playable(position, engine, form.opponent)
    settings = form.model_dump(exclude={"cgp", "lexicon"})
    return using.jobs.start(
        lambda task: scrabble.simulate(
            position, engine, **settings, threads=task.threads, update=task.update, stop=task.stop
        )
    )


@router.post("/solve", **STREAMED)
def solve(form: Search, using: Using) -> Response:
    """Results are as `kibitz scrabble solve --json` prints them."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    solvable(pose_playable(position, engine, form.opponent))
    limits: dict[str, Any] = {"time": form.time, "top": 5, "memory": _SOLVERS_MEMORY}
    limits["opponent"] = form.opponent
    return using.jobs.start(
        lambda task: scrabble.solve(
            position, engine, **limits, threads=task.threads, update=task.update, stop=task.stop
        )
    )
