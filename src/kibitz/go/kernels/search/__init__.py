"""Monte Carlo tree search: the shared tree, the choice of a child, and one thread's work."""
