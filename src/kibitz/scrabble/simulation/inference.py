"""What the opponent probably kept, given the move that it has just made.

By Bayes's rule, a leave's weight is how likely the rack that made the move was, times how likely
the move is from that rack. A move is the less likely, the more equity it gives up; but people miss
things, so no leave is ruled out.
"""

import math
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from kibitz.core.errors import InputError, whole_number
from kibitz.core.tasks.parallel import in_order, thread_count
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
from kibitz.scrabble.simulation.racks.possible_racks import USUAL_SAMPLE, Trials, prior_racks
from kibitz.scrabble.simulation.racks.tile_rows import Rows, Weights, tally
from kibitz.scrabble.simulation.rollouts import Holdings
from kibitz.words.alphabet import codec
from kibitz.words.lexicon import holds

USUAL_RACKS, MOST_RACKS = 50_000, 1_000_000
_RACKS_A_SECOND, _RACKS_A_DEAL, _FEWEST_RACKS = 8000, 20, 1000  # by what a search is given
_ENOUGH = 0.2  # of the racks asked for: a search stops at a sample worth so many of equal weight
_SPARE = 2  # times as many more may be tried to reach that, after a move that few racks would make
_RACKS_A_PRIOR = 10  # that are asked for, for each that is sampled if there is no move to weigh
_VAGUE_ERROR = 12  # points: the error at which a leave's usual odds count for half
_LISTED = 20


class Carelessness(NamedTuple):
    """As `benchmarks.inference carelessness` fits it to games."""

    error: float  # points of equity given up, that make a move e times less likely
    lapses: float  # how likely a move is whatever it gives up, if the best move's likelihood is 1

    def likelihoods(self, regrets: Weights, odds: Weights) -> Weights:
        """The less that equity says of a player's choice, the more goes by what players keep."""
        vagueness = self.error / (self.error + _VAGUE_ERROR)
        found: Weights = np.exp(-regrets / self.error) * odds**vagueness + self.lapses * odds
        return found


PEOPLE, BOTS = Carelessness(3.7, 0.02), Carelessness(1.5, 0.003)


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
    error: float = PEOPLE.error,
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
    carelessness = PEOPLE._replace(error=checked_error(error))
    trials = Trials(problem, _last_move(problem), whole_number("racks", racks, 1, MOST_RACKS))

    def search(task: Task) -> Inference:
        return _inference(trials, _weighed(trials, carelessness, seed, task), seed)

    return Task(thread_count(threads), progress, stop=stop).run(search)


def opponent_racks(
    problem: Problem,
    given: Inference | str | None,
    racks: int,
    seed: int,
    task: Task,
    carelessness: Carelessness = PEOPLE,
) -> tuple[Holdings, list[str]]:
    """For a search: what the opponent may hold, by trying about so many `racks`; and notes."""
    if isinstance(given, Inference):
        if given._unseen != problem.knowledge.unseen:
            raise PositionError(
                "the inference was made for other unseen tiles than this position's"
            )
        return given._holdings, []
    sample = max(racks // _RACKS_A_PRIOR, USUAL_SAMPLE)
    if not (problem.last or last_move.stated(problem.raw)):
        return prior_racks(problem, seed, None, sample), []
    try:
        last = _last_move(problem)
    except InputError as fault:
        note = f"Nothing is inferred from the position's lm: {fault}."
        return prior_racks(problem, seed, None, sample), [note] if racks else []
    if racks:
        trials = Trials(problem, last, racks, _SPARE * racks)
        enough = math.inf if trials.is_every_leave else _ENOUGH * racks
        if found := _weighed(trials, carelessness, seed, task, enough):
            return tally(found.held, found.weights), [last.doubt] if last.doubt else []
    return prior_racks(problem, seed, _kept(last), sample), []


def racks_in(seconds: float | None, deals: float = math.inf) -> int:
    """How many to try, for a search that has so long, or so many deals."""
    by_deals = max(deals * _RACKS_A_DEAL, _FEWEST_RACKS)
    return math.ceil(min((seconds or math.inf) * _RACKS_A_SECOND, by_deals, USUAL_RACKS))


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


def _kept(last: LastMove) -> int | None:
    """After a pass, the leave is that of an earlier turn, if there was one."""
    if last.kept < RACK_SIZE:
        return last.kept
    return None if any(last.board) else 0


class _Weighed(NamedTuple):
    leaves: Rows
    held: Rows
    weights: Weights


def _weighed(
    trials: Trials, carelessness: Carelessness, seed: int, task: Task, enough: float = math.inf
) -> _Weighed | None:
    """It stops once the effective size of the sample is `enough`."""
    parts, count, total, squares = list[_Weighed](), 0, 0.0, 0.0
    with closing(in_order(trials.tried, trials.batches(seed), task.threads)) as results:
        for tried in results:
            weights = tried.prior * carelessness.likelihoods(tried.regrets, tried.odds)
            parts.append(_Weighed(tried.leaves, tried.held, weights))
            count, total = count + len(weights), total + weights.sum()
            squares += float(weights @ weights)
            task.progress("Weighing racks", count, trials.count)
            if total**2 / squares >= enough or task.stop():
                break
    return _Weighed(*map(np.concatenate, zip(*parts, strict=True))) if parts else None


def _inference(trials: Trials, found: _Weighed | None, seed: int) -> Inference:
    problem, last, knowledge = trials.problem, trials.last, trials.problem.knowledge
    if found:
        leaves, holdings = tally(found.leaves, found.weights), tally(found.held, found.weights)
        leaves.pop(b"", None)
    else:
        leaves, holdings = {}, prior_racks(problem, seed, _kept(last), USUAL_RACKS)
    racks = len(found.weights) if found else 0
    exact = trials.is_every_leave and racks == trials.count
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
