"""A player at the table: an installed one in this process, or a user's bot in its own."""

import inspect
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, Protocol, TypeVar

from kibitz.arena.players.bots import USUAL_LIMITS, BotFailure, BotProcess, TimeLimits
from kibitz.arena.players.recipes import Recipe
from kibitz.arena.players.scripts import Script
from kibitz.arena.players.specs import ENGINE, MAGPIE
from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.core.tasks.parallel import cpu_time
from kibitz.fair import SeededSource

_Result = TypeVar("_Result")
_idle: list[BotProcess] = []  # the longest unused first
_idle_lock = threading.Lock()
_MOST_IDLE = 2 * (os.cpu_count() or 1) + 2


class Seat(Protocol):
    """For one game. Its methods raise `BotFailure`."""

    @property
    def cpu(self) -> float:
        """Seconds; asked once the game is over."""

    def begin(self, seed: int, seconds: float) -> None: ...

    def choose(self, view: Any, seconds: float) -> str: ...

    def close(self) -> None: ...


class LocalSeat:
    def __init__(self, recipe: Recipe, contest: Any, stop: Stop) -> None:
        self._recipe, self._contest, self._stop = recipe, contest, stop
        self.cpu = 0.0

    def begin(self, seed: int, seconds: float) -> None:
        self.player = self._timed(self._recipe.build)
        if hasattr(self.player, "begin"):
            self._timed(lambda: self.player.begin(self._contest, SeededSource(seed)))

    def choose(self, view: Any, seconds: float) -> str:
        keywords = {"stop": self._stop} if _takes_stop(type(self.player).choose) else {}
        move = self._timed(lambda: str(self.player.choose(view, **keywords)))
        if self._stop():  # a search that was cut short is not this player's move
            raise Stopped
        return move

    def _timed(self, work: Callable[[], _Result]) -> _Result:
        began = cpu_time()
        try:
            return work()
        except Stopped:
            raise
        except Exception as error:
            raise BotFailure(f"crashed: {type(error).__name__}: {error}") from error
        finally:
            self.cpu += cpu_time() - began

    def close(self) -> None:
        """There is nothing to give back."""


@cache
def _takes_stop(choose: Callable[..., object]) -> bool:
    return "stop" in inspect.signature(choose).parameters


class BotSeat:
    def __init__(
        self, recipe: Recipe, game: Recipe, contest: Any, stop: Stop, limits: TimeLimits
    ) -> None:
        assert isinstance(recipe.code, Script)
        self._contest, self._stop = contest, stop
        code = game.fingerprint, recipe.code.fingerprint
        self._process = process = _idle_process(code) or BotProcess()
        if process.holds != (code, recipe.fingerprint):
            request = "load", None if process.holds else game, recipe
            process.require(recipe.spec, request, limits.load, stop)
            process.holds = code, recipe.fingerprint
        self._cpu_before = process.cpu

    @property
    def cpu(self) -> float:
        return self._process.cpu - self._cpu_before

    def begin(self, seed: int, seconds: float) -> None:
        self._process.ask(("begin", seed), seconds, self._stop)

    def choose(self, view: Any, seconds: float) -> str:
        return str(self._process.ask(("choose", view), seconds, self._stop, self._contest))

    def close(self) -> None:
        with _idle_lock:
            _idle.append(self._process)
            unwanted = [x for x in _idle if not x.alive] or _idle[:-_MOST_IDLE]
            _idle[:] = [x for x in _idle if x not in unwanted]
        for process in unwanted:
            process.close()


def seat_for(
    player: Recipe, game: Recipe, contest: Any, stop: Stop, limits: TimeLimits = USUAL_LIMITS
) -> Seat:
    if isinstance(player.code, Script):
        return BotSeat(player, game, contest, stop, limits)
    if player.code == ENGINE:
        from kibitz.arena.players.gtp_seat import EngineSeat

        return EngineSeat(player.spec, contest, stop)
    if player.code == MAGPIE:
        from kibitz.arena.players.magpie_seat import MagpieSeat

        return MagpieSeat(player, game, contest, stop)
    return LocalSeat(player, contest, stop)


def _idle_process(code: tuple[str, str]) -> BotProcess | None:
    with _idle_lock:
        for process in _idle:
            if isinstance(process.holds, tuple) and process.holds[0] == code and process.alive:
                _idle.remove(process)
                return process
    return None


def end_idle_bots() -> None:
    with _idle_lock:
        while _idle:
            _idle.pop().close()
    if magpies := sys.modules.get("kibitz.arena.players.magpie_seat"):
        magpies.end_idle()
