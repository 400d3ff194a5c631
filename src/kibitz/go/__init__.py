"""Go: the rules, SGF files, and a Monte Carlo player."""

from kibitz.go.board import Board
from kibitz.go.player import Player
from kibitz.go.points import IllegalMoveError
from kibitz.go.record import Branch, GameRecord
from kibitz.go.reviews import ReviewedMove, review
from kibitz.go.rules import RULES, Rules
from kibitz.go.sampling import Playouts, playouts
from kibitz.go.search.results import Analysis, Candidate

__all__ = [
    "RULES",
    "Analysis",
    "Board",
    "Branch",
    "Candidate",
    "GameRecord",
    "IllegalMoveError",
    "Player",
    "Playouts",
    "ReviewedMove",
    "Rules",
    "playouts",
    "review",
]
