"""Ctrl-C in a search that always has an answer ready."""

import signal
import threading
from collections.abc import Callable
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a search. `result` is its best answer so far."""

    def __init__(self, result: Any) -> None:
        super().__init__("its best answer so far is this exception's `result`")
        self.result = result


def interruptible(
    search: Callable[[Callable[[], bool]], _Result], stop: Callable[[], bool]
) -> _Result:
    """A program that has its own handler for Ctrl-C keeps it."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return search(stop)
    presses: list[object] = []
    signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    try:
        result = search(lambda: bool(presses) or stop())
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if presses:
        raise Interrupted(result)
    return result
