"""Make a network's chances come true, by playing games out to the end.

Its own targets lean on its earlier opinions, which leaves it a little too sure while the bag is
full. So its log-odds are divided by a temperature, which is linear in the size of the bag.
"""

from dataclasses import dataclass

import numpy as np

from kibitz.core.tasks.executors import Stop
from kibitz.core.training.arrays import Arrays
from kibitz.fair import SeededSource
from kibitz.scrabble.engine.appraisal import appraise, appraising, records_in
from kibitz.scrabble.engine.network import FULLEST_BAG, Network, Singles
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.position.move import Moves, play_of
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
        engine, rows, unused = self.portable.engine, [], WinModel()
        for number in games:
            source = SeededSource(self.seed, number)
            game, kept, turn = Game(engine, source=source), b"", number
            while game.bag_size and not game.over:
                moves = engine.moves(position := game.view().position, 1)
                if (turn := turn + 1) % _EVERY == 0:
                    rows.append(self._row(position, moves, kept, unused, number << 16 | turn))
                game.play(moves[0])
                kept = without(raw_of(position).racks[0], play_of(moves[0], position.rules).used)
        stated, bag, real = np.reshape(rows, (-1, 3)).T
        return {"stated": stated, "bag": bag, "real": real}

    def _row(
        self, position: Position, moves: Moves, kept: bytes, model: WinModel, seed: int
    ) -> tuple[float, float, float]:
        problem = pose(position, self.portable.engine)
        with appraising(problem.engine, self.network, position) as appraiser:
            found = appraise(appraiser, records_in(moves))
        with RolloutRunner(problem, moves, {kept: 1}, model, seed) as runner:
            results = runner.run(range(_ENDINGS), np.arange(1), _TO_THE_END, NO_ESTIMATE)
        ends = np.sign(problem.spread + results[..., GAIN])
        return found.win[0], found.bag[0], (1 + ends.mean()) / 2


def fitted_temperature(endings: Arrays) -> Singles:
    """With an empty bag, and with a full one."""
    from scipy import optimize, special

    odds, fullness = special.logit(endings["stated"]), np.minimum(endings["bag"] / FULLEST_BAG, 1)

    def loss(ends: Floats) -> float:
        cooled = odds / (ends[0] + (ends[1] - ends[0]) * fullness)
        misfit = np.logaddexp(0, cooled).sum() - endings["real"] @ cooled
        return float(misfit + _STIFFNESS * ((ends - 1) ** 2).sum())

    return np.array(optimize.minimize(loss, [1, 1], bounds=[_LIMITS] * 2).x, np.float32)
