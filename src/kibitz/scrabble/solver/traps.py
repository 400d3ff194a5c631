"""In a lost endgame, find a move that wins if the opponent makes the obvious reply.

The obvious reply is the one of best equity. Against any other, a trap may lose by more points than
the best move would, so the one that is thought to cost least is chosen.
"""

import math
from contextlib import suppress
from typing import TYPE_CHECKING

from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.engine import backend_of
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.position.packed import PASS, Play
from kibitz.scrabble.solver.prover import LEAST_MEMORY, OverBudget, Prover
from kibitz.scrabble.solver.solve import situation
from kibitz.scrabble.solver.states import WorldState

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher

_HOPELESS = 100  # points behind, with best play
_DOUBT = 8  # points, by which an estimate may be wrong
_PROOF_BUDGET = 20_000  # positions


def find_trap(problem: Problem, seconds: float, task: Task) -> str | None:
    """The bag is empty. None is returned at once if the game looks won, or hopeless."""
    (info, unseen), engine = situation(problem), problem.engine
    state, trap = WorldState(info.board, info.rack, unseen.known, info.passes), None
    with (
        Prover(engine, LEAST_MEMORY, seconds, task) as prover,
        backend_of(engine).workspace() as workspace,
        suppress(Stopped),
    ):
        search, best = _TrapSearch(prover, workspace.finisher), -math.inf
        if not -_HOPELESS < search.margin(state, info.spread) < _DOUBT:
            return None
        for play in sorted([*prover.plays(state.board, state.rack), PASS], key=lambda x: -x.score):
            if prover.stopped:
                break
            if (margin := search.margin_of_trap(state, info.spread, play, best)) is not None:
                best, trap = margin, play
    return None if trap is None else prover.maker.text(state.board, trap)


class _TrapSearch:
    def __init__(self, prover: Prover, finisher: "Finisher") -> None:
        self._prover, self._finisher = prover, finisher

    def margin(self, state: WorldState, lead: int) -> float:
        """An estimate of the mover's final lead, with best play."""
        self._finisher.load(state.board, state.rack, state.other)
        return lead + self._finisher.estimated(self._scoreless(state), lead)[0]

    def margin_of_trap(
        self, state: WorldState, lead: int, play: Play, least: float
    ) -> float | None:
        """The play's margin against the best reply, if it is over `least` and the play a trap."""
        gain, theirs = self._prover.maker.after(state, play)
        if theirs is None:
            return None
        loss, mine = self._prover.maker.after(theirs, self._obvious(theirs))
        later_lead = lead + gain - loss
        if (self.margin(mine, later_lead) if mine else later_lead) < -_DOUBT:
            return None
        margin = -self.margin(theirs, -lead - gain)
        return margin if margin > least and self._wins(mine, later_lead) else None

    def _obvious(self, state: WorldState) -> Play:
        self._finisher.load(state.board, state.rack, state.other)
        return Play(*self._finisher.by_static_play(self._scoreless(state))[:2])

    def _wins(self, state: WorldState | None, lead: int) -> bool:
        if state is None:
            return lead > 0
        with suppress(OverBudget):
            return lead + self._prover.test(state, 1 - lead, budget=_PROOF_BUDGET)[0] > 0
        return False

    def _scoreless(self, state: WorldState) -> int:
        return self._prover.maker.rules.scoreless_limit - state.passes
