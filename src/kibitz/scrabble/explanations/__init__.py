"""Why one move is better than another, from paired rollouts or a proof."""
