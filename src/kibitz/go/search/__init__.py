"""The search, and what a player makes of it."""
