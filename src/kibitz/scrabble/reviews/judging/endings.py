"""Judge a turn near the end with the solvers. They sample nothing, so no seed changes them."""

from dataclasses import replace

from kibitz.core.chances import share_of
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.reviews.judging.findings import (
    LISTED,
    POINTS_LINE,
    WIN_LINE,
    Finding,
    verdict_of,
)
from kibitz.scrabble.reviews.judging.proved_cost import ProvedCost
from kibitz.scrabble.reviews.results import Option
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.rollouts import Candidate
from kibitz.scrabble.solver.endgames import EndgameSolver
from kibitz.scrabble.solver.named import valued
from kibitz.scrabble.solver.preendgames import PreEndgameSolver
from kibitz.scrabble.solver.prover import USUAL_MEMORY, Prover
from kibitz.scrabble.solver.results import EndgameMove
from kibitz.scrabble.solver.solve import leave_worth, situation
from kibitz.scrabble.solver.states import MoveMaker, WorldState
from kibitz.scrabble.solver.trials import SearchContext

# Shares of a turn's budget. A solver's unit of work takes about ten times as long as a deal.
_FOR_THE_BEST, _FOR_A_MOVE, _FOR_THE_LIST, _FOR_THE_VERDICT = 0.07, 0.04, 0.005, 0.2
_FOR_A_PREENDGAME = 0.1
_LEAST_WORK = 30


def endgame(
    problem: Problem, played: Candidate, phony: Candidate | None, budget: Budget, task: Task
) -> Finding:
    info, unseen = situation(problem)
    state = WorldState(info.board, info.rack, unseen.known, info.passes)
    with Prover(problem.engine, USUAL_MEMORY, None, task) as prover:

        def value_of(move: Candidate) -> EndgameMove:
            _allow(prover, budget, _FOR_A_MOVE)
            return valued(prover, state, info.spread, move.play)[0]

        def ranked(count: int, share: float) -> list[EndgameMove]:
            _allow(prover, budget, share)
            return EndgameSolver(prover, state, info.spread, count).solve().moves

        stands = value_of(phony) if phony else None
        [top] = ranked(1, _FOR_THE_BEST)
        mine = top if top.move == played.move.text else value_of(played)
        known = {x.move: x for x in (*ranked(LISTED + 1, _FOR_THE_LIST), top, mine)}
        if stands:  # the list may have a word that was challenged off
            known.pop(stands.move, None)
        rival = top if top.move in known else max(known.values(), key=lambda x: x.value)
        cost = ProvedCost(prover, state, info.spread, mine, rival, top)
        _allow(prover, budget, _FOR_THE_VERDICT)
        cost.settle()
    mine, rival = cost.mine, cost.mine if cost.rival.move == cost.mine.move else cost.rival
    known |= {x.move: x for x in (rival, mine)}
    best = max(mine, rival, key=lambda x: x.value)
    rest = sorted((x for x in known.values() if x is not best), key=lambda x: -x.value)

    def outcome(gain: int) -> float:
        return share_of(info.spread + gain)

    def option(x: EndgameMove) -> Option:
        value = min(x.value, best.value)
        leave = _leave(prover.maker, info.rack, x.move)
        return Option(x.move, x.score, leave, outcome(value), value)

    return Finding(
        "endgame",
        verdict_of(cost.is_over, cost.is_under, best is mine),
        tuple(map(option, [best, *rest][:LISTED])),
        outcome(mine.value),
        outcome(best.value) - outcome(mine.value),
        best.value - mine.value,
        cost.wins,
        cost.points,
        ("endgame lost" if cost.wins[0] else "endgame points") if cost.is_over else None,
        outcome(stands.value) if stands else None,
    )


def _allow(prover: Prover, budget: Budget, share: float) -> None:
    """So much of its work, and if it is on the clock, half of the time that is left."""
    part = budget.share(0.5)._replace(deals=max(share * budget.deals, _LEAST_WORK))
    prover.limit(*part.for_a_solver(prover.task))


def preendgame(problem: Problem, played: Candidate, budget: Budget, task: Task) -> Finding | None:
    """None unless it is proved that another move wins more often, or that none does."""
    info, unseen = situation(problem)
    with Prover(problem.engine, USUAL_MEMORY, None, task) as prover:
        maker, context = prover.maker, SearchContext(prover, RACK_SIZE, leave_worth(problem.engine))
        _allow(prover, budget, _FOR_A_PREENDGAME)
        answer = PreEndgameSolver(context, info, unseen, 1).solve(False)
        leader = maker.read(answer.moves[0].move, answer.moves[0].score)
        field = list(dict.fromkeys([played.play, leader]))
        _allow(prover, budget, _FOR_A_PREENDGAME)
        moves = PreEndgameSolver(context, info, unseen, None, only=field).solve(True).moves
    mine = next(x for x in moves if x.move == played.move.text)
    best = max(mine, *moves, key=lambda x: x.low)
    ceiling = answer.win if answer.proved else 1
    # A move that leaves tiles in the bag has only a guarantee, and may do better.
    if not mine.guaranteed and best.low - mine.high >= WIN_LINE:
        kind = "pre-endgame"
        interval = best.low - mine.high, best.high - mine.low
    elif mine.low >= ceiling:
        best = moves[0] if moves[0].low >= ceiling else mine
        kind, interval = None, (0.0, 0.0)
    else:
        return None
    points, exact = 0.0, None
    if best.spread is not None and mine.spread is not None:
        points = max(best.spread - mine.spread, 0)
        exact = (points, points) if best.spread_proved and mine.spread_proved else None
    if not kind and exact and points >= POINTS_LINE:
        kind = "endgame points"
    if kind and not _leave(maker, info.rack, best.move) and played.leave:
        kind = "missed bingo"
    options = tuple(
        Option(x.move, x.score, _leave(maker, info.rack, x.move), x.win, x.spread)
        for x in sorted(moves, key=lambda x: x is not best)
    )
    verdict = verdict_of(bool(kind), True, best is mine)
    costs = best.win - mine.win, points, interval, exact
    return Finding("preendgame", verdict, options, mine.win, *costs, kind)


def with_points(proved: Finding, simulated: Finding) -> Finding:
    """The result is certain, so a simulation has looked through more moves for points alone."""
    first, *rest = simulated.best
    best = replace(first, win=proved.win), *(replace(x, win=min(x.win, proved.win)) for x in rest)
    kind = simulated.mistake
    return proved._replace(
        verdict=simulated.verdict,
        best=best,
        equity_cost=simulated.equity_cost,
        equity_cost_interval=simulated.equity_cost_interval,
        mistake=kind if kind in (None, "missed bingo") else "endgame points",
    )


def _leave(maker: MoveMaker, rack: bytes, move: str) -> str:
    return maker.tiles(without(rack, maker.read(move, 0).used))
