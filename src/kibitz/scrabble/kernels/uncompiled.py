"""What unit.pyx offers, as plain Python: mypy reads this, and `KIBITZ_BUILD=python` runs it."""

from kibitz.fair.kernels.bag import Bag
from kibitz.fair.kernels.stream import Stream
from kibitz.scrabble.kernels.board.board import Board
from kibitz.scrabble.kernels.board.board_text import read_board, set_holds
from kibitz.scrabble.kernels.board.config import GameConfig
from kibitz.scrabble.kernels.board.runs import Runs
from kibitz.scrabble.kernels.board.spaces import Spaces
from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher
from kibitz.scrabble.kernels.endgame.negamax import Endgame
from kibitz.scrabble.kernels.endgame.transpositions import Transpositions
from kibitz.scrabble.kernels.evaluation.afterstate import Afterstate
from kibitz.scrabble.kernels.evaluation.appraiser import Appraiser
from kibitz.scrabble.kernels.evaluation.leave_rows import LeaveRows
from kibitz.scrabble.kernels.evaluation.letter_odds import LetterOdds
from kibitz.scrabble.kernels.evaluation.network import ValueNetwork
from kibitz.scrabble.kernels.evaluation.regrets import Regrets
from kibitz.scrabble.kernels.luck.draw_luck import DrawLuck
from kibitz.scrabble.kernels.luck.draw_values import DrawValues
from kibitz.scrabble.kernels.luck.replay import Replay
from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable, rank_steps
from kibitz.scrabble.kernels.movegen.lister import Lister
from kibitz.scrabble.kernels.movegen.notation import Notation
from kibitz.scrabble.kernels.movegen.search import Search
from kibitz.scrabble.kernels.preendgame.outcomes import Outcomes, Worlds
from kibitz.scrabble.kernels.preendgame.sweep import Sweep
from kibitz.scrabble.kernels.rollouts.deals import Deals
from kibitz.scrabble.kernels.rollouts.recorded_play import RecordedPlay
from kibitz.scrabble.kernels.rollouts.rollouts import Rollouts
from kibitz.scrabble.kernels.rollouts.self_play import SelfPlay
from kibitz.scrabble.kernels.rollouts.turn_writer import TurnWriter
from kibitz.scrabble.kernels.rollouts.written_play import WrittenPlay
from kibitz.scrabble.kernels.training.leaves import RackSampler, Tally
from kibitz.scrabble.kernels.training.outcomes import OutcomeSampler
from kibitz.words.kernels.graph import Graph
from kibitz.words.kernels.index import Index

__all__ = [
    "Afterstate", "Appraiser", "Bag", "Board", "Deals", "DrawLuck", "DrawValues", "Endgame",
    "Finisher", "GameConfig", "Graph", "Index", "LeaveRows", "LeaveTable", "LetterOdds", "Lister",
    "Notation", "OutcomeSampler", "Outcomes", "RackSampler", "RecordedPlay", "Regrets", "Replay",
    "Rollouts", "Runs", "Search", "SelfPlay", "Spaces", "Stream", "Sweep", "Tally",
    "Transpositions", "TurnWriter", "ValueNetwork", "Worlds", "WrittenPlay", "rank_steps",
    "read_board", "set_holds",
]  # fmt: skip
