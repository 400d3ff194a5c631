"""The moves that a user names. A phony is valued both if it stands and if it is challenged off.

One that comes off is valued as a pass. What the opponent gains by seeing its tiles is not counted.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from kibitz.core.errors import InputError, quoted
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.move import Move, move_of
from kibitz.scrabble.simulation.results import Simulation
from kibitz.scrabble.solver.solve import leave_worth
from kibitz.scrabble.solver.states import MoveMaker

_SAME_CHANCE = 0.002


class Phony(NamedTuple):
    """Either move can be a candidate in rollouts; or through `play_of`, be given to a solver."""

    words: tuple[str, ...]  # that the list lacks
    stands: Move
    off: Move


def phony_of(problem: Problem, move: Move | str) -> Phony | None:
    """None if its words are good. Raises `MoveSyntaxError` or `IllegalMoveError`."""
    words = problem.engine.score(problem.position, move).invalid
    return Phony(words, checked_move(problem, move), checked_move(problem, "-")) if words else None


def checked_move(problem: Problem, move: Move | str) -> Move:
    """A move as the engine lists it, whether or not its words are good."""
    outcome = referee.judge(str(move), problem.raw, problem.rules)
    worth = leave_worth(problem.engine)(outcome.leave) if problem.knowledge.bag else 0
    play = MoveMaker(problem.rules).read(outcome.text, outcome.score)
    return move_of(play, outcome.score + worth, problem.raw, problem.rules)


def valid_move(problem: Problem, move: Move | str) -> Move:
    """Raises `IllegalMoveError` for a phony."""
    if words := problem.engine.score(problem.position, move).invalid:
        raise IllegalMoveError(
            f"move {quoted(str(move))}: not in the word list: {', '.join(words)}; "
            "name it as a phony to value it, with --phony"
        )
    return checked_move(problem, move)


def named_phonies(problem: Problem, moves: Iterable[Move | str]) -> list[Phony]:
    """Each once."""
    found = {}
    for move in [moves] if isinstance(moves, str | Move) else moves:
        if not (phony := phony_of(problem, move)):
            raise InputError(f"move {quoted(str(move))} is no phony; name it as a move")
        found[phony.stands.text] = phony
    return list(found.values())


def with_phonies(
    valid: Simulation, phonies: Sequence[Phony], risked: Simulation, best: Move
) -> Simulation:
    """Add two rows for each, and say when it is worth the risk. `risked` has compared them with
    the `best` valid move."""
    rows, moves, notes = {x.move: x for x in risked.moves}, list(valid.moves), list(valid.notes)
    for words, stands, off in phonies:
        kept = replace(rows[stands.text], phonies=words)
        lost = replace(rows[off.text], move=stands.text, phonies=words, challenged=True)
        moves += kept, lost
        risk = risk_sentence(kept.win, lost.win, rows[best.text].win, best.display)
        notes.append(f"{stands.display} is a phony, as the list lacks {', '.join(words)}. {risk}")
    return replace(valid, moves=sorted(moves, key=lambda x: -x.win), notes=notes)


def risk_sentence(stands: float, off: float, other: float, name: str) -> str:
    """From the phony's two chances of winning, and that of a valid move with this `name`."""
    if max(stands, off, other) - min(stands, off, other) < _SAME_CHANCE:
        return f"Whether or not it stands, it wins about as often as {name}."
    if other >= max(stands, off):
        return f"Even if it stands, it is no better than {name}."
    if other <= min(stands, off):
        return f"Whether or not it stands, it is no worse than {name}."
    if stands < off:
        return f"It is better than {name} only if it comes off."
    odds = (stands - other) / (stands - off)
    if odds <= 0.005:
        return f"Even if it stands, it is hardly better than {name}."
    if odds >= 0.995:
        return f"Even if it comes off, it is hardly worse than {name}."
    return f"It is better than {name} if the chance of a challenge is under {odds:.0%}."
