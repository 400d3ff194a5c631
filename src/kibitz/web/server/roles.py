"""Who may ask for what. A route that has no row here is the host's alone."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from fastapi import Depends, Request
from starlette.routing import compile_path

from kibitz.core.errors import InputError


class Role(StrEnum):
    HOST = "host"  # has the token; or is at this machine, if there is no token
    MEMBER = "member"  # has the club's link, and may begin games
    INVITED = "invited"  # has a link to a seat, and has not yet used it
    SEAT = "seat"
    WATCHER = "watcher"
    STRANGER = "stranger"


@dataclass(frozen=True)
class Visitor:
    """The role of one who is invited, seated or watching holds only in the game that was named."""

    role: Role
    seat: int | None = None
    secret: str = ""  # that showed the role


class Unknown(InputError):
    """A secret that gives no role."""

    status = 401


@dataclass(frozen=True)
class Rule:
    roles: frozenset[Role]
    largest: int = 4096  # bytes that a guest may send
    cost: int = 1  # against a guest's rate


def _for(*roles: Role, **limits: int) -> Rule:
    return Rule(frozenset(roles), **limits)


HOSTS, ANYONE = _for(Role.HOST), _for(*Role)
_GAME = "/api/club/games/{id}"
_ONLOOKERS = Role.HOST, Role.SEAT, Role.WATCHER
_RULES = {
    "GET /static/{file:path}": ANYONE,
    "GET /protocol.js": ANYONE,
    "GET /verifier.html": ANYONE,
    "GET /enter": ANYONE,
    "GET /club": ANYONE,
    "GET /club/{id}": ANYONE,
    "GET /api/club": _for(Role.HOST, Role.MEMBER),
    "POST /api/club/games": _for(Role.HOST, Role.MEMBER, cost=10),
    f"GET {_GAME}": _for(*_ONLOOKERS),
    f"GET {_GAME}/events": _for(*_ONLOOKERS, cost=2),
    f"GET {_GAME}/seat": _for(Role.INVITED, cost=5),
    f"POST {_GAME}/seat": _for(Role.INVITED),
    f"POST {_GAME}/trial": _for(Role.SEAT),
    f"POST {_GAME}/moves": _for(Role.SEAT),
    f"POST {_GAME}/links": _for(Role.SEAT),
    f"POST {_GAME}/handover": _for(Role.SEAT, largest=512 * 1024, cost=20),
    f"DELETE {_GAME}/handover": _for(Role.SEAT, cost=5),
    f"POST {_GAME}/rematch": _for(Role.SEAT, cost=10),
    f"POST {_GAME}/review": _for(Role.HOST, Role.SEAT, cost=5),
    f"GET {_GAME}/review.html": _for(Role.HOST, Role.SEAT, cost=20),
}
_PATTERNS: list[tuple[str, re.Pattern[str], Rule]] = [
    (route.split()[0], compile_path(route.split()[1])[0], rule) for route, rule in _RULES.items()
]


def rule_for(method: str, path: str) -> tuple[Rule, str | None]:
    """And the id of the game that the path names."""
    for wanted, pattern, rule in _PATTERNS:
        if wanted == method.replace("HEAD", "GET") and (found := pattern.fullmatch(path)):
            return rule, found.groupdict().get("id")
    return HOSTS, None


async def _of(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


Visiting = Annotated[Visitor, Depends(_of)]
