"""Check what is asked, choose the candidates, and simulate them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from kibitz.core.errors import InputError, whole_number
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import Problem, pose_playable
from kibitz.scrabble.engine.turns.evaluator import Evaluator
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.simulation.budget import Budget, budget_for
from kibitz.scrabble.simulation.inference import Inference, opponent_racks, racks_in, sure_tiles
from kibitz.scrabble.simulation.named import named_phonies, valid_move, with_phonies
from kibitz.scrabble.simulation.replies import replies_to
from kibitz.scrabble.simulation.results import SimulatedMove, Simulation
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.valuation import Model, Valuation, valuation_for

USUAL_TOP = 15
MOST_CANDIDATES, MOST_PLIES = 500, 30
_POLICY = Policy(sureness=3, first_look=64, least=math.inf, keep=2)
_REPLY_DEALS = 2000
_VALID_SHARE = 0.7  # of the time, if there are phonies to value too
_NO_BAG = "The bag is empty, so each move has one rollout; `solve` is exact."


def simulate(
    position: Position | str,
    engine: Engine | None = None,
    *,
    moves: Iterable[Move | str] = (),
    phonies: Iterable[Move | str] = (),
    top: int | None = None,
    plies: int = 2,
    rollouts: int | None = None,
    time: float | None = None,
    opponent: Inference | str | None = None,
    last: Move | str | None = None,
    replies: bool = False,
    model: Model | None = None,
    evaluator: Evaluator | None = None,
    seed: int | None = None,
    threads: int | None = None,
    update: Callable[[Simulation], None] | None = None,
    stop: Callable[[], bool] = bool,
) -> Simulation:
    """Rank the given `moves`, and the `top` likeliest, by their chance of winning.

    Each of the `phonies` is ranked twice: if it stands, and if it is challenged off.
    Each move gets up to `rollouts`, or the run takes `time` seconds. `opponent` is tiles that the
    opponent is known to hold, or an `Inference`; the position's second rack is ignored. The rack is
    inferred from the `last` move, by default the CGP's `lm`. An `evaluator` of your own chooses the
    `top` moves and ends the rollouts, in place of the `model`. `update` and `stop` are
    as for `solve`, and so is Ctrl-C.
    """
    budget = budget_for(time, rollouts)
    problem = pose_playable(position, engine, sure_tiles(opponent), last)
    whole_number("plies", plies, 1, MOST_PLIES)
    valuation, notes = valuation_for(problem.engine, model, evaluator)
    seed, listed = fresh_seed() if seed is None else seed, _listed(problem, moves, top, valuation)
    risks = named_phonies(problem, phonies)
    if not problem.knowledge.bag + problem.knowledge.missing:
        notes.append(_NO_BAG)

    def search(task: Task) -> Simulation:
        racks = racks_in(time, budget.deals)
        holdings, more = opponent_racks(problem, opponent, racks, seed, task.quiet())
        noted = replace(problem, notes=(*problem.notes, *notes, *more))

        def raced(field: list[Move], policy: Policy, budget: Budget, task: Task) -> Simulation:
            with valuation.runner(noted, field, holdings, seed) as runner:

                def replied(move: SimulatedMove) -> SimulatedMove:
                    index = [x.text for x in field].index(move.move)
                    found = None if task.stop() else replies_to(runner, index, _REPLY_DEALS)
                    return replace(move, replies=found)

                simulator = Simulator(runner, plies, policy)
                simulator.run(budget, task)
                final = simulator.report()
                return replace(final, moves=list(map(replied, final.moves))) if replies else final

        if not risks:
            return raced(listed, _POLICY, budget, task)
        # They race apart, or a strong phony would knock the valid moves out unranked.
        valid = raced(
            listed, _POLICY, budget.share(_VALID_SHARE)._replace(deals=budget.deals), task
        )
        best = next(x for x in listed if x.text == valid.moves[0].move)
        field = {x.text: x for x in (best, *(y.stands for y in risks), risks[0].off)}
        risked = raced(
            list(field.values()), _POLICY._replace(keep=len(field)), budget, task.quiet()
        )
        return with_phonies(valid, risks, risked, best)

    return Task(thread_count(threads), update=update, stop=stop).run(search)


def _listed(
    problem: Problem, moves: Iterable[Move | str], top: int | None, valuation: Valuation
) -> list[Move]:
    found = {}
    for move in [moves] if isinstance(moves, str | Move) else moves:
        named = valid_move(problem, move)
        found[named.text] = named
    if top is not None or not found:
        count = whole_number("top", USUAL_TOP if top is None else top, 1, MOST_CANDIDATES)
        found |= {move.text: move for move in valuation.candidates(problem, count)}
    if len(found) > MOST_CANDIDATES + 1:
        raise InputError(f"{len(found):,} candidates are too many; the limit is {MOST_CANDIDATES}")
    return list(found.values())
