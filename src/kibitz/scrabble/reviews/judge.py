"""Judge one turn, by what the player could know."""

from dataclasses import dataclass

import numpy as np

from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.reviews import endings
from kibitz.scrabble.reviews.endings import Verdict
from kibitz.scrabble.reviews.results import Option
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.inference import opponent_racks, racks_in
from kibitz.scrabble.simulation.rollouts import (
    NO_ESTIMATE,
    REPLY_SCORE,
    Holdings,
    RolloutRunner,
    candidate,
)
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.valuation import Valuation
from kibitz.scrabble.solver.preendgames import ALWAYS_PROVED
from kibitz.scrabble.solver.states import MoveMaker

_CANDIDATES, _MOST_DEALS, _REPLY_DEALS = 20, 20_000, 150
_SIGNIFICANT = 2.5  # standard errors, as the best of many was picked
_LEAST_WIN, _LEAST_POINTS = 0.01, 4  # a smaller cost is no mistake
_DECIDED = 0.03
_POINTS_NOISE = 30  # of one deal
_SHORTEST_LOOK, _LONGEST_LOOK = 0.06, 2.5  # the seconds of a turn between which inference grows


@dataclass(frozen=True)
class Judge:
    valuation: Valuation
    seed: int
    task: Task

    def verdict(self, problem: Problem, move: Move, budget: Budget | None) -> Verdict | None:
        """With no budget, by static equity; which says too little of an endgame to judge one."""
        bag = problem.knowledge.bag
        if budget and bag <= ALWAYS_PROVED and bag < max(problem.rules.exchange_limit, 1):
            solver = endings.preendgame if bag else endings.endgame
            return solver(problem, candidate(move, problem), budget, self.task)
        if not bag:
            return None
        count = _CANDIDATES * (2 if bag < 2 * RACK_SIZE else 1) if budget else endings.LISTED
        valuation = self.valuation if budget else Valuation(self.valuation.model)
        listed = valuation.candidates(problem, count)
        index = next((n for n, x in enumerate(listed) if _same(problem, x, move)), len(listed))
        if index == len(listed):
            listed.append(move)
        seconds = min(budget.seconds, _LONGEST_LOOK) if budget else 0
        racks = racks_in(seconds) if seconds >= _SHORTEST_LOOK else 0
        holdings: Holdings = {b"": 1}
        if budget:
            holdings, _ = opponent_racks(problem, None, racks, self.seed, self.task)
        with valuation.runner(problem, listed, holdings, self.seed) as runner:
            return self._simulated(runner, index, budget) if budget else _static(runner, index)

    def _simulated(self, runner: RolloutRunner, index: int, budget: Budget) -> Verdict:
        simulator = Simulator(runner, 2, Policy(3, 32, least=500, pinned=index))
        simulator.run(budget._replace(deals=min(budget.deals, _MOST_DEALS)), self.task)
        standings = simulator.race.standings()
        if not simulator.race.rollouts:
            return _static(runner, index)
        best, mine = standings[0], next(x for x in standings if x.candidate == index)
        clear = best.win - mine.win > _SIGNIFICANT * mine.gap_error
        win_cost = best.win - mine.win if clear else 0
        if not clear and not _DECIDED < best.win < 1 - _DECIDED:
            alive = (x for x in standings if x.rollouts == mine.rollouts)
            best = max(alive, key=lambda x: x.equity)
            clear = best.equity - mine.equity > _SIGNIFICANT * _POINTS_NOISE / mine.rollouts**0.5
        equity_cost = max(best.equity - mine.equity, 0) if clear else 0
        kind = None
        if win_cost >= _LEAST_WIN or equity_cost >= _LEAST_POINTS:
            both = np.array([best.candidate, index])
            results = runner.run(range(_REPLY_DEALS), both, 1, NO_ESTIMATE)
            opening = float(np.diff(results[..., REPLY_SCORE].mean(axis=0))[0])
            kind = _kind(runner, best.candidate, index, opening)
        ranked = [best, *(x for x in standings if x is not best)][: endings.LISTED]
        options = [_option(runner, x.candidate, x.win, x.equity) for x in ranked]
        win = min(max(mine.win, 0), 1)
        return Verdict("simulation", options, win, win_cost, equity_cost, kind)


def _same(problem: Problem, one: Move, other: Move) -> bool:
    """One tile can be written either across or down."""
    if one.kind == other.kind == "play" and len(one.tiles) == 1 and one.tiles == other.tiles:
        maker, board = MoveMaker(problem.rules), problem.raw.board
        first, second = (maker.squares(board, candidate(x, problem).play) for x in (one, other))
        return first == second
    return one.text == other.text


def _static(runner: RolloutRunner, index: int) -> Verdict:
    wins, equities = runner.static_wins().tolist(), runner.equities.tolist()
    ranked = sorted(range(len(wins)), key=lambda n: -equities[n])[: endings.LISTED]
    best = ranked[0]
    cost = equities[best] - equities[index]
    kind = _kind(runner, best, index, 0) if cost >= 2 * _LEAST_POINTS else None
    options = [_option(runner, n, wins[n], equities[n]) for n in ranked]
    return Verdict("static", options, wins[index], max(wins[best] - wins[index], 0), cost, kind)


def _option(runner: RolloutRunner, index: int, win: float, equity: float) -> Option:
    move = runner.candidates[index].move
    return Option(move.text, move.score, move.leave, min(max(win, 0), 1), equity)


def _kind(runner: RolloutRunner, best: int, index: int, opening: float) -> str:
    """`opening` is how much more the opponent's reply scores."""
    better, played = runner.candidates[best], runner.candidates[index]
    bingos = [x.play.is_placement and len(x.play.tiles) == RACK_SIZE for x in (better, played)]
    if bingos == [True, False]:
        return "missed bingo"
    if played.move.kind == "pass":
        return "lost turn"
    if (better.move.kind, played.move.kind) == ("exchange", "play"):
        return "missed exchange"
    points = better.move.score - played.move.score
    leave = runner.equities[best] - runner.equities[index] - points
    causes = {"missed points": points, "poor leave": leave, "needless opening": opening}
    cause = max(causes, key=causes.__getitem__)
    return cause if causes[cause] > 1 else "poor position"
