"""Answer a controller. A thread reads ahead, so that new input can end an analysis."""

import threading
from collections.abc import Callable, Iterable
from queue import Queue

from kibitz.core.errors import InputError, printable
from kibitz.go.gtp import commands
from kibitz.go.gtp.lines import Refusal, parse
from kibitz.go.gtp.session import Session
from kibitz.go.player import Player
from kibitz.go.rules import Rules

_READ_AHEAD = 100


class Server:
    """`explain` gets the causes that the protocol's fixed messages leave out."""

    def __init__(
        self,
        player: Player,
        write: Callable[[str], None],
        explain: Callable[[str], None],
        *,
        rules: Rules | None = None,
        ponder: bool = False,
        name: str = "Kibitz",
    ) -> None:
        self._session, self._ponders = Session(player, self, rules, name), ponder
        self._write, self._explain = write, explain
        self._waiting: Queue[str | None] = Queue(_READ_AHEAD)
        self._id, self._streaming = "", False

    def serve(self, lines: Iterable[str]) -> None:
        """Until `quit`, or the last line."""
        threading.Thread(target=self._read, args=[lines], daemon=True).start()
        while not self._session.over and (line := self._waiting.get()) is not None:
            if command := parse(line):
                self._id, self._streaming = command.id, False
                self._answer(command.name, command.words)
            if self._ponders and not self._session.over and not self.interrupted():
                self._session.ponder()

    def _read(self, lines: Iterable[str]) -> None:
        try:
            for line in lines:
                self._waiting.put(line)
        finally:
            self._waiting.put(None)

    def _answer(self, name: str, words: list[str]) -> None:
        try:
            sign, text = "=", commands.run(self._session, name, words)
        except InputError as error:
            sign, text = "?", printable(str(error))
            if isinstance(error, Refusal) and error.cause:
                self.explain(f"{error}: {error.cause}")
        if self._streaming:
            self._write(f"{text}\n\n" if text else "\n")
        else:
            self._write(f"{sign}{self._id} {text}\n\n")

    def stream(self, line: str) -> None:
        opening = "" if self._streaming else f"={self._id}\n"
        self._streaming = True
        self._write(f"{opening}{line}\n" if line else opening)

    def explain(self, text: str) -> None:
        self._explain(printable(text))

    def interrupted(self) -> bool:
        return not self._waiting.empty()
