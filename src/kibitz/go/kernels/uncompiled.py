"""What unit.pyx offers, as plain Python: mypy reads this, and `KIBITZ_BUILD=python` runs it."""

from kibitz.fair.kernels.stream import Stream
from kibitz.go.kernels.abreast import Abreast
from kibitz.go.kernels.classic import Classic
from kibitz.go.kernels.convolution import convolve, weight_gradient
from kibitz.go.kernels.ladders import Ladders
from kibitz.go.kernels.learned import Learned
from kibitz.go.kernels.network import Network
from kibitz.go.kernels.planes import Planes
from kibitz.go.kernels.playouts import Playouts
from kibitz.go.kernels.selection import Selection
from kibitz.go.kernels.stones import Stones
from kibitz.go.kernels.tree import Tree
from kibitz.go.kernels.worker import Worker

__all__ = [
    "Abreast", "Classic", "Ladders", "Learned", "Network", "Planes", "Playouts", "Selection",
    "Stones", "Stream", "Tree", "Worker", "convolve", "weight_gradient",
]  # fmt: skip
