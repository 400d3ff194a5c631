"""Positions and moves: what is legal, what it scores, and how it looks."""
