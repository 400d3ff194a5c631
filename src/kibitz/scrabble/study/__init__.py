"""What a player practises."""
