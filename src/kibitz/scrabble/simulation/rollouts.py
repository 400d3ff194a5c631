"""A position's rollouts: hand them to the kernel, and turn how they end into chances."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.engine import backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.position.move import Move, play_of
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.wins import Floats, WinModel, chances, logistic
from kibitz.scrabble.solver.states import MoveMaker

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.rollouts.rollouts import Rollouts

LOW_BAG = 4  # with fewer tiles in the bag, a rollout goes on to the end
Holdings = Mapping[bytes, float]
"""Tiles that the opponent may be holding, with their weights. The rest of its rack is random."""
GAIN, PLIES, BAG, MY_LEAVE, THEIR_LEAVE, REPLY, REPLY_SCORE = range(7)  # columns of a result
COLUMNS = 7  # so many are the kernel's own; a `Horizon` may add more
_SCORE, _LEAVE_VALUE = 1, 2  # columns of a candidate, as in kernels/rollouts/rollouts.py
_WHOLE_WEIGHT = 1 << 30
_ENDGAME_ERROR = 4  # points: how a static endgame misses a real one, as a logistic curve's scale
_RESERVE, _WIDEST_SPREAD = 0.002, 500  # see `_with_reserve`
_NOISE = 25  # points, between two candidates on one deal


class Candidate(NamedTuple):
    move: Move
    play: Play
    leave: bytes


def candidate(move: Move, problem: Problem) -> Candidate:
    play = play_of(move, problem.rules)
    return Candidate(move, play, without(problem.knowledge.rack, play.used))


def likely_moves(problem: Problem, count: int) -> list[Move]:
    """The best by static equity; and the pass, if it would end the game."""
    moves = list(problem.engine.moves(problem.position, count))
    ending = problem.raw.zeros + 1 == problem.rules.scoreless_limit
    if ending and all(move.kind != "pass" for move in moves):
        moves.append(Move("-", 0, problem.position.rack, 0))
    return moves


class Horizon(Protocol):
    """What values a rollout that stops before the end of the game."""

    @property
    def batch(self) -> int:
        """The most rollouts to value at once, so that a stop is answered soon."""

    def prepare(self, kernel: "Rollouts", deals: int, candidates: int) -> NDArray[np.int64]:
        """Before each run, on its thread. The kernel then fills the columns that this returns."""

    def wins(self, results: NDArray[np.int64]) -> Floats:
        """The mover's chance after each rollout. Any number will do where the game is over."""

    def priors(self, moves: Sequence[Move]) -> Floats | None:
        """The mover's chance after each candidate, if it knows better than `static_wins`."""


class ModelHorizon(NamedTuple):
    """The win model, which needs no more than the kernel's own columns."""

    model: WinModel
    spread: int
    batch: int = sys.maxsize

    def prepare(self, kernel: "Rollouts", deals: int, candidates: int) -> NDArray[np.int64]:
        return np.empty((deals, candidates, 0), np.int64)

    def wins(self, results: NDArray[np.int64]) -> Floats:
        spread, unseen = self.spread + results[..., GAIN], results[..., BAG] + RACK_SIZE
        mine, theirs = results[..., MY_LEAVE] / POINT, results[..., THEIR_LEAVE] / POINT
        return chances(self.model, spread, unseen, results[..., PLIES] & 1, mine, theirs)

    def priors(self, moves: Sequence[Move]) -> None:
        return None


class RolloutRunner:
    """Threads may share one. A tile of the mover's that is not known is dealt with its draw."""

    def __init__(
        self,
        problem: Problem,
        moves: Sequence[Move],
        holdings: Holdings,
        model: WinModel,
        seed: int,
        horizon: Horizon | None = None,
    ) -> None:
        self.horizon = horizon or ModelHorizon(model, problem.spread)
        self.problem, self.raw, self.seed = problem, problem.raw, seed
        self.candidates = [candidate(move, problem) for move in moves]
        self._engine, self._model, self._key = problem.engine, model, seed_key(seed)
        self._pool, self._spread = problem.knowledge.unseen, problem.spread
        self.undealt = problem.knowledge.bag + problem.knowledge.missing
        scale = _WHOLE_WEIGHT / sum(holdings.values())
        bounds = accumulate(int(weight * scale) for weight in holdings.values())
        self._bounds = np.fromiter(bounds, np.uint32)
        self._holdings = b"".join(b"%c%-7s" % (len(tiles), tiles) for tiles in holdings)
        self._rows = np.array([self._row(x) for x in self.candidates], np.int64)
        self._stack, self._idle = ExitStack(), list["Rollouts"]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(
        self, deals: range, chosen: NDArray[np.int64], plies: int, low_bag: int = LOW_BAG
    ) -> NDArray[np.int64]:
        """The results, by deal and chosen candidate."""
        out = np.empty((len(deals), len(chosen), COLUMNS), np.int64)
        # One leave's racks come together.
        order = np.argsort(self._rows[chosen, _LEAVE_VALUE], kind="stable")
        rows = self._rows[chosen[order]].ravel()
        with self.kernel() as kernel:
            more = self.horizon.prepare(kernel, len(deals), len(chosen))
            kernel.run(deals.start, len(deals), _words(rows), plies, low_bag, _words(out))
        return np.concatenate([out, more], axis=2)[:, order.argsort()]

    def values(self, results: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """Each rollout's chance of winning, and its equity."""
        gain, plies, bag = results[..., GAIN], results[..., PLIES], results[..., BAG]
        mine, theirs = results[..., MY_LEAVE] / POINT, results[..., THEIR_LEAVE] / POINT
        spread, wins = self._spread + gain, self.horizon.wins(results)
        if (over := bag < 0).any():
            ended = np.where(plies, logistic(spread / _ENDGAME_ERROR), (1 + np.sign(spread)) / 2)
            wins = np.where(over, ended, wins)
        return _with_reserve(wins, spread + mine - theirs), gain + mine - theirs

    @cached_property
    def equities(self) -> Floats:
        """Static, but a pass is worth what it keeps."""
        worth: Floats = self._rows[:, _SCORE] + self._rows[:, _LEAVE_VALUE] / POINT
        moves = (x.move for x in self.candidates)
        return np.array(
            [y if x.text == "-" else x.equity for x, y in zip(moves, worth, strict=True)]
        )

    def priors(self) -> Floats:
        """Each candidate's chance, before any rollout."""
        own = self.horizon.priors([x.move for x in self.candidates])
        return self.static_wins() if own is None else own

    def static_wins(self, shift: float = 0) -> Floats:
        """The model's chance just after each candidate, if it scored `shift` more."""
        scores = self._rows[:, _SCORE] + self._spread + shift
        placed = np.array(
            [len(x.play.tiles) if x.play.is_placement else 0 for x in self.candidates]
        )
        unseen = np.maximum(self.undealt + len(self.raw.racks[0]) - placed, 1)
        wins = chances(
            self._model, scores, unseen, False, self.equities - self._rows[:, _SCORE], None
        )
        if self.raw.zeros + 1 == (rules := self._engine.rules).scoreless_limit:
            points = MoveMaker(rules).points
            theirs = points(self._pool) * min(RACK_SIZE / len(self._pool), 1)
            lead = scores + theirs - points(self.raw.racks[0])
            wins = np.where(placed, wins, logistic(lead / _ENDGAME_ERROR))
        return _with_reserve(wins, self.equities + self._spread + shift)

    def noise(self) -> float:
        """A guess at how much the luck of one deal moves a candidate's chance."""
        return float((self.static_wins(_NOISE) - self.static_wins(-_NOISE)).max() / 2)

    @contextmanager
    def kernel(self) -> Iterator["Rollouts"]:
        try:
            kernel = self._idle.pop()
        except IndexError:
            backend = backend_of(self._engine)
            spaces = self._stack.enter_context(backend.workspace()).spaces
            stream = backend.kernels.Stream(self._key)
            kernel = backend.kernels.Rollouts(
                spaces, table_of(self._engine), stream, self.raw.board
            )
            kernel.set_unseen(self._pool, self._holdings, self._bounds.data, self.raw.zeros)
            kernel.set_opponent_size(self.problem.knowledge.opponent_size)
        yield kernel
        self._idle.append(kernel)

    def _row(self, each: Candidate) -> list[int]:
        value = table_of(self._engine).value(each.leave)
        return [*each.play, value, len(each.leave), *each.leave.ljust(RACK_SIZE, b"\0")]


def _words(array: NDArray[np.int64]) -> memoryview:
    return array.data.cast("B").cast("q")


def _with_reserve(wins: Floats, spread: Floats) -> Floats:
    """A sliver of every chance goes by the spread, so that points count in a decided game."""
    by_spread: Floats = (1 + (spread / _WIDEST_SPREAD).clip(-1, 1)) / 2
    return wins + _RESERVE * (by_spread - wins)
