"""Word lists: read them, keep them and search them."""

from kibitz.words.alphabet import Alphabet, LetterError
from kibitz.words.lexicon import Hooks, Lexicon

__all__ = ["Alphabet", "Hooks", "LetterError", "Lexicon"]
