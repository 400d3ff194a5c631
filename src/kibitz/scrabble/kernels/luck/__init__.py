"""The luck of the draw in a finished game, with both racks known."""
