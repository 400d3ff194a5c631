import pytest

from kibitz.core.chances import share_of
from kibitz.core.tasks.task import Task
from kibitz.scrabble import GameRecord
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.reviews.judging.proved_cost import ProvedCost
from kibitz.scrabble.solver.endgames import EndgameSolver
from kibitz.scrabble.solver.prover import LEAST_MEMORY, Prover
from kibitz.scrabble.solver.results import EndgameMove
from kibitz.scrabble.solver.solve import situation
from kibitz.scrabble.solver.states import WorldState


@pytest.mark.parametrize("error", [-9, -2, 0, 3, 20])
def test_a_wrong_estimate_never_gives_a_wrong_verdict(engine, error):
    info, unseen = situation(pose_playable(GameRecord("docs/sample.gcg").position(24), engine))
    state = WorldState(info.board, info.rack, unseen.known, info.passes)

    def guessed(move, error):
        return EndgameMove(move.move, move.score, move.value + error, False, None, None)

    with Prover(engine, LEAST_MEMORY, None, Task(threads=1)) as prover:
        best, *others = EndgameSolver(prover, state, 0, 6).solve().moves
        for mine in others:
            for spread in 300, -mine.value:
                top, gap = guessed(best, -error), best.value - mine.value
                lost = share_of(spread + best.value) - share_of(spread + mine.value)
                cost = ProvedCost(prover, state, spread, guessed(mine, error), top, top)
                assert not (cost.is_over or cost.is_under or cost.points)
                cost.settle()
                is_mistake = gap >= 4 or lost > 0
                assert not (cost.is_under if is_mistake else cost.is_over)
                assert error or cost.is_over or cost.is_under
                assert cost.wins[0] <= lost <= cost.wins[1]
                assert not cost.points or cost.points[0] <= gap <= cost.points[1]
