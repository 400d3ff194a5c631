"""What is stored of a game between people, besides its moves and its deal; and its links."""

import hashlib
import hmac
import secrets
import time
from typing import Any, Literal

from pydantic import BaseModel, Field

from kibitz.web.server.roles import Role, Unknown, Visitor

INVITATION_LIFE, HANDOVER_LIFE = 7 * 24 * 3600, 15 * 60  # seconds
WRONG = "this link is wrong; ask for it again, and open the whole of it"
USED = "this link has been used, and a seat can be taken only once"
EXPIRED = "this link has expired; ask for a new one"
_MOST_SPENT = 50


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def matches(secret: str, digest: str) -> bool:
    return hmac.compare_digest(digest_of(secret), digest)


class Terms(BaseModel):
    lexicon: str
    copies: dict[str, str]
    regulations: dict[str, Any]
    national: str  # the name of the set that they began from


class Ticket(BaseModel):
    """A link to a seat, which works once."""

    digest: str
    expires: float  # seconds since 1970
    parcel: str | None = None  # in a handover: the seat's secrets, which the host cannot read


class Place(BaseModel):
    name: str = ""
    commitment: str = ""
    key: str = ""  # the digest of the secret that the seat's browser shows
    ticket: Ticket | None = None
    link: str | None = None  # for the draw that waits
    linked_at: float = 0


class Rematch(BaseModel):
    id: str
    invitation: str
    asker: int


class Facts(BaseModel):
    version: Literal[1] = 1
    terms: Terms
    places: list[Place]  # by seat
    invitation: str  # its maker is shown it until it is used, but not in a rematch
    watch: str = Field(default_factory=new_secret)
    spent: dict[str, str] = {}  # by digest, why a secret no longer works
    since: float = 0  # `Store.clock` when the turn, or the wait for links, began
    rematch: Rematch | None = None

    def identify(self, secret: str) -> Visitor:
        for seat, place in enumerate(self.places):
            if matches(secret, place.key):
                return Visitor(Role.SEAT, seat, secret)
            if place.ticket and matches(secret, place.ticket.digest):
                if time.time() > place.ticket.expires:
                    raise Unknown(EXPIRED)
                return Visitor(Role.INVITED, seat, secret)
        if matches(secret, digest_of(self.watch)):
            return Visitor(Role.WATCHER, None, secret)
        raise Unknown(self.spent.get(digest_of(secret), WRONG))

    def is_known(self, secret: str) -> bool:
        held = [x.key for x in self.places] + [x.ticket.digest for x in self.places if x.ticket]
        return digest_of(secret) in (*held, *self.spent, digest_of(self.watch))

    def spend(self, digest: str, cause: str) -> None:
        self.spent = dict([*self.spent.items(), (digest, cause)][-_MOST_SPENT:])
