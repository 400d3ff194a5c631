"""What a search values positions by: the value network, a win model, or an author's evaluator."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kibitz.core.errors import InputError
from kibitz.core.io.files import PathLike
from kibitz.scrabble.engine import network as networks
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.network import Network
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.engine.stand_ins import suits_shipped_win_model
from kibitz.scrabble.engine.turns.evaluator import Evaluator
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.simulation.horizons.evaluator import EvaluatorHorizon, favoured_moves
from kibitz.scrabble.simulation.horizons.network import NetworkHorizon, network_moves
from kibitz.scrabble.simulation.rollouts import Holdings, Horizon, RolloutRunner
from kibitz.scrabble.simulation.wins import WinModel, digest_of, model_for

# With fewer words or another bonus for a bingo, scores swing otherwise than the network expects.
_FEWEST_WORDS, _USUAL_BONUS = 60_000, 50


class Valuation(NamedTuple):
    """Beside a network or an evaluator, the win model only guesses how noisy a rollout is."""

    model: WinModel
    network: Network | None = None
    evaluator: Evaluator | None = None
    endgame_error: float = 5.5  # see `with_endings`; it lies between perfect and static play

    def candidates(self, problem: Problem, count: int) -> list[Move]:
        """The moves most worth simulating; and the pass, if it would end the game."""
        if self.evaluator is not None:
            moves = favoured_moves(problem, count, self.evaluator)
        elif self.network and problem.knowledge.bag:
            moves = network_moves(problem, count, self.network)
        else:
            moves = list(problem.engine.moves(problem.position, count))
        ending = problem.raw.zeros + 1 == problem.rules.scoreless_limit
        if ending and all(move.kind != "pass" for move in moves):
            moves.append(Move("-", 0, problem.position.rack, 0))
        return moves

    @property
    def digest(self) -> str:
        """Of the learned values."""
        return digest_of(self.model) + (networks.digest_of(self.network) if self.network else "")

    def runner(
        self, problem: Problem, moves: Sequence[Move], holdings: Holdings, seed: int
    ) -> RolloutRunner:
        horizon: Horizon | None = None
        if self.evaluator is not None:
            horizon = EvaluatorHorizon(problem, self.evaluator)
        elif self.network and problem.knowledge.bag:
            horizon = NetworkHorizon(problem, self.network)
        return RolloutRunner(
            problem, moves, holdings, self.model, seed, horizon, self.endgame_error
        )


Model = Valuation | Network | WinModel | PathLike
"""A path is that of an `.evaluation` file, or else of a win model."""


def valuation_for(
    engine: Engine, given: Model | None = None, evaluator: Evaluator | None = None
) -> tuple[Valuation, list[str]]:
    """What is given, checked; or what is in use, with a note if that is a poor stand-in."""
    if evaluator is not None:
        if given is not None:
            raise InputError("a model and an evaluator both end rollouts; give only one of them")
        return Valuation(WinModel(), None, evaluator), []
    if isinstance(given := loaded(given), Valuation):
        return given, []
    model, notes = model_for(engine, given if isinstance(given, WinModel) else None)
    if isinstance(given, WinModel):
        return Valuation(model), notes
    if given is not None:
        return Valuation(model, networks.for_chances(given, engine.rules)), []
    network = networks.network_for(engine)
    return (Valuation(model, network), []) if suits(network, engine) else (Valuation(model), notes)


def loaded(given: Model | None) -> Valuation | Network | WinModel | None:
    if given is None or isinstance(given, Valuation | Network | WinModel):
        return given
    return Network(given) if Path(given).suffix.lower() == networks.SUFFIX else WinModel(given)


def suits(network: Network, engine: Engine) -> bool:
    """Whether the network in use knows these games well enough to state a chance."""
    if network is not networks.shipped_network():
        return networks.gives_chances(network)
    lexicon, rules = engine.lexicon, engine.rules
    is_usual = len(lexicon) >= _FEWEST_WORDS and rules.bingo_bonus == _USUAL_BONUS
    is_usual = is_usual and suits_shipped_win_model(lexicon, rules.tiles)
    return is_usual and networks.is_for_board(network, rules)
