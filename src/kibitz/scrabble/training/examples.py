"""Examples for the value network: moves from its own games, and what short rollouts make of them.

A position's moves share their deals, so a few rollouts say much about how they differ. The rollouts
end in the network itself. Where it was wrong about the same player's later turns, that is added
too, so that what happens at the end of a game reaches its beginning in one round.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kibitz.core.tasks.executors import Stop
from kibitz.core.training.arrays import Arrays, joined
from kibitz.fair import SeededSource
from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.appraisal import (
    Appraisal,
    Records,
    appraise,
    appraiser_kernel,
    network_kernel,
    records_in,
    reveal,
    show,
)
from kibitz.scrabble.engine.backend import Workspace
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.network import INPUTS, Network
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.position.move import move_of
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.position.position import Position, raw_of
from kibitz.scrabble.position.referee import unseen_tiles
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation import rollouts
from kibitz.scrabble.simulation.horizons import network as forecasts
from kibitz.scrabble.simulation.wins import Floats
from kibitz.scrabble.training.portable import Portable

SIBLINGS = 8  # moves of each position: the static best, the network's favourites, and others
_FAVOURITES = 4
_LISTED, _GAP = 32, 30  # the moves that they are taken from, and their points behind the best
_LISTED_LATE, _GAP_LATE, _LATE = 96, 60, 14  # with so many tiles in the bag
_DEALS, _PLIES = 6, 2
_WHOLE_GAMES, _ENDING = 3, 18  # one in so many; the rest give examples only from so small a bag
_CARRIED = 0.85  # of a later turn's error, to the turn before: the lambda of TD(lambda)
_WORTH_OF_A_WIN = 5000  # points, as in the quick bot
_COLUMNS = {
    "inputs": (np.float16, (SIBLINGS, INPUTS)),
    "standing": (np.float32, (SIBLINGS,)),
    "bag": (np.float32, (SIBLINGS,)),
    "win": (np.float32, (SIBLINGS,)),
    "spread": (np.float32, (SIBLINGS,)),
    "reply": (np.float32, (SIBLINGS,)),
    "present": (np.bool_, (SIBLINGS,)),
}


@dataclass(frozen=True)
class Examples:
    """A `Job`. Its arrays have a row for each position, and a column for each of its moves."""

    portable: Portable
    network: Network
    seed: int

    def __call__(self, games: range, stop: Stop) -> Arrays:
        backend = backend_of(self.portable.engine)
        with backend.workspace() as first, backend.workspace() as second:
            table = _Table(self.portable.engine, self.network, self.seed, first, second)
            return joined([table.play(number) for number in games])


class _Turn(NamedTuple):
    appraisal: Appraisal
    values: Floats  # rows of chances, of spreads, and of the equities of the opponent's replies


class _Table:
    """One thread's kernels."""

    def __init__(
        self, engine: Engine, network: Network, seed: int, own: Workspace, other: Workspace
    ) -> None:
        self._engine, self._seed, self._kernels = engine, seed, backend_of(engine).kernels
        self._appraiser = appraiser_kernel(engine, network, own)
        self._stream = self._kernels.Stream(seed_key(seed)[::-1])  # apart from the bag's streams
        self._rollouts = self._kernels.Rollouts(
            other.spaces, other.finisher, table_of(engine), self._stream
        )
        self._rollouts.use_network(network_kernel(engine, network, other.spaces))

    def play(self, number: int) -> Arrays:
        """Until the bag is empty, when the network has no more to say."""
        game = Game(self._engine, source=SeededSource(self._seed, number))
        random, turns = np.random.default_rng([self._seed % (1 << 64), number]), list[_Turn]()
        their_leave = b""
        while game.bag_size and not game.over:
            position = game.view().position
            show(self._appraiser, position)
            if game.bag_size > _ENDING and number % _WHOLE_GAMES:
                favourite = Play(*self._appraiser.best(raw_of(position).zeros))
            else:
                moves, favourite = self._siblings(position, random)
                turns.append(self._turn(position, moves, their_leave, random))
            their_leave = without(raw_of(position).racks[0], favourite.used)
            game.play(move_of(favourite, 0, raw_of(position), position.rules))
        return _rows(turns)

    def _siblings(self, position: Position, random: np.random.Generator) -> tuple[Records, Play]:
        count, gap = (_LISTED_LATE, _GAP_LATE) if position.bag_size <= _LATE else (_LISTED, _GAP)
        moves = records_in(self._engine.moves(position, count))
        moves = moves[moves[:, -1] >= moves[0, -1] - gap * POINT]
        found = appraise(self._appraiser, moves)
        order = np.argsort(-(_WORTH_OF_A_WIN * found.win + found.spread), kind="stable")
        others = order[order != 0]
        chosen = [0, *others[:_FAVOURITES], *random.permutation(others[_FAVOURITES:])]
        return moves[chosen[:SIBLINGS]], Play(*moves[order[0], :2].tolist())

    def _turn(
        self, position: Position, moves: Records, their_leave: bytes, random: np.random.Generator
    ) -> _Turn:
        """A rollout's end knows the opponent's leave and a player does not, so half are told it."""
        if random.random() < 0.5:
            reveal(self._appraiser, self._engine, their_leave)
        values = self._rolled_out(position, moves, their_leave, int(random.integers(1 << 40)))
        return _Turn(appraise(self._appraiser, moves), values)

    def _rolled_out(
        self, position: Position, moves: Records, their_leave: bytes, first_deal: int
    ) -> Floats:
        """The opponent holds what it really kept, and draws the rest."""
        raw, holdings = raw_of(position), rollouts.packed_holdings({their_leave: 1})
        plays, lead = map(Play._make, moves[:, :2].tolist()), raw.scores[0] - raw.scores[1]
        rows = [
            rollouts.candidate_row(self._engine, x, without(raw.racks[0], x.used)) for x in plays
        ]
        deals = self._kernels.Deals(self._stream, unseen_tiles(raw, position.rules), *holdings)
        results = np.empty((_DEALS, len(moves), rollouts.COLUMNS), np.int64)
        ends = np.zeros((_DEALS, len(moves), forecasts.SPREAD + 1))
        self._rollouts.pose(raw.board, lead, raw.zeros, deals, RACK_SIZE)
        self._rollouts.write_forecasts(ends.data.cast("B").cast("d"))
        candidates, out = rollouts.words(np.array(rows, np.int64)), rollouts.words(results)
        self._rollouts.run(first_deal, _DEALS, candidates, _PLIES, rollouts.LOW_BAG, out)
        final = lead + results[..., rollouts.GAIN]
        wins = rollouts.with_endings(ends[..., forecasts.WIN], results, final)
        spreads = np.where(results[..., rollouts.BAG] < 0, final, ends[..., forecasts.SPREAD])
        is_short = results[..., rollouts.PLIES] == _PLIES
        kept = np.where(is_short, results[..., rollouts.THEIR_LEAVE] / POINT, 0)
        means: Floats = np.mean([wins, spreads, results[..., rollouts.REPLY_SCORE] + kept], axis=1)
        return means


def _rows(turns: list[_Turn]) -> Arrays:
    rows: Arrays = {x: np.zeros((len(turns), *y), kind) for x, (kind, y) in _COLUMNS.items()}
    errors = np.zeros((len(turns) + _PLIES, 2))
    for n, (found, values) in reversed(list(enumerate(turns))):
        later, size = _CARRIED * errors[n + _PLIES], len(found.win)
        # Rollouts make static moves, and stop only where the bag is not low.
        if found.bag[0] >= rollouts.LOW_BAG:
            errors[n] = values[:2, 0] + later - (found.win[0], found.spread[0])
        rows["win"][n, :size], rows["spread"][n, :size] = values[:2] + later[:, None]
        rows["reply"][n, :size] = values[2]
        rows["inputs"][n, :size] = found.inputs.clip(-1e4, 1e4)
        rows["standing"][n, :size], rows["bag"][n, :size] = found.standing, found.bag
        rows["present"][n, :size] = True
    return rows
