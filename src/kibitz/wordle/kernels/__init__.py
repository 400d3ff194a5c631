"""The compiled search. unit.pyx joins these files."""
