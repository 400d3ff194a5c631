"""Listen, and serve."""

import gc
import ipaddress
import re
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from kibitz.arena.storage.store import usual_database
from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.io import files
from kibitz.core.tasks.parallel import thread_count
from kibitz.web.app import create_app
from kibitz.web.server import engines
from kibitz.web.server.jobs import Jobs
from kibitz.web.server.services import Services
from kibitz.web.server.store import Store

_SWITCHING = 0.0005  # seconds: a quick request waits for the GIL many times while a job runs


def run(
    host: str,
    port: int,
    token: str | None,
    arena: str | None,
    threads: int | None,
    announce: Callable[[str], None],
) -> None:
    """Until Ctrl-C."""
    if token is not None and not re.fullmatch(r"[\w.~-]{16,200}", token, re.ASCII):
        raise InputError("a token is 16 to 200 letters, digits and . _ ~ -")
    if token is None and not _is_loopback(host):
        raise InputError(f"other machines can reach {quoted(host)}, so it needs a --token")
    # Unless told otherwise, a job leaves a core for the pages.
    jobs = Jobs(thread_count(threads) if threads is not None else max(1, thread_count(None) - 1))
    with (
        _listening(host, port) as listener,
        closing(Store(files.data_folder() / "web.sqlite")) as store,
    ):
        app = create_app(Services(store, jobs, arena or usual_database()), token)
        with suppress(InputError):  # the page will say what is wrong with the list
            engines.read_position(None, None)
        address, port = listener.getsockname()[:2]
        address = socket.gethostname() if ipaddress.ip_address(address).is_unspecified else address
        address = f"[{address}]" if ":" in address else address
        announce(f"http://{address}:{port}/" + (f"?token={token}" if token else ""))
        sys.setswitchinterval(_SWITCHING)
        gc.freeze()  # so that a collection, which follows each job, is brief
        config = uvicorn.Config(
            app, log_level="error", proxy_headers=False, ws="none", lifespan="off"
        )
        with closing(jobs), suppress(KeyboardInterrupt):
            _Server(config, jobs).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, jobs: Jobs) -> None:
        super().__init__(config)
        self._jobs = jobs

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """It waits for open requests, so their jobs must end first."""
        self._jobs.stop_all()
        self.config.timeout_graceful_shutdown = 5
        await super().shutdown(sockets)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    return False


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
