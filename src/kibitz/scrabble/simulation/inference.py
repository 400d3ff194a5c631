"""What the opponent probably kept, given the move that it has just made.

By Bayes's rule, a leave's weight is how likely it is to be drawn, times how likely the move is from
that rack. A move is the less likely, the more equity it gives up; but people miss things, so no
leave is ruled out.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from kibitz.core.errors import InputError, whole_number
from kibitz.core.tasks.parallel import batches, in_order, thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import Problem, pose
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.position import last_move
from kibitz.scrabble.position.last_move import LastMove
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.possible_racks import Trials, Tried, prior_racks
from kibitz.scrabble.simulation.rollouts import Holdings
from kibitz.words.alphabet import codec
from kibitz.words.lexicon import holds

USUAL_RACKS, MOST_RACKS = 50_000, 1_000_000
USUAL_ERROR = 3.0  # points
_LAPSES, _LAPSE_SIZE = 0.1, 4  # a share of moves have errors so many times as large
_BATCH = 200
_RACKS_A_SECOND = 8000  # of the time that a search is given
_LISTED = 20


@dataclass(frozen=True)
class TileChance:
    tile: str
    chance: float  # that the opponent's rack now holds one or more
    random: float  # the same, for a rack drawn at random


@dataclass(frozen=True)
class LeaveChance:
    leave: str
    chance: float


@dataclass(frozen=True)
class Inference:
    """Pass it to `simulate` or `best` as the `opponent`."""

    move: str
    tiles: list[TileChance]  # likeliest first
    leaves: list[LeaveChance]  # the likeliest few
    racks: int  # how many were tried
    exact: bool  # whether that was every one
    known: str  # tiles that are sure to be on the rack
    notes: list[str]
    _holdings: Holdings = field(repr=False)
    _unseen: bytes = field(repr=False)


def infer(
    position: Position | str,
    move: Move | str | None = None,
    engine: Engine | None = None,
    *,
    opponent: str = "",
    error: float = USUAL_ERROR,
    racks: int = USUAL_RACKS,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    stop: Callable[[], bool] = bool,
) -> Inference:
    """Weigh the racks of the opponent, who has just made `move`: by default, the CGP's `lm`.

    The position is the mover's view. A play is written with dots for the tiles that it went
    through; an exchange is "-3" or "-QVW". `opponent` is tiles known to be on the rack now. `error`
    is the equity that the opponent typically gives up. If there are over `racks` leaves, so many
    are drawn at random.
    """
    problem, seed = pose(position, engine, opponent, move), fresh_seed() if seed is None else seed
    checked_error(error)
    trials = Trials(problem, _last_move(problem), whole_number("racks", racks, 1, MOST_RACKS))

    def search(task: Task) -> Inference:
        tried = _tried(trials, seed, task)
        exact = trials.is_every_leave and len(tried) == trials.count
        return _inference(trials, _chances(tried, error), seed, len(tried), exact)

    return Task(thread_count(threads), progress, stop=stop).run(search)


def opponent_racks(
    problem: Problem,
    given: Inference | str | None,
    racks: int,
    seed: int,
    task: Task,
    error: float = USUAL_ERROR,
) -> tuple[Holdings, list[str]]:
    """For a search: what the opponent may hold, by trying up to so many `racks`; and notes."""
    if isinstance(given, Inference):
        if given._unseen != problem.knowledge.unseen:
            raise PositionError(
                "the inference was made for other unseen tiles than this position's"
            )
        return given._holdings, []
    if not racks or not (problem.last or last_move.stated(problem.raw)):
        return prior_racks(problem, seed), []
    try:
        trials = Trials(problem, _last_move(problem), racks)
    except InputError as fault:
        return prior_racks(problem, seed), [f"Nothing is inferred from the position's lm: {fault}."]
    found = _chances(_tried(trials, seed, task), error)
    doubt = trials.last.doubt
    return _holdings(found) or prior_racks(problem, seed), [doubt] if doubt and found else []


def racks_in(seconds: float | None) -> int:
    """How many to try, for a search that has so long."""
    return int(min((seconds or math.inf) * _RACKS_A_SECOND, USUAL_RACKS - 1)) + 1


def sure_tiles(opponent: Inference | str | None) -> str:
    if isinstance(opponent, Inference):
        return opponent.known
    return "" if opponent is None else opponent


def checked_error(error: float) -> float:
    if isinstance(error, bool) or not isinstance(error, int | float) or not 0.01 <= error <= 1000:
        raise InputError(f"the error must be from 0.01 to 1,000 points, not {error!r}")
    return error


def _last_move(problem: Problem) -> LastMove:
    is_word = partial(holds, problem.engine.lexicon)
    return problem.last or last_move.last_move(problem.raw, problem.rules, None, is_word)


def _tried(trials: Trials, seed: int, task: Task) -> list[Tried]:
    tried: list[Tried] = []
    work = batches(trials.racks(seed), _BATCH)
    with closing(in_order(trials.regrets, work, task.threads)) as results:
        for more in results:
            tried += more
            task.progress("Weighing racks", len(tried), trials.count)
            if task.stop():
                break
    return tried


def _chances(tried: list[Tried], error: float) -> dict[tuple[bytes, bytes], float]:
    """By the leave, and the other tiles that are held."""
    least = min((x.regret for x in tried), default=0)  # scales them all, so that none underflows
    weights: defaultdict[tuple[bytes, bytes], float] = defaultdict(float)
    for leave, drawn, ways, regret in tried:
        usual = (1 - _LAPSES) * math.exp((least / _LAPSE_SIZE - regret) / error)
        lapse = _LAPSES * math.exp((least - regret) / _LAPSE_SIZE / error)
        weights[leave, drawn] += ways * (usual + lapse)
    whole = sum(weights.values())
    return {leave: weight / whole for leave, weight in weights.items()}


def _holdings(found: dict[tuple[bytes, bytes], float]) -> Holdings:
    holdings = defaultdict[bytes, float](float)
    for (leave, drawn), chance in found.items():
        holdings[leave + drawn] += chance
    return dict(holdings)


def _inference(
    trials: Trials, found: dict[tuple[bytes, bytes], float], seed: int, racks: int, exact: bool
) -> Inference:
    problem, last, leaves = trials.problem, trials.last, defaultdict[bytes, float](float)
    for (leave, _), chance in found.items():
        if leave:
            leaves[leave] += chance
    holdings, knowledge = _holdings(found) or prior_racks(problem, seed), problem.knowledge
    pool, size = knowledge.unseen, knowledge.opponent_size
    spell = codec(problem.rules.tiles.alphabet).exact
    now, at_random = _held(holdings, pool, size), _held({b"": 1}, pool, size)
    tiles = [TileChance(spell(bytes([x])), now[x], at_random[x]) for x in now]
    likeliest = [LeaveChance(spell(x), y) for x, y in Counter(leaves).most_common(_LISTED)]
    tiles.sort(key=lambda x: -x.chance)
    known, notes = spell(knowledge.shown), [*problem.notes, *filter(None, [last.doubt])]
    return Inference(last.text, tiles, likeliest, racks, exact, known, notes, holdings, pool)


def _held(holdings: Holdings, pool: bytes, rack: int) -> dict[int, float]:
    """The chance of each tile being on a rack that is filled up at random."""
    weights = np.fromiter(holdings.values(), float) / sum(holdings.values())
    tiles = np.frombuffer(b"".join(x.ljust(RACK_SIZE, b"\xff") for x in holdings), np.uint8)
    sizes = np.fromiter(map(len, holdings), int)
    found = {}
    for tile, count in Counter(pool).items():
        missed = [
            math.comb(max(len(pool) - n - count, 0), rack - n) / math.comb(len(pool) - n, rack - n)
            for n in range(rack + 1)
        ]
        lacking = (tiles.reshape(-1, RACK_SIZE) != tile).all(axis=1)
        found[tile] = max(0.0, 1 - float((weights * lacking * np.array(missed)[sizes]).sum()))
    return found
