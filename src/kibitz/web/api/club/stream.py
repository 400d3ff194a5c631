"""A table's state, as server-sent events: at once, after each change, and every so often."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from pydantic_core import to_json
from starlette.responses import Response, StreamingResponse

from kibitz.core.errors import InputError, printable
from kibitz.web.api.club import views
from kibitz.web.server.club.club import Club
from kibitz.web.server.club.table import Table
from kibitz.web.server.jobs import Busy
from kibitz.web.server.roles import Visitor

PULSE = 15.0  # seconds; a page that hears nothing for longer connects again
MOST_TABS, MOST_WATCHERS = 4, 100


def stream(club: Club, table: Table, visitor: Visitor) -> Response:
    if visitor.seat is None and len(table.listeners[None]) >= MOST_WATCHERS:
        raise Busy("too many people are watching this game")
    headers = {"x-accel-buffering": "no", "cache-control": "no-store"}
    return StreamingResponse(_events(club, table, visitor), 200, headers, "text/event-stream")


async def _events(club: Club, table: Table, visitor: Visitor) -> AsyncIterator[bytes]:
    listeners, me, is_seated = table.listeners[visitor.seat], object(), visitor.seat is not None
    listeners.append(me)
    if is_seated:
        del listeners[:-MOST_TABS]  # the oldest may be a connection that has silently died
        table.announce()
    try:
        while not club.is_closing:
            if me not in listeners:
                raise InputError("this game is open in too many other tabs; reload to go on here")
            async with table.held(visitor):
                state, changed, calm = views.shown(table, visitor), table.changed, table.calm_for()
            yield b"data: " + to_json(state) + b"\n\n"
            with suppress(TimeoutError):
                async with asyncio.timeout(PULSE if calm is None else min(calm, PULSE)):
                    await changed.wait()
            if calm is not None and not changed.is_set():
                await club.save_clock()
    except InputError as error:
        refusal = {"detail": printable(str(error)), "status": getattr(error, "status", 400)}
        yield b"data: " + to_json(refusal) + b"\n\n"
    finally:
        with suppress(ValueError):
            listeners.remove(me)
        if is_seated and not listeners:
            table.announce()
