"""Make a network's chances come true, by playing games out to the end.

Its own targets lean on its earlier opinions, which leaves it a little too sure while the bag is
full. So its log-odds are divided by a temperature, which is linear in the size of the bag.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kibitz.core.tasks.executors import Stop
from kibitz.core.training.arrays import Arrays
from kibitz.fair import SeededSource
from kibitz.scrabble.engine.appraisal import appraise, appraising, records_in
from kibitz.scrabble.engine.network import FULLEST_BAG, Network, Singles
from kibitz.scrabble.engine.problem import Problem, pose
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.position.move import Move, Moves, play_of
from kibitz.scrabble.position.position import Position, raw_of
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.rollouts import GAIN, NO_ESTIMATE, RolloutRunner
from kibitz.scrabble.simulation.wins import Floats, WinModel
from kibitz.scrabble.training.portable import Portable

_EVERY, _ENDINGS, _TO_THE_END = 3, 6, 1000  # turns apart; rollouts of each; and their plies
_LIMITS = (0.5, 2.0)  # of the temperature
_STIFFNESS = 20  # toward a temperature of 1, where there are few games


@dataclass(frozen=True)
class Endings:
    """A `Job`. For turns of static play, it gives the network's chance and the real one."""

    portable: Portable
    network: Network
    seed: int

    def __call__(self, games: range, stop: Stop) -> Arrays:
        engine, rows = self.portable.engine, []
        for number in games:
            source = SeededSource(self.seed, number)
            game, kept, turn = Game(engine, source=source), b"", number
            while game.bag_size and not game.over:
                moves = engine.moves(position := game.view().position, 1)
                if (turn := turn + 1) % _EVERY == 0:
                    rows.append(self._row(position, moves, kept, number << 16 | turn))
                game.play(moves[0])
                kept = without(raw_of(position).racks[0], play_of(moves[0], position.rules).used)
        stated, bag, real = np.reshape(rows, (-1, 3)).T
        return {"stated": stated, "bag": bag, "real": real}

    def _row(
        self, position: Position, moves: Moves, kept: bytes, seed: int
    ) -> tuple[float, float, float]:
        problem = pose(position, self.portable.engine)
        with appraising(problem.engine, self.network, position) as appraiser:
            found = appraise(appraiser, records_in(moves))
        return found.win[0], found.bag[0], static_result(problem, moves[0], kept, _ENDINGS, seed)


def static_result(problem: Problem, move: Move, kept: bytes, games: int, seed: int) -> float:
    """The mover's mean result after a move, if the opponent holds what it `kept`, the rest is drawn
    afresh, and both play by equity to the end."""
    with RolloutRunner(problem, [move], {kept: 1}, _unused_model(), seed) as runner:
        gains = runner.run(range(games), np.arange(1), _TO_THE_END, NO_ESTIMATE)[..., GAIN]
    return float(1 + np.sign(problem.spread + gains).mean()) / 2


@cache
def _unused_model() -> WinModel:
    """A runner needs one, though none of these rollouts stops before the end."""
    return WinModel()


def fitted_temperature(endings: Arrays) -> Singles:
    """With an empty bag, and with a full one."""
    from scipy import optimize, special

    odds, fullness = special.logit(endings["stated"]), np.minimum(endings["bag"] / FULLEST_BAG, 1)

    def loss(ends: Floats) -> float:
        cooled = odds / (ends[0] + (ends[1] - ends[0]) * fullness)
        misfit = np.logaddexp(0, cooled).sum() - endings["real"] @ cooled
        return float(misfit + _STIFFNESS * ((ends - 1) ** 2).sum())

    return np.array(optimize.minimize(loss, [1, 1], bounds=[_LIMITS] * 2).x, np.float32)
