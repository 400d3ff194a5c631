"""Judge one move: by static equity, by simulation, or with a solver."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.explanations.pair import is_bingo, is_same
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.reviews.judging import endings
from kibitz.scrabble.reviews.judging.findings import (
    DECIDED,
    LISTED,
    POINTS_LINE,
    WIN_LINE,
    Finding,
    chance,
    verdict_of,
)
from kibitz.scrabble.reviews.judging.sequential import POINTS, WIN, CostTest, Lines, Prior
from kibitz.scrabble.reviews.results import Option
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.inference import opponent_racks
from kibitz.scrabble.simulation.rollouts import RolloutRunner, candidate
from kibitz.scrabble.simulation.valuation import Valuation
from kibitz.scrabble.solver.preendgames import ALWAYS_PROVED

USUAL_DEALS = 12_000  # the most for one move
PLIES = 2
POOR_POSITION = "poor position"
_CANDIDATES, _MOST_CANDIDATES = 20, 100
# With fewer tiles in the bag, static values are worth few deals, and a deal costs as much as three.
_LATE, _LATE_TRUST, _LATE_COST = 2 * RACK_SIZE, 4, 3
_SURPRISE, _LATE_SURPRISE = 0.3, 0.9  # late on, a rare draw can win a lost game outright
_ROLLOUTS_AT_ONCE = 256  # so that a stop is answered soon
# The opponent's racks are inferred afresh for each run of deals, so that their error shrinks too.
_FIRST_RUN, _RUN = 256, 1024
_RACKS_A_DEAL, _LATE_RACKS_A_DEAL = 4, 10  # late on, the rack also settles much of the bag


@dataclass(frozen=True)
class Judge:
    """Of one turn, on one thread."""

    valuation: Valuation
    seed: int
    budget: Budget
    task: Task

    def searched(self, problem: Problem, move: Move, phony: Move | None = None) -> Finding | None:
        """None if it is stopped too soon. A `phony` is valued too, and is not among the best."""
        bag, played = problem.knowledge.bag, candidate(move, problem)
        if not bag:
            stands = candidate(phony, problem) if phony else None
            found = endings.endgame(problem, played, stands, self.budget, self.task)
            return None if self.task.stop() else found
        proved = None
        if bag <= ALWAYS_PROVED and not phony:
            proved = endings.preendgame(problem, played, self.budget, self.task)
        if proved is None:
            return self._simulated(problem, move, phony, None)
        if proved.verdict == "mistake" or 0 < proved.win < 1:
            return proved
        points = self._simulated(problem, move, None, Lines(win=False, points=True))
        return endings.with_points(proved, points) if points else proved

    def static(self, problem: Problem, move: Move, phony: Move | None = None) -> Finding | None:
        """None in an endgame, of which equity says too little."""
        if not problem.knowledge.bag:
            return None
        valuation = Valuation(self.valuation.model)
        field, rivals = _field(problem, move, valuation.candidates(problem, LISTED + 1), phony)
        with valuation.runner(problem, field, {b"": 1}, self.seed) as runner:
            wins, equities = runner.static_wins().tolist(), runner.equities.tolist()
            ranked = sorted(range(1 + rivals), key=lambda n: -equities[n])[:LISTED]
            cost = equities[ranked[0]] - equities[0]
            is_over = cost >= POINTS_LINE
            return Finding(
                "static",
                verdict_of(is_over, not is_over, not ranked[0]),
                tuple(_option(field[n], wins[n], equities[n]) for n in ranked),
                wins[0],
                max(wins[ranked[0]] - wins[0], 0),
                cost,
                mistake=_kind(runner, ranked[0]) if is_over else None,
                win_if_it_stands=wins[-1] if phony else None,
            )

    def runner(self, problem: Problem, field: list[Move], run: int, deals: int) -> RolloutRunner:
        """For a run of so many deals. Each run has its own, and its own sample of racks."""
        each = _LATE_RACKS_A_DEAL if problem.knowledge.bag < _LATE else _RACKS_A_DEAL
        seed, racks = self.seed + run, each * min(deals, _RUN)
        holdings, _ = opponent_racks(problem, None, racks, seed, self.task)
        return self.valuation.runner(problem, field, holdings, seed)

    def _simulated(
        self, problem: Problem, move: Move, phony: Move | None, lines: Lines | None
    ) -> Finding | None:
        most, bag = int(self.budget.deals), problem.knowledge.bag
        width = _CANDIDATES * max(most / USUAL_DEALS, 1) ** (1 / 3)
        if bag < _LATE:
            width, most = 2 * width, min(most, max(most // _LATE_COST, _RUN))
        candidates = self.valuation.candidates(problem, min(round(width), _MOST_CANDIDATES))
        field, rivals = _field(problem, move, candidates, phony)
        stop, trial = self.task.until(self.budget.is_spent).stop, None
        for run in count():
            # With so few tiles unseen every rack is weighed, and the same endgames recur.
            deals = max(most, _RUN) if bag <= RACK_SIZE else _RUN if run else _FIRST_RUN
            with self.runner(problem, field, run, deals) as runner:
                trial = trial or _Trial(runner, rivals, lines, most)
                done = 0
                while trial.test.wanted and done < deals and not stop():
                    done += trial.roll_out(runner, range(done, deals))
                if not trial.test.wanted or stop():
                    return trial.finding(runner) if trial.test.has_looked else None
        raise AssertionError


class _Trial:
    """The move that was made is first in the field, then its rivals, then any phony."""

    def __init__(self, runner: RolloutRunner, rivals: int, lines: Lines | None, most: int) -> None:
        values = np.array([runner.priors(), runner.equities])[:, : 1 + rivals]
        # A move that has no rival is compared with itself.
        self._rivals = np.arange(1, 1 + rivals) if rivals else np.zeros(1, int)
        self._phony = list(range(1 + rivals, len(runner.candidates)))
        is_late = runner.undealt < _LATE
        trust = _LATE_TRUST if is_late else runner.horizon.trust
        surprise = _LATE_SURPRISE if is_late and values[WIN, 0] < 1 - WIN_LINE else _SURPRISE
        prior = Prior(values[:, self._rivals] - values[:, :1], trust, runner.noise(), surprise)
        is_decided = not DECIDED < values[WIN].max() < 1 - DECIDED
        self.test = CostTest(prior, lines or Lines(points=is_decided), most)
        self._totals = np.zeros((2, 1 + len(self._phony)))  # of the move, and of the phony

    def roll_out(self, runner: RolloutRunner, deals: range) -> int:
        """The first few of these deals; and how many that was."""
        own = self._totals.shape[1]
        chosen = np.array([0, *self._phony, *self._rivals[self.test.rivals]])
        deals = deals[: min(self.test.wanted, max(_ROLLOUTS_AT_ONCE // len(chosen), 1))]
        values = np.array(runner.values(runner.run(deals, chosen, PLIES)))
        self._totals += values[..., :own].sum(axis=1)
        self.test.add(values[..., own:] - values[..., :1])
        return len(deals)

    def finding(self, runner: RolloutRunner) -> Finding:
        test, field = self.test, [x.move for x in runner.candidates]
        means = self._totals / test.deals
        win, equity = means[:, 0].tolist()
        (win_cost, win_interval), (points, points_interval) = test.costs()
        nominee = int(self._rivals[test.nominee])
        options = {
            int(n): _option(field[n], win + min(gain[WIN], win_cost), equity + gain[POINTS])
            for n, gain in zip(self._rivals, test.gains.T, strict=True)
        }
        options[0] = _option(field[0], win, equity)
        first = 0 if test.verdict == "best" or not (win_cost or points) else nominee
        if not first:
            win_cost = points = 0.0
            win_interval, points_interval = (0.0, win_interval[1]), (0.0, points_interval[1])
        head = replace(options.pop(first), win=chance(win + win_cost))
        ranked = head, *sorted(options.values(), key=lambda x: -x.win)[: LISTED - 1]
        kind = _kind(runner, first) if test.verdict == "mistake" else None
        costs = win_cost, points, win_interval, points_interval
        stands = chance(float(means[WIN, -1])) if self._phony else None
        return Finding("simulation", test.verdict, ranked, chance(win), *costs, kind, stands)


def _field(
    problem: Problem, move: Move, candidates: list[Move], phony: Move | None
) -> tuple[list[Move], int]:
    """In the order of a `_Trial`; and the number of rivals."""
    own = [move, phony] if phony else [move]
    rivals = [x for x in candidates if not any(is_same(problem, x, y) for y in own)]
    return [move, *rivals, *own[1:]], len(rivals)


def _option(move: Move, win: float, equity: float) -> Option:
    return Option(move.text, move.score, move.leave, chance(float(win)), float(equity))


def _kind(runner: RolloutRunner, best: int) -> str:
    """As far as the two moves themselves tell. reasons.py goes further."""
    better, played = runner.candidates[best], runner.candidates[0]
    if is_bingo(better.play) and not is_bingo(played.play):
        return "missed bingo"
    if played.move.kind == "pass":
        return "lost turn"
    if (better.move.kind, played.move.kind) == ("exchange", "play"):
        return "missed exchange"
    return POOR_POSITION
