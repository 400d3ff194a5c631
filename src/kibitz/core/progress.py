"""How long jobs tell their caller where they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the name of the current stage, the steps done in it, and its total or 0."""


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""
