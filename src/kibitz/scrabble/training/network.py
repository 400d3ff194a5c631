"""Train the value network in rounds: each round's network plays the games for the next."""

from itertools import accumulate, pairwise

import numpy as np

from kibitz.core.errors import InputError, whole_number
from kibitz.core.training.arrays import Arrays, minibatches, row_count
from kibitz.core.training.runs import Run
from kibitz.scrabble.engine import network as networks
from kibitz.scrabble.engine.appraisal import appraiser_kernel
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.network import INPUTS, OUTPUTS, SECOND_UNITS, SLOPE, Layers, Network
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.training.comparison import Comparison, Effort, paired_match
from kibitz.scrabble.training.examples import Examples
from kibitz.scrabble.training.portable import Portable
from kibitz.scrabble.training.temperature import Endings, fitted_temperature

MOST_GAMES = 100_000  # whose last two rounds take 4 GB
_FIRST_UNITS, _MOST_ENDINGS = 64, 3000
_SHARES = (1, 2, 4)  # of the games, by round
_EPOCHS, _BATCH, _RATE, _DECAY = 12, 256, 0.008, 0.4


def learn(engine: Engine, games: int, start: Network | None, run: Run) -> Network:
    """Improve on `start`, or begin from nothing. It needs PyTorch. Raises `Stopped`."""
    from kibitz.core.training import descent
    from kibitz.scrabble.training.network_fit import Module, loss

    whole_number("games", games, 1, MOST_GAMES)
    facts = networks.facts_for(engine) | {"games": games, "seed": run.seed}
    network, rounds = start or networks.from_layers(_blank_layers(), facts), list[Arrays]()
    ends = [-(-games * x // sum(_SHARES)) for x in accumulate(_SHARES, initial=0)]
    for number, (first, end) in enumerate(pairwise(dict.fromkeys(ends)), 1):
        job, stage = Examples(Portable(engine), network, run.seed), f"Round {number}: "
        played = run.generate(f"games-{number}", job, range(first, end), stage + "playing games")
        if not row_count(played):
            raise InputError("these games have no turn with a tile to draw, to learn from")
        rounds = [*rounds[-1:], played]
        module = Module(networks.layers_of(network), played)
        if start is None and number == 1:
            module.randomise(run.seed)
        plan = descent.Plan(_EPOCHS * sum(map(row_count, rounds)) // _BATCH + 1, _RATE, _DECAY)
        batches = minibatches(rounds, _BATCH)
        descent.fit(run, f"weights-{number}", module, loss, batches, plan, stage=stage + "fitting")
        network = networks.from_layers(module.layers(), facts)
    return networks.from_layers(calibrated(engine, network, games, run), facts)


def calibrated(engine: Engine, network: Network, games: int, run: Run) -> Layers:
    """On games that follow the so many that it learned from."""
    job, count = Endings(Portable(engine), network, run.seed), min(games // 4 + 1, _MOST_ENDINGS)
    endings = run.generate("endings", job, range(games, games + count), "Checking its chances")
    return networks.layers_of(network)._replace(temperature=fitted_temperature(endings))


def network_match(engine: Engine, new: Network, old: Network, effort: Effort) -> Comparison:
    """Between two quick bots with these networks. Raises `Stopped`."""
    backend, table = backend_of(engine), table_of(engine)

    def spreads(new_seat: int, games: range) -> list[int]:
        with backend.workspace() as workspace:
            bag = new_bag(backend, effort.seed)
            players = backend.kernels.RecordedPlay(workspace.search, bag, table, table)
            for seat, network in (new_seat, new), (1 - new_seat, old):
                players.use_appraiser(seat, appraiser_kernel(engine, network, workspace))
            results, _ = players.record(games.start, games.stop, (True, True))
        return [game[0] - game[1] for game in results]

    return paired_match(spreads, effort)


def _blank_layers() -> Layers:
    """They take the standing for the final spread, and so play as static equity does."""
    shapes = (INPUTS, _FIRST_UNITS), (_FIRST_UNITS, SECOND_UNITS), (SECOND_UNITS, OUTPUTS)
    layers = Layers(*(np.zeros((rows + 1, width), np.float32) for rows, width in shapes))
    layers.last[-1, SLOPE] = 1
    return layers
