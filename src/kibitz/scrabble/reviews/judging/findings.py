"""Where the line between a good move and a mistake lies, and what a judge finds."""

from typing import NamedTuple

from kibitz.scrabble.reviews.results import Interval, Method, Option, Verdict

LISTED = 3  # options
WIN_LINE = 0.02
DECIDED = 0.1  # with the best move's chance this near to 0 or 1, points count too
POINTS_LINE = 8  # in a game that is decided, or a static review
AS_LIKELY = 0.0025  # a rival's points count only if it loses less than this in chance of winning
ENDGAME_LINE = 4  # points


class Finding(NamedTuple):
    """The fields of a `Turn` that a judge fills in."""

    method: Method
    verdict: Verdict
    best: tuple[Option, ...]
    win: float  # of the move that was made
    win_cost: float
    equity_cost: float
    win_cost_interval: Interval | None = None
    equity_cost_interval: Interval | None = None
    mistake: str | None = None
    win_if_it_stands: float | None = None


def verdict_of(is_over: bool, is_under: bool, is_first: bool) -> Verdict:
    """From whether the cost is shown to be over the line or under it, and whether no other move
    did better. A cost that is not shown to be either is too near the line to call."""
    if is_over:
        return "mistake"
    if not is_under:
        return "unsure"
    return "best" if is_first else "good"


def chance(value: float) -> float:
    return min(max(value, 0.0), 1.0)
