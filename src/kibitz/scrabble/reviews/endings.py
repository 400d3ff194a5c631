"""Judge a turn near the end with the solvers. What they have not proved must be plain to count."""

from typing import NamedTuple

from kibitz.core.chances import share_of
from kibitz.core.tasks.executors import Stop
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.reviews.results import Method, Option
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.best import Budget
from kibitz.scrabble.simulation.rolling import Candidate
from kibitz.scrabble.solver.endgames import EndgameSolver
from kibitz.scrabble.solver.guarantees import Table
from kibitz.scrabble.solver.preendgames import PreEndgameSolver
from kibitz.scrabble.solver.prover import USUAL_MEMORY, Prover
from kibitz.scrabble.solver.solve import leave_worth, situation
from kibitz.scrabble.solver.spots import Moving, Spot

LISTED = 3
_PLAIN_POINTS, _PLAIN_WIN = 8, 0.2


class Verdict(NamedTuple):
    method: Method
    best: list[Option]
    win: float  # of the move that was made
    win_cost: float
    equity_cost: float
    mistake: str | None


def endgame(
    engine: Engine, position: Position, played: Candidate, budget: Budget, threads: int, stop: Stop
) -> Verdict:
    scene, unseen = situation(position)
    spot = Spot(scene.board, scene.rack, unseen.pool, scene.passes)
    with Prover(engine, threads, USUAL_MEMORY, None, stop) as prover:
        value, following = prover.moving.after(spot, played.play)
        proved = True
        if following:
            prover.limit(*budget.share(0.5).for_a_solver(stop))
            reply = EndgameSolver(prover, following, -scene.spread - value, 1).solve(None, False)
            value, proved = value - reply.value, reply.proved
        prover.limit(*budget.for_a_solver(stop))
        answer = EndgameSolver(prover, spot, scene.spread, LISTED).solve(None, False)

    def outcome(gain: int) -> float:
        return share_of(scene.spread + gain)

    cost = max(answer.value - value, 0) * (answer.moves[0].move != played.move.text)
    cost *= (proved and answer.proved) or cost >= _PLAIN_POINTS
    win_cost = outcome(value + cost) - outcome(value)
    kind = "endgame lost" if win_cost else "endgame points" if cost else None
    options = [
        Option(
            x.move, x.score, _leave(prover.moving, scene.rack, x.move), outcome(x.value), x.value
        )
        for x in answer.moves
    ]
    return Verdict("endgame", options, outcome(value), win_cost, cost, kind)


def preendgame(
    engine: Engine, position: Position, played: Candidate, budget: Budget, threads: int, stop: Stop
) -> Verdict:
    """First find the best. Then look closer at those, the best by equity, and the move made."""
    scene, unseen = situation(position)
    with Prover(engine, threads, USUAL_MEMORY, None, stop) as prover:
        moving, table = prover.moving, Table(prover, RACK_SIZE, leave_worth(engine))
        prover.limit(*budget.share(0.5).for_a_solver(stop))
        leaders = PreEndgameSolver(table, scene, unseen, LISTED - 1).solve(False).moves
        field = [played.play, *(moving.read(x.move, x.score) for x in leaders)]
        field = list(dict.fromkeys(field + table.plays(scene.board, scene.rack)[:1]))
        prover.limit(*budget.for_a_solver(stop))
        moves = PreEndgameSolver(table, scene, unseen, None, only=field).solve(True).moves
    best, mine = moves[0], next(x for x in moves if x.move == played.move.text)
    # A move that leaves tiles has only a chance that it can guarantee, and may do better.
    exact = best.proved and mine.proved and not mine.guaranteed
    win_cost = best.win - mine.win if exact or best.win - mine.win >= _PLAIN_WIN else 0
    points = 0.0
    if best.spread is not None and mine.spread is not None:
        points = max(best.spread - mine.spread, 0) * (
            best.spread - mine.spread >= _PLAIN_POINTS or win_cost > 0
        )
    elif mine.guaranteed and best.win == mine.win in (0, 1):
        points = max(
            table.equity(scene.rack, moving.read(best.move, best.score)) - played.move.equity, 0
        )
        points *= points >= 2 * _PLAIN_POINTS
    kind = "pre-endgame" if win_cost else "endgame points" if points else None
    if kind and not _leave(moving, scene.rack, best.move) and played.leave:
        kind = "missed bingo"
    options = [
        Option(x.move, x.score, _leave(moving, scene.rack, x.move), x.win, x.spread)
        for x in moves[:LISTED]
    ]
    return Verdict("preendgame", options, mine.win, win_cost, points, kind)


def _leave(moving: Moving, rack: bytes, move: str) -> str:
    return moving.tiles(without(rack, moving.read(move, 0).used))
