"""Turns as arrays, for bot authors: from self-play, and for their own evaluators."""
