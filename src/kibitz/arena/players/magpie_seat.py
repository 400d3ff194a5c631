"""MAGPIE at the table. Its processes are kept between games, as its tables are slow to set up."""

import threading
from pathlib import Path
from typing import Any

from kibitz.arena.players import specs
from kibitz.arena.players.bots import BotFailure
from kibitz.arena.players.recipes import Recipe
from kibitz.core.tasks.executors import Stop
from kibitz.scrabble.players.magpie import Magpie
from kibitz.scrabble.players.magpie_console import Console, MagpieFailure, version_in

_idle: list[tuple[tuple[Path, str], Console]] = []
_idle_lock = threading.Lock()


def _folder_of(spec: str) -> Path:
    return Path(specs.parse(spec).name.removeprefix(specs.MAGPIE)).expanduser()


def checked_version(player: Recipe, contest: Any) -> str:
    Magpie(**player.options)
    return version_in(_folder_of(player.spec), contest.engine)


class MagpieSeat:
    def __init__(self, player: Recipe, game: Recipe, contest: Any, stop: Stop) -> None:
        self._player = Magpie(**player.options)
        self._key = (_folder_of(player.spec), game.fingerprint)
        with _idle_lock:
            places = [n for n, (key, _) in enumerate(_idle) if key == self._key]
            kept = _idle.pop(places[0])[1] if places else None
        self._console = kept or Console(self._key[0], contest.engine, stop)
        self._console.stop, self._cpu_before = stop, self._console.cpu

    @property
    def cpu(self) -> float:
        return self._console.cpu - self._cpu_before

    def begin(self, seed: int, seconds: float) -> None:
        self._seed = seed

    def choose(self, view: Any, seconds: float) -> str:
        try:
            return self._player.choose(self._console, view, self._seed + len(view.events), seconds)
        except MagpieFailure as failure:
            raise BotFailure(str(failure)) from None

    def close(self) -> None:
        with _idle_lock:
            _idle.append((self._key, self._console))


def end_idle() -> None:
    with _idle_lock:
        while _idle:
            _idle.pop()[1].close()
