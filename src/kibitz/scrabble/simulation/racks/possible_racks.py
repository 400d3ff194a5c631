"""The racks that the opponent may hold; and those that may have made its last move, with the
equity that the move gives up from each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kibitz.scrabble.engine.engine import backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.last_move import LastMove
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.racks import tile_rows
from kibitz.scrabble.simulation.racks.keeping import Keeping
from kibitz.scrabble.simulation.racks.tile_rows import EMPTY, Rows, Weights

USUAL_SAMPLE = 1500
_BATCH = 400
_DEALT_FOR_EACH = 3  # rack that is tried; the likelier leaves among them are picked
_LEANING = 0.7  # the power of a leave's odds by which it is picked


class Batch(NamedTuple):
    racks: Rows  # with the leave first, and not sorted
    others: Rows  # tiles that are held now beside the leave, as far as those are settled
    ways: Weights  # how many draws each stands for


class Tried(NamedTuple):
    leaves: Rows
    held: Rows  # the leave and the other tiles
    prior: Weights  # of the rack that made the move
    odds: Weights  # of keeping this leave, whatever the move
    regrets: Weights  # points


class Trials:
    """Every leave if there are `most` or fewer, and else so many at random, and `spare` more."""

    def __init__(self, problem: Problem, last: LastMove, most: int, spare: int = 0) -> None:
        self.problem, self.last, knowledge = problem, last, problem.knowledge
        self._keeping, self._known, self._pool = Keeping(problem), knowledge.shown, knowledge.unseen
        self._is_hidden = len(last.spent) + last.kept < RACK_SIZE
        self._any_tiles = self._is_hidden and not self._known  # may have been the leave
        placed = len(last.board) - last.board.count(0)
        self._is_first = placed <= RACK_SIZE and problem.raw.scores[1] <= last.score
        # What the mover put in the bag is not in the leave, if the opponent had yet to draw.
        rest = without(self._pool, knowledge.returned)
        is_drawn_whole = bool(self._known) or last.exchange
        fits = len(rest) >= (RACK_SIZE if is_drawn_whole else last.kept)
        if knowledge.drawn <= RACK_SIZE - last.kept and fits:
            self._pool = rest
        # A pass may be a lost turn. With no bag, the rack is known.
        tells = (0 < last.kept < RACK_SIZE or bool(last.thrown_back)) and knowledge.bag > 0
        self._every = None
        if tells and not is_drawn_whole:
            self._every = tile_rows.draws(self._pool, last.kept, most)
        self.is_every_leave = bool(self._every) or not tells
        self.count = len(self._every[0]) if self._every else most + spare if tells else 0

    def batches(self, seed: int) -> Iterator[Batch]:
        """Their order is scattered, so any first part is a fair share."""
        random = tile_rows.generator(seed)
        order = random.permutation(self.count if self._every else 0)
        for first in range(0, self.count, _BATCH):
            if self._every:
                chosen = order[first : first + _BATCH]
                yield self.with_leaves(self._every[0][chosen], self._every[1][chosen])
            else:
                yield self._picked(random, min(_BATCH, self.count - first))

    def with_leaves(self, leaves: Rows, ways: Weights) -> Batch:
        racks = np.hstack([leaves, tile_rows.repeated(self.last.spent, len(leaves))])
        return Batch(racks, leaves[:, :0], ways)

    def tried(self, batch: Batch) -> Tried:
        seen, engine, prior = self.last, self.problem.engine, batch.ways
        if not self._is_first:  # and so the rack held an earlier leave
            prior = prior * self._keeping.rack_odds(np.sort(batch.racks))
        racks, out = batch.racks.flatten(), np.empty(len(prior), np.int32)
        bag, backend = referee.bag_size(seen.board, self.problem.rules), backend_of(engine)
        with backend.workspace() as workspace:
            kernel = backend.kernels.Regrets(workspace.search, table_of(engine), seen.board)
            kernel.measure(racks.data, seen.kept, seen.score, bag, self._any_tiles, out.data)
        kept = racks.reshape(-1, RACK_SIZE)[:, : seen.kept]
        leaves, held = tile_rows.padded(kept), tile_rows.padded(np.hstack([kept, batch.others]))
        return Tried(leaves, held, prior, self._keeping.odds(leaves), out / POINT)

    def _picked(self, random: "np.random.Generator", count: int) -> Batch:
        """Importance sampling: a deal costs far less than a search for its best move."""
        if self._any_tiles:
            return self._dealt(random, count)
        racks, others, _ = self._dealt(random, _DEALT_FOR_EACH * count)
        leaning = self._keeping.odds(tile_rows.padded(racks[:, : self.last.kept])) ** _LEANING
        marks = (np.arange(count) + random.random()) / count * leaning.sum()
        chosen = leaning.cumsum()[:-1].searchsorted(marks)
        return Batch(racks[chosen], others[chosen], leaning.mean() / leaning[chosen])

    def _dealt(self, random: "np.random.Generator", count: int) -> Batch:
        """Deal the rack that is held now. Any of its tiles are as likely to be the leave."""
        seen, known, pool = self.last, self._known, without(self._pool, self._known)
        settled = RACK_SIZE if seen.thrown_back else len(known)
        unnamed = RACK_SIZE - seen.kept if self._is_hidden else 0
        size = min((RACK_SIZE - len(known) if settled else seen.kept) + unnamed, len(pool))
        tiles = np.hstack(
            [tile_rows.repeated(known, count), tile_rows.dealt(random, pool, size, count)]
        )
        leaves, others = tiles[:, : seen.kept], tiles[:, :0]
        if settled:
            places = tile_rows.dealt(random, bytes(range(RACK_SIZE)), RACK_SIZE, count)
            shuffled = np.take_along_axis(tiles, places, 1)
            leaves = shuffled[:, : seen.kept]
            others = np.where(places < settled, shuffled, EMPTY)[:, seen.kept :]
        spent = tiles[:, -unnamed:] if unnamed else tile_rows.repeated(seen.spent, count)
        return Batch(np.hstack([leaves, spent]), others, np.ones(count))


def prior_racks(
    problem: Problem, seed: int, kept: int | None = None, count: int = USUAL_SAMPLE
) -> dict[bytes, float]:
    """What the opponent may hold, by `count` samples, whatever its last move was. The rest of a
    rack is random. `kept` is how many tiles that move kept, if that is known."""
    knowledge, random = problem.knowledge, tile_rows.generator(seed)
    shown, size = knowledge.shown, knowledge.opponent_size
    kept = _plainly_kept(problem) if kept is None else kept
    if len(shown) == size or (kept == 0 and not knowledge.kept):
        return {shown: 1}
    pool, settled = without(knowledge.unseen, shown), len(shown)
    if knowledge.kept:  # deal only the tiles that it held before the mover's exchange
        pool, size = without(pool, knowledge.returned), len(shown) + knowledge.kept
        kept, settled = size if knowledge.drawn else kept, size
    keeping = Keeping(problem)
    sizes = keeping.sizes(count) if kept is None else np.full(count, kept)
    hidden, places = tile_rows.dealt(random, pool, size - len(shown), count), np.arange(size)
    racks = np.hstack([tile_rows.repeated(shown, count), hidden])
    # Any of a rack's tiles are as likely to be the leave.
    order = tile_rows.dealt(random, bytes(range(size)), size, count) if settled else places
    is_kept = order < sizes[:, None]
    leaves = held = tile_rows.padded(np.where(is_kept, racks, EMPTY))
    if settled:
        held = tile_rows.padded(np.where(is_kept | (places < settled), racks, EMPTY))
    return tile_rows.tally(held, keeping.odds(leaves))


def _plainly_kept(problem: Problem) -> int | None:
    """Nothing before the opponent's first turn, and after the opening play what that left."""
    raw = problem.raw
    placed = len(raw.board) - raw.board.count(0)
    if not problem.knowledge.bag or not (placed or raw.zeros):
        return 0
    is_opening = not raw.zeros and not raw.scores[0] and placed <= RACK_SIZE
    return RACK_SIZE - placed if is_opening else None
