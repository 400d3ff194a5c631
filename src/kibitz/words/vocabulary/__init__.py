"""Which words people know."""
