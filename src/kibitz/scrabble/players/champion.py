"""The strongest player."""

import math
from time import monotonic

from kibitz.core.errors import duration, whole_number
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.fair import Source
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.game.view import View
from kibitz.scrabble.players.shared import Shared
from kibitz.scrabble.simulation.budget import Budget, deals_for
from kibitz.scrabble.solver.results import Endgame

_USUAL_TIME = 1.0
_TILES_A_ROUND = 9  # that both players' turns take from the bag
_SPARE_TURNS = 3  # for the endgame, and in reserve
_INFERENCES_SHARE = 0.12  # of a move's time, at most
_TRAPS_SHARE = 0.5  # likewise
_FEWEST_RACKS = 200
_MARGIN = 0.004  # seconds


class Champion:
    """Simulates, infers the other rack, and plays out a proved win or an endgame.

    In a lost endgame it sets a trap if it can, which may cost it points.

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
        error: float | None = None,
        solve: bool = True,
        traps: bool = True,
    ) -> None:
        from kibitz.scrabble.simulation import inference, simulate

        self._time = math.inf if time is None else duration("time", time)
        self._deals = deals_for(rollouts, math.inf)
        self._threads, self._infer, self._solve = thread_count(threads), infer, solve
        self._plies = whole_number("plies", plies, 1, simulate.MOST_PLIES)
        self._carelessness = inference.BOTS
        if error is not None:
            self._carelessness = inference.BOTS._replace(error=inference.checked_error(error))
        if candidates is not None:
            whole_number("candidates", candidates, 1, simulate.MOST_CANDIDATES)
        self._candidates, self._traps = candidates, traps

    def begin(self, contest: Shared, source: Source) -> None:
        self._valuation, self._source = contest.valuation._replace(endgame_error=0), source

    def choose(self, view: View, stop: Stop = bool) -> str:
        from kibitz.scrabble.simulation.best import Chooser
        from kibitz.scrabble.simulation.inference import opponent_racks, racks_in
        from kibitz.scrabble.solver.traps import find_trap

        began, position = monotonic(), view.position
        if any(word not in view.engine.lexicon for word in view.challengeable):
            return "challenge"
        if not position.unseen or position.scoreless_turns >= position.rules.scoreless_limit:
            return "accept"
        budget = Budget(began + self._seconds(view) - _MARGIN, self._deals)
        problem, seed = pose(position, view.engine), self._source.below(1 << 32)
        chooser = Chooser(self._valuation, self._plies, self._candidates, is_playing=True)
        task = Task(self._threads, stop=stop)
        trap = None
        if self._solve and self._traps and not problem.knowledge.bag:
            trap = find_trap(problem, *budget.share(_TRAPS_SHARE).for_a_solver(task))
        if self._solve and (choice := chooser.solve(problem, budget, task)):
            # The solver's value is never below what it has proved, so no sure tie is risked.
            lost = isinstance(choice.analysis, Endgame) and choice.analysis.value < -problem.spread
            return trap if trap and lost else choice.move
        # Half the usual sample is enough to compare moves, as they all share its error.
        racks = max(racks_in(budget.seconds) // 2, _FEWEST_RACKS) if self._infer else 0
        seconds = budget.seconds * _INFERENCES_SHARE
        inferring = task if self._deals < math.inf else task.within(seconds)
        holdings, _ = opponent_racks(problem, None, racks, seed, inferring, self._carelessness)
        return chooser.simulate(problem, holdings, budget, seed, task).move

    def _seconds(self, view: View) -> float:
        if view.clocks is None:
            return _USUAL_TIME if self._time == self._deals == math.inf else self._time
        left, turns = view.clocks[0], view.position.bag_size / _TILES_A_ROUND + _SPARE_TURNS
        return min(self._time, left / turns + min(view.regulations.increment, left / 2))
