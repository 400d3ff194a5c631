"""Value the moves that a user names, and list them with the best."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kibitz.core.errors import quoted
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.solver.endgames import EndgameSolver
from kibitz.scrabble.solver.prover import Prover
from kibitz.scrabble.solver.results import (
    Endgame,
    EndgameMove,
    Line,
    PreEndgame,
    PreEndgameMove,
    endgame_of,
    with_line,
)
from kibitz.scrabble.solver.states import MoveMaker, WorldState


def named_plays(problem: Problem, moves: Iterable[Move | str]) -> list[Play]:
    """Each once. Raises `MoveSyntaxError` or `IllegalMoveError`, for a phony too."""
    plays = []
    for move in map(str, [moves] if isinstance(moves, str | Move) else moves):
        if phonies := problem.engine.score(problem.position, move).invalid:
            words = ", ".join(phonies)
            raise IllegalMoveError(f"move {quoted(move)}: not in the word list: {words}")
        outcome = referee.judge(move, problem.raw, problem.rules)
        plays.append(MoveMaker(problem.rules).read(outcome.text, outcome.score))
        if plays[-1].code and not plays[-1].is_placement:
            raise IllegalMoveError(f"move {quoted(move)}: the solver does not value an exchange")
    return list(dict.fromkeys(plays))


class Turns:
    """Divides a prover's time into shares. The first begins at once, and only it is reported."""

    def __init__(self, prover: Prover, task: Task, shares: int) -> None:
        self.prover, self._task = prover, task
        self._deadline, self._left = prover.deadline, shares
        self._take(1)

    def begin(self, shares: int) -> None:
        self.prover.task = self._task.quiet()
        self._take(shares)

    def _take(self, shares: int) -> None:
        self.prover.limit((self._deadline - time.monotonic()) * shares / self._left, self._task)
        self._left -= shares


def with_named_endgames(
    answer: Endgame, turns: Turns, state: WorldState, spread: int, named: Sequence[Play]
) -> Endgame:
    for play in named:
        turns.begin(1)
        text = turns.prover.maker.text(state.board, play)
        if text != answer.moves[0].move:
            answer = _with_move(answer, *_valued(turns.prover, state, spread, play), spread)
    return answer


def _valued(prover: Prover, state: WorldState, spread: int, play: Play) -> tuple[EndgameMove, Line]:
    text, (gain, following) = prover.maker.text(state.board, play), prover.maker.after(state, play)
    if following is None:
        line = Line([text], [play.score], gain - play.score)
        return EndgameMove(text, play.score, gain, True, gain, gain), line
    reply = EndgameSolver(prover, following, -spread - gain, 1).solve()
    line = Line([text, *reply.line], [gain, *(-x for x in reply.line_scores)], -reply.end_bonus)
    low, high = (None if bound is None else gain - bound for bound in (reply.high, reply.low))
    return EndgameMove(text, play.score, line.value, reply.proved, low, high), line


def _with_move(answer: Endgame, move: EndgameMove, line: Line, spread: int) -> Endgame:
    """It comes first only if it is proved to pass the estimate of the move that did."""
    head, *others = answer.moves
    known = next((x for x in others if x.move == move.move), move)
    others = [x for x in others if x is not known]
    if move.low is not None and move.low > head.value:
        high = None if answer.high is None else max(answer.high, move.value)
        first = replace(move, high=high, proved=move.low == high)
        outcome = answer.outcome or ("win" if move.low + spread > 0 else None)
        return endgame_of([first, head, *others], line, outcome)
    if move.proved:
        move = with_line(move, line)
    else:
        move = known if known.proved else replace(move, value=min(move.value, head.value))
    return replace(answer, moves=[head, *sorted([*others, move], key=lambda x: -x.value)])


def with_named_chances(answer: PreEndgame, named: list[PreEndgameMove]) -> PreEndgame:
    listed = {move.move: move for move in answer.moves}
    for move in named:
        if move.move not in listed or (move.proved and not listed[move.move].proved):
            capped = replace(move, win=min(move.win, answer.win), high=min(move.high, answer.win))
            listed[move.move] = capped if answer.proved else move
    moves = sorted(listed.values(), key=lambda move: -move.win)
    return replace(answer, win=moves[0].win, moves=moves)
