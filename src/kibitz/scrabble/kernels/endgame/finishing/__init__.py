"""Endgames in microseconds: an estimate for rollouts, and a move for a quick player."""
