"""Alphagrams in the order in which they are worth learning."""
