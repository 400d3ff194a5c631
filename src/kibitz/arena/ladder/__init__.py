"""Fluke's ladder: a Go program's ideas, one at a time, rated afresh."""
