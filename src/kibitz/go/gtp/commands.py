"""The table of an engine's commands, and its way to the controller."""

import inspect
from collections.abc import Callable
from typing import Protocol, TypeVar

from kibitz.core.errors import InputError
from kibitz.go.gtp.lines import Refusal

_Handler = TypeVar("_Handler", bound=Callable[..., str | None])
COMMANDS: dict[str, Callable[..., str | None]] = {}


class Channel(Protocol):
    def stream(self, line: str) -> None:
        """Send a line of the reply ahead of the rest."""

    def interrupted(self) -> bool:
        """Whether more input has come, or its end."""

    def explain(self, text: str) -> None:
        """Tell the user what the protocol has no room for."""


def command(name: str = "") -> Callable[[_Handler], _Handler]:
    """Marks a method whose parameters are the command's words."""

    def register(handler: _Handler) -> _Handler:
        COMMANDS[name or handler.__name__] = handler
        return handler

    return register


def run(session: object, name: str, words: list[str]) -> str:
    """Raises `InputError`."""
    if name not in COMMANDS:
        raise Refusal("unknown command")
    signature = inspect.signature(COMMANDS[name])
    try:
        signature.bind(session, *words)
    except TypeError:
        wanted = " ".join(list(signature.parameters)[1:]).upper() or "nothing more"
        raise InputError(f"syntax error: {name} takes {wanted}") from None
    return COMMANDS[name](session, *words) or ""
