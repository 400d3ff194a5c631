"""What can value the end of a rollout, in place of the win model."""
