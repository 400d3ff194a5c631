"""What moves and racks are worth: the network, the luck of a draw, a move's regret."""
