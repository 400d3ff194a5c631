"""One answer: pick the method that suits a position and the time."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from kibitz.core.io.files import PathLike
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import Problem, pose_playable
from kibitz.scrabble.engine.turns.evaluator import Evaluator
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.simulation.budget import Budget, budget_for
from kibitz.scrabble.simulation.evaluated import favoured_moves, horizon_of, model_beside
from kibitz.scrabble.simulation.inference import Inference, opponent_racks, racks_in, sure_tiles
from kibitz.scrabble.simulation.results import Choice, Simulation
from kibitz.scrabble.simulation.rollouts import Holdings, RolloutRunner
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.wins import WinModel
from kibitz.scrabble.solver.results import Endgame, PreEndgame
from kibitz.scrabble.solver.solve import Limits, solution

USUAL_TIME = 5.0
# By the tiles in the bag, the fewest seconds in which a solver chooses better than a simulation.
_SOLVING_TIME = (0, 0.02, 0.1, 0.15, 2, 2, 2)
_LATE = 14  # tiles in the bag, from which static equity is a poor guide
_CAREFUL = Policy(sureness=3, first_look=64, least=2000)  # so that its chance is worth stating
_QUICK = Policy(sureness=2.4, first_look=24, least=0)
_OUTCOMES = {"win": 1.0, "tie": 0.5, "loss": 0.0, None: None}


def best(
    position: Position | str,
    engine: Engine | None = None,
    *,
    time: float | None = None,
    rollouts: int | None = None,
    opponent: Inference | str | None = None,
    last: Move | str | None = None,
    model: WinModel | PathLike | None = None,
    evaluator: Evaluator | None = None,
    seed: int | None = None,
    threads: int | None = None,
    update: Callable[[Choice], None] | None = None,
    stop: Callable[[], bool] = bool,
) -> Choice:
    """The move most likely to win. It takes `time` seconds, 5 by default, or less once it is sure.

    `rollouts` limits the work instead, the solvers' too. The rest is as for `simulate`.
    """
    time = USUAL_TIME if time is None and rollouts is None else time
    budget = budget_for(time, rollouts)
    problem = pose_playable(position, engine, sure_tiles(opponent), last)
    model, notes = model_beside(evaluator, problem.engine, model)
    chooser, seed = Chooser(model, evaluator=evaluator), fresh_seed() if seed is None else seed

    def search(task: Task) -> Choice:
        if chooser.solves(problem, budget):
            return chooser.solve(problem, budget, task)
        racks = racks_in(time, budget.deals)
        holdings, more = opponent_racks(problem, opponent, racks, seed, task.quiet())
        noted = replace(problem, notes=(*problem.notes, *notes, *more))
        return chooser.simulate(noted, holdings, budget, seed, task)

    return Task(thread_count(threads), update=update, stop=stop).run(search)


@dataclass(frozen=True)
class Chooser:
    model: WinModel
    plies: int = 2
    candidates: int | None = None  # None goes by the budget
    evaluator: Evaluator | None = None

    def solves(self, problem: Problem, budget: Budget) -> bool:
        """Whether a solver would choose better. None searches exchanges, or a rack's unknown tiles;
        but with an empty bag there is nothing to simulate."""
        bag, missing = problem.knowledge.bag, problem.knowledge.missing
        if bag and (missing or bag >= problem.rules.exchange_limit):
            return False
        return bag < len(_SOLVING_TIME) and budget.seconds >= _SOLVING_TIME[bag]

    def solve(self, problem: Problem, budget: Budget, task: Task) -> Choice:
        seconds, task = budget.for_a_solver(task.converting(_solved))
        return _solved(solution(problem, Limits(seconds, top=1), task))

    def simulate(
        self, problem: Problem, holdings: Holdings, budget: Budget, seed: int, task: Task
    ) -> Choice:
        seconds = budget.seconds
        width = min(32 * seconds**0.3, 100) * (2 if problem.knowledge.bag <= _LATE else 1)
        moves = favoured_moves(problem, self.candidates or max(round(width), 8), self.evaluator)
        horizon = horizon_of(self.evaluator, problem)
        with RolloutRunner(problem, moves, holdings, self.model, seed, horizon) as runner:
            simulator = Simulator(runner, self.plies, _CAREFUL if seconds > 0.5 else _QUICK)
            simulator.run(budget, task.converting(_simulated))
            return _simulated(simulator.report())


def _simulated(answer: Simulation) -> Choice:
    first, sureness = answer.moves[0], answer.confidence
    return Choice(
        first.move, first.score, "simulation", first.win, False, sureness, answer, answer.notes
    )


def _solved(answer: Endgame | PreEndgame) -> Choice:
    move, score = answer.moves[0].move, answer.moves[0].score
    proof = answer.proved, 1.0 if answer.proved else None
    if isinstance(answer, Endgame):
        win = _OUTCOMES[answer.outcome]
        return Choice(move, score, "endgame", win, *proof, answer, answer.notes)
    return Choice(move, score, "preendgame", answer.win, *proof, answer, answer.notes)
