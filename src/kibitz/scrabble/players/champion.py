"""The strongest player."""

import math
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from kibitz.core.errors import InputError, duration, whole_number
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.parallel import thread_count
from kibitz.fair import Source
from kibitz.scrabble.game.view import View
from kibitz.scrabble.solver.spots import Moving

if TYPE_CHECKING:
    from kibitz.scrabble.players.contest import Scrabble
    from kibitz.scrabble.simulation.rolling import Holdings

_USUAL_TIME = 1.0
_TILES_A_ROUND = 9  # that both players' turns take from the bag
_SPARE_TURNS = 3  # for the endgame, and in reserve
_INFERENCES_SHARE = 0.12  # of a move's time
_RACKS_A_SECOND = 70_000
_MARGIN = 0.004  # seconds


class Champion:
    """Simulates, infers the other rack, and solves the end.

    It takes `time` seconds a move, or less once it is sure; or up to `rollouts` for each candidate,
    which repeats exactly on one thread. On a clock, it shares out the time that it has left.
    """

    def __init__(
        self,
        time: float | None = None,
        rollouts: int | None = None,
        threads: int = 1,
        plies: int = 2,
        candidates: int | None = None,
        infer: bool = True,
        error: float = 2.5,
        solve: bool = True,
    ) -> None:
        from kibitz.scrabble.simulation import inference, simulate

        self._time = math.inf if time is None else duration("time", time)
        self._deals = simulate.deals_for(rollouts, math.inf)
        self._threads, self._infer, self._solve = thread_count(threads), infer, solve
        self._plies = whole_number("plies", plies, 1, simulate.MOST_PLIES)
        self._error = inference.checked_error(error)
        if candidates is not None:
            whole_number("candidates", candidates, 1, simulate.MOST_CANDIDATES)
        self._candidates = candidates

    def begin(self, contest: "Scrabble", source: Source) -> None:
        self._model, self._source = contest.wins, source

    def choose(self, view: View, stop: Stop = bool) -> str:
        from kibitz.scrabble.engine.engine import suited
        from kibitz.scrabble.simulation.best import Budget, Chooser

        began = monotonic()
        if any(word not in view.engine.lexicon for word in view.challengeable):
            return "challenge"
        engine, position = suited(view.engine, view.position)
        if not position.unseen or position.scoreless_turns >= position.rules.scoreless_limit:
            return "accept"
        budget = Budget(began + self._seconds(view) - _MARGIN, self._deals)
        chooser = Chooser(
            engine, self._model, self._threads, self._plies, self._candidates, self._solve
        )
        seed, holdings = self._source.below(1 << 32), {b"": 1.0}
        if self._infer and not chooser.solves(position, budget):
            with suppress(InputError):  # a game that began from a position may have odd boards
                holdings = {**self._holdings(view, budget.seconds * _INFERENCES_SHARE, seed, stop)}
        return chooser.choose(position, holdings, budget, seed, stop=stop).move

    def _seconds(self, view: View) -> float:
        if view.clocks is None:
            return _USUAL_TIME if self._time == self._deals == math.inf else self._time
        left, turns = view.clocks[0], view.position.bag_size / _TILES_A_ROUND + _SPARE_TURNS
        return min(self._time, left / turns + min(view.regulations.increment, left / 2))

    def _holdings(self, view: View, seconds: float, seed: int, stop: Stop) -> "Holdings":
        from kibitz.scrabble.simulation.inference import MOST_RACKS, holdings_for, infer

        turns = [x for x in view.events if x.kind not in ("challenge", "penalty")]
        if not turns or (last := turns[-1]).seat == view.seat or not last.move:
            return {b"": 1}
        if last.kind == "withdrawn":
            return {bytes(sorted(Moving(view.position.rules).read(last.move, 0).used)): 1}
        deadline = math.inf if self._deals < math.inf else monotonic() + seconds
        inferred = infer(
            view.position,
            last.move,
            view.engine,
            error=self._error,
            racks=min(max(round(seconds * _RACKS_A_SECOND), 200), MOST_RACKS // 10),
            seed=seed,
            threads=self._threads,
            stop=lambda: stop() or monotonic() > deadline,
        )
        return holdings_for(view.position, inferred)
