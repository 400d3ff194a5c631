"""A whole game: turns, challenges, clocks and the end."""
