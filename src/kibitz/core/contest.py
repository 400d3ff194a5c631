"""What a game and its players give the arena. docs/bot-authors/arena-plugins.md has examples.

A class's options are its constructor's parameters. One of type `Path` names a file, which is
fingerprinted and sent to any other machine that needs it.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from kibitz.core.io.files import MEGABYTE, PathLike, read_bytes

LARGEST_FILE = 200 * MEGABYTE


class Player(Protocol):
    """A new one is made for each game. It may also have `begin(contest, source)`.

    An installed player's `choose` may take a keyword `stop`, and end early once `stop()` is true.
    """

    def choose(self, view: Any) -> object:
        """A move, which `str` turns into text."""


class State(Protocol):
    """One game between seats 0 and 1. It may also have `scores`, `time_left` and `__str__`."""

    @property
    def mover(self) -> int: ...

    @property
    def result(self) -> float | None:
        """Seat 0's points: 1, 0.5 or 0. None until the game is over."""

    def view(self) -> Any:
        """What the mover may see."""

    def play(self, move: str, seconds: float) -> object:
        """Raises `ValueError` for an illegal move."""


class Contest(Protocol):
    """A kind of game. It may also have:

    - `players`, a mapping of names to its own `Player` classes;
    - `notes`, a list of things to tell the user;
    - `pin(options)`, a class method that replaces what depends on this machine with a `File`;
    - `play_many(first, second, seed, streams)`, a faster way to a list of `Played`, or to None;
    - `luck(played, seed, stream, players)`, the part of seat 0's points that came from chance. Its
      mean must be 0 whoever plays. `players` are the two specs, and both games of a pair get the
      same ones.
    """

    def start(self, source: Any) -> State:
        """All of the game's chance must come from `source.below(limit)`."""


class Played(NamedTuple):
    """A finished game. Each pair is by seat."""

    result: float
    scores: tuple[float, float] | tuple[None, None]
    cpu: tuple[float, float]  # seconds
    moves: str  # a line each; in a game with a clock, a tab and the seconds follow
    forfeit: str | None = None  # why the loser lost
    luck: float | None = None  # seat 0's, if it was asked for


@dataclass(frozen=True)
class File:
    """An option's file, with its content."""

    name: str
    content: bytes = field(repr=False)

    @classmethod
    def read(cls, path: PathLike, what: str) -> "File":
        return cls(Path(path).name, read_bytes(path, LARGEST_FILE, what))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


Options = Mapping[str, Any]
