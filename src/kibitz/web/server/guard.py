"""What every request passes first: who may ask, and how much. It adds the headers, too."""

import hmac
import re
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz.core.io.files import MEGABYTE

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}
_LOOPBACK = re.compile(r"(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_COOKIE = "kibitz-token"
_UPLOADS = ("/api/lexicons", "/api/reviews", "/api/fair/audit")
_LARGEST_UPLOAD, _LARGEST_REQUEST = 48 * MEGABYTE, 2 * MEGABYTE


def _refusal(status: int, cause: str) -> Response:
    return JSONResponse({"detail": cause}, status)


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        async def replayed() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        request, unread = Request(scope, receive), list[bytes]()
        with suppress(ClientDisconnect):
            answer = self._stranger(request) or await self._read(request, unread)
            await (answer or self._app)(scope, replayed, with_headers)

    def _stranger(self, request: Request) -> Response | None:
        """A page elsewhere can point its own name at this machine, but cannot learn the token."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._token and not _LOOPBACK.fullmatch(host):
            return _refusal(403, "this server answers only to 127.0.0.1 and localhost")
        elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if origin not in (None, f"http://{host}", f"https://{host}") or (
            elsewhere and request.scope["path"].startswith("/api")
        ):
            return _refusal(403, "this server answers only to its own pages")
        if self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(_COOKIE, self._token or "", httponly=True, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._token and not any(map(self._is_token, [bearer, request.cookies.get(_COOKIE, "")])):
            return _refusal(401, "open the address that `kibitz serve` printed, with its token")
        return None

    def _is_token(self, text: str) -> bool:
        given = text.encode(errors="replace")
        return self._token is not None and hmac.compare_digest(given, self._token.encode())

    async def _read(self, request: Request, unread: list[bytes]) -> Response | None:
        limit = _LARGEST_UPLOAD if request.scope["path"] in _UPLOADS else _LARGEST_REQUEST
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > limit:
                files = f"{limit * 3 / 4 / MEGABYTE:g} MB"
                return _refusal(413, f"that is too large: files here may come to {files}")
        unread.append(bytes(body))
        return None
