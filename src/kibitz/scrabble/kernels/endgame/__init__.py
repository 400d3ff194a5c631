"""The exact search of a position with an empty bag."""
