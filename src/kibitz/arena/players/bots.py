"""Users' bots, each in a process of its own, so that one can crash or hang and harm nothing.

Requests go to it pickled. Replies come back as lines of JSON, and so are only ever data.
"""

import io
import json
import pickle
import sys
from dataclasses import dataclass
from typing import Any, Self

from kibitz.arena.players.scripts import changed
from kibitz.core.errors import InputError, printable
from kibitz.core.tasks.children import Child
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.failures import MachineFailure

_USUAL_TIMEOUT = 60  # seconds
_LEAST_TO_LOAD = 15
_BY_VALUE = (int, float, str, bytes, tuple, list, dict, set, frozenset, type(None))


class BotFailure(Exception):
    """The message is the reason for a forfeit."""


class OutOfTime(BotFailure):
    """A player took longer than it was allowed."""


@dataclass(frozen=True)
class TimeLimits:
    """In seconds, as the user gave them."""

    timeout: float | None = None
    load_timeout: float | None = None

    @property
    def move(self) -> float:
        """In a game with no clock. It is also the time to make a player before each game."""
        return self.timeout or _USUAL_TIMEOUT

    @property
    def load(self) -> float:
        """To import a bot's file, which may be slow although its moves are quick."""
        return self.load_timeout or max(self.move, _LEAST_TO_LOAD)


USUAL_LIMITS = TimeLimits()


def shared_objects(contest: object) -> dict[str, object]:
    """What a view may refer to without its being sent: the bot's process has its own."""
    held = getattr(contest, "__dict__", {}).items()
    return {"": contest} | {name: x for name, x in held if not isinstance(x, _BY_VALUE)}


class BotProcess:
    def __init__(self) -> None:
        self.cpu = 0.0  # seconds, up to its last reply or its end
        self.holds: object = None  # for its user to note what is loaded
        command = [sys.executable, "-P", "-m", "kibitz.arena.players.bot_process"]
        try:
            self._child = Child(command, {"PYTHONHASHSEED": "0"})  # sets iterate alike in every run
        except OSError as error:
            raise MachineFailure(f"cannot start a process for a bot: {error}") from None

    @property
    def alive(self) -> bool:
        return self._child.idle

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
        except (OSError, json.JSONDecodeError, UnicodeError):
            self.close()
            raise BotFailure(f"crashed: {self._child.ending}") from None
        except BaseException:
            self.close()
            raise
        self.cpu = max(self.cpu, reply["cpu"])
        if reply["changed"]:
            self.close()
            raise changed(reply["changed"])
        if "machine_failure" in reply:
            self.close()
            raise MachineFailure(reply["machine_failure"])
        if "error" in reply:
            raise BotFailure(printable(reply["error"]))
        return reply["value"]

    def require(
        self, name: str, request: tuple[Any, ...], seconds: float, stop: Stop = bool
    ) -> Any:
        """For what must work before a game can be played at all."""
        try:
            return self.ask(request, seconds, stop)
        except OutOfTime:
            if request[0] == "rehearse":
                cause = f"was still being made after {seconds:g} s; `--timeout` allows longer"
            else:
                cause = (
                    f"was still being imported after {seconds:g} s; `--load-timeout` allows longer"
                )
            raise InputError(f"{name} {cause}") from None
        except (BotFailure, MachineFailure) as failure:
            self.close()
            raise InputError(f"{name}: {str(failure).removeprefix('crashed: ')}") from None

    def _exchange(self, data: bytes, seconds: float, stop: Stop) -> bytes:
        self._child.send(data)
        try:
            return next(self._child.lines(seconds, stop))
        except TimeoutError:
            raise OutOfTime(f"ran out of time: no answer in {seconds:.3g} s") from None

    def close(self) -> None:
        self._child.close()
        self.cpu = max(self.cpu, self._child.cpu)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
