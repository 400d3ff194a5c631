"""The club: its key, its members' link, and its tables."""

import json
import secrets
import time
from collections import deque
from functools import cached_property, partial
from pathlib import Path
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from kibitz.core.io import files
from kibitz.fair import HostKey
from kibitz.fair.deals import documents, schema
from kibitz.web.server.club.facts import (
    INVITATION_LIFE,
    WRONG,
    Facts,
    Place,
    Terms,
    Ticket,
    digest_of,
    matches,
    new_secret,
)
from kibitz.web.server.club.reviews import Reviews
from kibitz.web.server.club.table import Table, listing
from kibitz.web.server.jobs import Busy
from kibitz.web.server.roles import Role, Unknown, Visitor
from kibitz.web.server.store import NotFound, Store

_RECENT = 50  # tables that stay in memory though nobody listens
_GAMES_AN_HOUR = 2000
_CLOCK_SAVED = 5.0  # seconds


class _File(schema.Model):
    members: schema.Hash


class Club:
    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self._folder, self._file = store, folder, folder / "club.json"
        self._tables = WeakValueDictionary[str, Table]()
        self._recent = dict[str, Table]()
        self._begun_at = deque[float](maxlen=_GAMES_AN_HOUR)
        self._clock_saved = 0.0
        self.reviews, self.is_closing = Reviews(), False

    @cached_property
    def key(self) -> HostKey:
        """That signs every deal here."""
        return HostKey.open(self._folder / "host-key.json")

    @cached_property
    def members(self) -> str:
        """The secret that lets a person begin games."""
        if not files.exists(self._file):
            self.replace_members()
        return str(documents.load(self._file, "club", _File)["members"])

    def replace_members(self) -> None:
        content = json.dumps(documents.new("club", members=secrets.token_hex(32)))
        files.write_atomically(self._file, [content.encode(), b"\n"], private=True)
        vars(self).pop("members", None)

    async def identify(self, game: str | None, secret: str) -> Visitor:
        if game is None:
            if not matches(secret, digest_of(self.members)):
                raise Unknown("this is not the club's link, or the host has replaced it")
            return Visitor(Role.MEMBER, None, secret)
        try:
            return (await self.table(game)).facts.identify(secret)
        except NotFound:
            raise Unknown(f"{WRONG}; or else the host has deleted its game") from None

    async def table(self, id: str) -> Table:
        if not (table := self._tables.get(id)):
            kept = await run_in_threadpool(self._store.get, "club", id)
            table = self._tables.setdefault(id, Table(self._store, kept))
        self._recent.pop(id, None)
        self._recent[id] = table
        if len(self._recent) > _RECENT:
            del self._recent[next(iter(self._recent))]
        return table

    async def begin(
        self, terms: Terms, seat: int, maker: Place, after: Table | None = None
    ) -> Table:
        """The same key again gets the same table. A rematch comes `after` a game, and its other
        seat is kept for the same opponent."""
        now = time.monotonic()
        if len(self._begun_at) == _GAMES_AN_HOUR and now - self._begun_at[0] < 3600:
            raise Busy("too many games have been begun in the last hour")
        self._begun_at.append(now)
        invitation = new_secret()
        ticket = Ticket(digest=digest_of(invitation), expires=time.time() + INVITATION_LIFE)
        places = [maker, Place(name=after.facts.places[seat].name if after else "", ticket=ticket)]
        facts = Facts(terms=terms, places=places[:: -1 if seat else 1], invitation=invitation)
        key = f"{maker.key} {after.id} {seat}" if after else maker.key
        add = partial(self._store.add, "club", key=key, **listing(facts, None))
        return await self.table((await run_in_threadpool(add, content=facts.model_dump())).id)

    async def save_clock(self) -> None:
        """Now and then, so that a crash gives back only a few seconds of a long think."""
        if time.monotonic() - self._clock_saved > _CLOCK_SAVED:
            self._clock_saved = time.monotonic()
            await run_in_threadpool(self._store.clock)

    def forget(self, id: str) -> None:
        """A game that the host has deleted."""
        if table := self._tables.pop(id, None):
            table.is_gone = True
            table.announce()

    def close(self) -> None:
        """It ends the streams, which would otherwise keep the server waiting."""
        self.is_closing = True
        self.reviews.stop()
        for table in list(self._tables.values()):
            table.announce()
