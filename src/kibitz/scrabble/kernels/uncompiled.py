"""What unit.pyx offers, as plain Python: mypy reads this, and `KIBITZ_BUILD=python` runs it."""

from kibitz.fair.kernels.bag import Bag
from kibitz.fair.kernels.stream import Stream
from kibitz.scrabble.kernels.board import Board
from kibitz.scrabble.kernels.board_text import read_board, set_holds
from kibitz.scrabble.kernels.draws import Draws
from kibitz.scrabble.kernels.endgame import Endgame
from kibitz.scrabble.kernels.evaluator import Evaluator
from kibitz.scrabble.kernels.learning import RackSampler, Tally
from kibitz.scrabble.kernels.leave_table import LeaveTable, rank_steps
from kibitz.scrabble.kernels.lister import Lister
from kibitz.scrabble.kernels.outcomes import OutcomeSampler
from kibitz.scrabble.kernels.recorded_play import RecordedPlay
from kibitz.scrabble.kernels.regrets import Regrets
from kibitz.scrabble.kernels.rollouts import Rollouts
from kibitz.scrabble.kernels.runs import Runs
from kibitz.scrabble.kernels.search import Search
from kibitz.scrabble.kernels.self_play import SelfPlay
from kibitz.scrabble.kernels.setting import Setting
from kibitz.scrabble.kernels.spaces import Spaces
from kibitz.scrabble.kernels.transpositions import Transpositions
from kibitz.words.kernels.graph import Graph
from kibitz.words.kernels.index import Index

__all__ = [
    "Bag", "Board", "Draws", "Endgame", "Evaluator", "Graph", "Index", "LeaveTable", "Lister",
    "OutcomeSampler", "RackSampler", "RecordedPlay", "Regrets", "Rollouts", "Runs", "Search",
    "SelfPlay", "Setting", "Spaces", "Stream", "Tally", "Transpositions", "rank_steps",
    "read_board", "set_holds",
]  # fmt: skip
