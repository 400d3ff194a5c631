"""One game between people, in memory. It is read and changed only while it is `held`, and a change
is on the disk before it is let go, so nobody is shown what a crash could take back."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from starlette.concurrency import run_in_threadpool

from kibitz.core.errors import InputError
from kibitz.fair import HostKey
from kibitz.scrabble import Engine, Regulations
from kibitz.scrabble.game.remote import RemoteGame, new_state
from kibitz.web.server import engines
from kibitz.web.server.club.facts import EXPIRED, HANDOVER_LIFE, USED, Facts, Ticket, digest_of
from kibitz.web.server.roles import Visitor
from kibitz.web.server.store import Conflict, Kept, NotFound, Store

GRACE = 2.0  # seconds that a link may take before its seat's clock runs
_COMPANY = 0.25  # seconds
FRESH = 30.0  # the racks are dealt only from links that came within so many seconds of each other


def listing(facts: Facts, remote: RemoteGame | None) -> dict[str, Any]:
    """For the library."""
    game = remote.game if remote else None
    state = "finished" if game and game.over else "unfinished"
    score = "{} to {} · {}".format(*game.scores, state) if game else "not begun"
    return {
        "title": " vs ".join(place.name or "?" for place in facts.places),
        "detail": f"{score} · {facts.terms.lexicon}",
        "text": " ".join(word for event in (game.events if game else ()) for word in event.words),
    }


class Table:
    facts: Facts
    remote: RemoteGame | None  # once both seats are taken
    _engine: Engine | None

    def __init__(self, store: Store, kept: Kept) -> None:
        self.id, self._store, self._kept = kept.id, store, kept
        self._lock = asyncio.Lock()
        self.changed = asyncio.Event()  # set, and replaced, when there is something new to show
        self.listeners: dict[int | None, list[object]] = {0: [], 1: [], None: []}
        self.drawn: dict[object, dict[str, Any]] = {}  # for whoever draws it, to keep its work
        self.report = b""  # the page of its review, once that has been asked for
        self.is_gone = False
        self._revert()
        self.regulations = Regulations(**self.facts.terms.regulations)

    def _revert(self) -> None:
        self.facts, self.remote, self._engine = Facts(**self._kept.content), None, None

    def kept(self, name: str) -> Any:
        """The `gcg` and the `record` of a game that is over, or its `review`; or else None."""
        return self._kept.content.get(name)

    @asynccontextmanager
    async def held(self, visitor: Visitor | None = None) -> AsyncIterator[None]:
        """A guest's secret may have lapsed while it waited, and a clock may have run out."""
        async with self._lock:
            if self.is_gone:
                raise NotFound("the host has deleted this game")
            if visitor and visitor.secret and self.facts.identify(visitor.secret) != visitor:
                raise Conflict
            if not self._engine:
                self._engine, self.remote = await run_in_threadpool(self._opened)
            if self.remote and (ends := self._ends()) and min(ends)[0] < self._store.now():
                end, seat = min(ends)
                cause = "did not return" if self.remote.is_waiting else "ran out of time"
                await self._forfeit(self.remote, seat, cause, end)
            yield

    def _opened(self) -> tuple[Engine, RemoteGame | None]:
        terms, state = self.facts.terms, self.kept("game")
        engine = engines.contest_for(terms.lexicon, terms.copies).engine
        return engine, RemoteGame(state, engine, self.regulations) if state else None

    def announce(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    async def save(self, **more: object) -> None:
        try:
            content = self._kept.content | self.facts.model_dump() | more
            if remote := self.remote:
                if remote.game and remote.over and "record" not in content:
                    content["gcg"] = remote.game.to_gcg(remote.names)
                    content["record"] = remote.game.record()
                content["game"] = remote.state()
            self._kept = await run_in_threadpool(
                self._store.change, self._kept, content=content, **listing(self.facts, remote)
            )
        except BaseException:
            self._revert()
            raise
        finally:
            self.announce()

    # The clocks

    @property
    def owing(self) -> list[int]:
        """The seats whose links a draw waits for."""
        is_waiting = self.remote and self.remote.is_waiting
        return [seat for seat in (0, 1) if is_waiting and not self.facts.places[seat].link]

    def _starts(self) -> dict[int, float]:
        """For each seat that the game waits for, when its clock began to run, or will."""
        if not (self.remote and self.remote.game) or self.remote.over:
            return {}
        if self.remote.is_waiting:
            return dict.fromkeys(self.owing, self.facts.since + GRACE)
        return {self.remote.game.mover: self.facts.since}

    def _ends(self) -> list[tuple[float, int]]:
        clocks, overtime = self.remote.clocks if self.remote else [], self.regulations.overtime
        return [(start + clocks[x] + overtime, x) for x, start in self._starts().items()]

    def _running(self, now: float) -> dict[int, float]:
        """By seat, the seconds that have not yet been charged."""
        return {seat: now - start for seat, start in self._starts().items() if start <= now}

    def clocks(self) -> tuple[list[float], list[bool]]:
        """By seat: the seconds that are left, and whether they are running."""
        running = self._running(self._store.now())
        left = self.remote.clocks if self.remote else [self.regulations.clock or 0] * 2
        return [left[x] - running.get(x, 0) for x in (0, 1)], [x in running for x in (0, 1)]

    def calm_for(self) -> float | None:
        """The seconds until a clock starts or runs out, if one will."""
        now = self._store.now()
        starts = [start for start in self._starts().values() if start > now]
        return min((x - now for x in [*starts, *(end for end, _ in self._ends())]), default=None)

    # Seats

    async def claim(self, seat: int, key: str, player: Sequence[str] | None, host: HostKey) -> None:
        """An empty seat needs a `player`, which is a name and a commitment."""
        facts, place, other = self.facts, self.facts.places[seat], self.facts.places[1 - seat]
        assert place.ticket and self._engine
        if facts.is_known(key):
            raise InputError("the key must be a new secret")
        if place.key:
            facts.spend(place.key, "this seat has been handed to another device")
        elif not player:
            raise InputError("a new player needs a name and a commitment")
        else:
            name, commitment = player
            if name.casefold() == other.name.casefold():
                raise InputError("the other player has that name; choose another")
            pairs = [(other.name, other.commitment), (name, commitment)][:: 1 if seat else -1]
            state = new_state(dict(pairs), host, self._engine)
            self.remote = RemoteGame(state, self._engine, self.regulations)
            place.name, place.commitment = name, commitment
        facts.spend(place.ticket.digest, USED)
        place.key, place.ticket = digest_of(key), None
        await self.save()

    async def hand_over(self, seat: int, ticket: str | None, parcel: str | None) -> None:
        """It replaces any link that the seat had made; None only withdraws that."""
        place = self.facts.places[seat]
        if ticket and self.facts.is_known(ticket):
            raise InputError("the ticket must be a new secret")
        if place.ticket:
            self.facts.spend(place.ticket.digest, EXPIRED)
        place.ticket = None
        if ticket:
            expires = time.time() + HANDOVER_LIFE
            place.ticket = Ticket(digest=digest_of(ticket), expires=expires, parcel=parcel)
        await self.save()

    # Playing

    def _begun(self) -> RemoteGame:
        if not (self.remote and self.remote.game):
            raise InputError("the game has not begun")
        if self.remote.over:
            raise InputError("the game is over")
        return self.remote

    async def play(self, seat: int, revision: int, move: str) -> None:
        remote, now = self._begun(), self._store.now()
        if (word := (move := move.strip()).lower()) == "resign":
            return await self._forfeit(remote, seat, "resigned", now)
        if revision != remote.made or remote.is_waiting:
            raise Conflict
        if (thought := self._running(now).get(seat)) is None:
            raise InputError("it is not your turn")
        if remote.game and remote.game.is_played_out and word not in ("challenge", "accept"):
            raise InputError("the last play ends the game; challenge it, or accept it")
        remote.play(move, thought)
        self.facts.since = now
        await self.save()

    async def release(self, visitor: Visitor, number: int, link: str) -> None:
        """It holds the table itself. The first link of two waits a moment for the second, so that
        one write serves both. A link that has come already, or is not needed, is ignored."""
        async with self.held(visitor):
            kept, changed = self._kept, self.changed
            if not await self._take_link(visitor.seat, number, link):
                return
        with suppress(TimeoutError):
            async with asyncio.timeout(_COMPANY):
                await changed.wait()
        async with self.held():
            if self._kept is kept:
                await self.save()

    async def _take_link(self, seat: int | None, number: int, link: str) -> bool:
        """Whether it has been taken, and is still to be saved."""
        remote, now = self.remote, self._store.now()
        if not remote or seat is None or seat not in self.owing or number != remote.dealer.fixed:
            return False
        remote.dealer.check_link(remote.names[seat], link)
        if late := self._running(now).get(seat):
            remote.charge(seat, late)
        place, other = self.facts.places[seat], self.facts.places[1 - seat]
        place.link, place.linked_at = link, now
        if not remote.game and now - other.linked_at > FRESH:
            other.link = None  # or the clocks might start for a player who has left
        if other.link:
            remote.draw([x.link or "" for x in self.facts.places])
            place.link = other.link = None
            self.facts.since = now
            await self.save()
        return bool(place.link)

    async def _forfeit(self, remote: RemoteGame, seat: int, cause: str, now: float) -> None:
        for each, seconds in self._running(now).items():
            remote.charge(each, seconds)
        remote.forfeit(seat, cause)
        await self.save()
