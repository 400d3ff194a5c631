"""The ways in which input to Scrabble can be wrong. Each is a `ValueError`."""

from kibitz.core.errors import InputError


class RulesError(InputError):
    """A tile set, layout or setting that cannot be played with."""


class PositionError(InputError):
    """A position that is malformed, or holds tiles that the set does not have."""


class MoveSyntaxError(InputError):
    """Text that is not a move."""


class IllegalMoveError(InputError):
    """A move that the position does not allow, whatever the word list."""


class EvaluatorError(InputError):
    """An author's evaluator that fails, or does not give a chance of winning for each turn."""
