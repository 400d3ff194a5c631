"""One answer: pick the method that suits a position and the time."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from time import monotonic
from typing import NamedTuple

from kibitz.core.errors import duration
from kibitz.core.io.files import PathLike
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.interrupts import interruptible
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import now_and_then
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine, suited
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position, check_playable, position_of, record_of
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.inference import Inference, looking_back
from kibitz.scrabble.simulation.results import Choice, Simulation
from kibitz.scrabble.simulation.rolling import Holdings, Rolling, candidate, likely_moves
from kibitz.scrabble.simulation.simulate import deals_for, report
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.wins import WinModel, model_for
from kibitz.scrabble.solver.results import Endgame, PreEndgame
from kibitz.scrabble.solver.solve import solve
from kibitz.scrabble.solver.spots import Moving

USUAL_TIME = 5.0
# By the tiles in the bag, the fewest seconds in which a solver chooses better than a simulation.
_SOLVING_TIME = (0, 0.02, 0.1, 0.15, 2, 2, 2)
_LATE = 14  # tiles in the bag, from which static equity is a poor guide
_CAREFUL = Policy(sureness=3, first_look=64, least=2000)  # so that its chance is worth stating
_QUICK = Policy(sureness=2.4, first_look=24, least=0)
_DEALS_A_SECOND, _POLLS_A_DEAL = 10_000, 1
_SOLVERS_MARGIN = 0.008  # seconds, to put an answer in order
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
    seed: int | None = None,
    threads: int | None = None,
    update: Callable[[Choice], None] | None = None,
    stop: Callable[[], bool] = bool,
) -> Choice:
    """The move most likely to win. It takes `time` seconds, 5 by default, or less once it is sure.

    `rollouts` limits the work instead, the solvers' too. The rest is as for `simulate`.
    """
    began = monotonic()
    engine, position = suited(engine or Engine(), position)
    check_playable(position)
    time = USUAL_TIME if time is None and rollouts is None else time
    deadline = math.inf if time is None else began + duration("the time", time)
    model, notes = model_for(engine, model)
    budget, threads = Budget(deadline, deals_for(rollouts, time)), thread_count(threads)
    seed = fresh_seed() if seed is None else seed

    def search(stop: Stop) -> Choice:
        now, holdings, more = looking_back(
            engine,
            position,
            opponent,
            last,
            time or math.inf,
            seed=seed,
            threads=threads,
            stop=stop,
        )
        chooser = Chooser(engine, model, threads, notes=notes + more)
        return chooser.choose(now, holdings, budget, seed, update, stop)

    return interruptible(search, stop)


class Budget(NamedTuple):
    deadline: float
    deals: float  # for each candidate

    @property
    def seconds(self) -> float:
        """A number of deals counts as the time that they roughly take."""
        return max(min(self.deadline - monotonic(), self.deals / _DEALS_A_SECOND), 0)

    @property
    def is_spent(self) -> bool:
        return monotonic() > self.deadline

    def share(self, part: float) -> "Budget":
        """Of what is left."""
        now = monotonic()
        return Budget(now + part * (self.deadline - now), part * self.deals)

    def for_a_solver(self, stop: Stop) -> tuple[float, Stop]:
        """Its time and its `stop`. A solver's work is counted by how often it asks to go on."""
        seconds, polls = min(max(self.deadline - monotonic() - _SOLVERS_MARGIN, 1e-6), 1e8), count()
        return seconds, lambda: stop() or next(polls) > _POLLS_A_DEAL * self.deals


@dataclass(frozen=True)
class Chooser:
    engine: Engine
    model: WinModel
    threads: int
    plies: int = 2
    candidates: int | None = None  # None goes by the budget
    solvers: bool = True
    notes: list[str] = field(default_factory=list)

    def solves(self, position: Position, budget: Budget) -> bool:
        bag = position.bag_size
        exchanges = bag >= max(position.rules.exchange_limit, 1)  # which no solver searches
        suits = bag < len(_SOLVING_TIME) and budget.seconds >= _SOLVING_TIME[bag]
        return self.solvers and suits and not exchanges

    def choose(
        self,
        position: Position,
        holdings: Holdings,
        budget: Budget,
        seed: int,
        update: Callable[[Choice], None] | None = None,
        stop: Stop = bool,
    ) -> Choice:
        if self.solves(position, budget):
            return self._solve(position, holdings, budget, update, stop)
        moving, seconds = Moving(position.rules), budget.seconds
        width = min(32 * seconds**0.3, 100) * (2 if position.bag_size <= _LATE else 1)
        moves = likely_moves(self.engine, position, self.candidates or max(round(width), 8))
        listed = [candidate(move, position, moving) for move in moves]
        with Rolling(self.engine, position, listed, holdings, self.model, seed) as rolling:
            simulator = Simulator(rolling, self.plies, _CAREFUL if seconds > 0.5 else _QUICK)

            def answer() -> Choice:
                return _simulated(report(simulator, rolling, self.plies, seed, self.notes))

            def ended() -> bool:
                return stop() or budget.is_spent

            simulator.run(budget.deals, self.threads, ended, now_and_then(update, answer))
            return answer()

    def _solve(
        self,
        position: Position,
        holdings: Holdings,
        budget: Budget,
        update: Callable[[Choice], None] | None,
        stop: Stop,
    ) -> Choice:
        """The solvers take only the tiles that the opponent is sure to hold."""
        record, sure = record_of(position), next(iter(holdings))
        seconds, stop = budget.for_a_solver(stop)
        for tiles in holdings:
            sure = without(sure, without(sure, tiles))
        known = record._replace(racks=(record.racks[0], bytes(sorted(sure))), operations="")
        return _solved(
            solve(
                position_of(known, position.rules),
                self.engine,
                time=seconds,
                top=1,
                threads=self.threads,
                update=update and (lambda answer: update(_solved(answer))),
                stop=stop,
            )
        )


def _simulated(answer: Simulation) -> Choice:
    first = answer.moves[0]
    return Choice(
        first.move,
        first.score,
        "simulation",
        first.win,
        False,
        answer.confidence,
        answer,
        answer.notes,
    )


def _solved(answer: Endgame | PreEndgame) -> Choice:
    move, score = answer.moves[0].move, answer.moves[0].score
    proof = answer.proved, 1.0 if answer.proved else None
    if isinstance(answer, Endgame):
        return Choice(move, score, "endgame", _OUTCOMES[answer.outcome], *proof, answer, [])
    return Choice(move, score, "preendgame", answer.win, *proof, answer, answer.notes)
