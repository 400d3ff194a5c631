"""Check a position, and hand it to the solver that suits it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from kibitz.core.errors import duration, whole_number
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.interrupts import interruptible
from kibitz.core.tasks.parallel import thread_count
from kibitz.scrabble.engine.engine import Engine, backend_of, suited
from kibitz.scrabble.engine.leaves import POINT, open_table
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.formats.cgp import operations
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.position import Position, check_playable, record_of
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.endgames import EndgameSolver
from kibitz.scrabble.solver.guarantees import Scene, Table
from kibitz.scrabble.solver.preendgames import ALWAYS_PROVED, PreEndgameSolver
from kibitz.scrabble.solver.prover import USUAL_MEMORY, Prover
from kibitz.scrabble.solver.results import Endgame, PreEndgame
from kibitz.scrabble.solver.spots import Spot
from kibitz.scrabble.solver.worlds import Unseen

FULLEST_BAG = 6
USUAL_TIME = 30  # seconds, for a bag too full to be sure of a proof


def solve(
    position: Position | str,
    engine: Engine | None = None,
    *,
    time: float | None = None,
    top: int | None = 3,
    win_only: bool = False,
    threads: int | None = None,
    memory: int = USUAL_MEMORY,
    update: Callable[[Any], None] | None = None,
    stop: Callable[[], bool] = bool,
) -> Endgame | PreEndgame:
    """The `top` best moves, or with None all, of a position with up to six tiles in the bag.

    The best answer so far is returned after `time` seconds, or once `stop()` is true, and is given
    to `update` along the way. `win_only` proves only who wins an endgame. `memory` is a cap, in MB.
    Raises `PositionError` if the bag is too full, or the game is over; and at Ctrl-C,
    `Interrupted`, which holds the answer.
    """
    engine, position = suited(engine or Engine(), position)
    time = time if time is None else duration("the time", time)
    top = top if top is None else whole_number("top", top, 1)
    scene, unseen = situation(position)
    seconds = USUAL_TIME if time is None and unseen.bag > ALWAYS_PROVED else time

    def search(stop: Stop) -> Endgame | PreEndgame:
        with Prover(engine, thread_count(threads), memory, seconds, stop) as prover:
            if not unseen.bag:
                other = bytes(sorted(unseen.known + unseen.pool))
                spot = Spot(scene.board, scene.rack, other, scene.passes)
                solver = EndgameSolver(prover, spot, scene.spread, 1 if win_only else top)
                return solver.solve(update, win_only)
            table = Table(prover, RACK_SIZE, leave_worth(engine))
            caveats = _caveats(position, win_only)
            tell = update and (lambda answer: update(caveats(answer)))
            return caveats(PreEndgameSolver(table, scene, unseen, top, tell).solve(bool(time)))

    return interruptible(search, stop)


def situation(position: Position, rack_size: int = RACK_SIZE) -> tuple[Scene, Unseen]:
    """Raises `PositionError` for one that cannot be solved."""
    board, (rack, known), scores, zeros, text = record_of(position)
    known = b"" if "oru" in operations(text) else known
    rules = position.rules
    unseen = referee.unseen_tiles(record_of(position), rules)
    bag = max(0, len(unseen) - rack_size)
    check_playable(position)
    if bag > FULLEST_BAG:
        raise PositionError(
            f"the bag holds {bag} tiles, and the solver takes up to {FULLEST_BAG}; `best` takes any"
        )
    scene = Scene(board, rack, scores[0] - scores[1], rules.scoreless_limit - zeros)
    return scene, Unseen(known, without(unseen, known), bag)


def leave_worth(engine: Engine) -> Callable[[bytes], float]:
    table = open_table(backend_of(engine).kernels, engine.leaves)
    return cache(lambda leave: table.value(leave) / POINT if len(leave) < RACK_SIZE else 0)


def _caveats(position: Position, win_only: bool) -> Callable[[PreEndgame], PreEndgame]:
    notes, held = [], len(record_of(position).racks[0])
    if held < RACK_SIZE:
        notes.append(f"The rack has {held} tiles though the bag is not empty; a play fills it up.")
    can_exchange = position.bag_size >= position.rules.exchange_limit
    if can_exchange:
        notes.append(
            "These rules allow an exchange, which the solver leaves out. Only what no exchange"
            " can change is called proved."
        )
    if win_only:
        notes.append("With tiles in the bag, asking only who wins changes nothing.")

    def qualified(answer: PreEndgame) -> PreEndgame:
        if can_exchange:  # a move that empties the bag leaves nothing to exchange
            moves = [
                replace(x, proved=False, low=0.0, high=1.0, draws=[]) if x.guaranteed else x
                for x in answer.moves
            ]
            answer = replace(answer, proved=answer.moves[0].low == 1 == moves[0].low, moves=moves)
        return replace(answer, notes=notes)

    return qualified
