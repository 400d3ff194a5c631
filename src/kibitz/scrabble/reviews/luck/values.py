"""The one value by which a whole game is measured: the first player's chance, with both sides' last
leaves face up.

While the bag is well filled it is the value network's. After that it is the mean of static play
until the bag is empty, where the finisher takes over.
"""

from array import array
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chances import share_of
from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.appraisal import bounded, network_kernel
from kibitz.scrabble.engine.backend import Workspace
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.position.packed import Play, packed_group
from kibitz.scrabble.position.state import State
from kibitz.scrabble.reviews.luck.draws import Undrawn
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import from_counts, without
from kibitz.scrabble.simulation.valuation import Valuation
from kibitz.scrabble.simulation.wins import Floats, chances, logistic

LOW_BAG = 10  # with no more tiles in the bag, play goes on until it is empty
_ROW = 8  # as in kernels/luck/draw_values.py
_WORST_EQUITY = -60  # static equity prices a forced pass far lower
_EXACT = 1e-3  # points, as the doubt about a lead that has none
_CLOSE = 15  # points: an endgame that is this near a tie is searched further
_FIRST_WORK, _OTHER_WORK, _REAL_WORK = 10_000, 60_000, 500_000  # the last for one that was played


class Outcomes(NamedTuple):
    wins: Floats  # the first player's, by rollout
    points: Floats  # the equity of the mover's best move; in an endgame, the spread that it gains
    play: Play  # that move, in the last rollout


def equities(
    engine: Engine, workspace: Workspace, game: Undrawn, draws: NDArray[np.uint8]
) -> Floats:
    """The `points` of `Valuer.outcomes`, without the work of finding chances."""
    kernel, out = _kernel(engine, workspace, 0), np.empty((len(draws), _ROW))
    _pose(kernel, game)
    kernel.run(1, draws.tobytes(), 1, 0, out.ravel().data)
    return np.maximum(out[:, 0], _WORST_EQUITY) if game.state.bag else out[:, 0]


def _kernel(engine: Engine, workspace: Workspace, seed: int) -> Any:
    kernels, tiles = backend_of(engine).kernels, from_counts(engine.rules.tiles.counts)
    stream = kernels.Stream(seed_key(seed))
    return kernels.DrawValues(workspace.search, table_of(engine), stream, tiles, workspace.finisher)


def _pose(kernel: Any, game: Undrawn) -> None:
    groups = map(packed_group, [b"", *game.kept, *game.returned])
    record = array("q", [game.seat, bounded(game.lead), game.state.scoreless, *groups])
    kernel.pose(game.state.board, record, bounded(game.score))


class Valuer:
    """It serves one thread."""

    def __init__(
        self, engine: Engine, valuation: Valuation, workspace: Workspace, seed: int
    ) -> None:
        self._valuation, self._finisher, self._runs = valuation, workspace.finisher, 0
        self._kernel = _kernel(engine, workspace, seed)
        if valuation.network:
            self._kernel.use_network(network_kernel(engine, valuation.network, workspace.spaces))

    def outcomes(self, game: Undrawn, draws: NDArray[np.uint8], plies: int = 1) -> Outcomes:
        """A rollout for each row of tiles from the pool, which the mover draws."""
        out = np.empty((len(draws), _ROW))
        self._runs += 1
        _pose(self._kernel, game)
        play = self._kernel.run(self._runs, draws.tobytes(), plies, LOW_BAG, out.ravel().data)
        points, seat, lead, unseen, leave, other_leave, doubt, wins = out.T
        if not self._valuation.network:
            left = np.maximum(unseen, 1).astype(int)
            wins = chances(self._valuation.model, lead, left, seat == 0, leave, other_leave)
        wins = np.where(unseen, wins, logistic(lead / np.maximum(doubt, _EXACT)))
        if game.state.bag:
            points = np.maximum(points, _WORST_EQUITY)
        else:  # the real endgame will be searched, so those that are in doubt must be too
            for row in np.flatnonzero((doubt > 0) & (abs(lead) < _CLOSE)):
                wins[row] = self._after_the_last_draw(game, draws[row].tobytes())
        return Outcomes(wins, points, Play(play, 0))

    def at_a_glance(self, game: Undrawn) -> float:
        """With no draw and no move. The bag must not be low."""
        return float(self.outcomes(game, np.empty((1, 0), np.uint8), 0).wins[0])

    def endgame(self, state: State, seat: int) -> tuple[float, Play] | None:
        """The result of best play and the best move, as far as a short search sees; or None if the
        racks are not known."""
        state = state.with_deduced_racks()
        if not (state.is_whole(0) and state.is_whole(1)):
            return None
        return self._searched(state, seat, state.racks[seat], state.racks[1 - seat], _REAL_WORK)

    def stakes(self, game: Undrawn) -> float:
        """How much a draw can matter, from 1 in a level game to 0 in a decided one."""
        unseen = game.state.bag + RACK_SIZE
        leads = bounded(game.lead) + np.array([-30, 0, 30])
        wins = chances(self._valuation.model, leads, unseen, game.seat == 0, None, None)
        return float(np.sqrt(4 * wins * (1 - wins)).max())

    def _searched(
        self, state: State, seat: int, rack: bytes, other: bytes, most_work: int
    ) -> tuple[float, Play]:
        self._finisher.load(state.board, rack, other)
        for work in _FIRST_WORK, most_work:
            play, score, gain = self._finisher.chosen(state.scoreless, work)
            margin = state.scores[0] - state.scores[1] + (-gain if seat else gain)
            if abs(margin) > _CLOSE:
                break
        return share_of(margin), Play(play, score)

    def _after_the_last_draw(self, game: Undrawn, drawn: bytes) -> float:
        seat, rest = game.seat, without(game.pool, drawn) + b"".join(game.returned)
        rack, other = game.kept[seat] + drawn, game.kept[1 - seat] + rest
        return self._searched(game.state, seat, rack, other[:RACK_SIZE], _OTHER_WORK)[0]
