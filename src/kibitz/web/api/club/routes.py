"""Games between people. A guest shows its secret as `Authorization: Bearer SECRET`."""

import secrets
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, Field
from starlette.concurrency import run_in_threadpool

from kibitz.core.errors import InputError, printable, quoted, suggestion
from kibitz.scrabble import Regulations
from kibitz.scrabble.game.setting_copies import make_copies
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.results import from_fields
from kibitz.scrabble.rules.regulations import shipped
from kibitz.web.api.club import stream, views
from kibitz.web.api.forms import Challenge, Form, Hash, ListName, Move, Short
from kibitz.web.api.scrabble.laying import Attempt
from kibitz.web.api.scrabble.positions import tried
from kibitz.web.server import engines, guard
from kibitz.web.server.club import reviews
from kibitz.web.server.club.facts import Place, Rematch, Terms, digest_of
from kibitz.web.server.roles import Role, Visiting, Visitor
from kibitz.web.server.services import Using
from kibitz.web.server.store import NotFound
from kibitz.words import sources

router = APIRouter(prefix="/club", tags=["games between people"])


def _tidied(name: str) -> str:
    if not (name := " ".join(name.split())) or printable(name) != name:
        raise ValueError("a name must be text that can be printed")
    return name


Name = Annotated[str, Field(max_length=40), AfterValidator(_tidied)]
Secret = Annotated[Hash, Field(description="Random, and made by the browser that will show it")]
Commitment = Annotated[Hash, Field(description="The end of the player's chain of 1000 links")]


class Sitting(Form):
    key: Secret
    commitment: Commitment

    def place(self, name: str) -> Place:
        return Place(name=name, commitment=self.commitment, key=digest_of(self.key))


class NewGame(Sitting):
    name: Name
    first: Literal["me", "opponent", "either"] = "either"
    lexicon: ListName = None
    regulations: Short = Field("standard", description="The name of a national set")
    challenge: Challenge | None = Field(None, description="By default, as the regulations say")
    minutes: float = Field(25, gt=0, le=600, description="On each clock")
    increment: float = Field(0, ge=0, le=600, description="Seconds that each move adds")
    overtime: float = Field(10, ge=0, le=60, description="Minutes, at 10 points each")


class Claim(Form):
    key: Secret
    name: Name | None = Field(None, description="For an empty seat, as is the commitment")
    commitment: Commitment | None = None


class Link(Form):
    number: int = Field(ge=1, description="Of the receipt in the game's `offer`")
    link: Hash


class Trial(Form):
    move: Attempt


class Handover(Form):
    ticket: Secret
    parcel: str = Field(pattern="^[A-Za-z0-9+/=]+$", description="Encrypted, and in base 64")


def _seat(visitor: Visitor) -> int:
    assert visitor.seat is not None
    return visitor.seat


@router.get("")
async def describe_club(using: Using, visitor: Visiting) -> dict[str, Any]:
    """What a game may choose from, and the `host_key`. The host gets the `members`' secret."""
    return {
        "lists": sources.names(),
        "default": sources.default_name().lower(),
        "regulations": {name: Regulations.load(name).challenge for name in shipped()},
        "host_key": using.club.key.public,
        "members": using.club.members if visitor.role == Role.HOST else None,
    }


@router.delete("/members", status_code=204)
async def replace_members_link(using: Using) -> None:
    """The old secret begins no more games. Those that it began go on."""
    using.club.replace_members()


@router.post("/games", status_code=201)
async def begin_club_game(form: NewGame, using: Using) -> dict[str, str]:
    """The game's `id`, and the `invitation` to its other seat."""
    if (national := form.regulations) not in shipped():
        hint = suggestion(national, shipped())
        raise InputError(f"no regulations are called {quoted(national)}{hint}")
    changes: dict[str, Any] = {"challenge": form.challenge} if form.challenge else {}
    changes |= {"clock": 60 * form.minutes, "overtime": 60 * form.overtime}
    regulations = asdict(Regulations.load(national, increment=form.increment, **changes))

    def terms() -> Terms:
        lexicon = engines.source_of(form.lexicon).name
        engines.contest_for(lexicon, copies := make_copies({"lexicon": lexicon}))
        return Terms(lexicon=lexicon, copies=copies, regulations=regulations, national=national)

    seat = {"me": 0, "opponent": 1, "either": secrets.randbelow(2)}[form.first]
    chosen = await run_in_threadpool(terms)
    table = await using.club.begin(chosen, seat, form.place(form.name))
    return {"id": table.id, "invitation": table.facts.invitation}


@router.get("/games/{id}/seat")
async def read_invitation(id: str, using: Using, visitor: Visiting) -> dict[str, Any]:
    """What a link offers, without using it. One for a handover has the `parcel`."""
    async with (table := await using.club.table(id)).held(visitor):
        ticket = table.facts.places[_seat(visitor)].ticket
        assert ticket
        return views.outline(table) | {"seat": visitor.seat, "parcel": ticket.parcel}


@router.post("/games/{id}/seat", status_code=204)
async def claim_seat(id: str, form: Claim, using: Using, visitor: Visiting) -> None:
    """From then on the link is dead, and only the `key` holds the seat."""
    player = (form.name, form.commitment) if form.name and form.commitment else None
    async with (table := await using.club.table(id)).held(visitor):
        await table.claim(_seat(visitor), form.key, player, using.club.key)


@router.get("/games/{id}")
async def get_club_game(id: str, using: Using, visitor: Visiting) -> dict[str, Any]:
    """`next` is what it waits for: guest, link, move; or it is over. The host sees no rack."""
    async with (table := await using.club.table(id)).held(visitor):
        return views.shown(table, visitor)


@router.get("/games/{id}/events", response_class=Response)
async def follow_club_game(id: str, using: Using, visitor: Visiting) -> Response:
    """Server-sent events. Each is the whole game; or, at the last, a refusal's `detail`."""
    return stream.stream(using.club, await using.club.table(id), visitor)


@router.post("/games/{id}/trial")
async def try_club_move(id: str, form: Trial, using: Using, visitor: Visiting) -> dict[str, Any]:
    """As `/api/scrabble/trial`, on this game's board. No word is looked up."""
    async with (table := await using.club.table(id)).held(visitor):
        if not (table.remote and table.remote.game):
            raise InputError("the game has not begun")
        return tried(form.move, table.remote.game.view(_seat(visitor)).position)


@router.post("/games/{id}/moves", status_code=204)
async def make_club_move(id: str, form: Move, using: Using, visitor: Visiting) -> None:
    """A play, an exchange, the pass, challenge or accept; or at any time, resign."""
    async with (table := await using.club.table(id)).held(visitor):
        await table.play(_seat(visitor), form.revision, form.move)


@router.post("/games/{id}/links", status_code=204)
async def release_club_link(id: str, form: Link, using: Using, visitor: Visiting) -> None:
    await (await using.club.table(id)).release(visitor, form.number, form.link)


@router.post("/games/{id}/handover", status_code=204)
async def hand_over_seat(id: str, form: Handover, using: Using, visitor: Visiting) -> None:
    """For 15 minutes, the `ticket` can fetch the parcel and claim this seat."""
    async with (table := await using.club.table(id)).held(visitor):
        await table.hand_over(_seat(visitor), form.ticket, form.parcel)


@router.delete("/games/{id}/handover", status_code=204)
async def withdraw_handover(id: str, using: Using, visitor: Visiting) -> None:
    async with (table := await using.club.table(id)).held(visitor):
        await table.hand_over(_seat(visitor), None, None)


@router.post("/games/{id}/rematch")
async def agree_rematch(id: str, form: Sitting, using: Using, visitor: Visiting) -> dict[str, str]:
    """Seats the player in a game on the same terms, in which the other player starts."""
    club, seat = using.club, _seat(visitor)
    async with (table := await club.table(id)).held(visitor):
        facts = table.facts
        if not (table.remote and table.remote.over):
            raise InputError("the game is not over")
        name = facts.places[seat].name
        if not facts.rematch:
            new = await club.begin(facts.terms, 1 - seat, form.place(name), table)
            facts.rematch = Rematch(id=new.id, invitation=new.facts.invitation, asker=seat)
            await table.save()
        async with (new := await club.table(facts.rematch.id)).held():
            if not new.facts.places[1 - seat].key:
                new.facts.identify(facts.rematch.invitation)  # which may have expired
                await new.claim(1 - seat, form.key, (name, form.commitment), club.key)
            elif not new.facts.is_known(form.key):
                raise InputError("your seat in the rematch was taken on another device")
        return {"id": new.id}


@router.post("/games/{id}/review")
async def review_club_game(
    id: str, using: Using, visitor: Visiting, request: Request, response: Response
) -> dict[str, Any]:
    """Ask again until it has a `sentence`, and not how many games are `ahead`. A cookie then lets
    the browser open the `address` of the report."""
    async with (table := await using.club.table(id)).held(visitor):
        if not table.kept("review"):
            return {"ahead": using.club.reviews.ask(table)}
    address = f"/api/club/games/{table.id}/review.html"
    if visitor.secret:
        guard.give_cookie(request, response, guard.GUEST_COOKIE, visitor.secret, address)
    sentence = wording.story_sentence(from_fields(table.kept("review")))
    return {"sentence": sentence, "address": address}


@router.get("/games/{id}/review.html", response_class=Response)
async def get_club_review(id: str, using: Using) -> Response:
    """The report. It has a policy of its own, and a sandbox keeps it from this site's storage."""
    async with (table := await using.club.table(id)).held():
        if not (fields := table.kept("review")):
            raise NotFound("this game has not been reviewed")
        if not table.report:
            table.report = await run_in_threadpool(reviews.report, fields)
    policy = {"content-security-policy": "sandbox allow-scripts; frame-ancestors 'none'"}
    return Response(table.report, 200, policy, "text/html")
