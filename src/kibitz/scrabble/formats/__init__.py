"""Positions, moves and leave values as other programs write them."""
