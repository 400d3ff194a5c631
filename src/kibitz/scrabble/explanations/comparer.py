"""Compare moves in one position, by the method that suits it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.explanations.facts.draws import draw_facts
from kibitz.scrabble.explanations.geometry import Laid
from kibitz.scrabble.explanations.pair import Pair, is_same
from kibitz.scrabble.explanations.results import Explanation
from kibitz.scrabble.explanations.sample import Gap, sampled
from kibitz.scrabble.explanations.verdicts import Proof, by_lines, by_rollouts
from kibitz.scrabble.position.move import Move, play_of
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.inference import USUAL_RACKS, Inference, opponent_racks
from kibitz.scrabble.simulation.named import checked_move
from kibitz.scrabble.simulation.race import Standing
from kibitz.scrabble.simulation.rollouts import Holdings
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.valuation import Valuation
from kibitz.scrabble.solver.endgames import EndgameSolver
from kibitz.scrabble.solver.named import valued
from kibitz.scrabble.solver.preendgames import ALWAYS_PROVED, PreEndgameSolver
from kibitz.scrabble.solver.prover import USUAL_MEMORY, Prover
from kibitz.scrabble.solver.results import Endgame, EndgameMove, PreEndgameMove, with_line
from kibitz.scrabble.solver.solve import leave_worth, situation
from kibitz.scrabble.solver.states import WorldState
from kibitz.scrabble.solver.trials import SearchContext

USUAL_DEALS = 8000  # at most
_RACKS_A_DEAL = 2  # that are weighed, to infer the opponent's
_CLEAR, _FINE = 4, 0.6  # standard errors of the gap in the chance; and one in points
_CANDIDATES = {3: 150, 14: 60, math.inf: 24}  # by the most tiles in the bag
_PREENDGAME_WORK = 8  # for each deal, as its solver asks to go on far more often than the other
_RACE, _RACE_SHARE = Policy(sureness=3, first_look=16, least=0, tolerance=2e-5), 0.4


class Comparer:
    """With `deals`, each comparison gets so many. Without, it stops once it is precise. A solver
    gets work in proportion, and one thread, so that it repeats."""

    def __init__(
        self,
        problem: Problem,
        valuation: Valuation,
        seed: int,
        task: Task,
        deals: int | None = None,
        opponent: Inference | str | None = None,
    ) -> None:
        self.problem, self._valuation, self._seed, self._task = problem, valuation, seed, task
        self._deals, self._is_fixed = deals or USUAL_DEALS, deals is not None
        self._opponent, self._notes = opponent, list[str]()
        self._proved: dict[str, EndgameMove] = {}  # with their lines
        bag, missing = problem.knowledge.bag, problem.knowledge.missing
        self.is_endgame = not bag + missing
        self.is_preendgame = not missing and 0 < bag <= ALWAYS_PROVED

    @cached_property
    def holdings(self) -> Holdings:
        racks, task = min(_RACKS_A_DEAL * self._deals, USUAL_RACKS), self._task.quiet()
        found, self._notes = opponent_racks(self.problem, self._opponent, racks, self._seed, task)
        return found

    def compare(self, first: Move, second: Move, title: str = "") -> Explanation:
        pair = Pair(self.problem, first, second, title)
        found = self._compared(pair)
        if is_same(self.problem, first, second):
            summary = "The two are the same move, so they cannot be told apart."
            return replace(found, better=None, summary=summary, reason=None, facts=())
        return found

    def _compared(self, pair: Pair) -> Explanation:
        if self.is_endgame:
            return by_lines(pair, list(map(self._line, pair.laid)), self._seed)
        proof = self._proof(pair) if self.is_preendgame else None
        holdings = {self.problem.knowledge.shown: 1.0} if proof else self.holdings
        enough = None if self._is_fixed else _is_precise
        sample = sampled(
            pair, self._valuation, holdings, self._seed, self._deals, self._task, enough
        )
        found = by_rollouts(sample, self._seed, proof)
        return replace(found, notes=[*found.notes, *self._notes])

    def best_besides(self, move: Move) -> Move | None:
        """None if there is no other move."""
        if self.is_endgame:
            for top in 1, 2:
                if others := self._besides(move, [x.move for x in self.solved(top).moves]):
                    return others[0]
            return None
        field = [x for x in self.candidates() if not is_same(self.problem, x, move)]
        if not field:
            return None
        best = field[self.raced(field, _RACE, _RACE_SHARE)[0].candidate]
        if self.is_preendgame:
            # The rollouts choose among moves that win equally often.
            leaders = {x.move: x for x in self.chances(top=2)}
            for other in self._besides(move, list(leaders))[:1]:
                [own] = [leaders[best.text]] if best.text in leaders else self.chances([best])
                best = other if leaders[other.text].win > own.win else best
        return best

    def candidates(self) -> list[Move]:
        count = next(n for most, n in _CANDIDATES.items() if self.problem.knowledge.bag <= most)
        return self._valuation.candidates(self.problem, count)

    def raced(self, field: Sequence[Move], policy: Policy, share: float) -> list[Standing]:
        """With a `share` of the deals."""
        with self._valuation.runner(self.problem, field, self.holdings, self._seed) as runner:
            simulator = Simulator(runner, 2, policy)
            simulator.run(Budget(math.inf, math.ceil(share * self._deals)), self._task.quiet())
            return simulator.race.standings()

    def solved(self, top: int) -> Endgame:
        with self._prover() as prover:
            found = EndgameSolver(prover, self._state, self.problem.spread, top).solve()
        self._proved |= {x.move: x for x in found.moves if x.proved and x.line}
        return found

    def chances(self, moves: Sequence[Move] = (), top: int | None = None) -> list[PreEndgameMove]:
        """Of these moves, or else of the `top` ones."""
        plays = [play_of(x, self.problem.rules) for x in moves]
        with self._prover() as prover:
            context = SearchContext(prover, RACK_SIZE, leave_worth(self.problem.engine))
            return (
                PreEndgameSolver(context, *situation(self.problem), top, plays).solve(False).moves
            )

    def _besides(self, move: Move, texts: Sequence[str]) -> list[Move]:
        moves = (checked_move(self.problem, x) for x in texts)
        return [x for x in moves if not is_same(self.problem, x, move)]

    @property
    def _state(self) -> WorldState:
        info, unseen = situation(self.problem)
        return WorldState(info.board, info.rack, unseen.known, info.passes)

    @contextmanager
    def _prover(self) -> Iterator[Prover]:
        work = self._deals * (_PREENDGAME_WORK if self.is_preendgame else 1)
        _, task = Budget(math.inf, work).for_a_solver(Task(stop=self._task.stop))
        with Prover(self.problem.engine, USUAL_MEMORY, None, task) as prover:
            yield prover

    def _line(self, laid: Laid) -> EndgameMove:
        if known := self._proved.get(laid.text):
            return known
        with self._prover() as prover:
            return with_line(*valued(prover, self._state, self.problem.spread, laid.play))

    def _proof(self, pair: Pair) -> Proof | None:
        """A move that leaves tiles in the bag may do better than it can guarantee, so its chance is
        known only if that is a sure win."""
        found = {x.move: x for x in self.chances(list({x.text: x for x in pair.moves}.values()))}
        first, second = moves = [found[x.text] for x in pair.laid]
        if not all(x.proved and (x.win == 1 or not x.guaranteed) for x in moves):
            return None
        if first.win == second.win:
            return Proof((first.win, second.win), ())

        def solver(state: WorldState, lead: int) -> Endgame:
            with self._prover() as prover:
                return EndgameSolver(prover, state, lead, 1).solve()

        facts = draw_facts(pair, moves, int(second.win > first.win), solver)
        return Proof((first.win, second.win), list(facts))


def _is_precise(win: Gap, equity: Gap) -> bool:
    return abs(win.mean) >= _CLEAR * win.error and equity.error <= max(_FINE, abs(equity.mean) / 20)
