"""Learning by self-play: leave values, the win model and the board-aware evaluation."""
