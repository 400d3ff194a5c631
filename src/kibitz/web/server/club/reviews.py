"""Each game is reviewed once, when a player first asks. One thread does them in turn, so that
guests can take neither the host's jobs nor the cores that the games need."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from kibitz.core.errors import InputError
from kibitz.core.tasks.task import Task
from kibitz.scrabble.game.record import read_record, setting_for
from kibitz.scrabble.reviews.results import as_fields
from kibitz.scrabble.reviews.reviewer import Reviewer, limits
from kibitz.web.server import engines
from kibitz.web.server.club.table import Table
from kibitz.web.server.jobs import Busy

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
        given = table.kept("gcg"), table.facts.terms.lexicon
        review = await asyncio.wrap_future(self._pool.submit(self._review, *given))
        async with table.held():
            await table.save(review=review)
        del self._work[table.id]

    def _review(self, gcg: str, lexicon: str) -> dict[str, Any]:
        choices = engines.choices(lexicon)
        record = read_record(gcg.encode(), "game.gcg", choices)
        setting = setting_for(record, choices)
        reviewer = Reviewer(record, engines.engine_for(setting), setting, None, 0)
        return as_fields(reviewer.review(*limits(None, None), Task(1, stop=self._stopping.is_set)))
