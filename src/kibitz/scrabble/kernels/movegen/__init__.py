"""Move generation: a rack's plays on a board, scored and ranked."""
