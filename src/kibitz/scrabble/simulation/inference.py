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
from typing import Any

import numpy as np

from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.interrupts import interruptible
from kibitz.core.tasks.parallel import batches, in_order, thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine, suited
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position, record_of
from kibitz.scrabble.position.referee import unseen_tiles
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.rolling import Holdings
from kibitz.scrabble.simulation.sighting import Sighting, last_move, shown_tiles, sighting
from kibitz.scrabble.simulation.trials import Trials, Tried
from kibitz.scrabble.solver.spots import Moving
from kibitz.words.alphabet import codec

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
    _holdings: Holdings = field(repr=False)
    _unseen: str = field(repr=False)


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
    engine, position = suited(engine or Engine(), position)
    checked_error(error)
    seen = sighting(position, None if move is None else str(move))
    known = known_tiles(seen.position, opponent)
    if move is None and (shown := without(shown_tiles(position), known)):
        known = known_tiles(position, Moving(position.rules).tiles(known + shown))
    trials = Trials(engine, seen, known, whole_number("racks", racks, 1, MOST_RACKS))
    tasks = batches(trials.racks(fresh_seed() if seed is None else seed), _BATCH)

    def search(stop: Stop) -> Inference:
        tried: list[Tried] = []
        with closing(in_order(trials.regrets, tasks, thread_count(threads))) as results:
            for more in results:
                tried += more
                progress("Weighing racks", len(tried), trials.count)
                if stop():
                    break
        exact = trials.is_every_leave and len(tried) == trials.count
        return _inference(seen, _chances(tried, error), known, len(tried), exact)

    return interruptible(search, stop)


def checked_error(error: float) -> float:
    if isinstance(error, bool) or not isinstance(error, int | float) or not 0.01 <= error <= 1000:
        raise InputError(f"the error must be from 0.01 to 1,000 points, not {error!r}")
    return error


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


def _inference(
    seen: Sighting, found: dict[tuple[bytes, bytes], float], known: bytes, racks: int, exact: bool
) -> Inference:
    leaves, holdings = defaultdict[bytes, float](float), defaultdict[bytes, float](float)
    for (leave, drawn), chance in found.items() or [((b"", known), 1.0)]:
        holdings[leave + drawn] += chance
        if leave:
            leaves[leave] += chance
    position = seen.position
    pool, spell = unseen_tiles(record_of(position), position.rules), Moving(position.rules).tiles
    now, at_random = _held(holdings, pool), _held({b"": 1}, pool)
    tiles = [TileChance(spell(bytes([x])), now[x], at_random[x]) for x in now]
    likeliest = [LeaveChance(spell(x), y) for x, y in Counter(leaves).most_common(_LISTED)]
    tiles.sort(key=lambda x: -x.chance)
    return Inference(seen.text, tiles, likeliest, racks, exact, dict(holdings), position.unseen)


def _held(holdings: Holdings, pool: bytes) -> dict[int, float]:
    """The chance of each tile being on a rack that is filled up at random."""
    weights = np.fromiter(holdings.values(), float) / sum(holdings.values())
    tiles = np.frombuffer(b"".join(x.ljust(RACK_SIZE, b"\xff") for x in holdings), np.uint8)
    sizes, rack = np.fromiter(map(len, holdings), int), min(RACK_SIZE, len(pool))
    found = {}
    for tile, count in Counter(pool).items():
        missed = [
            math.comb(max(len(pool) - n - count, 0), rack - n) / math.comb(len(pool) - n, rack - n)
            for n in range(rack + 1)
        ]
        lacking = (tiles.reshape(-1, RACK_SIZE) != tile).all(axis=1)
        found[tile] = max(0.0, 1 - float((weights * lacking * np.array(missed)[sizes]).sum()))
    return found


def known_tiles(position: Position, text: str) -> bytes:
    if not isinstance(text, str):
        raise InputError(f"the opponent's tiles are a string, not {text!r}")
    spelling = codec(position.rules.tiles.alphabet)
    known = spelling.loose_tiles(text, "the opponent's tiles", PositionError)
    place = f"the opponent's tiles {quoted(text)}"
    if len(known) > RACK_SIZE:
        raise PositionError(f"{place}: a rack holds {RACK_SIZE}")
    if lacking := without(known, unseen_tiles(record_of(position), position.rules)):
        raise PositionError(f"{place}: the unseen tiles lack {spelling.exact(lacking)}")
    return known


def looking_back(
    engine: Engine,
    position: Position,
    opponent: Inference | str | None,
    last: Move | str | None,
    seconds: float,
    **settings: Any,
) -> tuple[Position, Holdings, list[str]]:
    """For a search: its position, with the `last` move on the board; the other rack; and notes."""
    holdings = holdings_for(position, opponent)
    if isinstance(opponent, Inference) or (last is None and last_move(position) is None):
        return position, holdings, []
    racks = int(min(seconds * _RACKS_A_SECOND, USUAL_RACKS - 1)) + 1
    try:
        found = infer(position, last, engine, opponent=opponent or "", racks=racks, **settings)
    except InputError as error:
        if last is not None:
            raise
        return position, holdings, [f"Nothing is inferred from the position's lm: {error}."]
    return sighting(position, None if last is None else str(last)).position, found._holdings, []


def holdings_for(position: Position, opponent: Inference | str | None) -> Holdings:
    if not isinstance(opponent, Inference):
        return {known_tiles(position, "" if opponent is None else opponent): 1}
    if opponent._unseen != position.unseen:
        raise PositionError("the inference was made for other unseen tiles than this position's")
    return opponent._holdings
