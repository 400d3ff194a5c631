"""How long jobs tell their caller where they are."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

Progress = Callable[[str, int, int], None]
"""Called with the name of the current stage, the steps done in it, and its total or 0."""


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on the terminal. It appears at the first report, so a quick run never loads Rich."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield silent
        return
    with ExitStack() as stack:
        bars: list[Any] = []

        def show(stage: str, done: int, total: int) -> None:
            if not bars:
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
                bars.append(stack.enter_context(bar))
                bar.console.show_cursor()  # Ctrl-C may end the process with no clean-up
            bar = bars[0]
            if not bar.tasks or bar.tasks[0].description != stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(stage, total=total or None)
            bar.update(bar.task_ids[0], completed=done)

        yield show
