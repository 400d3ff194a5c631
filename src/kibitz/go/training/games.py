"""Games in which a teacher judges every position."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.go.points import COLOURS, PASS, Colour, vertices

Floats = NDArray[np.float32]
_STRAY = 0.1  # the share of moves that are taken from a flattened policy
_KOMI_NOISE = 0.3  # times the board's size
_PLAYED_OUT = 0.25  # the share of games that go on to two passes
_OWNED, _OPEN_SHARE = 0.8, 0.08  # a game is settled when only this share of its points is less sure


class Evaluation(NamedTuple):
    """For Black. Points are in the order of `vertices`."""

    policy: Floats  # with the pass last; 0 for an illegal move
    ownership: Floats  # from -1 to 1
    win: float
    lead: float  # with komi counted


class Teacher(Protocol):
    def begin(self, size: int) -> None: ...

    def evaluate(self, colour: Colour, komi: float) -> Evaluation: ...

    def play(self, colour: Colour, move: str) -> None: ...


class Games(NamedTuple):
    """A row for each position of some games on one size of board. Black starts each."""

    number: Floats  # of moves before it
    move: Floats  # that was played: a place in the policy
    komi: Floats
    win: Floats
    lead: Floats
    policy: Floats
    ownership: Floats

    @property
    def size(self) -> int:
        return round(float(self.ownership.shape[1] ** 0.5))


def play_games(teacher: Teacher, size: int, count: int, seed: Sequence[int], stop: Stop) -> Games:
    """Games from the empty board, until there are `count` positions.

    Komi follows the lead, so that a game stays close and every move matters to its end.
    Most games stop once they are settled, since the moves after that teach little.
    """
    rng, names, rows = np.random.default_rng(seed), [*vertices(size), PASS], list[object]()
    while len(rows) < count:
        teacher.begin(size)
        komi, passes, played_out = 7.0, 0, rng.random() < _PLAYED_OUT
        for number in range(2 * size * size):
            if stop():
                raise Stopped
            colour = COLOURS[number % 2]
            evaluation = teacher.evaluate(colour, komi)
            strays = number < size // 3 or rng.random() < _STRAY
            weights = evaluation.policy.astype(float) ** (0.4 if strays else 1)
            move = rng.choice(len(names), p=weights / weights.sum())
            rows.append((number, move, komi, evaluation.win, evaluation.lead, *evaluation[:2]))
            passes = passes + 1 if names[move] == PASS else 0
            settled = np.mean(abs(evaluation.ownership) < _OWNED) <= _OPEN_SHARE
            if passes == 2 or (settled and not played_out):
                break
            teacher.play(colour, names[move])
            fair = komi + evaluation.lead + rng.normal(0, _KOMI_NOISE * size)
            komi = float(
                np.clip(round(2 * fair) / 2, -min(size * size, 150), min(size * size, 150))
            )
    return Games(*(np.array(column, np.float32) for column in zip(*rows, strict=True)))
