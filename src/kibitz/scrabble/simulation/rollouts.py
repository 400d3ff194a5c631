"""A position's rollouts: hand them to the kernel, and turn how they end into chances."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.appraisal import bounded
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.position.move import Move, play_of
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.wins import Floats, WinModel, chances, logistic
from kibitz.scrabble.solver.states import MoveMaker

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.rollouts.deals import Deals
    from kibitz.scrabble.kernels.rollouts.rollouts import Rollouts

LOW_BAG = 4  # with fewer tiles in the bag, a rollout goes on until it is empty
Holdings = Mapping[bytes, float]
"""Tiles that the opponent may be holding, with their weights. The rest of its rack is random."""
GAIN, PLIES, BAG, MY_LEAVE, THEIR_LEAVE, DOUBT, REPLY, REPLY_SCORE = range(8)  # of a result
COLUMNS = 8  # so many are the kernel's own; a `Horizon` may add more
NO_ESTIMATE = -1  # as a `low_bag`: moves are made even with an empty bag
USUAL_TRUST = 16
_SCORE, _LEAVE_VALUE = 1, 2  # columns of a candidate, as in kernels/rollouts/rollouts.py
_WHOLE_WEIGHT = 1 << 30
_RACK_ERROR = 4  # points: how far a guess at the other rack's misses, as a logistic curve's scale
_RESERVE, _DECIDED, _WIDE_SPREAD = 0.002, 0.0002, 500  # see `with_reserve`
_NOISE = 25  # points, between two candidates on one deal


class Candidate(NamedTuple):
    move: Move
    play: Play
    leave: bytes


def candidate(move: Move, problem: Problem) -> Candidate:
    play = play_of(move, problem.rules)
    return Candidate(move, play, without(problem.knowledge.rack, play.used))


class Horizon(Protocol):
    """What values a rollout that stops before the end of the game."""

    @property
    def batch(self) -> int:
        """The most rollouts to value at once, so that a stop is answered soon."""

    @property
    def trust(self) -> int:
        """How many rollouts a candidate's prior is worth."""

    def equip(self, kernel: "Rollouts", spaces: "Spaces") -> None:
        """Once for each thread's kernel."""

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
    trust: int = USUAL_TRUST

    def equip(self, kernel: "Rollouts", spaces: "Spaces") -> None:
        pass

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
        endgame_error: float = 0,
    ) -> None:
        self._endgame_error = endgame_error
        self.horizon = horizon or ModelHorizon(model, problem.spread)
        self.problem, self.raw, self.seed = problem, problem.raw, seed
        self.candidates = [candidate(move, problem) for move in moves]
        self._engine, self._model, self._key = problem.engine, model, seed_key(seed)
        self._pool, self._spread = problem.knowledge.unseen, problem.spread
        self.undealt = problem.knowledge.bag + problem.knowledge.missing
        self._holdings = packed_holdings(holdings)
        self._rows = np.array(
            [candidate_row(self._engine, x.play, x.leave) for x in self.candidates], np.int64
        )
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
            kernel.run(deals.start, len(deals), words(rows), plies, low_bag, words(out))
        return np.concatenate([out, more], axis=2)[:, order.argsort()]

    def values(self, results: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """Each rollout's chance of winning, and its equity."""
        gain = results[..., GAIN]
        mine, theirs = results[..., MY_LEAVE] / POINT, results[..., THEIR_LEAVE] / POINT
        spread, wins = self._spread + gain, self.horizon.wins(results)
        wins = with_endings(wins, results, spread, self._endgame_error)
        return with_reserve(wins, spread + mine - theirs), gain + mine - theirs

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
        if own is None:
            return self.static_wins()
        if self.raw.zeros + 1 == self._engine.rules.scoreless_limit:
            return np.where([x.play.is_placement for x in self.candidates], own, self.static_wins())
        return own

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
            wins = np.where(placed, wins, logistic(lead / _RACK_ERROR))
        return with_reserve(wins, self.equities + self._spread + shift)

    def noise(self) -> float:
        """A guess at how much the luck of one deal moves a candidate's chance."""
        return float((self.static_wins(_NOISE) - self.static_wins(-_NOISE)).max() / 2)

    def deals(self) -> "Deals":
        kernels = backend_of(self._engine).kernels
        deals: Deals = kernels.Deals(kernels.Stream(self._key), self._pool, *self._holdings)
        return deals

    @contextmanager
    def kernel(self) -> Iterator["Rollouts"]:
        try:
            kernel = self._idle.pop()
        except IndexError:
            backend = backend_of(self._engine)
            workspace = self._stack.enter_context(backend.workspace())
            spaces, finisher = workspace.spaces, workspace.finisher
            stream = backend.kernels.Stream(self._key)
            kernel = backend.kernels.Rollouts(spaces, finisher, table_of(self._engine), stream)
            lead, held = bounded(self._spread), self.problem.knowledge.opponent_size
            kernel.pose(self.raw.board, lead, self.raw.zeros, self.deals(), held)
            self.horizon.equip(kernel, spaces)
        yield kernel
        self._idle.append(kernel)


def packed_holdings(holdings: Holdings) -> tuple[bytes, memoryview]:
    """As the kernel takes them: their rows, and their weights added up."""
    weights = np.fromiter(holdings.values(), float, len(holdings))
    bounds = (weights * (_WHOLE_WEIGHT / weights.sum())).astype(np.uint32).cumsum(dtype=np.uint32)
    return b"".join(b"%c%-7s" % (len(tiles), tiles) for tiles in holdings), bounds.data


def candidate_row(engine: Engine, play: Play, leave: bytes) -> list[int]:
    return [*play, table_of(engine).value(leave), len(leave), *leave.ljust(RACK_SIZE, b"\0")]


def words(array: NDArray[np.int64]) -> memoryview:
    return array.data.cast("B").cast("q")


def with_endings(
    wins: Floats, results: NDArray[np.int64], spread: NDArray[np.int64], endgame_error: float = 0
) -> Floats:
    """Where a rollout reached the end of the game, its chance goes by the final spread. An endgame
    that is not plain to see may also be misplayed, by points on the scale of `endgame_error`."""
    if not (over := results[..., BAG] < 0).any():
        return wins
    doubt = np.maximum(results[..., DOUBT], 1) / POINT
    doubt = np.hypot(doubt, endgame_error * np.minimum(doubt, 1))
    return np.where(over, logistic(spread / doubt), wins)


def with_reserve(wins: Floats, spread: Floats) -> Floats:
    """A sliver of every chance goes by the spread, so that points count in a decided game. There
    the chances themselves differ by less than can be known, so they are all made alike."""
    known = ((wins - _DECIDED) / (1 - 2 * _DECIDED)).clip(0, 1)
    reserved: Floats = known + _RESERVE * ((1 + spread / (abs(spread) + _WIDE_SPREAD)) / 2 - known)
    return reserved
