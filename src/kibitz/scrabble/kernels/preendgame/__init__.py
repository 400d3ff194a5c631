"""The search of a move's draws, with a few tiles in the bag."""
