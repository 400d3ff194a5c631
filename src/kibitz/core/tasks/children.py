"""Another program, spoken to through pipes. It may crash or hang, and harms nothing."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.core.tasks.failures import MachineFailure
from kibitz.core.tasks.stopwatch import Stopwatch

_POLL = 0.05  # seconds
_TIME_TO_EXIT = 1  # once it has closed its pipes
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
        try:
            self._process.stdin.write(data)
            self._process.stdin.flush()
        except OSError:
            self._check_not_killed(_TIME_TO_EXIT)
            raise

    def lines(self, seconds: float, stop: Stop = bool) -> Iterator[bytes]:
        """What it says, for so many seconds in all; then `TimeoutError`.

        Raises `BrokenPipeError` once it has ended, or `MachineFailure` if it was killed.
        """
        stopwatch = Stopwatch()
        while not stop():
            if stopwatch.read() > seconds:
                self._check_not_killed(0)
                raise TimeoutError
            try:
                line = self._lines.get(timeout=_POLL)
            except queue.Empty:
                continue
            if not line:
                self._check_not_killed(_TIME_TO_EXIT)
                raise BrokenPipeError
            yield line
        raise Stopped

    def _check_not_killed(self, patience: float) -> None:
        """A program that crashes gets other signals than these, which come from outside it."""
        if sys.platform == "win32" or self._process.returncode is not None:
            return
        deadline = time.monotonic() + patience
        while not self._reap(os.WNOHANG):
            if time.monotonic() >= deadline:
                return
            time.sleep(_POLL / 10)
        self._kill_group()
        for kill in signal.SIGKILL, signal.SIGTERM, signal.SIGHUP:
            if self._process.returncode in (-kill, 128 + kill):  # the second, through a shell
                hint = ", as happens when memory runs out" if kill == signal.SIGKILL else ""
                raise MachineFailure(f"its process was killed by {kill.name}{hint}")

    def close(self) -> None:
        """End it, and any processes that it started."""
        process = self._process
        if process.returncode is None:
            if sys.platform == "win32":
                process.kill()
                process.wait()
            else:
                self._kill_group()
                self._reap(0)
        with contextlib.suppress(OSError):
            assert process.stdin
            process.stdin.close()
        self._listener.join(1)

    def _kill_group(self) -> None:
        with contextlib.suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)

    def _reap(self, options: int) -> bool:
        """Whether it has ended."""
        pid, status, usage = os.wait4(self.pid, options)
        if pid:
            self._process.returncode = os.waitstatus_to_exitcode(status)
            self.cpu = usage.ru_utime + usage.ru_stime
        return bool(pid)

    @property
    def ending(self) -> str:
        """How it ended, once it is closed."""
        if (code := self._process.returncode) >= 0:
            return f"its process exited with {code}"
        return f"its process was ended by signal {-code} ({signal.strsignal(-code)})"
