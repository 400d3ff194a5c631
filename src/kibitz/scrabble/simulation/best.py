"""One answer: pick the method that suits a position and the time."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import Problem, pose_playable
from kibitz.scrabble.engine.turns.evaluator import Evaluator
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.budget import Budget, budget_for
from kibitz.scrabble.simulation.inference import Inference, opponent_racks, racks_in, sure_tiles
from kibitz.scrabble.simulation.results import Choice, Simulation
from kibitz.scrabble.simulation.rollouts import Holdings
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.valuation import Model, Valuation, valuation_for
from kibitz.scrabble.solver.preendgames import ALWAYS_PROVED, PreEndgameSolver
from kibitz.scrabble.solver.prover import USUAL_MEMORY, Prover
from kibitz.scrabble.solver.results import Endgame, PreEndgame
from kibitz.scrabble.solver.solve import Limits, leave_worth, situation, solution
from kibitz.scrabble.solver.trials import SearchContext

USUAL_TIME = 5.0
_SEEDED_ROLLOUTS = 10_000  # in place of that time, so that the run repeats
_LEAST_FOR_A_PROOF = 0.19  # seconds
_PROOFS_SHARE, _PLAYERS_SHARE = 0.8, 0.3  # of the time; if no proof comes, the rest is simulated
_CAREFUL = Policy(sureness=3, first_look=16, least=2000)  # so that its chance is worth stating
_QUICK = Policy(sureness=2.4, first_look=12, least=0)
_PLAYING = Policy(sureness=3, first_look=6, least=0)


class _Phase(NamedTuple):
    """How to spend one second. Late rollouts are slow, until the same endgames begin to recur."""

    most_in_the_bag: float
    candidates: int
    tolerance: float  # of a player; see `Race.drop`


_PHASES = (_Phase(3, 120, 3e-5), _Phase(14, 42, 1e-4), _Phase(math.inf, 32, 3.5e-5))
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 8, 200
_OUTCOMES = {"win": 1.0, "tie": 0.5, "loss": 0.0, None: None}


def best(
    position: Position | str,
    engine: Engine | None = None,
    *,
    time: float | None = None,
    rollouts: int | None = None,
    opponent: Inference | str | None = None,
    last: Move | str | None = None,
    model: Model | None = None,
    evaluator: Evaluator | None = None,
    seed: int | None = None,
    threads: int | None = None,
    update: Callable[[Choice], None] | None = None,
    stop: Callable[[], bool] = bool,
) -> Choice:
    """The move most likely to win. It takes `time` seconds, 5 by default, or less once it is sure.

    `rollouts` limits the work instead, the solvers' too. A run with a `seed` and no `time` is
    always limited by work, and repeats. The rest is as for `simulate`.
    """
    repeats = seed is not None and time is None
    if time is None and rollouts is None:
        time, rollouts = (None, _SEEDED_ROLLOUTS) if repeats else (USUAL_TIME, None)
    budget = budget_for(time, rollouts)
    problem = pose_playable(position, engine, sure_tiles(opponent), last)
    valuation, notes = valuation_for(problem.engine, model, evaluator)
    chooser, seed = Chooser(valuation), fresh_seed() if seed is None else seed

    def search(task: Task) -> Choice:
        # What a solver's threads find first depends on their timing.
        if choice := chooser.solve(problem, budget, replace(task, threads=1) if repeats else task):
            return choice
        racks = racks_in(time, budget.deals)
        holdings, more = opponent_racks(problem, opponent, racks, seed, task.quiet())
        noted = replace(problem, notes=(*problem.notes, *notes, *more))
        return chooser.simulate(noted, holdings, budget, seed, task)

    return Task(thread_count(threads), update=update, stop=stop).run(search)


@dataclass(frozen=True)
class Chooser:
    valuation: Valuation
    plies: int = 2
    candidates: int | None = None  # None goes by the budget
    is_playing: bool = False  # so that only the move matters, and not a chance or a proof

    def solve(self, problem: Problem, budget: Budget, task: Task) -> Choice | None:
        """None if it is better to simulate. With an empty bag, there is nothing to simulate."""
        bag, missing = problem.knowledge.bag, problem.knowledge.missing
        if not bag:
            seconds, task = budget.for_a_solver(task.converting(_solved))
            return _solved(solution(problem, Limits(seconds, top=1), task))
        if missing or bag > ALWAYS_PROVED or budget.seconds < _LEAST_FOR_A_PROOF:
            return None
        return self._prove(problem, budget, task)

    def _prove(self, problem: Problem, budget: Budget, task: Task) -> Choice | None:
        """A player takes only a sure win, as a proof knows nothing of what inference has found."""

        def choice(answer: PreEndgame) -> Choice:
            return _solved(replace(answer, notes=list(problem.notes)))

        with Prover(problem.engine, USUAL_MEMORY, None, task.converting(choice)) as prover:
            context = SearchContext(prover, RACK_SIZE, leave_worth(problem.engine))
            solver = PreEndgameSolver(context, *situation(problem), 1)
            share = _PLAYERS_SHARE if self.is_playing else _PROOFS_SHARE
            prover.limit(*budget.share(share).for_a_solver(task))
            answer = solver.find_a_sure_win() if self.is_playing else solver.solve(False)
            if answer.proved and (answer.win == 1 or not self.is_playing):
                prover.limit(*budget.for_a_solver(task))
                answer = solver.solve(True)
            elif not task.stop():
                return None
        return choice(answer)

    def simulate(
        self, problem: Problem, holdings: Holdings, budget: Budget, seed: int, task: Task
    ) -> Choice:
        seconds = max(budget.seconds, 0.001)
        phase = next(x for x in _PHASES if problem.knowledge.bag <= x.most_in_the_bag)
        width = max(min(phase.candidates * seconds**0.3, _MOST_CANDIDATES), _FEWEST_CANDIDATES)
        moves = self.valuation.candidates(problem, self.candidates or round(width))
        policy = _CAREFUL if seconds > 0.5 else _QUICK
        if self.is_playing:
            policy = _PLAYING._replace(tolerance=phase.tolerance / math.sqrt(seconds))
        with self.valuation.runner(problem, moves, holdings, seed) as runner:
            simulator = Simulator(runner, self.plies, policy)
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
