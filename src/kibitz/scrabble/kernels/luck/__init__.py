"""The luck of the draw in a recorded game, for the arena and for reviews."""
