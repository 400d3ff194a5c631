"""What unit.pyx offers, as plain Python: mypy reads this, and `KIBITZ_BUILD=python` runs it."""

from kibitz.wordle.kernels.patterns import Patterns
from kibitz.wordle.kernels.search import Search
from kibitz.wordle.kernels.weighted_search import WeightedSearch

__all__ = ["Patterns", "Search", "WeightedSearch"]
