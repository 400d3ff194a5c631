"""The commands that search a position, and the text of their answers."""
