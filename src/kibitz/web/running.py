"""Listen, and serve."""

import gc
import socket
import sys
from asyncio import sslproto
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from kibitz.arena.storage.store import usual_database
from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.io import files
from kibitz.core.tasks.parallel import thread_count
from kibitz.web.app import create_app
from kibitz.web.server import engines
from kibitz.web.server.access import Access
from kibitz.web.server.club.club import Club
from kibitz.web.server.jobs import Jobs
from kibitz.web.server.services import Services
from kibitz.web.server.store import Store

_SWITCHING = 0.0005  # seconds: a quick request waits for the GIL many times while a job runs
_KEEP_ALIVE = 120  # seconds, so that a move seldom waits for a handshake
_TLS_BUFFER = 32 * 1024  # bytes for each connection, of which asyncio would take 256 KB
_OPEN_FILES = 10_000


def run(
    access: Access, port: int, arena: str | None, threads: int | None, say: Callable[[str], None]
) -> None:
    """Until Ctrl-C."""
    # Unless told otherwise, a job leaves a core for the pages.
    jobs = Jobs(thread_count(threads) if threads is not None else max(1, thread_count(None) - 1))
    with (
        _listening(access.host, port) as listener,
        closing(Store(files.data_folder() / "web.sqlite")) as store,
    ):
        certificate = access.certificate()
        services = Services(
            store, jobs, Club(store, files.data_folder()), arena or usual_database()
        )
        app = create_app(services, access.token, access.origin)
        with suppress(InputError):  # the page will say what is wrong with the list
            engines.read_position(None, None)
        lines = [f"Kibitz is at {access.address(listener.getsockname()[1], bool(certificate))}"]
        if certificate:
            lines.append(f"Its certificate's SHA-256 fingerprint is {certificate.fingerprint}")
        say("\n".join(lines))
        _tune()
        config = uvicorn.Config(
            app,
            log_level="error",
            proxy_headers=False,
            ws="none",
            lifespan="off",
            timeout_keep_alive=_KEEP_ALIVE,
            ssl_certfile=certificate.file if certificate else None,
            ssl_keyfile=certificate.key if certificate else None,
        )
        with closing(jobs), suppress(KeyboardInterrupt):
            _Server(config, services).run([listener])


def _tune() -> None:
    sys.setswitchinterval(_SWITCHING)
    gc.freeze()  # so that a collection, which follows each job, is brief
    sslproto.SSLProtocol.max_size = _TLS_BUFFER
    if sys.platform != "win32":
        import resource

        # Each player holds two connections, and some systems begin with 256 files.
        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
        if 0 <= usual < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, services: Services) -> None:
        super().__init__(config)
        self._services = services

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """It waits for open requests, so their jobs must end first."""
        self._services.jobs.stop_all()
        self._services.club.close()
        self.config.timeout_graceful_shutdown = 5
        await super().shutdown(sockets)


def _listening(host: str, port: int) -> socket.socket:
    whole_number("the port", port, 0, 65535)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"cannot listen on {quoted(host)}, port {port}: {cause}; try --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener
