"""Rank the moves of a position with a few tiles in the bag.

1. With three tiles or more, estimate the likeliest moves by playouts of sampled draws, in rounds
   that keep the better ones.
2. Prove the best move, and then the others that are to be listed.
3. If time is left, break ties by spread; or if the proof is out of reach, go on estimating.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from kibitz.core.tasks.executors import Stopped
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.solver.candidates import Candidate, Root
from kibitz.scrabble.solver.proofs import Proof, is_settled
from kibitz.scrabble.solver.results import PreEndgame
from kibitz.scrabble.solver.trials import AS_GUESSED, WIN, InfoState, SearchContext, Trial
from kibitz.scrabble.solver.worlds import Unseen

ALWAYS_PROVED = 2  # tiles in the bag
_FIRST_FIELD, _LAST_FIELD = 96, 4
_FIRST_SAMPLE, _LARGEST_SAMPLE = 8, 16_384
_QUICK_ROUNDS = 3
_PROOFS_SHARE = 0.3  # of the time, with a fuller bag
_FIRST_TIES, _SPREADS_BUDGET, _TIES_BUDGET = 8, 10_000, 300_000


class PreEndgameSolver:
    def __init__(
        self,
        context: SearchContext,
        info: InfoState,
        unseen: Unseen,
        top: int | None,
        only: Sequence[Play] = (),
    ) -> None:
        self._root, self._prover = Root(context, info, unseen), context.prover
        self._tell, self._complete = context.prover.task.offering(self._answer), not only
        plays = only or context.moves(info.board, info.rack, unseen.bag)
        self._candidates = [Candidate(self._root, play) for play in plays]
        self._top = min(top or len(plays), len(plays))
        self._field = self._candidates[: max(_FIRST_FIELD, self._top)]
        self._field += [x for x in self._candidates[len(self._field) :] if x.play.is_exchange]
        self._rounds = 0

    def solve(self, break_ties: bool) -> PreEndgame:
        with suppress(Stopped):
            finished = self._root.unseen.bag > ALWAYS_PROVED and self._mostly_estimate()
            if (finished or self._prove()) and break_ties:
                self._break_ties()
        return self._answer()

    def find_a_sure_win(self) -> PreEndgame:
        """It ends early if there seems to be none."""
        with suppress(Stopped):
            Proof(self._root, self._candidates, 1, self._complete, self._tell, True).run()
        return self._answer()

    def estimate(self) -> PreEndgame:
        """With no proof."""
        with suppress(Stopped):
            while self._worth_estimating():
                self._estimate()
        return self._answer()

    def _each(self, work: Callable[[Candidate], None], candidates: list[Candidate]) -> None:
        self._prover.each(work, candidates, lambda *_: self._tell())

    def _mostly_estimate(self) -> bool:
        """Whether the proof was finished in its share of the time."""
        while self._rounds < _QUICK_ROUNDS:
            self._estimate()
        finished, deadline = False, self._prover.deadline
        self._prover.deadline -= (deadline - time.monotonic()) * (1 - _PROOFS_SHARE)
        with suppress(Stopped):
            finished = self._prove()
        self._prover.deadline = deadline
        while not finished and self._worth_estimating():
            self._estimate()
        return finished

    def _worth_estimating(self) -> bool:
        sampled = _FIRST_SAMPLE << self._rounds >> 1
        more = not self._rounds or sampled < min(self._root.unseen.orders / 2, _LARGEST_SAMPLE)
        return more and not all(candidate.surveyed for candidate in self._field)

    def _estimate(self) -> None:
        context, info = self._root.context, self._root.info
        worlds = self._root.unseen.sample(_FIRST_SAMPLE << self._rounds)
        packed = context.packed(worlds)

        def estimate(candidate: Candidate) -> None:
            trial = Trial(context, info, candidate.play, packed, [WIN] * len(worlds))
            trial.guess()
            candidate.estimate, candidate.rounds = trial.chance(worlds), candidate.rounds + 1

        self._each(estimate, [x for x in self._field if not (x.surveyed or x.proved)])
        self._rounds += 1
        self._field.sort(key=lambda x: -x.chance)
        del self._field[max(len(self._field) * 2 // 5, self._top, _LAST_FIELD) :]

    def _prove(self) -> bool:
        likeliest = self._candidates
        if self._rounds:
            likeliest = sorted(likeliest, key=lambda x: (-x.rounds, -x.estimate))
        return all(
            Proof(self._root, likeliest, count, self._complete, self._tell, False).run()
            for count in (1, self._top)
        )

    def _break_ties(self) -> None:
        """Among the moves that empty the bag and are as likely to win as the last one listed."""
        need = sorted((x.high for x in self._candidates), reverse=True)[self._top - 1]
        width, scale = max(_FIRST_TIES, self._top), 1

        def measure(scale: int, candidate: Candidate) -> None:
            candidate.trial.prove(need, scale * _TIES_BUDGET, AS_GUESSED)
            candidate.take_stock()
            if candidate.proved and candidate.low >= need:
                candidate.measure_spread(scale * _SPREADS_BUDGET)

        while tied := [
            x for x in self._candidates if x.empties and x.high >= need and not x.spread_is_exact
        ]:
            tied.sort(key=lambda x: (-x.low, -x.rounds))
            self._each(partial(measure, scale), tied[:width])
            width, scale = 3 * width, 2 * scale

    def _answer(self) -> PreEndgame:
        def standing(x: Candidate) -> tuple[float, bool, int, float, bool]:
            spread = float("inf") if x.spread is None else -x.spread
            return -x.chance, not x.proved, -x.low, spread, not x.empties

        # A move that dropped out early has only a rough estimate, which may flatter it.
        kept = set(self._field)
        trusted = [x for x in self._candidates if x.proved]
        if not is_settled(self._candidates, self._top):
            trusted = [
                x for x in self._candidates if x.proved or x.surveyed or (x in kept and x.rounds)
            ]
        listed = sorted(trusted, key=standing)[: self._top]
        kept = set(listed)
        listed += islice((x for x in self._candidates if x not in kept), self._top - len(listed))
        listed.sort(key=standing)
        best = listed[0]
        proved = best.proved and all(x.high <= best.low for x in self._candidates)
        moves = [candidate.as_move() for candidate in listed]
        return PreEndgame(best.chance, proved, self._root.unseen.bag, moves, [])
