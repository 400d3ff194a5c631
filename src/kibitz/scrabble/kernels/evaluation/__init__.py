"""What moves and racks are worth: the network, and a move's regret."""
