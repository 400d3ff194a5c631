"""Give a mistake its one main reason."""

from dataclasses import replace

from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.explanations.comparer import Comparer
from kibitz.scrabble.explanations.pair import title_of
from kibitz.scrabble.explanations.reasons import main_reason, static_reason
from kibitz.scrabble.explanations.results import Kind
from kibitz.scrabble.explanations.wording import listed, points
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.reviews.judging.judge import POOR_POSITION, Judge
from kibitz.scrabble.reviews.results import Turn
from kibitz.scrabble.simulation.named import checked_move

_DEALS = 400
_KINDS: dict[str, tuple[Kind, ...]] = {
    "missed points": ("score", "bingo"),
    "poor leave": ("leave", "stuck", "balance", "blank", "bingo chance"),
    "needless opening": ("opens", "reply", "threats", "their bingo"),
    "missed block": ("blocks",),
    "missed setup": ("setup", "spot"),
}


def with_reason(turn: Turn, move: Move, problem: Problem, judge: Judge) -> Turn:
    """A mistake in the position is also named for its reason, so that the two agree."""
    if turn.mistake == "lost challenge":
        return replace(turn, reason="The challenge failed, and that cost the turn.")
    best = checked_move(problem, turn.best[0].move)
    if turn.mistake == "phony played":
        fate = "came off the board" if turn.withdrawn else "could have been challenged off"
        merit = f"scores {best.score}" if best.score else "is better"
        return replace(turn, reason=f"{turn.display} {fate}, and {title_of(best)} {merit}.")
    played = replace(move, display=turn.display or move.display)
    if turn.method == "static":
        fact = static_reason(problem, best, played)
    else:
        task = judge.task.until(judge.budget.is_spent)
        comparer = Comparer(problem, judge.valuation, judge.seed, task, _DEALS)
        fact = main_reason(comparer, best, played, turn.equity_cost)
    if turn.mistake == POOR_POSITION:
        kind = next((x for x, kinds in _KINDS.items() if fact.kind in kinds), POOR_POSITION)
        turn = replace(turn, mistake=kind)
    return replace(turn, reason=fact.text)


def for_letting_stand(phony: Turn) -> str:
    verb = "is" if len(phony.phonies) == 1 else "are"
    text = f"{listed(phony.phonies)} {verb} not in the word list"
    return f"{text}, so a challenge would have taken {points(phony.score)} off the board."
