"""Rank the moves of an endgame, and have an answer ready at any moment.

The proof takes turns with a selective search, which gets a smaller share of the time. That gives
the proof its goal, and the answer its move if the proof is cut short. Shallow searches estimate the
other moves. The best move is proved first, then the best of the rest, and so on.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.parallel import in_order
from kibitz.scrabble.position.packed import PASS, Play
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.prover import (
    MOST_BANS,
    THE_END,
    UNBOUNDED,
    MtdSearch,
    OverBudget,
    Prover,
)
from kibitz.scrabble.solver.results import Endgame, EndgameMove, Line, endgame_of
from kibitz.scrabble.solver.states import WorldState

_FIRST_BUDGET = 4000  # positions
_QUICK_WORK, _MOST_WORK = 5000, 1 << 24  # of a selective search
_WORK_PER_POSITION = 2  # of the proof's budget
_ESTIMATES_SHARE = 8
_LEADERS = 5  # of a list too long to rank by proofs
_EACH_BUDGET, _EACH_GROWTH = 3000, 8
_LINE_BUDGET = 20_000


class EndgameSolver:
    def __init__(self, prover: Prover, state: WorldState, spread: int, top: int | None) -> None:
        self._prover, self._state, self._spread = prover, state, spread
        self._plays = [*prover.plays(state.board, state.rack), PASS]
        self._top = min(top or len(self._plays), len(self._plays))
        self._ranked = self._top if self._top <= MOST_BANS else _LEADERS
        self._estimates: dict[Play, int] = {}
        self._likely: tuple[int, Play] | None = None  # the selective search's value and move
        self._depth = 0
        self._proved: dict[Play, int] = {}
        self._next = MtdSearch(state, 0)  # the best of the moves not yet proved
        self._first = self._next
        self._line: Line | None = None  # of the best move, once that is proved

    def solve(self, win_only: bool = False) -> Endgame:
        tell = self._prover.task.offering(self._answer)
        with suppress(Stopped):
            self._select(_QUICK_WORK)
            if self._ranked > 1:
                self._estimate(math.inf)
            tell()
            budget = _FIRST_BUDGET
            while not self._advance(budget, win_only):
                tell()
                if not self._proved and budget * _WORK_PER_POSITION <= _MOST_WORK:
                    self._select(budget * _WORK_PER_POSITION)
                if not self._proved and self._ranked > 1:
                    with suppress(OverBudget):
                        self._estimate(budget // _ESTIMATES_SHARE)
                if not win_only:
                    self._next.find_cheap_side(self._prover, budget)
                budget *= 2
            if not win_only and self._ranked < self._top:
                self._prove_each(tell)
        if self._line is None:
            self._prover.grant_grace()
        return self._answer()

    def _select(self, work: int) -> None:
        likely = self._prover.likely_best(self._state, work)
        if self._likely is None or not self._prover.stopped:  # or else it saw less than the last
            self._likely = likely
        if not self._first.has_begun:
            self._first.goal = self._likely[0]
        if self._likely[0] > self._first.low:
            self._first.favourite = self._likely[1]

    def _estimate(self, budget: float) -> None:
        found: dict[Play, int] = {}
        guess, high = max(self._estimates.values(), default=0), UNBOUNDED
        while len(found) < self._ranked:
            best = MtdSearch(self._state, guess, high, list(found))
            best.run(self._prover, self._depth + 1, budget, shared=True)
            assert best.play is not None
            found[best.play] = guess = high = best.low
            if len(found) == 1:
                self._estimates = {x: min(y, guess) for x, y in self._estimates.items()} | found
        self._estimates, self._depth = found, self._depth + 1

    def _advance(self, budget: int, win_only: bool) -> bool:
        """Whether the proof is finished."""
        try:
            if win_only:
                for goal in 1 - self._spread, -self._spread:
                    if self._first.low < goal <= self._first.high:
                        self._first.test(self._prover, goal, THE_END, budget, True)
                return True
            while len(self._proved) < self._ranked:
                best = self._next.run(self._prover, THE_END, budget, shared=True)
                assert best.play is not None
                self._proved[best.play] = best.low
                rest = [x for play, x in self._estimates.items() if play not in self._proved]
                self._next = MtdSearch(
                    self._state, max(rest, default=best.low), best.low, list(self._proved)
                )
                if self._line is None:
                    self._line = self._proved_line(best.play, best.low)
        except OverBudget:
            return False
        return True

    def _prove_each(self, tell: Callable[[], None]) -> None:
        """Guess at every other move, and then prove them in rounds, with a growing budget."""
        prover = self._prover

        def guess(play: Play) -> None:
            gain, state = prover.maker.after(self._state, play)
            if state:
                self._estimates[play] = gain - prover.test(state, UNBOUNDED, 0)[0]
            else:
                self._proved[play] = gain

        def prove(budget: int, play: Play) -> None:
            gain, state = prover.maker.after(self._state, play)
            assert state
            reply = MtdSearch(state, estimate := gain - self._estimates[play])
            with suppress(OverBudget):
                self._proved[play] = gain - reply.run(prover, THE_END, budget).low
            self._estimates[play] = gain - min(max(estimate, reply.low), reply.high)

        work: Callable[[Play], None] = guess
        budget = _EACH_BUDGET
        while rest := [play for play in self._plays if play not in self._proved]:
            rest.sort(key=lambda play: -self._estimates.get(play, play.score))
            for _ in in_order(work, rest, prover.threads, prover.abandoned.set):
                tell()
            prover.abandoned.clear()
            work, budget = partial(prove, budget), budget * _EACH_GROWTH

    def _proved_line(self, first: Play, value: int) -> Line:
        """Its searches lie within the proof just made, so they are quick, and are not stopped."""
        with self._prover.unhurried():
            return self._follow(first, value, value, math.inf)

    def _follow(self, play: Play, low: int, high: int, budget: float) -> Line:
        """Play a game out. Each side keeps to its proved bound, if it has one."""
        maker, moves, scores, total, sign = self._prover.maker, [], [], 0, 1
        state = self._state
        while True:
            moves.append(maker.text(state.board, play))
            scores.append(sign * play.score)
            gain, following = maker.after(state, play)
            total, sign = total + sign * gain, -sign
            if following is None:
                return Line(moves, scores, total - sum(scores))
            state = following
            play = self._choose(
                state, low - total if sign > 0 else total - high, low < high, budget
            )

    def _choose(self, state: WorldState, bound: int, loose: bool, budget: float) -> Play:
        prover = self._prover
        best, likely = MtdSearch(state, bound), None
        with suppress(Stopped, OverBudget):
            if bound > -UNBOUNDED // 2:
                best.test(prover, bound, THE_END, budget, False)
            if loose:
                best.goal, likely = prover.likely_best(state, _QUICK_WORK)
                best.run(prover, THE_END, budget)
        return best.play or likely or prover.likely_best(state, _QUICK_WORK)[1]

    def _leader(self) -> tuple[Play, int]:
        """The move to make, and what it is proved to gain. A sure win or tie is never given up."""
        first = self._first
        assert self._likely
        value, likely = self._likely
        promising = min(value, first.high) > first.low and first.low + self._spread < 0
        if first.play is None or (promising and likely != first.play):
            return likely, -UNBOUNDED
        return first.play, first.low

    def _answer(self) -> Endgame:
        following = self._next
        values = {x: min(y, following.high) for x, y in self._estimates.copy().items()}
        if following.play is not None:
            values[following.play] = max(following.low, values.get(following.play, -UNBOUNDED))
        values |= (proved := self._proved.copy())  # other threads may be adding to it
        (best, low), high, line = self._leader(), self._first.high, self._line
        if line is None:
            line = self._follow(best, low, high, _LINE_BUDGET)
            if self._first.play and line.value < self._first.low:  # the promise was not kept
                best, low = self._first.play, self._first.low
                line = self._follow(best, low, high, _LINE_BUDGET)
            low, high = min(low, line.value), max(high, line.value)
        values[best] = line.value
        moves = [self._move(best, values[best], low, high)]
        for play in self._others(best, values)[: self._top - 1]:
            value = min(values[play] if play in values else self._rough(play), values[best])
            bounds = -UNBOUNDED, max(value, following.high)
            if play in proved:
                bounds = value, value
            elif play == following.play:
                bounds = min(value, following.low), bounds[1]
            moves.append(self._move(play, value, *bounds))
        moves[1:] = sorted(moves[1:], key=lambda move: -move.value)
        return endgame_of(moves, line, self._outcome())

    def _others(self, best: Play, values: dict[Play, int]) -> list[Play]:
        def standing(play: Play) -> tuple[bool, bool, int]:
            return play not in self._proved, play not in values, -values.get(play, play.score)

        return sorted((play for play in self._plays if play != best), key=standing)

    def _rough(self, play: Play) -> int:
        """For a move that there was no time to look at: the opponent goes out, for nothing."""
        kept = without(self._state.rack, play.used)
        points = self._prover.maker.points
        return play.score + 2 * (-points(kept) if kept else points(self._state.other))

    def _move(self, play: Play, value: int, low: int, high: int) -> EndgameMove:
        text = self._prover.maker.text(self._state.board, play)
        least, most = (None if abs(x) == UNBOUNDED else x for x in (low, high))
        return EndgameMove(text, play.score, value, low == high, least, most)

    def _outcome(self) -> str | None:
        low, high = self._first.low + self._spread, self._first.high + self._spread
        return "win" if low > 0 else "loss" if high < 0 else "tie" if low == high else None
