"""Judge the choice to let a phony stand, from the side of the player who could have challenged.

It may have opened a better play than it scored, so that player's best move is found on both boards.
"""

import math
from typing import NamedTuple

from kibitz.core.chances import share_of
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.event import Event
from kibitz.scrabble.position.position import checked_position
from kibitz.scrabble.position.state import State
from kibitz.scrabble.position.step import step
from kibitz.scrabble.reviews.judging.findings import (
    AS_LIKELY,
    DECIDED,
    POINTS_LINE,
    WIN_LINE,
    Finding,
    chance,
    verdict_of,
)
from kibitz.scrabble.reviews.judging.judge import PLIES, Judge
from kibitz.scrabble.reviews.judging.sequential import cost_of
from kibitz.scrabble.reviews.results import Option
from kibitz.scrabble.simulation.simulator import Policy, Simulator
from kibitz.scrabble.simulation.wins import WinModel

KIND = "phony let stand"
_CANDIDATES, _SHARE_OF_DEALS, _FEWEST_DEALS = 10, 1 / 12, 100
_POLICY = Policy(sureness=2.5, first_look=16, least=math.inf)
_POINTS_NOISE, _ENDGAME_ERROR = 40, 5.5  # of one rollout; and of the estimate that ends it
_SURENESS = 2.5  # standard errors


class _Prospect(NamedTuple):
    win: float
    win_error: float
    spread: float
    spread_error: float


def searched(judge: Judge, engine: Engine, after: State, seat: int) -> Finding | None:
    """`after` is the state that the phony led to. None if it does not show this seat's rack."""
    if not after.is_whole(seat):
        return None
    off = step(after, Event(1 - seat, "withdrawn"), strict=False).state
    try:
        stands, challenged = (_prospect(judge, engine, x, seat) for x in (after, off))
    except PositionError:
        return None
    if not stands or not challenged:
        return None
    win, win_error = challenged.win - stands.win, math.hypot(challenged.win_error, stands.win_error)
    points = challenged.spread - stands.spread
    points_error = math.hypot(challenged.spread_error, stands.spread_error)
    margin, points_margin = _SURENESS * win_error, _SURENESS * points_error
    points_count = not DECIDED < challenged.win < 1 - DECIDED and win > -AS_LIKELY
    is_over = win - margin > WIN_LINE or (points_count and points - points_margin > POINTS_LINE)
    is_under = win + margin < WIN_LINE and not (
        points_count and points + points_margin > POINTS_LINE
    )
    cost, points_cost = cost_of(win, win_error), cost_of(points, points_error)
    is_first = win <= 0 and not (points_count and points > 0)
    return Finding(
        "simulation",
        verdict_of(is_over, is_under, is_first),
        () if is_first else (Option("challenge", 0, "", challenged.win, None),),
        stands.win,
        cost.value,
        0 if is_first else points_cost.value,
        cost.interval,
        (0, points_cost.interval[1]) if is_first else points_cost.interval,
        KIND if is_over else None,
    )


def static(model: WinModel, after: State, seat: int) -> Finding:
    """By the score alone."""
    assert after.last
    before, score = after.last.before, after.last.event.score
    stands, challenged = (
        model.chance(x.scores[seat] - x.scores[1 - seat], max(x.bag + x.sizes[1 - seat], 1))
        for x in (after, before)
    )
    is_over = score >= POINTS_LINE
    best = (Option("challenge", 0, "", challenged, None),)
    verdict, cost = verdict_of(is_over, not is_over, False), max(challenged - stands, 0)
    return Finding("static", verdict, best, stands, cost, score, mistake=KIND if is_over else None)


def _prospect(judge: Judge, engine: Engine, state: State, seat: int) -> _Prospect | None:
    """With best play, and this seat to move. None if it is stopped too soon."""
    if state.is_played_out:
        points = [sum(state.rules.tiles.points[x] for x in rack) for rack in state.racks]
        left = points[1 - seat] - points[seat] if all(state.sizes) else -2 * points[seat]
        spread = state.scores[seat] - state.scores[1 - seat] + left
        return _Prospect(share_of(spread), 0, spread, 0)
    problem = pose_playable(checked_position(state.view(seat), state.rules), engine)
    deals = max(round(judge.budget.deals * _SHARE_OF_DEALS), _FEWEST_DEALS)
    field = judge.valuation.candidates(problem, _CANDIDATES)
    with judge.runner(problem, field, 0, deals) as runner:
        simulator = Simulator(runner, PLIES, _POLICY)
        simulator.run(judge.budget._replace(deals=deals), judge.task)
    if not simulator.race.rollouts:
        return None
    best = simulator.race.standings()[0]
    error = _POINTS_NOISE / best.rollouts**0.5 if problem.knowledge.bag else _ENDGAME_ERROR
    return _Prospect(chance(best.win), best.error, problem.spread + best.equity, error)
