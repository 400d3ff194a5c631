"""How a game is conducted: challenges, the end, and clocks.

The searches know only `Rules`. Two limits belong to both, and `applied` passes those on.
"""

import math
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

from kibitz.core.errors import InputError, quoted, suggestion, whole_number
from kibitz.core.io import files, text
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.rules.rules import Rules

CHALLENGE_BONUS = {"void": 0, "single": 0, "double": 0, "triple": 0, "5pt": 5, "10pt": 10}
_GOING_OUT = ("double", "transfer")
_LIMITS = {
    "challenger_loses": (0, 10_000),
    "overtime_penalty": (0, 10_000),
    "exchange_limit": (0, 100_000),
    "scoreless_limit": (1, 1000),
    "pass_limit": (1, 1000),
    "exchanges_each": (0, 1000),
}


@dataclass(frozen=True, kw_only=True)
class Regulations:
    """docs/bot-authors/game.md explains each setting. Times are in seconds. Raises `RulesError`."""

    challenge: str = "void"
    bonus_per_word: bool = False
    challenger_loses: int = 0
    going_out: str = "double"
    exchange_limit: int | None = None  # None leaves these two as the `Rules` have them
    scoreless_limit: int | None = None
    pass_limit: int | None = None
    exchanges_each: int | None = None
    exchange_is_scoreless: bool = True
    zero_play_is_scoreless: bool = False
    clock: float | None = None
    increment: float = 0
    overtime: float = 600
    overtime_penalty: int = 10

    def __post_init__(self) -> None:
        for setting in fields(self):
            name, value = setting.name, getattr(self, setting.name)
            if value is not None or setting.default is not None:
                try:
                    _check(name, value, setting.default)
                except InputError as error:
                    raise RulesError(str(error)) from None

    @classmethod
    def load(cls, name_or_file: files.PathLike = "standard", **changes: Any) -> Self:
        """ "standard", "spanish", "polish", "swedish", or a TOML file of settings."""
        name = str(name_or_file)
        if isinstance(name_or_file, str) and name.lower() in shipped():
            settings = shipped()[name.lower()]
        elif not files.exists(name):
            raise RulesError(
                f"no regulations or file are called {quoted(name)}{suggestion(name, shipped())}"
            )
        else:
            import tomllib

            try:
                settings = tomllib.loads(text.read_text(name, files.MEGABYTE, "regulations"))
            except (tomllib.TOMLDecodeError, RecursionError) as error:
                raise RulesError(f"{name}: {error}") from None
        known = [setting.name for setting in fields(cls)]
        for unknown in {*settings, *changes}.difference(known):
            raise RulesError(f"{name}: no setting is {quoted(unknown)}{suggestion(unknown, known)}")
        return cls(**settings | changes)


def applied(regulations: Regulations, rules: Rules, exchange_limit: int | None = None) -> Rules:
    """The rules, with the limits that the regulations set."""
    limits = {
        "exchange_limit": regulations.exchange_limit if exchange_limit is None else exchange_limit,
        "scoreless_limit": regulations.scoreless_limit,
    }
    changes: dict[str, Any] = {
        name: x for name, x in limits.items() if x not in (None, getattr(rules, name))
    }
    return Rules(**vars(rules) | changes) if changes else rules


@cache
def shipped() -> dict[str, dict[str, Any]]:
    import tomllib

    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _check(name: str, value: Any, default: object) -> None:
    if name in _LIMITS:
        whole_number(name, value, *_LIMITS[name])
    elif isinstance(default, str):
        choices = tuple(CHALLENGE_BONUS) if name == "challenge" else _GOING_OUT
        if value not in choices:
            raise InputError(f"{name} is one of {', '.join(choices)}, not {value!r}")
    elif isinstance(default, bool):
        if not isinstance(value, bool):
            raise InputError(f"{name} is true or false, not {value!r}")
    else:
        check_seconds(name, value)


def check_seconds(name: str, value: object) -> None:
    if not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise RulesError(f"{name} must be a number of seconds, 0 or more, not {value!r}")
