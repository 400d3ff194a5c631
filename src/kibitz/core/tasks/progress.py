"""How long jobs tell their caller where they are."""

import time
from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")
_PAUSE = 0.2  # seconds
Progress = Callable[[str, int, int], None]
"""Called with the name of the current stage, the steps done in it, and its total or 0."""


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def now_and_then(
    update: Callable[[_Result], None] | None, result: Callable[[], _Result]
) -> Callable[[], None]:
    """A function to call often. It passes on a result at once, and then a few times a second."""
    due = 0.0

    def offer() -> None:
        nonlocal due
        if update and (start := time.monotonic()) >= due:
            update(result())
            due = (end := time.monotonic()) + max(_PAUSE, 10 * (end - start))

    return offer
