"""What every request passes first: who may ask, and how much. It adds the headers, too."""

import asyncio
import hmac
import re
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz.core.errors import InputError, printable
from kibitz.core.io.files import MEGABYTE
from kibitz.web.server import roles
from kibitz.web.server.roles import Role, Rule, Unknown, Visitor

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
GUEST_COOKIE = "kibitz-guest"  # stands in for a bearer's secret, where a page is opened by a link
BURST, RATE = 100, 20  # a guest's requests: at once, and each second
_HEADERS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}
_LOOPBACK = re.compile(r"(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip")
_COOKIE = "kibitz-token"
_UPLOADS = ("/api/lexicons", "/api/reviews", "/api/fair/audit", "/api/fair/bag")
_LARGEST_UPLOAD, _LARGEST_REQUEST = 48 * MEGABYTE, 2 * MEGABYTE
_SLOWEST_GUEST = 30  # seconds in which to send a request's body
_MOST_RATED = 10_000

Identify = Callable[[str | None, str], Awaitable[Visitor]]
"""The guest who has a secret, given the id of a game if the route names one. Raises `Unknown`."""


class _Refusal(InputError):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class _Rates:
    """A bucket of tokens for each guest, kept as the time at which it will be full again."""

    def __init__(self) -> None:
        self._full_at: dict[Hashable, float] = {}

    def spend(self, guest: Hashable, cost: int) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(guest, now), now) + cost / RATE
        if full_at > now + BURST / RATE:
            raise _Refusal(429, "that is too many requests; try again in a moment")
        self._full_at.pop(guest, None)
        self._full_at[guest] = full_at
        if len(self._full_at) > _MOST_RATED:
            del self._full_at[next(iter(self._full_at))]


def give_cookie(request: Request, response: Response, name: str, secret: str, path: str) -> None:
    is_secure = request.state.is_secure
    response.set_cookie(name, secret, path=path, secure=is_secure, httponly=True, samesite="lax")


class Guard:
    """`origin` is where an HTTPS proxy serves the app, if one does."""

    def __init__(
        self, app: ASGIApp, token: str | None, identify: Identify, origin: str | None
    ) -> None:
        self.app, self._token, self._identify, self._origin = app, token, identify, origin
        self._rates = _Rates()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        async def replayed() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        unread = list[bytes]()
        with suppress(ClientDisconnect):
            try:
                answer = await self._admit(Request(scope, receive), unread)
            except InputError as error:
                status = getattr(error, "status", 400)
                wait = {"retry-after": "1"} if status == 429 else None
                answer = JSONResponse({"detail": printable(str(error))}, status, wait)
            await answer(scope, replayed, with_headers)

    async def _admit(self, request: Request, unread: list[bytes]) -> ASGIApp:
        self._check_origin(request)
        path = request.scope["path"]
        request.state.is_secure = request.scope["scheme"] == "https" or bool(self._origin)
        is_entering = (request.method, path) == ("POST", "/enter") and self._is_host(request)
        if is_entering or self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)
            give_cookie(request, welcome, _COOKIE, self._token or "", "/")
            return welcome
        rule, game = roles.rule_for(request.method, path)
        visitor = request.state.visitor = await self._visitor(request, rule, game)
        if visitor.role not in rule.roles:
            if visitor.role != Role.STRANGER:
                raise _Refusal(403, "your link does not allow that")
            if rule is roles.HOSTS:
                raise Unknown("open the address that `kibitz serve` printed, with its token")
            raise Unknown("this needs a link; ask for one, and open the whole of it")
        if visitor.role == Role.HOST:
            limit = _LARGEST_UPLOAD if path in _UPLOADS else _LARGEST_REQUEST
            cause = f"files here may come to {limit * 3 / 4 / MEGABYTE:g} MB"
            unread.append(await _body(request, limit, cause, None))
            return self.app
        if visitor.secret:  # members share one, and so do watchers
            address = request.client.host if request.client and visitor.seat is None else None
            self._rates.spend((game, visitor.role, visitor.seat, address), rule.cost)
        cause = f"a guest may send {rule.largest:,} bytes"
        unread.append(await _body(request, rule.largest, cause, _SLOWEST_GUEST))
        return self.app

    def _check_origin(self, request: Request) -> None:
        """A page elsewhere can point its own name at this machine, but cannot learn the token."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._token and not _LOOPBACK.fullmatch(host):
            raise _Refusal(403, "this server answers only to 127.0.0.1 and localhost")
        if not self._token and any(name in request.headers for name in _PROXIED):
            raise _Refusal(403, "behind a proxy, `kibitz serve` needs --url and --token")
        elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if origin not in (None, self._origin, f"http://{host}", f"https://{host}") or (
            elsewhere and request.scope["path"].startswith("/api")
        ):
            raise _Refusal(403, "this server answers only to its own pages")

    async def _visitor(self, request: Request, rule: Rule, game: str | None) -> Visitor:
        """A host who shows a seat's secret is that seat, and no more."""
        secret = _bearer(request) or request.cookies.get(GUEST_COOKIE, "")
        is_for_guests = rule is not roles.HOSTS and rule is not roles.ANYONE
        if is_for_guests and secret and not self._is_token(secret):
            return await self._identify(game, secret)
        return Visitor(Role.HOST if self._is_host(request) else Role.STRANGER)

    def _is_host(self, request: Request) -> bool:
        shown = _bearer(request), request.cookies.get(_COOKIE, "")
        return not self._token or any(map(self._is_token, shown))

    def _is_token(self, text: str) -> bool:
        given = text.encode(errors="replace")
        return self._token is not None and hmac.compare_digest(given, self._token.encode())


def _bearer(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


async def _body(request: Request, limit: int, cause: str, seconds: float | None) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            async for piece in request.stream():
                body += piece
                if len(body) > limit:
                    raise _Refusal(413, f"that is too large: {cause}")
    except TimeoutError:
        raise _Refusal(408, "the request took too long to arrive") from None
    return bytes(body)
