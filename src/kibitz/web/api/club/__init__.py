"""The routes of games between people."""
