"""From results to Elo: intervals, the sequential test and ratings."""
