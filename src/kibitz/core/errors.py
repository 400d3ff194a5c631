"""Errors that bad input causes. The command prints their message and exits with 2."""

from collections.abc import Iterable
from numbers import Real

_LONGEST_QUOTE = 60


class InputError(ValueError):
    """Input that Kibitz cannot use. The message names the cause and the place."""


class FileFormatError(InputError):
    """A file that is missing, unreadable, too large, damaged or not what it should be."""


def quoted(text: str) -> str:
    """A user's text, made short and safe to print in a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """Return `value` if it is an integer in the range; raise `InputError` if not."""
    if isinstance(value, int) and value >= least and (most is None or value <= most):
        return value
    span = f"{least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}")


def expect(name: str, value: object, kind: type, example: str) -> None:
    """For arguments that are easily swapped or mistaken."""
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {example}, not {type(value).__name__}")


def chance(name: str, value: object) -> float:
    """Return `value` if it is a number from 0 to 1; raise `InputError` if not."""
    if isinstance(value, Real) and not value < 0 and value <= 1:
        return float(value)
    raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")


def printable(text: str) -> str:
    """A user's text with its control characters spelled out, so that a terminal only shows it."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def suggestion(wrong: str, right: Iterable[str]) -> str:
    """The end of a message: the nearest right name, or else all of them."""
    from difflib import get_close_matches

    names = list(right)
    if nearest := get_close_matches(wrong.lower(), names, 1, 0.5):
        return f"; did you mean {nearest[0]}?"
    return f"; use one of {', '.join(names)}" if names else "; there are none"


def duration(name: str, value: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 1e9:
        raise InputError(f"{name} must be a number of seconds above 0, not {value!r}")
    return value
