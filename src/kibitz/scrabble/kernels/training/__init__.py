"""Self-play that gathers the samples from which leaves and the win model are fitted."""
