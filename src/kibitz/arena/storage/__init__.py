"""The database of games, and what is read back from it."""
