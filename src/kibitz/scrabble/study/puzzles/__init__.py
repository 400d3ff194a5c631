"""Positions with a move that is clearly best, and the judging of attempts at them."""
