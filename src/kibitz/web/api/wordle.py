"""Wordle: games and hints."""

from functools import cache, reduce
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from kibitz import wordle
from kibitz.core.tasks.task import Task
from kibitz.web.api.forms import Form, Move, Short
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using
from kibitz.web.server.store import Kept

router = APIRouter(prefix="/wordle", tags=["Wordle"])
_lists = cache(wordle.WordLists)


class NewGame(Form):
    hard: bool = False
    daily: bool = False


class Clues(Form):
    clues: list[Short] = Field([], max_length=30, description="Each such as party:-Y---")
    hard: bool = False


class SavedGame(BaseModel):
    answer: str
    hard: bool
    guesses: list[str]


@router.post("/games", status_code=201)
def begin_wordle(form: NewGame, using: Using) -> dict[str, Any]:
    game = (wordle.Game.daily if form.daily else wordle.Game.random)(_lists(), hard=form.hard)
    return _shown(using.store.add("wordle", "Wordle", _saved(game)))


@router.get("/games/{id}")
def get_wordle(id: str, using: Using) -> dict[str, Any]:
    """The `answer` comes only when it is over."""
    return _shown(using.store.get("wordle", id))


@router.post("/games/{id}/moves")
def guess_wordle(id: str, form: Move, using: Using) -> dict[str, Any]:
    kept = using.store.get("wordle", id, form.revision)
    return _shown(using.store.change(kept, "Wordle", _saved(_game(kept).guess(form.move))))


@router.post("/hint", **STREAMED)
def give_hint(form: Clues, using: Using) -> Response:
    """`candidates` are the likely answers that fit, and `others` are the other words that do. The
    `suggestions` for the next guess, and `proved`, are for the list that `about` names."""

    def work(task: Task) -> dict[str, Any]:
        found = wordle.hint(form.clues, _lists(), hard=form.hard, stop=task.stop)
        fields = "candidates", "others", "suggestions", "proved", "about", "notes", "chances"
        return {name: getattr(found, name) for name in fields}

    return using.jobs.start(work)


def _saved(game: wordle.Game) -> dict[str, Any]:
    guesses = [clue.word for clue in game.clues]
    return SavedGame(answer=game.answer, hard=game.hard, guesses=guesses).model_dump()


def _game(kept: Kept) -> wordle.Game:
    saved = SavedGame.model_validate(kept.content)
    return reduce(wordle.Game.guess, saved.guesses, wordle.Game(_lists(), saved.answer, saved.hard))


def _shown(kept: Kept) -> dict[str, Any]:
    game = _game(kept)
    fields = {x: getattr(game, x) for x in ("clues", "keyboard", "hard", "tries", "over", "won")}
    ending = {"answer": game.answer, "grid": game.grid} if game.over else {}
    return fields | ending | {"id": kept.id, "revision": kept.revision}
