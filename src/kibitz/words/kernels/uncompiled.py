"""What unit.pyx offers, as plain Python: mypy reads this, and `KIBITZ_BUILD=python` runs it."""

from kibitz.words.kernels.characters import characters_of, transcribe
from kibitz.words.kernels.finder import WordFinder
from kibitz.words.kernels.graph import Graph
from kibitz.words.kernels.graph_builder import GraphBuilder
from kibitz.words.kernels.index import Index
from kibitz.words.kernels.index_builder import IndexBuilder
from kibitz.words.kernels.sifter import Sifter

__all__ = [
    "Graph",
    "GraphBuilder",
    "Index",
    "IndexBuilder",
    "Sifter",
    "WordFinder",
    "characters_of",
    "transcribe",
]
