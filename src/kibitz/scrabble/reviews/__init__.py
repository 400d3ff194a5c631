"""Review recorded games: what the choices cost, and what the draws gave."""
