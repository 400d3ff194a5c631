"""Another program, spoken to through pipes. It may crash or hang, and harms nothing."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from kibitz.core.tasks.executors import Stop, Stopped

_POLL = 0.05  # seconds
_LONGEST_LINE = 1 << 26
_MOST_WAITING = 64  # lines; a program that babbles then blocks


class Child:
    """Raises `OSError` if it cannot start. Its standard error goes to `errors`, or to ours."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str] = {},
        errors: IO[bytes] | int | None = None,
        folder: Path | None = None,
    ) -> None:
        self.cpu = 0.0  # seconds, known once it is closed
        self._lines: queue.Queue[bytes] = queue.Queue(_MOST_WAITING)
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=folder,
            env={**os.environ, **environment},
            start_new_session=True,  # Ctrl-C is no fault of its own
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.pid = self._process.pid
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            line = b"\n"
            while line and self._process.returncode is None:
                line = output.readline(_LONGEST_LINE)
                while self._process.returncode is None:
                    with contextlib.suppress(queue.Full):
                        self._lines.put(line, timeout=_POLL)
                        break

    @property
    def idle(self) -> bool:
        """Whether it is running, and has said nothing that was not read."""
        return self._process.returncode is None and self._lines.empty()

    def send(self, data: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(data)
        self._process.stdin.flush()

    def line(self, deadline: float, stop: Stop = bool) -> bytes:
        """Empty once it has ended. Raises `TimeoutError` after a `time.monotonic` deadline."""
        while not stop():
            if time.monotonic() > deadline:
                raise TimeoutError
            with contextlib.suppress(queue.Empty):
                return self._lines.get(timeout=_POLL)
        raise Stopped

    def close(self) -> None:
        """End it, and any processes that it started."""
        process = self._process
        if process.returncode is None:
            if sys.platform == "win32":
                process.kill()
                process.wait()
            else:
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                self.cpu = usage.ru_utime + usage.ru_stime
        with contextlib.suppress(OSError):
            assert process.stdin
            process.stdin.close()
        self._listener.join(1)

    @property
    def ending(self) -> str:
        """How it ended, once it is closed."""
        if (code := self._process.returncode) >= 0:
            return f"its process exited with {code}"
        return f"its process was ended by signal {-code} ({signal.strsignal(-code)})"
