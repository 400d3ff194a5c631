"""A bound on an endgame: the most that the mover can gain if the opponent only passes."""
