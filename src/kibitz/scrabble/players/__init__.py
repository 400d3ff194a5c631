"""Scrabble as the arena plays it, and the players that ship."""
