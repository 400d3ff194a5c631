"""Results go to stdout; notices, and progress on a terminal, go to stderr."""

import json
import re
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from kibitz.core.errors import printable
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress
from kibitz.core.tasks.progress import progress_bar as progress_bar
from kibitz.core.tasks.task import Task

NEGATIVE = 1
BAD_INPUT = 2
INTERRUPTED = 130


def report(as_json: bool, fields: dict[str, Any], text: str) -> None:
    if as_json:  # `json` escapes only the first set of control characters
        text = json.dumps(fields, ensure_ascii=False)
        text = re.sub("[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text)
    click.echo(text)


def notice(text: str) -> None:
    click.echo(text, err=True)


def notify(notices: Iterable[str]) -> None:
    for text in notices:
        notice(text)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Container[int] = (0,)
) -> str:
    """Columns that line up: those in `left` to the left, and the rest to the right."""
    lines = [[printable(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[i]) if i in left else cell.rjust(widths[i])
            for i, cell in enumerate(line)
        ).rstrip()
        for line in lines
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_columns(words: list[str]) -> str:
    """Columns on a terminal, and a word a line in a pipe."""
    width = max(map(len, words)) + 2
    across = max(1, shutil.get_terminal_size().columns // width) if sys.stdout.isatty() else 1
    rows = (words[start : start + across] for start in range(0, len(words), across))
    return "\n".join("".join(word.ljust(width) for word in row).rstrip() for row in rows)


@contextmanager
def live(describe: Callable[[Any], str]) -> Iterator[Callable[[Any], None] | None]:
    """On a terminal, a way to show a result in place of the last. It is gone at the end."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    display = Live(console=Console(stderr=True), transient=True, auto_refresh=False)
    with display:

        def show(result: Any) -> None:
            lines = describe(result).splitlines()[: display.console.height - 1]
            display.update(Text("\n".join(lines)), refresh=True)

        yield show


@contextmanager
def building() -> Iterator[Progress]:
    """For building tables. Steps are long and no result is partial, so Ctrl-C just ends it."""
    with _on_interrupt(signal.SIG_DFL), progress_bar() as progress:
        yield progress


@contextmanager
def stoppable() -> Iterator[Callable[[], bool]]:
    """Gives a test of whether Ctrl-C has been pressed, for work that ends itself cleanly."""
    pressed = threading.Event()
    with _on_interrupt(lambda *_: pressed.set()):
        yield pressed.is_set


@contextmanager
def working(threads: int | None = 1) -> Iterator[Task]:
    """A task that shows a progress bar, and stops at Ctrl-C."""
    with stoppable() as stopped, progress_bar() as progress:
        yield Task(thread_count(threads), progress, stop=stopped)


@contextmanager
def stoppable_once_polled() -> Iterator[Callable[[], bool]]:
    """As `stoppable`; but until the test is first used, there is no result, and Ctrl-C raises."""
    pressed, polled = threading.Event(), threading.Event()

    def interrupt(*_: object) -> None:
        if not polled.is_set():
            raise KeyboardInterrupt
        pressed.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # for when a user's code does not return

    def stopped() -> bool:
        if not polled.is_set():
            polled.set()
        return pressed.is_set()

    with _on_interrupt(interrupt):
        yield stopped


@contextmanager
def _on_interrupt(handler: signal.Handlers | Callable[..., None]) -> Iterator[None]:
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
