"""Why this move, and not that one?"""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz import scrabble
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.explanations.explain import named_moves
from kibitz.scrabble.simulation.named import phony_of
from kibitz.web.api.forms import At, Short
from kibitz.web.api.scrabble import laying, pictures
from kibitz.web.server import engines
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using

router = APIRouter(prefix="/scrabble", tags=["Scrabble analysis"])


class Comparison(At):
    move: Short
    other: Short | None = Field(None, description="By default, the best of the rest")
    rollouts: int | None = Field(None, ge=1, le=100_000, description="By default, until precise")


@router.post("/explain", **STREAMED)
def explain(form: Comparison, using: Using) -> Response:
    """The result is as `kibitz scrabble explain --json` prints it, with each move's `name`. A phony
    comes first, and is valued as if it stands. The same question gets the same answer."""
    engine, position, _ = engines.read_position(form.cgp, form.lexicon)
    problem = pose_playable(position, engine)
    move = laying.move_for(form.move, position)
    other = laying.move_for(form.other, position) if form.other else None
    if other and phony_of(problem, other):
        move, other = other, move
    phony = bool(phony_of(problem, move))
    named_moves(problem, move, other, phony, False)
    settings: dict[str, Any] = {"phony": phony, "rollouts": form.rollouts, "seed": 0}

    def work(task: Task) -> dict[str, Any]:
        settings.update(threads=task.threads, progress=task.progress, stop=task.stop)
        found = asdict(scrabble.explain(position, move, other, engine, **settings))
        for each in found["moves"]:
            each["name"] = pictures.move_name(each["display"])
        return found

    return using.jobs.start(work)
