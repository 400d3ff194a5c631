"""Speak GTP to another engine."""

import os
import re
import shlex
import tempfile
from typing import Self

from kibitz.core.errors import InputError, quoted
from kibitz.core.tasks.children import Child
from kibitz.core.tasks.executors import Stop

_LONGEST_REPLY = 1 << 20
_REPLY = re.compile(r"([=?])\d*\s*(.*)", re.DOTALL)


class EngineFailure(InputError):
    """The engine refused a command, died or hung."""


def command_line(command: str) -> list[str]:
    """Quotes group words, as in a shell, but nothing is expanded."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if os.name == "nt" else words.escape
    try:
        return list(words) or [""]
    except ValueError as error:
        raise InputError(f"the command {quoted(command)}: {str(error).lower()}") from None


class Client:
    def __init__(self, command: str, stop: Stop = bool) -> None:
        words, self._stop = command_line(command), stop
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._child = Child(words, errors=self._errors)
        except (OSError, ValueError) as error:
            self._errors.close()
            cause = getattr(error, "strerror", error)
            raise InputError(f"cannot start {quoted(words[0])}: {cause}") from None

    def ask(self, line: str, seconds: float = 60) -> str:
        """After any failure but a refusal, the engine is gone."""
        try:
            self._child.send(f"{line}\n".encode())
            sign, text = self._reply(seconds)
        except TimeoutError:
            self.close()
            raise EngineFailure(f"ran out of time: no answer in {seconds:.3g} s") from None
        except OSError:
            words = self._last_words()
            self.close()
            raise EngineFailure(f"crashed: {self._child.ending}{words}") from None
        except BaseException:
            self.close()
            raise
        if sign == "?":
            raise EngineFailure(f"refused {quoted(line)}: {quoted(text)}")
        return text

    def _reply(self, seconds: float) -> tuple[str, str]:
        """What comes before a reply, such as a banner, is passed over."""
        reply = ""
        lines = self._child.lines(seconds, self._stop)
        while True:
            line = next(lines).decode(errors="replace").strip()
            if not line and (match := _REPLY.fullmatch(reply.rstrip())):
                return match[1], match[2]
            if reply or line.startswith(("=", "?")):
                reply += f"{line}\n"
            if len(reply) > _LONGEST_REPLY:
                raise EngineFailure("crashed: its reply does not end")

    def _last_words(self) -> str:
        if self._errors.closed:
            return ""
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 200))
        lines = self._errors.read().decode(errors="replace").strip().splitlines()
        return f", after saying {quoted(lines[-1])}" if lines else ""

    @property
    def cpu(self) -> float:
        """Seconds, known once it is closed."""
        return self._child.cpu

    def close(self) -> None:
        self._child.close()
        self._errors.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
