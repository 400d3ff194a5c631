"""Kibitz plays and analyses games of skill and chance.

Start with `kibitz.scrabble`, `kibitz.go`, `kibitz.wordle`, `kibitz.words` and `kibitz.fair`.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"
