"""Judge one turn, by what the player could know."""

from dataclasses import dataclass

import numpy as np

from kibitz.core.tasks.executors import Stop
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position, record_of
from kibitz.scrabble.reviews import endings
from kibitz.scrabble.reviews.endings import Verdict
from kibitz.scrabble.reviews.results import Option
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.best import Budget
from kibitz.scrabble.simulation.inference import looking_back
from kibitz.scrabble.simulation.rolling import (
    REPLY_SCORE,
    Candidate,
    Holdings,
    Rolling,
    candidate,
    likely_moves,
)
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.wins import WinModel
from kibitz.scrabble.solver.preendgames import ALWAYS_PROVED
from kibitz.scrabble.solver.spots import Moving

_CANDIDATES, _MOST_DEALS, _REPLY_DEALS = 20, 20_000, 150
_SIGNIFICANT = 2.5  # standard errors, as the best of many was picked
_LEAST_WIN, _LEAST_POINTS = 0.01, 4  # a smaller cost is no mistake
_DECIDED = 0.03
_POINTS_NOISE = 30  # of one deal
_HUMAN_ERROR = 5  # points
_SHORTEST_LOOK, _LONGEST_LOOK = 0.06, 2.5  # the seconds of a turn between which inference grows


@dataclass(frozen=True)
class Judge:
    engine: Engine
    model: WinModel
    seed: int
    threads: int
    stop: Stop

    def verdict(self, position: Position, move: Move, budget: Budget | None) -> Verdict | None:
        """With no budget, by static equity; which says too little of an endgame to judge one."""
        bag, moving = position.bag_size, Moving(position.rules)
        played = candidate(move, position, moving)
        if budget and bag <= ALWAYS_PROVED and bag < max(position.rules.exchange_limit, 1):
            solver = endings.preendgame if bag else endings.endgame
            return solver(self.engine, position, played, budget, self.threads, self.stop)
        if not bag:
            return None
        count = _CANDIDATES * (1 + (bag < 2 * RACK_SIZE)) if budget else endings.LISTED
        listed = [
            candidate(x, position, moving) for x in likely_moves(self.engine, position, count)
        ]
        board = record_of(position).board
        index = next(
            (n for n, x in enumerate(listed) if _same(moving, board, x, played)), len(listed)
        )
        listed += [played] * (index == len(listed))
        holdings = self._holdings(position, budget) if budget else {b"": 1}
        with Rolling(self.engine, position, listed, holdings, self.model, self.seed) as rolling:
            return self._simulated(rolling, index, budget) if budget else _static(rolling, index)

    def _holdings(self, position: Position, budget: Budget) -> Holdings:
        if (seconds := min(budget.seconds, _LONGEST_LOOK)) < _SHORTEST_LOOK:
            return {b"": 1}
        settings = {"error": _HUMAN_ERROR, "seed": self.seed, "threads": self.threads}
        return looking_back(self.engine, position, None, None, seconds, **settings, stop=self.stop)[
            1
        ]

    def _simulated(self, rolling: Rolling, index: int, budget: Budget) -> Verdict:
        simulator = Simulator(rolling, 2, Policy(3, 32, least=500, pinned=index))
        deals = min(budget.deals, _MOST_DEALS)
        simulator.run(deals, self.threads, lambda: self.stop() or budget.is_spent, lambda: None)
        standings = simulator.race.standings()
        if not simulator.race.rollouts:
            return _static(rolling, index)
        best, mine = standings[0], next(x for x in standings if x.candidate == index)
        clear = best.win - mine.win > _SIGNIFICANT * mine.gap_error
        win_cost = (best.win - mine.win) * clear
        if not clear and not _DECIDED < best.win < 1 - _DECIDED:
            alive = (x for x in standings if x.rollouts == mine.rollouts)
            best = max(alive, key=lambda x: x.equity)
            clear = best.equity - mine.equity > _SIGNIFICANT * _POINTS_NOISE / mine.rollouts**0.5
        equity_cost = max(best.equity - mine.equity, 0) * clear
        kind = None
        if win_cost >= _LEAST_WIN or equity_cost >= _LEAST_POINTS:
            results = rolling.run(range(_REPLY_DEALS), np.array([best.candidate, index]), 1, 0)
            opening = float(np.diff(results[..., REPLY_SCORE].mean(axis=0))[0])
            kind = _kind(rolling, best.candidate, index, opening)
        ranked = [best, *(x for x in standings if x is not best)][: endings.LISTED]
        options = [_option(rolling, x.candidate, x.win, x.equity) for x in ranked]
        win = min(max(mine.win, 0), 1)
        return Verdict("simulation", options, win, win_cost, equity_cost, kind)


def _same(moving: Moving, board: bytes, one: Candidate, other: Candidate) -> bool:
    """One tile can be written either across or down."""
    if one.play.is_placement and other.play.is_placement and len(one.play.tiles) == 1:
        return moving.board_after(board, one.play) == moving.board_after(board, other.play)
    return one.move.text == other.move.text


def _static(rolling: Rolling, index: int) -> Verdict:
    wins, equities = rolling.static_wins().tolist(), rolling.equities.tolist()
    ranked = sorted(range(len(wins)), key=lambda n: -equities[n])[: endings.LISTED]
    best = ranked[0]
    cost = equities[best] - equities[index]
    kind = _kind(rolling, best, index, 0) if cost >= 2 * _LEAST_POINTS else None
    options = [_option(rolling, n, wins[n], equities[n]) for n in ranked]
    return Verdict("static", options, wins[index], max(wins[best] - wins[index], 0), cost, kind)


def _option(rolling: Rolling, index: int, win: float, equity: float) -> Option:
    move = rolling.candidates[index].move
    return Option(move.text, move.score, move.leave, min(max(win, 0), 1), equity)


def _kind(rolling: Rolling, best: int, index: int, opening: float) -> str:
    """`opening` is how much more the opponent's reply scores."""
    better, played = rolling.candidates[best], rolling.candidates[index]
    bingos = [x.play.is_placement and len(x.play.tiles) == RACK_SIZE for x in (better, played)]
    if bingos == [True, False]:
        return "missed bingo"
    if played.move.kind == "pass":
        return "lost turn"
    if (better.move.kind, played.move.kind) == ("exchange", "play"):
        return "missed exchange"
    points = better.move.score - played.move.score
    leave = rolling.equities[best] - rolling.equities[index] - points
    causes = {"missed points": points, "poor leave": leave, "needless opening": opening}
    cause = max(causes, key=causes.__getitem__)
    return cause if causes[cause] > 1 else "poor position"
