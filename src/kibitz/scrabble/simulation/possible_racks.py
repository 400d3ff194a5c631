"""The racks that may have made a move, and how much equity the move gives up from each."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.engine import backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.last_move import LastMove
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without

_MOST_UNINFERRED = 5000
Weighted = tuple[bytes, int]  # some tiles, and in how many ways they can be drawn


class Trial(NamedTuple):
    rack: bytes  # with the leave first
    ways: int
    drawn: bytes  # since, as far as those are settled


class Tried(NamedTuple):
    leave: bytes
    drawn: bytes
    ways: int
    regret: float


class Trials:
    """Every leave if there are `most` or fewer, and else so many at random."""

    def __init__(self, problem: Problem, last: LastMove, most: int) -> None:
        self.problem, self.last, knowledge = problem, last, problem.knowledge
        self._engine, self._backend = problem.engine, backend_of(problem.engine)
        self._known, self._pool = knowledge.shown, knowledge.unseen
        self._is_hidden = len(last.spent) + last.kept < RACK_SIZE
        # What the mover put in the bag is not in the leave, if the opponent had yet to draw.
        rest = without(self._pool, knowledge.returned)
        is_drawn_whole = bool(self._known) or last.exchange
        fits = len(rest) >= (RACK_SIZE if is_drawn_whole else last.kept)
        if knowledge.drawn <= RACK_SIZE - last.kept and fits:
            self._pool = rest
        # A pass may be a lost turn. With no bag, the rack is known.
        tells = (0 < last.kept < RACK_SIZE or bool(last.thrown_back)) and knowledge.bag > 0
        self._leaves: list[Weighted] | None = None if tells else []
        if tells and not is_drawn_whole:
            self._leaves = draws(self._pool, last.kept, most)
        self.is_every_leave = self._leaves is not None
        self.count = most if self._leaves is None else len(self._leaves)

    def racks(self, seed: int) -> Iterator[Trial]:
        """Their order is scattered, so any first part is a fair share."""
        if self._leaves is None:
            return self._sampled(seed)
        scattered = sorted(self._leaves, key=lambda pair: hash(tuple(pair[0])))
        return (Trial(leave + self.last.spent, ways, b"") for leave, ways in scattered)

    def regrets(self, trials: list[Trial]) -> list[Tried]:
        seen, out = self.last, np.empty(len(trials), np.int32)
        racks = bytearray(b"".join(x.rack for x in trials))
        any_tiles = self._is_hidden and not self._known
        bag = referee.bag_size(seen.board, self.problem.rules)
        with self._backend.workspace() as workspace:
            kernel = self._backend.kernels.Regrets(
                workspace.search, table_of(self._engine), seen.board
            )
            kernel.measure(racks, seen.kept, seen.score, bag, any_tiles, out.data)
        leaves = (bytes(racks[at : at + seen.kept]) for at in range(0, len(racks), RACK_SIZE))
        rows = zip(leaves, trials, (out / POINT).tolist(), strict=True)
        return [Tried(leave, trial.drawn, trial.ways, regret) for leave, trial, regret in rows]

    def _sampled(self, seed: int) -> Iterator[Trial]:
        """Deal the rack that is held now. Any of its tiles are as likely to be the leave."""
        seen, known, new_bag = self.last, self._known, self._backend.kernels.Bag
        bag = new_bag(without(self._pool, known), seed_key(seed))
        places = new_bag(bytes(range(RACK_SIZE)), seed_key(seed)[::-1])
        for number in range(self.count):
            tiles = known + bag.deal(number)
            leave = tiles[: seen.kept]
            if known:
                leave = bytes(tiles[x] for x in places.deal(number)[: seen.kept])
            settled = tiles[:RACK_SIZE] if seen.thrown_back else known
            spent = tiles[seen.kept - RACK_SIZE :] if self._is_hidden else seen.spent
            yield Trial(leave + spent, 1, settled and without(settled, leave))


def prior_racks(problem: Problem, seed: int) -> dict[bytes, float]:
    """What the opponent may hold, by the mover's knowledge alone. The rest of a rack is random."""
    knowledge = problem.knowledge
    shown, kept = knowledge.shown, knowledge.kept
    if not kept:
        return {shown: 1}
    pool = without(knowledge.unseen, shown + knowledge.returned)
    if every := draws(pool, kept, _MOST_UNINFERRED):
        return {shown + tiles: ways for tiles, ways in every}
    bag = backend_of(problem.engine).kernels.Bag(pool, seed_key(seed))
    return dict(Counter(shown + bag.deal(number)[:kept] for number in range(_MOST_UNINFERRED)))


def draws(pool: bytes, size: int, most: int) -> list[Weighted] | None:
    """Every different draw of some tiles, or None if there are over `most`."""
    counts, found = sorted(Counter(pool).items()), [(b"", 1)]
    kinds = [(tile, bytes([tile]), count) for tile, count in counts]
    for _ in range(size):
        longer = []
        for tiles, ways in found:
            last = tiles[-1] if tiles else -1
            longer += [(tiles + one, ways * count) for tile, one, count in kinds if tile > last]
            if tiles and (left := pool.count(last) - (held := tiles.count(last))):
                longer.append((tiles + tiles[-1:], ways * left // (held + 1)))
            if len(longer) > most:
                return None
        found = longer
    return found
