"""Where the server listens, and what protects it there."""

import ipaddress
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kibitz.core.errors import InputError, quoted
from kibitz.web.server import certificates
from kibitz.web.server.certificates import Certificate

_ORIGIN = re.compile(r"(https://(?:[a-z0-9.-]+|\[[0-9a-f:]+\]))(?::443|(:[0-9]{1,5}))?/?")


@dataclass(frozen=True)
class Access:
    """The fields are the options of `kibitz serve`. Raises `InputError` if they are not safe."""

    host: str = "127.0.0.1"
    token: str | None = None
    tls: bool | None = None  # by default, wherever other machines can connect
    cert: Path | None = None
    key: Path | None = None
    url: str | None = None  # of an HTTPS proxy

    def __post_init__(self) -> None:
        if self.token is not None and not re.fullmatch(r"[\w.~-]{16,200}", self.token, re.ASCII):
            raise InputError("a token is 16 to 200 letters, digits and . _ ~ -")
        if self.url is not None and not self.origin:
            raise InputError(f"--url is like https://club.example.org, not {quoted(self.url)}")
        if self.token is None and (self.url or not self._is_loopback):
            reached = quoted(self.url or self.host)
            raise InputError(f"other machines can reach {reached}, so it needs a --token")
        if self.key and not self.cert:
            raise InputError("--key needs the --cert that it is for")
        if self.tls is False and self.cert:
            raise InputError("--no-tls has no use for a --cert")
        if self.tls is False and not (self._is_loopback or self.url):
            raise InputError(
                "without TLS, secrets would cross the network in the clear; "
                "--no-tls is for use behind an HTTPS proxy, whose address is the --url"
            )

    @property
    def origin(self) -> str | None:
        """The proxy's, as a browser writes it."""
        found = _ORIGIN.fullmatch((self.url or "").lower())
        return found[1] + (found[2] or "") if found else None

    def certificate(self) -> Certificate | None:
        if self.cert:
            return certificates.given(self.cert, self.key)
        is_wanted = not self._is_loopback if self.tls is None else self.tls
        return certificates.own(self._name) if is_wanted else None

    def address(self, port: int, has_tls: bool) -> str:
        """That the host opens. A proxy may log a query, but is never sent what follows a #."""
        if self.origin:
            return f"{self.origin}/enter#{self.token}"
        name = f"[{self._name}]" if ":" in self._name else self._name
        query = f"?token={self.token}" if self.token else ""
        return f"{'https' if has_tls else 'http'}://{name}:{port}/{query}"

    @property
    def _name(self) -> str:
        with suppress(ValueError):
            if ipaddress.ip_address(self.host or "::").is_unspecified:
                return socket.gethostname()
        return self.host

    @property
    def _is_loopback(self) -> bool:
        with suppress(ValueError):
            return self.host == "localhost" or ipaddress.ip_address(self.host).is_loopback
        return False
