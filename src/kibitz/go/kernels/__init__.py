"""The compiled engine. unit.pyx joins these files."""
