"""Each game is reviewed once, when a player first asks. One thread does them in turn, so that
guests can take neither the host's jobs nor the cores that the games need."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from kibitz.core.errors import InputError
from kibitz.core.tasks.task import Task
from kibitz.scrabble import Engine, Season
from kibitz.scrabble.engine.engine import choices_of
from kibitz.scrabble.game.record import read_record, setting_for
from kibitz.scrabble.game.setting_copies import copied
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.report import page
from kibitz.scrabble.reviews.results import as_fields, from_fields
from kibitz.scrabble.reviews.reviewer import Reviewer, limits
from kibitz.web.server.club.facts import Terms
from kibitz.web.server.club.table import Table
from kibitz.web.server.jobs import Busy
from kibitz.words.sources import Source

MOST_WAITING = 50


class Reviews:
    def __init__(self) -> None:
        self._pool, self._stopping = ThreadPoolExecutor(1, "review"), threading.Event()
        self._work: dict[str, asyncio.Task[None]] = {}  # until it succeeds, or its failure is told

    def ask(self, table: Table) -> int:
        """For a game that has no review yet: how many others come before it."""
        if not table.kept("gcg"):
            raise InputError("a game is reviewed only once it is over")
        if table.id in self._work and self._work[table.id].done():
            self._work.pop(table.id).result()
        waiting = [id for id, work in self._work.items() if not work.done()]
        if table.id in waiting:
            return waiting.index(table.id)
        if len(waiting) >= MOST_WAITING:
            raise Busy("too many games are waiting for their reviews; try again later")
        self._work[table.id] = asyncio.create_task(self._keep(table))
        return len(waiting)

    def stop(self) -> None:
        self._stopping.set()
        for work in self._work.values():
            work.cancel()

    async def _keep(self, table: Table) -> None:
        assert table.remote
        given = table.kept("gcg"), table.remote.engine, table.facts.terms
        review = await asyncio.wrap_future(self._pool.submit(self._review, *given))
        async with table.held():
            await table.save(review=review)
        del self._work[table.id]

    def _review(self, gcg: str, engine: Engine, terms: Terms) -> dict[str, Any]:
        """By the game's own copy of its word list."""
        choices = choices_of(engine)
        record = read_record(gcg.encode(), "game.gcg", choices)
        setting = setting_for(record, choices)
        assert isinstance(setting.words, Source)
        words = setting.words._replace(name=terms.lexicon)
        setting = replace(setting, words=words, named=terms.lexicon)
        reviewer = Reviewer(record, engine, setting, None, 0)
        review = reviewer.review(*limits(None, None), Task(1, stop=self._stopping.is_set))
        return _without_paths(as_fields(review), terms)


def _without_paths(fields: dict[str, Any], terms: Terms) -> dict[str, Any]:
    """A review names the copies of a game's files, and where those lie is not for guests."""
    text = json.dumps(fields)
    for option, path in copied(terms.copies).items():
        name = terms.lexicon if option == "lexicon" else Path(path).stem
        text = text.replace(json.dumps(path)[1:-1], json.dumps(name)[1:-1])
    return dict(json.loads(text))


def report(fields: dict[str, Any]) -> bytes:
    """The page for a review that was kept."""
    season = Season()
    season.add(review := from_fields(fields))
    notes = wording.notes_of([review])
    return b"".join(page.chunks([page.game_part(review)], season.players(), notes))
