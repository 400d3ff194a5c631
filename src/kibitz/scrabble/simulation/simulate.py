"""Check what is asked, choose the candidates, and report a simulation."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from time import monotonic

from kibitz.core.chances import Z95
from kibitz.core.errors import InputError, duration, quoted, whole_number
from kibitz.core.io.files import PathLike
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.interrupts import interruptible
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import now_and_then
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine, suited
from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.move import Move, move_of
from kibitz.scrabble.position.position import Position, check_playable, record_of
from kibitz.scrabble.simulation.inference import Inference, looking_back
from kibitz.scrabble.simulation.race import confidence
from kibitz.scrabble.simulation.replies import replies_to
from kibitz.scrabble.simulation.results import SimulatedMove, Simulation
from kibitz.scrabble.simulation.rolling import Rolling, candidate, likely_moves
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.wins import WinModel, model_for
from kibitz.scrabble.solver.solve import leave_worth
from kibitz.scrabble.solver.spots import Moving

USUAL_TOP, USUAL_ROLLOUTS = 15, 5000
MOST_CANDIDATES, MOST_PLIES, MOST_ROLLOUTS = 500, 30, 10**12
_POLICY = Policy(sureness=3, first_look=64, least=math.inf, keep=2)
_REPLY_DEALS = 2000


def simulate(
    position: Position | str,
    engine: Engine | None = None,
    *,
    moves: Iterable[Move | str] = (),
    top: int | None = None,
    plies: int = 2,
    rollouts: int | None = None,
    time: float | None = None,
    opponent: Inference | str | None = None,
    last: Move | str | None = None,
    replies: bool = False,
    model: WinModel | PathLike | None = None,
    seed: int | None = None,
    threads: int | None = None,
    update: Callable[[Simulation], None] | None = None,
    stop: Callable[[], bool] = bool,
) -> Simulation:
    """Rank the given `moves`, and the `top` best by static equity, by their chance of winning.

    Each gets up to `rollouts`, or the run takes `time` seconds. `opponent` is tiles that the
    opponent is known to hold, or an `Inference`; the position's second rack is ignored. The rack is
    inferred from the `last` move, by default the CGP's `lm`. `update` and `stop` are as for
    `solve`, and so is Ctrl-C.
    """
    began = monotonic()
    engine, position = suited(engine or Engine(), position)
    check_playable(position)
    deadline = math.inf if time is None else began + duration("the time", time)
    limit = deals_for(rollouts, time)
    whole_number("plies", plies, 1, MOST_PLIES)
    seed, threads = fresh_seed() if seed is None else seed, thread_count(threads)
    model, notes = model_for(engine, model)
    moving, given = Moving(position.rules), position

    def search(stop: Stop) -> Simulation:
        position, holdings, more = looking_back(
            engine, given, opponent, last, time or math.inf, seed=seed, threads=threads, stop=stop
        )
        notes.extend(more)
        if not position.bag_size:
            notes.append("The bag is empty, so each move has one rollout; `solve` is exact.")
        listed = [candidate(x, position, moving) for x in _listed(engine, position, moves, top)]
        with Rolling(engine, position, listed, holdings, model, seed) as rolling:
            simulator = Simulator(rolling, plies, _POLICY)

            def answer() -> Simulation:
                return report(simulator, rolling, plies, seed, notes)

            def replied(move: SimulatedMove) -> SimulatedMove:
                index = [x.move.text for x in listed].index(move.move)
                found = None if stop() else replies_to(rolling, moving, index, _REPLY_DEALS)
                return replace(move, replies=found)

            tell = now_and_then(update, answer)
            simulator.run(limit, threads, lambda: stop() or monotonic() > deadline, tell)
            final = answer()
            return replace(final, moves=list(map(replied, final.moves))) if replies else final

    return interruptible(search, stop)


def deals_for(rollouts: int | None, time: float | None) -> float:
    if rollouts is None:
        return USUAL_ROLLOUTS if time is None else math.inf
    return whole_number("rollouts", rollouts, 1, MOST_ROLLOUTS)


def report(
    simulator: Simulator, rolling: Rolling, plies: int, seed: int, notes: list[str]
) -> Simulation:
    standings, moves = simulator.race.standings(), []
    for each in standings:
        move = rolling.candidates[each.candidate].move
        margin = Z95 * each.error if each.rollouts else 1
        win, low, high = (min(max(each.win + x, 0.0), 1.0) for x in (0, -margin, margin))
        dropped = each.rollouts < simulator.race.rollouts
        beaten = dropped or simulator.race.is_beaten(each, standings[0])
        static = move.text, move.score, move.leave, move.equity
        moves.append(
            SimulatedMove(*static, each.equity, win, low, high, each.rollouts, beaten, None)
        )
    return Simulation(moves, confidence(standings), plies, seed, notes)


def checked_move(engine: Engine, position: Position, move: Move | str) -> Move:
    """A move as the engine lists it, whether or not its words are good."""
    outcome = referee.judge(str(move), record_of(position), position.rules)
    worth = leave_worth(engine)(outcome.leave) if position.bag_size else 0
    play = Moving(position.rules).read(outcome.text, outcome.score)
    return move_of(play, outcome.score + worth, record_of(position), position.rules)


def _listed(
    engine: Engine, position: Position, moves: Iterable[Move | str], top: int | None
) -> list[Move]:
    found = {}
    for move in [moves] if isinstance(moves, str | Move) else moves:
        if phonies := engine.score(position, move).invalid:
            words = ", ".join(phonies)
            raise IllegalMoveError(f"move {quoted(str(move))}: not in the word list: {words}")
        named = checked_move(engine, position, move)
        found[named.text] = named
    if top is not None or not found:
        count = whole_number("top", USUAL_TOP if top is None else top, 1, MOST_CANDIDATES)
        found |= {move.text: move for move in likely_moves(engine, position, count)}
    if len(found) > MOST_CANDIDATES + 1:
        raise InputError(f"{len(found):,} candidates are too many; the limit is {MOST_CANDIDATES}")
    return list(found.values())
