"""What unit.pyx offers, as plain Python: mypy reads this, and `KIBITZ_BUILD=python` runs it."""

from kibitz.fair.kernels.stream import Stream
from kibitz.go.kernels.board.fast_board import FastBoard
from kibitz.go.kernels.board.ladders import Ladders
from kibitz.go.kernels.network.network import Network
from kibitz.go.kernels.network.planes import Planes
from kibitz.go.kernels.playouts.learned_policy import LearnedPolicy
from kibitz.go.kernels.playouts.playouts import Playouts
from kibitz.go.kernels.playouts.rule_policy import RulePolicy
from kibitz.go.kernels.playouts.vector_playouts import VectorPlayouts
from kibitz.go.kernels.search.selection import Selection
from kibitz.go.kernels.search.tree import Tree, node_bytes
from kibitz.go.kernels.search.worker import Worker

__all__ = [
    "FastBoard", "Ladders", "LearnedPolicy", "Network", "Planes", "Playouts", "RulePolicy",
    "Selection", "Stream", "Tree", "VectorPlayouts", "Worker", "node_bytes",
]  # fmt: skip
