"""Errors that bad input causes. The command prints their message and exits with 2."""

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
