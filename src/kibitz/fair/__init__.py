"""Randomness for games: seeded streams that repeat on every platform."""

from kibitz.fair.seeded import SeededSource

__all__ = ["SeededSource"]
