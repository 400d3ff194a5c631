"""The ladder's players, and the matches that rate them.

docs/contributors/go-ladder.md has the method.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from kibitz.arena.arena import Arena
from kibitz.arena.experiments.run import derived_seed
from kibitz.arena.players import specs
from kibitz.arena.statistics.results import Match
from kibitz.arena.statistics.standings import Player, sides, standings
from kibitz.core.errors import whole_number

GNU_GO_OPTIONS = "--mode gtp --level 10 --chinese-rules --positional-superko --capture-all-dead"
GNU_GO = "GNU Go, level 10"


class Step(NamedTuple):
    name: str
    spec: str
    published: int  # Elo on CGOS


_EYES = "eyes=diagonals"
STEPS = (
    Step("UCB1", f"go:ucb1,{_EYES}", 1000),
    Step("UCT", f"go:uct,{_EYES}", 1200),
    Step("UCT, weighted AMAF", f"go:uct,amaf=weighted,{_EYES}", 1310),
    Step("UCT, atari-aware", f"go:uct,policy=atari,{_EYES}", 1410),
    Step("RAVE", f"go:rave,{_EYES}", 1430),
    Step("UCB1, AMAF to the first capture", f"go:ucb1,amaf=capture,{_EYES}", 1440),
    Step("UCB1, AMAF on n^0.75 moves", f"go:ucb1,amaf=power,{_EYES}", 1510),
    Step("UCT, MoGo", f"go:uct,policy=mogo,{_EYES}", 1550),
    Step("RAVE, atari-aware", f"go:rave,policy=atari,{_EYES}", 1560),
    Step("RAVE, MoGo", f"go:rave,policy=mogo,{_EYES}", 1710),
)
# These had a tenth of the others' budget for each legal move.
FIRST_STEPS = (
    Step("Flat, uniform", "go:flat,eyes=solid", 940),
    Step("Flat, 1 + 99w", "go:flat,choice=linear,eyes=shared", 1030),
    Step("Flat, w²", "go:flat,choice=square,eyes=each", 1270),
    Step("Flat, w³", "go:flat,choice=cube,eyes=each", 1280),
    Step("UCB1, punishing self-atari", "go:ucb1,policy=punish,eyes=atari", 1320),
    Step("UCT, x = 2", "go:uct,exploration=0.707,policy=punish,eyes=atari", 1440),
    Step("UCT, x = 2, diagonals", f"go:uct,exploration=0.707,policy=punish,{_EYES}", 1640),
)
_SWEEPS = (
    (STEPS[1], "exploration", (0.378, 0.577)),  # √(1/7) and √(1/3)
    (STEPS[4], "rave_exploration", (0.25, 1.5)),
)
# What each idea was added to.
_FINDINGS = (
    (1, 0), (6, 0), (6, 5), (2, 1), (4, 1), (4, 2), (6, 4), (3, 1), (7, 3), (8, 4), (9, 8),
)  # fmt: skip
_FIRST_FINDINGS = tuple((n + 1, n) for n in range(len(FIRST_STEPS) - 1))


@dataclass(frozen=True)
class Rung:
    name: str
    player: str
    published: int
    elo: float
    elo_low: float
    elo_high: float
    games: int
    cpu_per_game: float


@dataclass(frozen=True)
class Difference:
    """The first player's lead in Elo, and its 95% interval."""

    name: str
    against: str
    published: int | None
    elo: float
    elo_low: float
    elo_high: float


@dataclass(frozen=True)
class Ladder:
    rungs: list[Rung]
    findings: list[Difference]
    sweeps: list[Difference]
    anchor: str
    playouts: int
    seed: int
    finished: bool


def ladder(
    arena: Arena, games: int, playouts: int, seed: int, gnugo: str | None, first: bool = False
) -> Ladder:
    """Each rung meets the two above it and the two below, and has `games` or more in all.

    The top one is the anchor. GNU Go, if it is given, and each value of a sweep play half as many.
    """
    whole_number("games", games, 1)
    whole_number("playouts", playouts, 1)
    budget = f"per_legal_move={max(1, playouts // 10)}" if first else f"playouts={playouts}"
    steps = [x._replace(spec=f"{x.spec},{budget}") for x in (FIRST_STEPS if first else STEPS)]
    if gnugo:
        steps.append(Step(GNU_GO, f"{specs.ENGINE}{gnugo} {GNU_GO_OPTIONS}", 1800))
    steps = [step._replace(spec=str(specs.parse(step.spec))) for step in steps]
    pairings = dict.fromkeys([*pairwise(steps), *zip(steps, steps[2:], strict=False)], games / 4)
    for low, high in [(0, 1), (0, 2), *([(-3, -2)] if gnugo else [(-2, -1), (-3, -1)])]:
        pairings[steps[low], steps[high]] = games / 2

    def play(a: str, b: str, count: float, stage: str) -> Match:
        staged = replace(arena, progress=lambda _, done, total: arena.progress(stage, done, total))
        return staged.match(a, b, 2 * math.ceil(count / 2), seed=derived_seed(seed, a, b))

    matches = [
        play(a.spec, b.spec, count, f"{a.name} against {b.name}")
        for (a, b), count in pairings.items()
        if not arena.stop()
    ]
    sweeps = []
    for step, option, values in () if first else _SWEEPS:
        for value in values:
            base, name = f"{step.spec},{budget}", f"{step.name}, {option}={value}"
            if not arena.stop():
                x = play(f"{base},{option}={value}", base, games / 2, name)
                sweeps.append(Difference(name, step.name, None, x.elo, x.elo_low, x.elo_high))
    rungs = _rungs(steps, matches, steps[-1])
    findings = [
        Difference(
            x.name, steps[old].name, x.published - steps[old].published, *_lead(x, steps[old])
        )
        for new, old in (_FIRST_FINDINGS if first else _FINDINGS)
        for x in _rungs(steps, matches, steps[old])
        if x.name == steps[new].name
    ]
    return Ladder(rungs, findings, sweeps, steps[-1].name, playouts, seed, not arena.stop())


def _lead(rung: Rung, anchor: Step) -> list[float]:
    return [elo - anchor.published for elo in (rung.elo, rung.elo_low, rung.elo_high)]


def _rungs(steps: Sequence[Step], matches: Sequence[Match], anchor: Step) -> list[Rung]:
    """Those that games connect with the anchor, which gets its published rating."""
    players: dict[str, Player] = {side[0]: side for match in matches for side in sides(match)}
    tables = standings(matches, players.get(anchor.spec), anchor.published)
    rated = [{x.player: x for x in table} for table in tables]
    return [
        Rung(*step, x.elo, x.elo_low, x.elo_high, x.games, x.cpu_per_game)
        for step in steps
        for table in rated
        if anchor.spec in table and (x := table.get(step.spec))
    ]
