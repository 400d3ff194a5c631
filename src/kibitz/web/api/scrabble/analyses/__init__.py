"""Analyses: games that are entered, opened and edited, each a tree that the library keeps."""
