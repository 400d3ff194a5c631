"""Scrabble positions: their moves, and searches. Nothing here is stored."""

import json
from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz import scrabble
from kibitz.core.tasks.task import Task
from kibitz.scrabble import Engine, Position
from kibitz.scrabble.engine.problem import pose, pose_playable
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.position import position_of, raw_of, with_rack_size
from kibitz.scrabble.position.reader import Reader
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.scrabble.solver.solve import solvable
from kibitz.web.api.forms import At, Score, Short
from kibitz.web.api.scrabble import laying, pictures
from kibitz.web.api.scrabble.laying import Attempt
from kibitz.web.server import engines
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using
from kibitz.words import sources

router = APIRouter(prefix="/scrabble", tags=["Scrabble analysis"])
_SOLVERS_MEMORY = 256  # MB


class Edit(At):
    rack: Short | None = None
    rack_size: int | None = Field(None, ge=0, le=7, description="If the `rack` may be only a part")
    place: Short = Field("", description="A word to put on the board, outside any turn")
    scores: tuple[Score, Score] | None = None
    top: int = Field(15, ge=0, le=1000)


class Trial(At):
    move: Attempt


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
    if form.place:
        position = laying.placed(position, form.place)
    if form.scores:
        position = laying.with_scores(position, form.scores)
    found = best_plays(position, engine, form.top)
    return pictures.picture(position) | found | {"lexicon": engine.lexicon.name}


def best_plays(position: Position, engine: Engine, count: int) -> dict[str, Any]:
    listed = engine.moves(position, count) if position.rack and count else None
    moves = json.loads(listed.to_json())["moves"] if listed else []
    return {
        "moves": [move | pictures.drawn(move["move"], position) for move in moves],
        "notes": [*pose(position, engine).notes, *engine.notes],
    }


@router.post("/trial")
def try_move(form: Trial) -> dict[str, Any]:
    """The `move` as GCG writes it, its `name`, `score` and `words`, and the tiles that it has
    `laid` and `used`; or its `fault`. No word is looked up, so a player may ask during a game."""
    words = sources.named(form.lexicon) if form.lexicon else None
    setting, raw = Reader(UserChoices(words)).read(form.cgp)
    return tried(form.move, position_of(raw, setting.rules))


@router.post("/score")
def score_move(form: Trial) -> dict[str, Any]:
    """As a trial, with the words that are `invalid`."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    if (found := tried(form.move, position))["fault"]:
        return found
    return found | {"invalid": engine.score(position.with_rack(""), found["move"]).invalid}


def tried(attempt: str | list[laying.Laid], position: Position) -> dict[str, Any]:
    """The tiles need not be on the rack, which may be known only in part."""
    rules, laid = position.rules, list[laying.Laid]()
    try:
        move = laying.move_for(attempt, position)
        laid = laying.laid_by(move, rules)
        outcome = referee.judge(move, raw_of(position)._replace(racks=(b"", b"")), rules)
    except (scrabble.IllegalMoveError, scrabble.MoveSyntaxError) as error:
        return {"fault": str(error), "laid": laid}
    return pictures.drawn(outcome.text, position) | {
        "move": outcome.text,
        "score": outcome.score,
        "words": ["".join(laying.names_of(word, rules)) for word in outcome.words],
        "used": laying.names_of(outcome.used, rules),
        "fault": None,
    }


@router.post("/simulate", **STREAMED)
def simulate(form: Simulation, using: Using) -> Response:
    """Results are as `kibitz scrabble sim --json` prints them, with each move's `name` and the
    tiles that it has `laid`."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    pose_playable(position, engine, form.opponent)
    settings = form.model_dump(exclude={"cgp", "lexicon"})
    return using.jobs.start(_search(scrabble.simulate, position, engine, settings))


@router.post("/solve", **STREAMED)
def solve(form: Search, using: Using) -> Response:
    """Results are as `kibitz scrabble solve --json` prints them, with each move's `name` and the
    tiles that it has `laid`. An endgame has the `steps` of its line, and their `ending`."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    solvable(pose_playable(position, engine, form.opponent))
    limits: dict[str, Any] = {"time": form.time, "top": 5, "memory": _SOLVERS_MEMORY}
    limits["opponent"] = form.opponent
    return using.jobs.start(_search(scrabble.solve, position, engine, limits))


def _search(
    method: Callable[..., Any], position: Position, engine: Engine, settings: dict[str, Any]
) -> Callable[[Task], object]:
    def drawn(found: object) -> dict[str, Any]:
        return pictures.with_drawn_moves(found, position)

    def work(task: Task) -> object:
        hooks = {"update": task.converting(drawn).update, "stop": task.stop}
        return drawn(method(position, engine, **settings, threads=task.threads, **hooks))

    return work
