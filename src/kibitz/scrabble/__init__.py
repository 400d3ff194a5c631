"""Scrabble: rules, positions, an engine that finds the best moves, and whole games."""

from typing import TYPE_CHECKING

from kibitz.core.lazy import loader
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.leaves import Leaves
from kibitz.scrabble.engine.self_play import Autoplay
from kibitz.scrabble.errors import (
    EvaluatorError,
    IllegalMoveError,
    MoveSyntaxError,
    PositionError,
    RulesError,
)
from kibitz.scrabble.event import Event
from kibitz.scrabble.position.move import Move, Moves, Scoring
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.rules.layout import Layout
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import TileSet

if TYPE_CHECKING:
    from kibitz.scrabble.engine.network import Network
    from kibitz.scrabble.engine.turns.evaluator import Evaluator, RankedMove, rank
    from kibitz.scrabble.engine.turns.records import Turns
    from kibitz.scrabble.explanations.explain import explain
    from kibitz.scrabble.explanations.results import Explanation
    from kibitz.scrabble.game.game import Game
    from kibitz.scrabble.game.record import GameRecord
    from kibitz.scrabble.game.tree import Node
    from kibitz.scrabble.game.view import View
    from kibitz.scrabble.reviews.bag.report import bag_report
    from kibitz.scrabble.reviews.bag.results import BagReport
    from kibitz.scrabble.reviews.results import Review
    from kibitz.scrabble.reviews.reviewer import review
    from kibitz.scrabble.reviews.season import Season
    from kibitz.scrabble.simulation.best import best
    from kibitz.scrabble.simulation.inference import Inference, infer
    from kibitz.scrabble.simulation.results import Choice, Simulation
    from kibitz.scrabble.simulation.simulate import simulate
    from kibitz.scrabble.simulation.wins import WinModel
    from kibitz.scrabble.solver.results import Endgame, PreEndgame
    from kibitz.scrabble.solver.solve import solve
else:
    __getattr__ = loader(
        __name__,
        {
            "engine.network": "Network",
            "engine.turns.evaluator": "Evaluator RankedMove rank",
            "engine.turns.records": "Turns",
            "explanations.explain": "explain",
            "explanations.results": "Explanation",
            "game.game": "Game",
            "game.tree": "Node",
            "game.view": "View",
            "game.record": "GameRecord",
            "reviews.bag.report": "bag_report",
            "reviews.bag.results": "BagReport",
            "reviews.results": "Review",
            "reviews.reviewer": "review",
            "reviews.season": "Season",
            "simulation.best": "best",
            "simulation.inference": "Inference infer",
            "simulation.results": "Choice Simulation",
            "simulation.simulate": "simulate",
            "simulation.wins": "WinModel",
            "solver.results": "Endgame PreEndgame",
            "solver.solve": "solve",
        },
    )

__all__ = [
    "Autoplay", "BagReport", "Choice", "Endgame", "Engine", "Evaluator", "EvaluatorError", "Event",
    "Explanation", "Game", "GameRecord", "IllegalMoveError", "Inference", "Layout", "Leaves",
    "Move", "MoveSyntaxError", "Moves", "Network", "Node", "Position", "PositionError",
    "PreEndgame", "RankedMove", "Regulations", "Review", "Rules", "RulesError", "Scoring", "Season",
    "Simulation", "TileSet", "Turns", "View", "WinModel", "bag_report", "best", "explain", "infer",
    "rank", "review", "simulate", "solve",
]  # fmt: skip
