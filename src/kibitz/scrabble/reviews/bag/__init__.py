"""For a player who feels that the bag hates them: their draws, beside those of a fair bag."""
