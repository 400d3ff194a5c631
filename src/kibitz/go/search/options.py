"""A player's options. docs/contributors/go-search.md says what each does."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from kibitz.core.errors import InputError, chance, duration, quoted, suggestion, whole_number
from kibitz.core.tasks.parallel import thread_count

# The first three are in the order of the kernels' constants.
POLICIES = ("light", "punish", "atari", "mogo", "mogo_swapped", "learned")
EYES = ("standard", "solid", "shared", "each", "atari", "diagonals")
AMAF = ("none", "power", "capture", "all", "weighted")
CHOICES = ("uniform", "linear", "square", "cube")
USUAL_PLAYOUTS = 10_000
MOST_PLAYOUTS = 10**15

_CLASSIC = {
    "policy": "light", "amaf": "none", "exploration": math.sqrt(1 / 5), "equivalence": 1000.0,
    "expand": 1.0, "greed": 0.0, "reuse": False,
}  # fmt: skip
_USUAL = {
    "guided": {
        "policy": "learned", "amaf": "none", "exploration": 1.05, "equivalence": 10.0,
        "expand": 0.0, "greed": 0.12, "reuse": True,
    },
    "flat": _CLASSIC | {"expand": 1e30},
    "ucb1": _CLASSIC | {"expand": 1e30, "exploration": math.sqrt(2)},
    "uct": _CLASSIC,
    "rave": _CLASSIC | {"amaf": "all"},
}  # fmt: skip


@dataclass(kw_only=True, eq=False)
class Options:
    """An option that is None takes what is usual for the search."""

    search: str = "guided"
    playouts: int | None = None
    per_legal_move: int | None = None
    time: float | None = None
    threads: int = 1
    memory: int = 512
    seed: int | None = None

    policy: str | None = None
    punish: float = 0.5
    eyes: str = "standard"
    eye_limit: int = 2
    nakade: float = 1
    mercy: float = 0.08

    choice: str = "uniform"
    slope: float = 99
    exploration: float | None = None
    expand: float | None = None
    amaf: str | None = None
    amaf_power: float = 0.75
    rave_exploration: float = 1
    equivalence: float | None = None

    weights: Path | None = None
    network_share: float = 0.9
    correction: float = 0.6
    temperature: float = 1.25
    caution: float = 0.14
    greed: float | None = None

    reuse: bool | None = None
    thrift: bool = True
    resign: float = 0.1
    cleanup: bool = False

    def __post_init__(self) -> None:
        one_of("search", self.search, _USUAL)
        for name, value in _USUAL[self.search].items():
            if getattr(self, name) is None:
                setattr(self, name, value)
        for name, words in dict(policy=POLICIES, eyes=EYES, amaf=AMAF, choice=CHOICES).items():  # noqa: C408
            one_of(name, getattr(self, name), words)
        for name in (
            "punish", "amaf_power", "network_share", "correction", "caution", "greed", "resign",
            "mercy",
        ):  # fmt: skip
            chance(name, getattr(self, name))
        for name, (least, most) in {
            "slope": (0, 1e6), "exploration": (0, 1000), "rave_exploration": (0, 1000),
            "equivalence": (0, 1e9), "expand": (0, 1e30), "temperature": (0.01, 100),
            "nakade": (0, 1e4),
        }.items():  # fmt: skip
            value = getattr(self, name)
            if not isinstance(value, int | float) or not least <= value <= most:
                raise InputError(f"{name} must be from {least:g} to {most:g}, not {value!r}")
        check_budget(self.playouts, self.time)
        if self.per_legal_move is not None:
            whole_number("per_legal_move", self.per_legal_move, 1, MOST_PLAYOUTS)
        self.threads = thread_count(self.threads)
        whole_number("eye_limit", self.eye_limit, 0, 361)
        whole_number("memory, in MB,", self.memory, 1, 64_000)


def check_budget(playouts: int | None, time: float | None) -> None:
    if playouts is not None:
        whole_number("playouts", playouts, 1, MOST_PLAYOUTS)
    if time is not None:
        duration("time", time)


def one_of(name: str, word: object, words: Collection[str]) -> None:
    if not isinstance(word, str) or word not in words:
        raise InputError(f"there is no {name} {quoted(str(word))}{suggestion(str(word), words)}")
