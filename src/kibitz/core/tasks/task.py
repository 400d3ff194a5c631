"""The one object that long work is given."""

import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.core.tasks.progress import Progress, silent

_Result = TypeVar("_Result")
_PAUSE = 0.2  # seconds


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a search. `result` is its best answer so far."""

    def __init__(self, result: Any) -> None:
        super().__init__("its best answer so far is this exception's `result`")
        self.result = result


@dataclass(frozen=True)
class Task:
    """Where work reports its `progress`, where its answers so far go, whether it should `stop`, and
    how many `threads` it may use. Public functions take these as keywords, and make one."""

    threads: int = 1
    progress: Progress = silent
    update: Callable[[Any], None] | None = None
    stop: Stop = bool

    def run(self, work: Callable[["Task"], _Result]) -> _Result:
        """At Ctrl-C the work is stopped, and `Interrupted` is raised with its result. A program
        that has its own handler for Ctrl-C keeps it."""
        in_main = threading.current_thread() is threading.main_thread()
        if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            return work(self)
        presses: list[object] = []
        signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
        try:
            result = work(replace(self, stop=lambda: bool(presses) or self.stop()))
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if presses:
            raise Interrupted(result)
        return result

    def advance(self, stage: str, done: int, total: int) -> None:
        """The `Progress` of work that has no result until its end. It raises `Stopped` to stop."""
        if self.stop():
            raise Stopped
        self.progress(stage, done, total)

    def until(self, ended: Stop) -> "Task":
        """The same task, which also stops once `ended()` is true."""
        return replace(self, stop=lambda: self.stop() or ended())

    def within(self, seconds: float) -> "Task":
        """The same task, which also stops so long from now."""
        deadline = time.monotonic() + seconds
        return self.until(lambda: time.monotonic() > deadline)

    def converting(self, convert: Callable[[Any], Any]) -> "Task":
        """For a part of the work whose answers must be converted before the caller sees them."""
        update = self.update
        return replace(self, update=update and (lambda answer: update(convert(answer))))

    def quiet(self) -> "Task":
        """For a part of the work that the caller need not hear of."""
        return Task(self.threads, stop=self.stop)

    def offering(self, answer: Callable[[], Any]) -> Callable[[], None]:
        """A function to call often. It passes on the `answer` at once, and then a few times a
        second."""
        due = 0.0

        def offer() -> None:
            nonlocal due
            if self.update and (start := time.monotonic()) >= due:
                self.update(answer())
                due = (end := time.monotonic()) + max(_PAUSE, 10 * (end - start))

        return offer
