"""Wordle: games, clues that are copied from a puzzle elsewhere, and hints."""

import datetime
from functools import cache
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from kibitz import wordle
from kibitz.core.errors import InputError
from kibitz.core.tasks.task import Task
from kibitz.web.api.forms import Form, Key, Move, Seen, Short
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Services, Using
from kibitz.web.server.store import Kept
from kibitz.wordle.clues import GREEN, GREY, MARKS, Clue, demands, plain_word
from kibitz.wordle.game import USUAL_TRIES, keyboard_of

router = APIRouter(prefix="/wordle", tags=["Wordle"])
_lists = cache(wordle.WordLists)


class NewGame(Form):
    hard: bool = False
    daily: bool = False
    elsewhere: bool = Field(False, description="It has no answer: its colours are entered")
    key: Key = None


class Hard(Seen):
    do: Literal["hard"]
    hard: bool


class Colour(Seen):
    """Give a letter its next colour. Rows and columns count from 0."""

    do: Literal["colour"]
    row: int = Field(ge=0)
    column: int = Field(ge=0)


class TakeBack(Seen):
    do: Literal["take back"]


class Clues(Form):
    clues: list[Short] = Field([], max_length=30, description="Each such as party:-Y---")
    hard: bool = False


class Saved(BaseModel):
    answer: str | None  # None for a puzzle elsewhere, which has `colours` instead
    hard: bool
    guesses: list[str] = []
    colours: list[str] = []
    day: datetime.date | None = None

    def game(self) -> wordle.Game | None:
        if self.answer is None:
            return None
        clues = tuple(Clue(word, wordle.colours(word, self.answer)) for word in self.guesses)
        return wordle.Game(_lists(), self.answer, self.hard, clues=clues)

    def clues(self) -> tuple[Clue, ...]:
        return game.clues if (game := self.game()) else tuple(map(Clue, self.guesses, self.colours))

    @property
    def can_switch(self) -> bool:
        """Hard mode can be left during a game, but only begun at its start."""
        game = self.game()
        return not game or (not game.over and (self.hard or not self.guesses))


@router.post("/games", status_code=201)
def begin_wordle(form: NewGame, using: Using) -> dict[str, Any]:
    """The `key` of a daily game lasts for its day."""
    if form.daily and form.elsewhere:
        raise InputError("a puzzle elsewhere cannot be the daily game")
    saved, key = Saved(answer=None, hard=form.hard), form.key
    if form.daily:
        saved.day = datetime.date.today()
        saved.answer = wordle.Game.daily(_lists(), saved.day).answer
        key = key and f"{key} {saved.day}"
    elif not form.elsewhere:
        saved.answer = wordle.Game.random(_lists()).answer
    return get_wordle(using.store.add("wordle", **_listing(saved), key=key).id, using)


@router.get("/games/{id}")
def get_wordle(id: str, using: Using) -> dict[str, Any]:
    """The `answer` comes only when it is over."""
    return _shown(using.store.get("wordle", id))


@router.post("/games/{id}/moves")
def guess_wordle(id: str, form: Move, using: Using) -> dict[str, Any]:
    """In a puzzle elsewhere, its letters start grey, but for those that are known to be green."""
    kept, saved = _open(using, id, form.revision)
    if game := saved.game():
        word = game.guess(form.move).clues[-1].word
    elif len(saved.guesses) >= USUAL_TRIES:
        raise InputError(f"a puzzle has only {USUAL_TRIES} guesses")
    else:
        word, greens = plain_word(form.move, _lists().length), demands(saved.clues())[0]
        marks = (GREEN if greens.get(n) == letter else GREY for n, letter in enumerate(word))
        saved.colours.append("".join(marks))
    saved.guesses.append(word)
    return _shown(using.store.change(kept, **_listing(saved)))


@router.post("/games/{id}/intents")
def change_wordle(
    id: str, form: Annotated[Hard | Colour | TakeBack, Body(discriminator="do")], using: Using
) -> dict[str, Any]:
    kept, saved = _open(using, id, form.revision)
    if isinstance(form, Hard):
        if not saved.can_switch:
            raise InputError("hard mode can be switched on only before the first guess")
        saved.hard = form.hard
    elif not saved.colours:
        raise InputError("only clues that were entered can be changed")
    elif isinstance(form, TakeBack):
        del saved.guesses[-1], saved.colours[-1]
    elif form.row < len(saved.colours) and form.column < _lists().length:
        marks = list(saved.colours[form.row])
        marks[form.column] = MARKS[(MARKS.index(marks[form.column]) + 1) % len(MARKS)]
        saved.colours[form.row] = "".join(marks)
    else:
        raise InputError("there is no letter there")
    return _shown(using.store.change(kept, **_listing(saved)))


@router.post("/hint", **STREAMED)
def give_hint(form: Clues, using: Using) -> Response:
    """`candidates` are the likely answers that fit, and `others` are the other words that do. The
    `suggestions`, `chances` and `proved` are for the list that `about` names."""

    def work(task: Task) -> dict[str, Any]:
        found = wordle.hint(form.clues, _lists(), hard=form.hard, stop=task.stop)
        fields = "candidates", "others", "suggestions", "proved", "about", "notes", "chances"
        return {name: getattr(found, name) for name in fields}

    return using.jobs.start(work)


def _open(using: Services, id: str, revision: int) -> tuple[Kept, Saved]:
    kept = using.store.get("wordle", id, revision)
    return kept, Saved.model_validate(kept.content)


def _title(saved: Saved) -> str:
    if saved.answer is None:
        return "A puzzle elsewhere"
    return f"Wordle of {saved.day.day} {saved.day:%B %Y}" if saved.day else "Wordle"


def _listing(saved: Saved) -> dict[str, Any]:
    parts = [" ".join(saved.guesses).upper() or "No guess yet"]
    if game := saved.game():
        parts.append("solved" if game.won else "lost" if game.over else "unfinished")
    detail = " · ".join([*parts, *(["hard"] if saved.hard else [])])
    return {"title": _title(saved), "content": saved.model_dump(mode="json"), "detail": detail}


def _shown(kept: Kept) -> dict[str, Any]:
    saved = Saved.model_validate(kept.content)
    game, clues = saved.game(), saved.clues()
    return {
        "id": kept.id,
        "revision": kept.revision,
        "title": _title(saved),
        "elsewhere": not game,
        "clues": clues,
        "keyboard": keyboard_of(clues),
        "hard": saved.hard,
        "can_switch": saved.can_switch,
        "tries": USUAL_TRIES,
        "over": bool(game and game.over),
        "won": bool(game and game.won),
    } | ({"answer": game.answer, "grid": game.grid} if game and game.over else {})
