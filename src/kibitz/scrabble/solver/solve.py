"""Check a position, and hand it to the solver that suits it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from kibitz.core.errors import InputError, duration, whole_number
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.engine import Engine, backend_of
from kibitz.scrabble.engine.leaves import POINT, open_table
from kibitz.scrabble.engine.problem import Problem, pose_playable
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.endgames import EndgameSolver
from kibitz.scrabble.solver.named import (
    named_plays,
    share_of_time,
    valued,
    with_chances,
    with_moves,
)
from kibitz.scrabble.solver.preendgames import ALWAYS_PROVED, PreEndgameSolver
from kibitz.scrabble.solver.prover import USUAL_MEMORY, Prover
from kibitz.scrabble.solver.results import Endgame, PreEndgame
from kibitz.scrabble.solver.states import WorldState
from kibitz.scrabble.solver.trials import InfoState, SearchContext
from kibitz.scrabble.solver.worlds import Unseen

FULLEST_BAG = 6
USUAL_TIME = 30  # seconds, for a position that may never be proved


class Limits(NamedTuple):
    time: float | None
    top: int | None
    win_only: bool = False
    memory: int = USUAL_MEMORY
    named: Sequence[Play] = ()  # moves to value, however bad


def solve(
    position: Position | str,
    engine: Engine | None = None,
    *,
    time: float | None = None,
    top: int | None = 3,
    moves: Iterable[Move | str] = (),
    win_only: bool = False,
    opponent: str = "",
    threads: int | None = None,
    memory: int = USUAL_MEMORY,
    update: Callable[[Any], None] | None = None,
    stop: Callable[[], bool] = bool,
) -> Endgame | PreEndgame:
    """The `top` best moves, or with None all, of a position with up to six tiles in the bag.

    The given `moves` are valued and listed too, and an illegal one raises `IllegalMoveError`.
    `opponent` is tiles known to be on the other rack; the position's second rack is ignored.
    The best answer so far is returned after `time` seconds, or once `stop()` is true, and is given
    to `update` along the way. `win_only` proves only who wins an endgame. `memory` is a cap, in MB.
    Raises `PositionError` if the bag is too full, or the game is over; and at Ctrl-C,
    `Interrupted`, which holds the answer.
    """
    problem = solvable(pose_playable(position, engine, opponent))
    time = time if time is None else duration("the time", time)
    top, named = top if top is None else whole_number("top", top, 1), named_plays(problem, moves)
    if win_only and named:
        raise InputError("win_only values no move, so it does not go with moves")
    limits = Limits(time, top, win_only, memory, named)
    task = Task(thread_count(threads), update=update, stop=stop)
    return task.run(partial(solution, problem, limits))


def solvable(problem: Problem) -> Problem:
    if (bag := problem.knowledge.bag) > FULLEST_BAG:
        raise PositionError(
            f"the bag holds {bag} tiles, and the solver takes up to {FULLEST_BAG}; `best` takes any"
        )
    return problem


def solution(problem: Problem, limits: Limits, task: Task) -> Endgame | PreEndgame:
    time, top, win_only, memory, named = limits
    (info, unseen), missing = situation(problem), problem.knowledge.missing
    is_open = (
        missing or unseen.bag > ALWAYS_PROVED or unseen.bag >= max(problem.rules.exchange_limit, 1)
    )
    seconds = USUAL_TIME if time is None and is_open else time
    qualified = partial(_qualified, problem, win_only)
    with Prover(problem.engine, memory, seconds, task.converting(qualified)) as prover:
        if not unseen.bag:
            state, found = WorldState(info.board, info.rack, unseen.known, info.passes), []
            for done, play in enumerate(named):
                with share_of_time(prover, 1 / (len(named) + 1 - done)):
                    found.append(valued(prover, state, info.spread, play))
            solver = EndgameSolver(prover, state, info.spread, 1 if win_only else top)
            return qualified(with_moves(solver.solve(win_only), found, info.spread))
        context = SearchContext(prover, RACK_SIZE, leave_worth(problem.engine))

        def solved(plays: Sequence[Play], top: int | None) -> PreEndgame:
            if missing:
                plays = plays or context.plays(info.board, info.rack)
                return PreEndgameSolver(context, info, unseen, top, plays).estimate()
            return PreEndgameSolver(context, info, unseen, top, plays).solve(bool(time))

        if not named:
            return qualified(solved((), top))
        with share_of_time(prover, len(named) / (len(named) + 1)):
            chances = solved(named, None).moves
        return qualified(with_chances(solved((), top), chances))


def situation(problem: Problem) -> tuple[InfoState, Unseen]:
    """The mover's tiles that are not known count as part of the bag, which its play draws first."""
    raw, known = problem.raw, problem.knowledge
    pool, undealt = without(known.unseen, known.shown), known.bag + known.missing
    unseen = Unseen(known.shown, pool, undealt, known.returned, known.kept)
    return InfoState(raw.board, known.rack, problem.spread, problem.passes_left), unseen


def leave_worth(engine: Engine) -> Callable[[bytes], float]:
    table = open_table(backend_of(engine).kernels, engine.leaves)
    return cache(lambda leave: table.value(leave) / POINT if len(leave) < RACK_SIZE else 0)


def _qualified(
    problem: Problem, win_only: bool, answer: Endgame | PreEndgame
) -> Endgame | PreEndgame:
    notes, known = list(problem.notes), problem.knowledge
    if isinstance(answer, Endgame):
        return replace(answer, notes=notes)
    if win_only:
        notes.append("With tiles still to be drawn, asking only who wins changes nothing.")
    return replace(answer, bag=known.bag, notes=notes)
