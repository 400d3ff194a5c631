"""Scrabble: rules, positions, and an engine that finds the best moves."""

from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.leaves import Leaves
from kibitz.scrabble.engine.self_play import Autoplay
from kibitz.scrabble.errors import IllegalMoveError, MoveSyntaxError, PositionError, RulesError
from kibitz.scrabble.position.move import Move, Moves, Scoring
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.rules.layout import Layout
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import TileSet

__all__ = [
    "Autoplay", "Engine", "IllegalMoveError", "Layout", "Leaves", "Move", "MoveSyntaxError",
    "Moves", "Position", "PositionError", "Rules", "RulesError", "Scoring", "TileSet",
]  # fmt: skip
