"""Tile sets, layouts and settings, all as data."""
