"""Roll two moves out on the same deals, and keep what happened on each.

A deal is rolled out twice: as `sim` does it, for its value; and for two turns only, with the second
written down. The two agree until the bag is empty. From there the first takes an estimate of the
endgame, and the second makes the moves of highest equity.
"""

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.tasks.parallel import in_order
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.engine import backend_of
from kibitz.scrabble.engine.turns.records import Records, Turns
from kibitz.scrabble.explanations.geometry import Laid, run_through
from kibitz.scrabble.explanations.pair import Pair
from kibitz.scrabble.explanations.results import Parts
from kibitz.scrabble.formats.move_text import Start
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.packed import PASS, Play, pack
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation import rollouts
from kibitz.scrabble.simulation.rollouts import BAG, COLUMNS, PLIES, REPLY, REPLY_SCORE, Holdings
from kibitz.scrabble.simulation.valuation import Valuation
from kibitz.scrabble.simulation.wins import Floats
from kibitz.scrabble.solver.solve import leave_worth

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.rollouts.rollouts import Rollouts

SURENESS = 3  # standard errors
_FEWEST_DEALS = 30  # that say anything of their own noise
_FIRST_DEAL = 1 << 30  # so that these are not the deals by which a move was chosen
_PIECE, _LOOK, _MOST_WRITTEN = 50, 1000, 3000  # deals
_BOTH = np.arange(2)


class Gap(NamedTuple):
    """How much more of something the first move has, on the same deals."""

    mean: float
    error: float  # standard

    @property
    def side(self) -> int:
        """The move that has more."""
        return int(self.mean < 0)

    def is_clear(self, least: float) -> bool:
        return abs(self.mean) > max(least, SURENESS * self.error)


def gap_in(values: Floats | NDArray[np.bool_] | NDArray[np.int64]) -> Gap:
    """They have a row for each deal, and a column for each move."""
    gaps = values[:, 0].astype(float) - values[:, 1]
    error = math.inf if len(gaps) < _FEWEST_DEALS else gaps.std(ddof=1) / math.sqrt(len(gaps))
    return Gap(float(gaps.mean()), float(error))


class _Piece(NamedTuple):
    """By deal and move."""

    wins: Floats
    equities: Floats
    ended: NDArray[np.bool_]  # with the game
    turns: NDArray[np.int64]  # the kernel's results for two turns
    next_scores: NDArray[np.int64]
    next_leaves: Floats


def _joined(pieces: Sequence[_Piece]) -> _Piece:
    return _Piece(*map(np.concatenate, zip(*pieces, strict=True)))


class Sample:
    """Arrays by deal and move. What is known of the follow-ups' tiles covers only the first few
    thousand deals."""

    def __init__(self, pair: Pair, pieces: Sequence[_Piece], written: Sequence[Turns]) -> None:
        whole = _joined(pieces)
        self.pair, self.deals = pair, len(whole.wins)
        self.wins, self.equities = whole.wins, whole.equities
        self.is_late = bool(whole.ended.mean() > 0.5)  # most rollouts reach the end of the game
        self.reply_scores, self.next_scores = whole.turns[..., REPLY_SCORE], whole.next_scores
        self._written = {x: np.concatenate([y[x] for y in written]) for x in written[0]}
        self._turns = whole.turns[: len(self._written["move"])]
        self.moved = self._turns[..., PLIES] == 2  # whether the mover had its next turn
        self.over = self._turns[..., BAG] < 0  # by the end of that turn
        self.racks, self.kept = self._written["rack"], self._written["leave"]  # counts by tile
        # Near the end, what a leave is worth shows in the turns that are played out.
        problem = pair.problem
        is_early = problem.knowledge.bag + problem.knowledge.missing > RACK_SIZE
        worth = leave_worth(problem.engine)
        self.leave_values = [worth(x) if is_early else 0.0 for x in pair.leaves]
        self.follow_ups = self.next_scores + is_early * whole.next_leaves - self.leave_values
        scores = [x.score for x in pair.moves]
        self.rests = (
            self.equities + self.reply_scores - self.follow_ups - self.leave_values - scores
        )

    @property
    def parts(self) -> Parts:
        first, second = self.pair.moves
        return Parts(
            first.score - second.score,
            self.leave_values[0] - self.leave_values[1],
            *(gap_in(x).mean for x in (-self.reply_scores, self.follow_ups, self.rests)),
        )

    @cached_property
    def replies(self) -> list[list[Laid]]:
        """By move, and then by deal; as are the `next_moves`."""
        return [self._replies(0), self._replies(1)]

    @cached_property
    def next_moves(self) -> list[list[Laid]]:
        return [self._next_moves(0), self._next_moves(1)]

    def _replies(self, side: int) -> list[Laid]:
        plays = list(map(Play._make, self._turns[:, side, REPLY : REPLY_SCORE + 1].tolist()))
        board = self.pair.laid[side].after
        laid = {x: Laid(self.pair.maker, board, x) for x in set(plays)}
        return [laid[x] for x in plays]

    def _next_moves(self, side: int) -> list[Laid]:
        """One that puts down no tile is given as the pass."""
        maker, found = self.pair.maker, []
        moves, scores = (self._written[x][:, side].tolist() for x in ("move", "score"))
        for deal, (move, score) in enumerate(zip(moves, scores, strict=True)):
            board = self._written["board"][deal, side].tobytes()
            placed = [x for x in move if x[1] >= 0] if self.moved[deal, side] else []
            play = _play(board, placed, score, maker.rules.layout.columns) if placed else PASS
            found.append(Laid(maker, board, play))
        return found


def _play(board: bytes, placed: list[list[int]], score: int, columns: int) -> Play:
    _, row, column = placed[0]
    across, down = (run_through(board, row * columns + column, x, columns) for x in (True, False))
    is_across = placed[1][1] == row if len(placed) > 1 else len(across) >= len(down)
    start = Start(*divmod((across if is_across else down)[0], columns), is_across)
    return pack(start, bytes([x[0] for x in placed]), score)


def sampled(
    pair: Pair,
    valuation: Valuation,
    holdings: Holdings,
    seed: int,
    deals: int,
    task: Task,
    enough: Callable[[Gap, Gap], bool] | None = None,
) -> Sample:
    """So many `deals`, or fewer if the gaps in the chance and in equity are `enough`."""
    problem = pair.problem
    records = Records(backend_of(problem.engine), problem.raw.board)
    valuer = valuation.runner(problem, pair.moves, holdings, seed)
    writer = rollouts.RolloutRunner(
        problem, pair.moves, holdings, valuation.model, seed, _Writing(records)
    )

    def roll(start: int) -> tuple[_Piece, Turns]:
        numbers = range(_FIRST_DEAL + start, _FIRST_DEAL + min(start + _PIECE, deals))
        ends = valuer.run(numbers, _BOTH, 2)
        turns = writer.run(numbers, _BOTH, 2, rollouts.NO_ESTIMATE)
        flat = records.arrays(turns[..., COLUMNS:].reshape(-1, records.words))
        written = {x: y.reshape(len(numbers), 2, *y.shape[1:]) for x, y in flat.items()}
        moved = turns[..., PLIES] == 2
        had_a_bag = written["unseen"].sum(axis=2) > RACK_SIZE
        leaves = (moved & had_a_bag) * written["leave_value"].astype(float)
        wins, equities = valuer.values(ends)
        own, scores = turns[..., :COLUMNS].copy(), moved * written["score"]
        return _Piece(wins, equities, ends[..., BAG] < 0, own, scores, leaves), written

    pieces, kept = list[_Piece](), list[Turns]()
    with valuer, writer, closing(in_order(roll, range(0, deals, _PIECE), task.threads)) as rolled:
        for piece, written in rolled:
            pieces.append(piece)
            done = min(len(pieces) * _PIECE, deals)
            if done <= _MOST_WRITTEN:
                kept.append(written)
            task.progress("Comparing", done, deals)
            if task.stop():
                break
            if enough and not done % _LOOK:
                so_far = _joined(pieces)
                if enough(gap_in(so_far.wins), gap_in(so_far.equities)):
                    break
    return Sample(pair, pieces, kept)


class _Writing:
    """A horizon that values nothing, and writes down each rollout's last turn."""

    batch, trust = sys.maxsize, 0

    def __init__(self, records: Records) -> None:
        self._records = records

    def equip(self, kernel: "Rollouts", spaces: "Spaces") -> None:
        pass

    def prepare(self, kernel: "Rollouts", deals: int, candidates: int) -> NDArray[np.int64]:
        memory, writer = self._records.blank(deals, candidates)
        kernel.write_turns(writer)
        return memory

    def wins(self, results: NDArray[np.int64]) -> Floats:
        return np.zeros(results.shape[:-1])

    def priors(self, moves: Sequence[Move]) -> None:
        return None
