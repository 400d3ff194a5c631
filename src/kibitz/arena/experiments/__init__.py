"""Runs that play matches and store them: one match, a tournament, a sweep or a tuning."""
