"""The one object that long work is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.interrupts import interruptible
from kibitz.core.tasks.progress import Progress, now_and_then, silent

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Task:
    """Where work reports its `progress`, where its answers so far go, whether it should `stop`, and
    how many `threads` it may use. Public functions take these as keywords, and make one."""

    threads: int = 1
    progress: Progress = silent
    update: Callable[[Any], None] | None = None
    stop: Stop = bool

    def run(self, work: Callable[["Task"], _Result]) -> _Result:
        """At Ctrl-C the work is stopped, and `Interrupted` is raised with its result."""
        return interruptible(lambda stop: work(replace(self, stop=stop)), self.stop)

    def until(self, ended: Stop) -> "Task":
        """The same task, which also stops once `ended()` is true."""
        return replace(self, stop=lambda: self.stop() or ended())

    def converting(self, convert: Callable[[Any], Any]) -> "Task":
        """For a part of the work whose answers must be converted before the caller sees them."""
        update = self.update
        return replace(self, update=update and (lambda answer: update(convert(answer))))

    def quiet(self) -> "Task":
        """For a part of the work that the caller need not hear of."""
        return Task(self.threads, stop=self.stop)

    def offering(self, answer: Callable[[], Any]) -> Callable[[], None]:
        """A function to call often, which passes on the `answer` a few times a second."""
        return now_and_then(self.update, answer)
