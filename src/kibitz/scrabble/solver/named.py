"""Value the moves that a user names, and list them with the best."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from kibitz.core.errors import quoted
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
    return list(dict.fromkeys(plays))


@contextmanager
def share_of_time(prover: Prover, share: float) -> Iterator[None]:
    """Give some work a share of the time that is left. Its answers so far are not passed on."""
    task, deadline = prover.task, prover.deadline
    prover.task = task.quiet()
    prover.limit((deadline - time.monotonic()) * share, task)
    yield
    prover.task = task
    prover.limit(deadline - time.monotonic(), task)


def valued(prover: Prover, state: WorldState, spread: int, play: Play) -> tuple[EndgameMove, Line]:
    text, (gain, following) = prover.maker.text(state.board, play), prover.maker.after(state, play)
    if following is None:
        line = Line([text], [play.score], gain - play.score)
        return EndgameMove(text, play.score, gain, True, gain, gain), line
    reply = EndgameSolver(prover, following, -spread - gain, 1).solve()
    line = Line([text, *reply.line], [gain, *(-x for x in reply.line_scores)], -reply.end_bonus)
    low, high = (None if bound is None else gain - bound for bound in (reply.high, reply.low))
    return EndgameMove(text, play.score, line.value, reply.proved, low, high), line


def with_moves(answer: Endgame, found: list[tuple[EndgameMove, Line]], spread: int) -> Endgame:
    """What is proved of them overrules an estimate. The first move's own value is settled first."""
    for move, line in sorted(found, key=lambda x: x[0].move != answer.moves[0].move):
        head = answer.moves[0]
        known = next((x for x in answer.moves if x.move == move.move), move)
        rest = [x for x in answer.moves if x is not known]
        is_better = move.low is not None and move.low > head.value
        if is_better or (known is head and move.proved and not head.proved):
            high = None if answer.high is None else max(answer.high, move.value)
            first = replace(move, high=high, proved=move.low == high)
            wins = move.low is not None and move.low + spread > 0
            rest = [replace(x, value=min(x.value, move.value)) for x in rest]
            answer = endgame_of([first, *rest], line, "win" if wins else answer.outcome)
        elif known is not head:
            estimate = known if known.proved else replace(move, value=min(move.value, head.value))
            others = [*rest[1:], with_line(move, line) if move.proved else estimate]
            answer = replace(answer, moves=[head, *sorted(others, key=lambda x: -x.value)])
    return answer


def with_chances(answer: PreEndgame, named: list[PreEndgameMove]) -> PreEndgame:
    listed = {move.move: move for move in answer.moves}
    for move in named:
        if move.move not in listed or (move.proved and not listed[move.move].proved):
            capped = replace(move, win=min(move.win, answer.win), high=min(move.high, answer.win))
            listed[move.move] = capped if answer.proved else move
    moves = sorted(listed.values(), key=lambda move: -move.win)
    return replace(answer, win=moves[0].win, moves=moves)
