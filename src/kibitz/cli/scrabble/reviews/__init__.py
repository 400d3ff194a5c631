"""The commands that review whole games, what they read and what they write."""
