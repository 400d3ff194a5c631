"""The racks that may have made a move, and how much equity the move gives up from each."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.position.position import record_of
from kibitz.scrabble.position.referee import unseen_tiles
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.sighting import Sighting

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

    def __init__(self, engine: Engine, seen: Sighting, known: bytes, most: int) -> None:
        self._engine, self._backend, self._seen, self._known = (
            engine,
            backend_of(engine),
            seen,
            known,
        )
        pool = unseen_tiles(record_of(seen.position), engine.rules)
        self._pool = without(pool, seen.thrown_back)
        if without(known, self._pool):
            raise PositionError("the opponent cannot hold a tile that it has just put back")
        self._leaves: list[Weighted] | None = None if seen.informative else []
        if seen.informative and not (known or seen.exchange):
            self._leaves = draws(self._pool, seen.kept, most)
        self.is_every_leave = self._leaves is not None
        self.count = most if self._leaves is None else len(self._leaves)

    def racks(self, seed: int) -> Iterator[Trial]:
        """Their order is scattered, so any first part is a fair share."""
        if self._leaves is None:
            return self._sampled(seed)
        scattered = sorted(self._leaves, key=lambda pair: hash(tuple(pair[0])))
        return (Trial(leave + self._seen.spent, ways, b"") for leave, ways in scattered)

    def regrets(self, trials: list[Trial]) -> list[Tried]:
        seen, out = self._seen, np.empty(len(trials), np.int32)
        racks = bytearray(b"".join(x.rack for x in trials))
        any_tiles = seen.hidden and not self._known
        with self._backend.workspace() as workspace:
            kernel = self._backend.kernels.Regrets(
                workspace.search, table_of(self._engine), seen.board
            )
            kernel.measure(racks, seen.kept, seen.score, seen.bag, any_tiles, out.data)
        leaves = (bytes(racks[at : at + seen.kept]) for at in range(0, len(racks), RACK_SIZE))
        rows = zip(leaves, trials, (out / POINT).tolist(), strict=True)
        return [Tried(leave, trial.drawn, trial.ways, regret) for leave, trial, regret in rows]

    def _sampled(self, seed: int) -> Iterator[Trial]:
        """Deal the rack that is held now. Any of its tiles are as likely to be the leave."""
        seen, known, new_bag = self._seen, self._known, self._backend.kernels.Bag
        bag = new_bag(without(self._pool, known), seed_key(seed))
        places = new_bag(bytes(range(RACK_SIZE)), seed_key(seed)[::-1])
        for number in range(self.count):
            tiles = known + bag.deal(number)
            leave = tiles[: seen.kept]
            if known:
                leave = bytes(tiles[x] for x in places.deal(number)[: seen.kept])
            settled = tiles[:RACK_SIZE] if seen.thrown_back else known
            spent = tiles[seen.kept - RACK_SIZE :] if seen.hidden else seen.spent
            yield Trial(leave + spent, 1, settled and without(settled, leave))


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
