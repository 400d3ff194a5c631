"""GCG, a game's score sheet, as text and as events. game/reading.py holds them against a board."""
