"""Users' bots, each in a process of its own, so that one can crash or hang and harm nothing.

Requests go to it pickled. Replies come back as lines of JSON, and so are only ever data.
"""

import contextlib
import io
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from typing import Any, Self

from kibitz.arena.scripts import changed
from kibitz.core.errors import InputError
from kibitz.core.executors import Stop, Stopped

SET_UP_TIME = 120  # seconds
_POLL = 0.05
_BY_VALUE = (int, float, str, bytes, tuple, list, dict, set, frozenset, type(None))


class BotFailure(Exception):
    """The message is the reason for a forfeit."""


def shared_objects(contest: object) -> dict[str, object]:
    """What a view may refer to without its being sent: the bot's process has its own."""
    held = getattr(contest, "__dict__", {}).items()
    return {"": contest} | {name: x for name, x in held if not isinstance(x, _BY_VALUE)}


class BotProcess:
    def __init__(self) -> None:
        self.cpu = 0.0  # seconds, up to its last reply or its end
        self.holds: object = None  # for its user to note what is loaded
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "kibitz.arena.bot_process"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONHASHSEED": "0"},  # sets then iterate alike in every run
                start_new_session=True,  # Ctrl-C is no fault of the bot's
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise InputError(f"cannot start a process for a bot: {error}") from None
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._replies.put(line)
        self._replies.put(b"")

    @property
    def alive(self) -> bool:
        return self._process.returncode is None and self._replies.empty()

    def ask(
        self, request: tuple[Any, ...], seconds: float, stop: Stop = bool, contest: object = None
    ) -> Any:
        """Raises `BotFailure`. After anything but an error that it reports, the process is gone."""
        data = io.BytesIO()
        pickler = pickle.Pickler(data)
        if contest is not None:
            names = {id(x): name for name, x in shared_objects(contest).items()}
            pickler.persistent_id = lambda x: names.get(id(x))  # type: ignore[method-assign]
        pickler.dump(request)
        try:
            reply = json.loads(self._exchange(data.getvalue(), seconds, stop))
        except (OSError, ValueError):
            self.close()
            raise BotFailure(f"crashed: {_ending(self._process.returncode)}") from None
        except BaseException:
            self.close()
            raise
        self.cpu = max(self.cpu, reply["cpu"])
        if reply["changed"]:
            self.close()
            raise changed(reply["changed"])
        if "error" in reply:
            raise BotFailure(reply["error"])
        return reply["value"]

    def require(self, name: str, *request: Any, stop: Stop = bool) -> Any:
        """For what must work before a game can be played at all."""
        try:
            return self.ask(request, SET_UP_TIME, stop)
        except BotFailure as failure:
            self.close()
            raise InputError(f"{name}: {str(failure).removeprefix('crashed: ')}") from None

    def _exchange(self, data: bytes, seconds: float, stop: Stop) -> bytes:
        assert self._process.stdin
        self._process.stdin.write(data)
        self._process.stdin.flush()
        deadline = time.monotonic() + seconds
        while not stop():
            with contextlib.suppress(queue.Empty):
                reply: bytes = self._replies.get(timeout=_POLL)
                return reply
            if time.monotonic() > deadline:
                raise BotFailure(f"ran out of time: no answer in {seconds:.3g} s")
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
                self.cpu = max(self.cpu, usage.ru_utime + usage.ru_stime)
        with contextlib.suppress(OSError):
            assert process.stdin
            process.stdin.close()
        self._listener.join(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _ending(code: int) -> str:
    if code >= 0:
        return f"its process exited with {code}"
    return f"its process was ended by signal {-code} ({signal.strsignal(-code)})"
