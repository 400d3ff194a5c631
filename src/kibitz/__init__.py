"""Kibitz plays and analyses games of skill and chance.

Start with `kibitz.scrabble` and `kibitz.words`.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"
