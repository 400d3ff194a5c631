"""The arena's stored results, and matches between the players that ship."""

from contextlib import closing
from functools import lru_cache
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz.arena import Arena
from kibitz.arena.players import catalogue
from kibitz.arena.statistics import tables
from kibitz.arena.storage import history, report
from kibitz.arena.storage.store import Store
from kibitz.core.errors import InputError, quoted, suggestion
from kibitz.core.io import files
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.web.api.forms import Form, Short
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using

router = APIRouter(prefix="/arena", tags=["arena"])


class NewMatch(Form):
    a: Short = Field(description="A player's name, with no options")
    b: Short
    games: int = Field(1000, ge=2, le=1_000_000)


@router.get("")
def get_results(using: Using) -> list[dict[str, Any]]:
    """By game, the latest first: `ratings`, `matches`, and the last match's `course`."""
    if not files.exists(using.arena):
        return []
    with closing(Store(using.arena, create=False)) as store:
        return _results(str(using.arena), next(store.rows("SELECT count(*) FROM games"))[0])


@lru_cache(1)
def _results(path: str, games: int) -> list[dict[str, Any]]:
    with closing(Store(path, create=False)) as store:
        return [
            {
                "title": report.title(x),
                "ratings": x.ratings,
                "tables": list(map(tables.ratings_table, x.ratings)),
                "matches": tables.matches_table(x.matches[::-1]),
                "latest": f"{x.matches[-1].a} against {x.matches[-1].b}",
                "course": report.course(store, x.matches[-1]),
            }
            for x in sorted(history.sections(store), key=lambda x: -x.matches[-1].id)
        ]


@router.get("/players")
def list_players() -> dict[str, str]:
    """Each one's description, by its name. A page gives no options, so none may need one."""
    return {
        entry.name: entry.summary
        for entry in catalogue.installed_entries()
        if entry.name != entry.game and not any(x.required for x in entry.options.values())
    }


@router.post("/matches", **STREAMED)
def play_match(form: NewMatch, using: Using) -> Response:
    """The result is as `kibitz arena match --json` prints it."""
    known = list_players()
    for name in {form.a, form.b}.difference(known):
        raise InputError(f"no player here is {quoted(name)}{suggestion(name, known)}")

    def work(task: Task) -> object:
        arena = Arena(using.arena, threads=task.threads, progress=task.progress, stop=task.stop)
        return arena.match(form.a, form.b, form.games, seed=fresh_seed())

    return using.jobs.start(work)
