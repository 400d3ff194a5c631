"""What each role is shown of a table. Racks come only from `Game.view`, and only for a seat."""

import time
from dataclasses import replace
from typing import Any

from kibitz.scrabble import Game
from kibitz.scrabble.game.remote import RemoteGame
from kibitz.scrabble.position.position import position_of, raw_of
from kibitz.web.api.scrabble import laying, pictures
from kibitz.web.server.club.table import Table
from kibitz.web.server.roles import Role, Visitor


def outline(table: Table) -> dict[str, Any]:
    terms = table.facts.terms.model_dump(exclude={"copies"})
    return terms | {"id": table.id, "names": [place.name for place in table.facts.places]}


def shown(table: Table, visitor: Visitor) -> dict[str, Any]:
    """Pairs are by seat, but for the scores in a seat's `position`, where its own comes first."""
    remote, seat, (clocks, running) = table.remote, visitor.seat, table.clocks()
    fields = outline(table) | {"seat": seat, "clocks": clocks, "running": running}
    fields |= {"next": "guest", "present": [bool(table.listeners[x]) for x in (0, 1)]}
    if remote:
        state = "over" if remote.over else "link" if remote.is_waiting else "move"
        fields |= {"next": state, "revision": remote.made, "owing": table.owing}
    if remote and (game := remote.game):
        fields |= _board(table, remote, game, seat)
        fields |= {"mover": game.mover, "result": game.result, "pending": _pending(remote)}
        if remote.over or remote.is_waiting or game.mover != seat:
            fields |= {"choices": [], "challengeable": []}
    if seat is not None:
        fields |= _for_seat(table, seat)
    if visitor.role != Role.WATCHER:
        fields |= {name: table.kept(name) for name in ("gcg", "record")}
        fields["watch"] = table.facts.watch
    return fields


def _for_seat(table: Table, seat: int) -> dict[str, Any]:
    facts, remote, fields = table.facts, table.remote, dict[str, Any]()
    other = facts.places[1 - seat]  # in a rematch it has a name already, and no link is given out
    if remote:
        offer = remote.offer(seat) if seat in table.owing else None
        fields |= {"header": remote.header, "offer": offer, "slips": remote.slips(seat)}
    elif not other.name and other.ticket and time.time() < other.ticket.expires:
        fields["invitation"] = facts.invitation
    if facts.rematch:
        fields["rematch"] = {"id": facts.rematch.id, "asker": facts.rematch.asker}
    return fields


def _board(table: Table, remote: RemoteGame, game: Game, seat: int | None) -> dict[str, Any]:
    """It is drawn once for each move, however often it is sent."""
    if (found := table.drawn.get(seat)) and found["revision"] == remote.made:
        return found
    view = game.view(seat or 0)
    raw = raw_of(view.position)._replace(operations="")  # which only a search would use
    if seat is None:
        both = zip(view.events, game.view(1).events, strict=True)
        events = tuple(seen[1 - seen[0].seat] for seen in both)  # each as its opponent saw it
        raw, view = raw._replace(racks=(b"", b"")), replace(view, events=events)
    view = replace(view, position=position_of(raw, view.position.rules))
    fields = {"revision": remote.made, "choices": pictures.choices(view)}
    table.drawn[seat] = pictures.table_of(view) | fields
    return table.drawn[seat]


def _pending(remote: RemoteGame) -> list[laying.Laid]:
    """The tiles of a play that waits for a draw."""
    if (move := remote.pending) is None or move.lower() in ("challenge", "accept"):
        return []
    return laying.laid_by(move, remote.engine.rules)
