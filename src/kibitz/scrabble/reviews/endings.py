"""Judge a turn near the end with the solvers. What they have not proved must be plain to count."""

from typing import NamedTuple

from kibitz.core.chances import share_of
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.reviews.results import Method, Option
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.rollouts import Candidate
from kibitz.scrabble.solver.endgames import EndgameSolver
from kibitz.scrabble.solver.guarantees import SearchContext
from kibitz.scrabble.solver.preendgames import PreEndgameSolver
from kibitz.scrabble.solver.prover import USUAL_MEMORY, Prover
from kibitz.scrabble.solver.solve import leave_worth, situation
from kibitz.scrabble.solver.states import MoveMaker, WorldState

LISTED = 3
_PLAIN_POINTS, _PLAIN_WIN = 8, 0.2


class Verdict(NamedTuple):
    method: Method
    best: list[Option]
    win: float  # of the move that was made
    win_cost: float
    equity_cost: float
    mistake: str | None


def endgame(problem: Problem, played: Candidate, budget: Budget, task: Task) -> Verdict:
    info, unseen = situation(problem)
    state = WorldState(info.board, info.rack, unseen.known, info.passes)
    with Prover(problem.engine, USUAL_MEMORY, None, task) as prover:
        value, following = prover.maker.after(state, played.play)
        proved = True
        if following:
            prover.limit(*budget.share(0.5).for_a_solver(task))
            reply = EndgameSolver(prover, following, -info.spread - value, 1).solve()
            value, proved = value - reply.value, reply.proved
        prover.limit(*budget.for_a_solver(task))
        answer = EndgameSolver(prover, state, info.spread, LISTED).solve()

    def outcome(gain: int) -> float:
        return share_of(info.spread + gain)

    cost = max(answer.value - value, 0)
    is_plain = (proved and answer.proved) or cost >= _PLAIN_POINTS
    if answer.moves[0].move == played.move.text or not is_plain:
        cost = 0
    win_cost = outcome(value + cost) - outcome(value)
    kind = "endgame lost" if win_cost else "endgame points" if cost else None
    options = [
        Option(x.move, x.score, _leave(prover.maker, info.rack, x.move), outcome(x.value), x.value)
        for x in answer.moves
    ]
    return Verdict("endgame", options, outcome(value), win_cost, cost, kind)


def preendgame(problem: Problem, played: Candidate, budget: Budget, task: Task) -> Verdict:
    """First find the best. Then look closer at those, the best by equity, and the move made."""
    info, unseen = situation(problem)
    with Prover(problem.engine, USUAL_MEMORY, None, task) as prover:
        maker, context = prover.maker, SearchContext(prover, RACK_SIZE, leave_worth(problem.engine))
        prover.limit(*budget.share(0.5).for_a_solver(task))
        leaders = PreEndgameSolver(context, info, unseen, LISTED - 1).solve(False).moves
        field = [played.play, *(maker.read(x.move, x.score) for x in leaders)]
        field = list(dict.fromkeys(field + context.plays(info.board, info.rack)[:1]))
        prover.limit(*budget.for_a_solver(task))
        moves = PreEndgameSolver(context, info, unseen, None, only=field).solve(True).moves
    best, mine = moves[0], next(x for x in moves if x.move == played.move.text)
    # A move that leaves tiles has only a chance that it can guarantee, and may do better.
    exact = best.proved and mine.proved and not mine.guaranteed
    win_cost = best.win - mine.win if exact or best.win - mine.win >= _PLAIN_WIN else 0
    points = 0.0
    if best.spread is not None and mine.spread is not None:
        gap = max(best.spread - mine.spread, 0)
        points = gap if gap >= _PLAIN_POINTS or win_cost > 0 else 0
    elif mine.guaranteed and best.win == mine.win in (0, 1):
        gap = context.equity(info.rack, maker.read(best.move, best.score)) - played.move.equity
        points = gap if gap >= 2 * _PLAIN_POINTS else 0
    kind = "pre-endgame" if win_cost else "endgame points" if points else None
    if kind and not _leave(maker, info.rack, best.move) and played.leave:
        kind = "missed bingo"
    options = [
        Option(x.move, x.score, _leave(maker, info.rack, x.move), x.win, x.spread)
        for x in moves[:LISTED]
    ]
    return Verdict("preendgame", options, mine.win, win_cost, points, kind)


def _leave(maker: MoveMaker, rack: bytes, move: str) -> str:
    return maker.tiles(without(rack, maker.read(move, 0).used))
