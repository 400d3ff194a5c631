"""Other Go engines at the table. Each game has a fresh process, so its CPU time is exact."""

import hashlib
import shutil
from typing import Any

from kibitz.arena.players.bots import BotFailure
from kibitz.arena.players.specs import ENGINE
from kibitz.core.errors import InputError, quoted
from kibitz.core.io.files import exists, open_file
from kibitz.core.tasks.executors import Stop
from kibitz.go.gtp.client import EngineFailure, command_line
from kibitz.go.gtp.opponent import Opponent

_LEAST_TO_START = 10  # seconds


class EngineSeat:
    def __init__(self, spec: str, contest: Any, stop: Stop) -> None:
        self._board, self._opponent = contest.board, Opponent(spec.removeprefix(ENGINE), stop)

    @property
    def cpu(self) -> float:
        self.close()
        return self._opponent.client.cpu

    def begin(self, seed: int, seconds: float) -> None:
        try:
            self._opponent.begin(self._board, max(seconds, _LEAST_TO_START))
        except EngineFailure as failure:
            raise BotFailure(str(failure)) from None

    def choose(self, view: Any, seconds: float) -> str:
        try:
            return self._opponent.choose(view, seconds)
        except EngineFailure as failure:
            raise BotFailure(str(failure)) from None

    def close(self) -> None:
        self._opponent.client.close()


def version_of(spec: str) -> str:
    """Of an engine's program: it must exist. One that then fails forfeits its games."""
    program = command_line(spec.removeprefix(ENGINE))[0]
    if not (found := shutil.which(program)):
        cause = "it is not a program" if exists(program) else "there is no such program"
        raise InputError(f"{spec}: cannot start {quoted(program)}: {cause}")
    with open_file(found, "a program") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
