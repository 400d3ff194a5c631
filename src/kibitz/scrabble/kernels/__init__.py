"""The move engine. Read `search.py` first: it names the steps, and each has a file."""
