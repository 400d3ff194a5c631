"""The routes for Scrabble."""
