"""Wordle: games and hints."""

from functools import cache, reduce
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz import wordle
from kibitz.web.forms import Form, Move, Short
from kibitz.web.jobs import STREAMED, Job
from kibitz.web.services import Using
from kibitz.web.store import Kept

router = APIRouter(prefix="/wordle", tags=["Wordle"])
_lists = cache(wordle.WordLists)


class NewGame(Form):
    hard: bool = False
    daily: bool = False


class Clues(Form):
    clues: list[Short] = Field([], max_length=30, description="Each such as party:-Y---")
    hard: bool = False


@router.post("/games", status_code=201)
def begin_wordle(form: NewGame, using: Using) -> dict[str, Any]:
    game = (wordle.Game.daily if form.daily else wordle.Game.random)(_lists())
    content = {"answer": game.answer, "hard": form.hard, "guesses": []}
    return _shown(using.store.add("wordle", "Wordle", content))


@router.get("/games/{id}")
def get_wordle(id: str, using: Using) -> dict[str, Any]:
    """The `answer` comes only when it is over."""
    return _shown(using.store.get("wordle", id))


@router.post("/games/{id}/moves")
def guess_wordle(id: str, form: Move, using: Using) -> dict[str, Any]:
    kept = using.store.get("wordle", id, form.revision)
    guesses = [clue.word for clue in _game(kept).guess(form.move).clues]
    return _shown(using.store.change(kept, "Wordle", kept.content | {"guesses": guesses}))


@router.post("/hint", **STREAMED)
def give_hint(form: Clues, using: Using) -> Response:
    """The result has the `candidates` that are left, and `suggestions` for the next guess."""

    def work(job: Job) -> dict[str, Any]:
        found = wordle.hint(
            form.clues, _lists(), hard=form.hard, threads=job.threads, stop=job.stop
        )
        return {x: getattr(found, x) for x in ("candidates", "suggestions", "proved", "notes")}

    return using.jobs.start(work)


def _game(kept: Kept) -> wordle.Game:
    start = wordle.Game(_lists(), kept.content["answer"], kept.content["hard"])
    return reduce(wordle.Game.guess, kept.content["guesses"], start)


def _shown(kept: Kept) -> dict[str, Any]:
    game = _game(kept)
    fields = {x: getattr(game, x) for x in ("clues", "keyboard", "hard", "tries", "over", "won")}
    ending = {"answer": game.answer, "grid": game.grid} if game.over else {}
    return fields | ending | {"id": kept.id, "revision": kept.revision}
