"""Rank the moves of a position with a few tiles in the bag.

1. Estimate the likeliest moves by playouts, in rounds that keep the better half.
2. Prove the leaders, and show that each other move falls short of them, which often takes only one
   lost draw. Every endgame gets a budget, which grows by rounds, so easy proofs come first.
3. If time is left, break ties by spread; or if the proof is out of reach, go on estimating.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.parallel import in_order
from kibitz.scrabble.position.packed import PASS, Play
from kibitz.scrabble.solver import playouts
from kibitz.scrabble.solver.guarantees import WIN, Guarantee, InfoState, SearchContext, best_of
from kibitz.scrabble.solver.prover import OverBudget
from kibitz.scrabble.solver.results import Draw, PreEndgame, PreEndgameMove
from kibitz.scrabble.solver.worlds import Unseen, World

ALWAYS_PROVED = 2  # tiles in the bag
_FIRST_FIELD, _LAST_FIELD = 96, 4
_FIRST_SAMPLE, _LARGEST_SAMPLE = 8, 16_384
_QUICK_ROUNDS = 3
_PLAYOUT_BUDGET = 2000  # positions
_FIRST_BUDGET = 1000
_LEADERS_SHARE = 30
_GROWTH = 5
_MOST_WORLDS = 5000
_PROOFS_SHARE = 0.3  # of the time, with a fuller bag
_ROUGH_ERROR = 25  # points


@dataclass(eq=False)
class _Candidate:
    play: Play
    empties: bool
    estimate: float
    high: int  # proved bounds, as totals of weighted results
    low: int = 0
    rounds: int = 0  # of playouts that it was in
    results: dict[World, int] = field(default_factory=dict)  # proved
    spread: float | None = None
    spread_is_exact: bool = False

    @property
    def proved(self) -> bool:
        return self.low == self.high


class PreEndgameSolver:
    def __init__(
        self,
        context: SearchContext,
        info: InfoState,
        unseen: Unseen,
        top: int | None,
        only: Sequence[Play] = (),
    ) -> None:
        self._context, self._info, self._unseen = context, info, unseen
        self._tell = context.prover.task.offering(self._answer)
        self._prover, self._whole = context.prover, WIN * unseen.weight
        self._candidates = [
            _Candidate(
                play, context.drawn(info.rack, play) >= unseen.bag, self._rough(play), self._whole
            )
            for play in only or (*context.plays(info.board, info.rack), PASS)
        ]
        self._top = min(top or len(self._candidates), len(self._candidates))
        self._field = self._candidates[: max(_FIRST_FIELD, self._top)]
        self._rounds = 0
        self._draws = list(unseen.worlds(False))
        self._orders = list(islice(unseen.worlds(True), _MOST_WORLDS + 1))
        self._losses: Counter[World] = Counter()

    def solve(self, break_ties: bool) -> PreEndgame:
        prover = self._prover
        deadline, small = prover.deadline, self._unseen.bag <= ALWAYS_PROVED
        with suppress(Stopped):
            while self._rounds < _QUICK_ROUNDS:
                self._estimate()
            if not small:
                prover.deadline -= (deadline - time.monotonic()) * (1 - _PROOFS_SHARE)
            finished = False
            with suppress(Stopped):
                finished = self._prove(1) and self._prove(self._top)
            prover.deadline = deadline
            while not finished and self._worth_estimating():
                self._estimate()
            if (finished or (self._prove(1) and self._prove(self._top))) and break_ties:
                self._break_ties()
        return self._answer()

    def estimate(self) -> PreEndgame:
        """With no proof."""
        with suppress(Stopped):
            while self._rounds < _QUICK_ROUNDS or self._worth_estimating():
                self._estimate()
        return self._answer()

    def _rough(self, play: Play) -> float:
        """Until there is time for better: the opponent is about to score too."""
        lead = self._info.spread + play.score - _ROUGH_ERROR
        return playouts.chance_of(lead, _ROUGH_ERROR)

    def _each(self, work: Callable[[_Candidate], None], candidates: Iterable[_Candidate]) -> None:
        todo = list(candidates)
        failed = bool(todo)

        def ending() -> None:
            if failed:
                self._prover.abandoned.set()

        def guarded(candidate: _Candidate) -> None:
            with suppress(Stopped):
                work(candidate)

        for done, _ in enumerate(in_order(guarded, todo, self._prover.threads, ending), 1):
            if self._prover.stopped or done == len(todo):
                failed = False
            if self._prover.stopped:
                raise Stopped
            self._tell()

    # Estimates

    def _worth_estimating(self) -> bool:
        sampled = _FIRST_SAMPLE << self._rounds - 1
        more = self._rounds == _QUICK_ROUNDS or sampled < min(self._unseen.orders, _LARGEST_SAMPLE)
        return more and not all(candidate.proved for candidate in self._field)

    def _estimate(self) -> None:
        worlds = self._unseen.sample(_FIRST_SAMPLE << self._rounds)
        budget = _PLAYOUT_BUDGET if self._rounds >= _QUICK_ROUNDS - 1 else 0

        def estimate(candidate: _Candidate) -> None:
            chance = partial(playouts.win_chance, self._context, self._info, candidate.play)
            wins = sum(world.weight * chance(world, budget) for world in worlds)
            candidate.estimate = wins / sum(world.weight for world in worlds)
            candidate.rounds += 1

        self._each(estimate, [x for x in self._field if not x.proved])
        self._rounds += 1
        self._field.sort(key=lambda x: -self._chance(x))
        del self._field[max(len(self._field) * 2 // 5, self._top, _LAST_FIELD) :]

    def _chance(self, candidate: _Candidate) -> float:
        """An estimate is no finer than this, so that near ties go to the move with more proved."""
        return min(
            max(round(candidate.estimate, 3), candidate.low / self._whole),
            candidate.high / self._whole,
        )

    # Proofs

    def _is_settled(self, count: int) -> bool:
        ranked = sorted(self._candidates, key=lambda x: (-x.high, not x.proved))
        return all(candidate.proved for candidate in ranked[:count])

    def _prove(self, count: int) -> bool:
        """Prove the best `count` moves. False if that needs more worlds than can be searched."""
        budget = _FIRST_BUDGET
        while not self._is_settled(count):
            provable = [
                x for x in self._candidates if x.empties or len(self._orders) <= _MOST_WORLDS
            ]
            provable.sort(
                key=lambda x: (-x.high, not x.proved, not x.empties, -x.rounds, -x.estimate)
            )
            if all(candidate.proved for candidate in provable[:count]):
                return False
            leaders = provable[: count + 1]
            self._each(partial(self._tighten, 0, _LEADERS_SHARE * budget), leaders)
            rivals = [*leaders, *(x for x in provable[count + 1 :] if x.proved)]
            marks = sorted((x.high for x in rivals), reverse=True)[:count]

            def challenge(
                candidate: _Candidate, budget: int = budget, marks: list[int] = marks
            ) -> None:
                self._tighten(marks[-1] + 1, budget, candidate)
                if candidate.proved and candidate.low > marks[-1]:
                    marks[:] = sorted([*marks, candidate.low], reverse=True)[:count]

            self._each(challenge, (x for x in provable[count + 1 :] if x.high > marks[-1]))
            budget *= _GROWTH
        return True

    def _tighten(self, need: int, budget: float, candidate: _Candidate) -> None:
        """Learn a move's value, or that it is below `need`."""
        if candidate.proved or candidate.high < need:
            return
        if candidate.empties:
            return self._tighten_draws(need, budget, candidate)
        search, worlds = Guarantee(self._context, budget), self._orders
        with suppress(OverBudget):
            front = search.after_mine(
                self._info, candidate.play, worlds, (WIN,) * len(worlds), need
            )
            high, vector = best_of(front, worlds) if front else (need - 1, ())
            candidate.high = min(candidate.high, high)
            if front and (search.exact or not high):
                candidate.low, candidate.results = high, dict(zip(worlds, vector, strict=True))

    def _tighten_draws(self, need: int, budget: float, candidate: _Candidate) -> None:
        """The draws that other moves lost come first. Once those that were too hard would be enough
        to rule the move out, the rest get less effort: they are probably won, which is no help."""
        hoped = candidate.high
        open_draws = [world for world in self._draws if world not in candidate.results]
        for world in sorted(open_draws, key=lambda world: -self._losses[world]):
            search = Guarantee(self._context, budget if hoped >= need else budget / _GROWTH**2)
            ((result,),) = search.after_mine(self._info, candidate.play, [world], (WIN,), 0)
            self._losses[world] += WIN - result
            hoped -= (WIN - result if search.exact else WIN) * world.weight
            if search.exact:
                candidate.results[world] = result
                candidate.low += result * world.weight
                candidate.high -= (WIN - result) * world.weight
            if candidate.high < need:
                return

    def _break_ties(self) -> None:
        """Among the moves that empty the bag and are as likely to win as the last one listed."""
        need = sorted((x.high for x in self._candidates), reverse=True)[self._top - 1]
        width, budget = max(8, self._top), 10 * _FIRST_BUDGET

        def measure(budget: int, candidate: _Candidate) -> None:
            self._tighten(need, _LEADERS_SHARE * budget, candidate)
            if candidate.proved and candidate.low >= need:
                gain = partial(playouts.gain, self._context, self._info, candidate.play)
                gains, proved = zip(*(gain(world, budget) for world in self._draws), strict=True)
                total = sum(x * world.weight for x, world in zip(gains, self._draws, strict=True))
                candidate.spread = total / self._unseen.weight
                candidate.spread_is_exact = all(proved)

        while tied := [
            x for x in self._candidates if x.empties and x.high >= need and not x.spread_is_exact
        ]:
            tied.sort(key=lambda x: (-x.low, -x.rounds))
            self._each(partial(measure, budget), tied[:width])
            width, budget = 3 * width, 2 * budget

    # The answer

    def _answer(self) -> PreEndgame:
        def standing(x: _Candidate) -> tuple[float, bool, int, float, bool]:
            return (
                -self._chance(x),
                not x.proved,
                -x.low,
                float("inf") if x.spread is None else -x.spread,
                not x.empties,
            )

        # A move that dropped out early has only a rough estimate, which may flatter it.
        kept = set(self._field)
        trusted = [x for x in self._candidates if x.proved or (x in kept and x.rounds)]
        if self._is_settled(self._top):
            trusted = [x for x in trusted if x.proved]
        listed = sorted(trusted, key=standing)[: self._top]
        kept = set(listed)
        listed += islice((x for x in self._candidates if x not in kept), self._top - len(listed))
        listed.sort(key=standing)
        best = listed[0]
        proved = best.proved and all(x.high <= best.low for x in self._candidates)
        return PreEndgame(
            self._chance(best), proved, self._unseen.bag, list(map(self._move, listed)), []
        )

    def _move(self, candidate: _Candidate) -> PreEndgameMove:
        maker, weight = self._prover.maker, self._unseen.weight
        draws = [
            Draw(maker.tiles(world.bag), world.weight / weight, result / WIN)
            for world, result in sorted(candidate.results.copy().items(), key=lambda x: x[0].bag)
        ]
        return PreEndgameMove(
            maker.text(self._info.board, candidate.play),
            candidate.play.score,
            self._chance(candidate),
            candidate.proved,
            not candidate.empties,
            candidate.low / self._whole,
            candidate.high / self._whole,
            candidate.spread,
            candidate.spread_is_exact,
            draws,
        )
