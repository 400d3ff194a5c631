"""The `kibitz` command. Each group parses, calls the library and prints.

Commands import the library only when they run, so that `--help` is quick.
"""

from kibitz.cli.root import main

__all__ = ["main"]
