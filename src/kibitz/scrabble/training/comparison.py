"""Decide whether newly learned values are better than those in use.

The evidence is a series of paired differences, such as the result of one bag played from both
seats. It is looked at after 250 of them, and again each time that their number doubles. The
allowed error is divided among the looks (Bonferroni), so stopping at the first clear one is sound.
"""

import math
from collections.abc import Callable
from contextlib import closing
from statistics import NormalDist, fmean
from typing import NamedTuple

from kibitz.core.chances import share_of
from kibitz.core.tasks.executors import Stopped, Threads
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.backend import Backend
from kibitz.scrabble.engine.leaves import Leaves, open_table
from kibitz.scrabble.engine.self_play import new_bag

FIRST_LOOK = 250
FALSE_WINS = 0.025  # how often, at most, values that are no better pass for better


class Comparison(NamedTuple):
    """The new values' mean `gain` over the old ones, with an interval of at least 95%."""

    games: int
    gain: float
    low: float
    high: float

    @property
    def is_better(self) -> bool:
        return self.low > 0


class Effort(NamedTuple):
    """How a comparison is run. `most` limits the number of differences."""

    most: int
    seed: int
    task: Task


def compare(differences: Callable[[range], list[float]], effort: Effort, stage: str) -> Comparison:
    """`differences` gives one for each game number. Raises `Stopped`."""
    most, task = max(effort.most, FIRST_LOOK), effort.task
    doublings = math.ceil(math.log2(most / FIRST_LOOK))
    looks = [FIRST_LOOK << n for n in range(doublings)] + [most]
    errors = NormalDist().inv_cdf(1 - FALSE_WINS / len(looks))
    seen: list[float] = []
    for look in looks:
        numbers = range(len(seen), look)
        pieces = Threads(task.threads).run(lambda x, _: differences(x), numbers, task.stop)
        with closing(pieces):
            for piece in pieces:
                seen += piece
                task.progress(stage, len(seen), most)
        if len(seen) < look:
            raise Stopped
        mean = fmean(seen)
        margin = errors * math.sqrt(fmean([(x - mean) ** 2 for x in seen]) / (look - 1))
        if abs(mean) > margin:
            break
    return Comparison(len(seen), mean, mean - margin, mean + margin)


def paired_match(spreads: Callable[[int, range], list[int]], effort: Effort) -> Comparison:
    """The gain is the new player's share of the wins, less a half.

    `spreads(seat, games)` plays with the new player in that seat, and gives seat 0's final leads.
    """

    def differences(games: range) -> list[float]:
        pairs = zip(spreads(0, games), spreads(1, games), strict=True)
        return [(share_of(opening) - share_of(replying)) / 2 for opening, replying in pairs]

    found = compare(differences, effort, "Playing the new values against the old")
    return found._replace(games=2 * found.games)


def leaves_match(backend: Backend, new: Leaves, old: Leaves, effort: Effort) -> Comparison:
    first, second = (open_table(backend.kernels, leaves) for leaves in (new, old))

    def spreads(seat: int, games: range) -> list[int]:
        seats = (second, first) if seat else (first, second)
        with backend.workspace() as workspace:
            bag = new_bag(backend, effort.seed)
            table = backend.kernels.SelfPlay(workspace.search, bag, *seats)
            return [game[0] - game[1] for game in table.play(games.start, games.stop)]

    return paired_match(spreads, effort)
