"""A player that goes by its author's own evaluator."""

from collections.abc import Callable
from typing import Any

from kibitz.core.errors import InputError, whole_number
from kibitz.fair import Source
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.game.view import View
from kibitz.scrabble.players.shared import Shared
from kibitz.scrabble.simulation.budget import budget_for


class Custom:
    """Plays by your own evaluator, named as FILE.py:FUNCTION.

    It makes the evaluator's favourite of the best `candidates` by equity. Given `time` or
    `rollouts`, it chooses as `best` does with that evaluator.
    """

    function_option = "evaluator"  # the arena loads what this option names

    def __init__(
        self,
        evaluator: Callable[..., Any],
        candidates: int | None = None,
        time: float | None = None,
        rollouts: int | None = None,
    ) -> None:
        from kibitz.scrabble.engine.turns.evaluator import USUAL_CANDIDATES

        budget_for(time, rollouts)
        self._evaluator, self._time, self._rollouts = evaluator, time, rollouts
        self._simulates = time is not None or rollouts is not None
        if self._simulates and candidates is not None:
            raise InputError("with time or rollouts, the budget sets the number of candidates")
        self._candidates = whole_number(
            "candidates", USUAL_CANDIDATES if candidates is None else candidates, 1
        )

    def begin(self, contest: Shared, source: Source) -> None:
        """The evaluator is tried here, so that a broken one is refused and forfeits no games."""
        self._source = source
        self._favourite(Game(contest.engine_with(None, 1), source=source).view())

    def choose(self, view: View) -> str:
        from kibitz.scrabble.simulation.best import best

        position = view.position
        if any(word not in view.engine.lexicon for word in view.challengeable):
            return "challenge"
        if not position.unseen or position.scoreless_turns >= position.rules.scoreless_limit:
            return "accept"
        if not self._simulates:
            return self._favourite(view)
        return best(
            position,
            view.engine,
            evaluator=self._evaluator,
            time=self._time,
            rollouts=self._rollouts,
            seed=self._source.below(1 << 32),
            threads=1,
        ).move

    def _favourite(self, view: View) -> str:
        from kibitz.scrabble.engine.turns.evaluator import rank

        evaluator, count = self._evaluator, self._candidates
        return rank(view.position, view.engine, evaluator=evaluator, candidates=count)[0].move
