"""Whether a review's verdicts hold still: between two seeds, and against far longer runs."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kibitz.core.chances import Z95
from kibitz.core.tasks.task import Task
from kibitz.scrabble import GameRecord
from kibitz.scrabble.engine.engine import Engines
from kibitz.scrabble.game.record import setting_for
from kibitz.scrabble.reviews.judging.findings import POINTS_LINE, WIN_LINE
from kibitz.scrabble.reviews.judging.judge import USUAL_DEALS
from kibitz.scrabble.reviews.results import Turn
from kibitz.scrabble.reviews.reviewer import Reviewer
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.scrabble.simulation.budget import Budget

LONGER = 10  # times the work
_ENGINES = Engines()
Judged = tuple[GameRecord, Turn, Turn]  # under two seeds


def reviewer(record: GameRecord, seed: int) -> Reviewer:
    setting = setting_for(record, UserChoices())
    return Reviewer(record, _ENGINES.get(setting), setting, None, seed)


def judged_again(record: GameRecord, turn: int, deals: int, seed: int = 0) -> list[Turn]:
    return reviewer(record, seed).judge().turn(turn, Budget(math.inf, deals), Task())


def contradict(one: Turn, other: Turn) -> bool:
    verdicts = {one.verdict, other.verdict}
    return "mistake" in verdicts and bool(verdicts & {"best", "good"})


def two_seeds(paths: Sequence[Path]) -> list[Judged]:
    judged, seconds = list[Judged](), []
    for record in map(GameRecord, paths):
        reviewers, start = [reviewer(record, seed) for seed in (1, 2)], time.process_time()
        one, other = (x.review(math.inf, USUAL_DEALS, Task()).turns for x in reviewers)
        if turns := [(record, x, y) for x, y in zip(one, other, strict=True) if x.verdict]:
            seconds.append((time.process_time() - start) / 2)
            judged += turns
    print(
        f"{len(seconds)} games: {np.mean(seconds):.1f} CPU seconds each, at most {max(seconds):.1f}"
    )
    verdicts = Counter(x.verdict for _, *pair in judged for x in pair)
    print(*(f"{x} {n / verdicts.total():.1%}" for x, n in verdicts.most_common()), sep=", ")
    clashes = sum(contradict(x, y) for _, x, y in judged)
    print(f"Contradictions: {clashes} in {len(judged)} turns, {clashes / len(judged):.2%}")
    return judged


def against_longer(judged: Sequence[Judged], nearest: int) -> None:
    """On the turns nearest the line, which are the likeliest to be wrong; and on as many more."""

    def distance(each: Judged) -> float:
        turn = each[1]
        by_win = abs(turn.win_cost / WIN_LINE - 1)
        is_open = 0.1 < turn.win < 0.9
        return by_win if is_open else min(by_win, abs(turn.equity_cost / POINTS_LINE - 1))

    ranked = sorted((x for x in judged if x[1].verdict != "unsure"), key=distance)
    rest = [x for x in judged if x not in ranked[:nearest]]
    spaced = rest[:: max(len(rest) // nearest, 1)][:nearest]
    for name, chosen in ("Nearest the line", ranked[:nearest]), ("Others", spaced):
        clashes, unsure, inside = 0, 0, []
        for record, *pair in chosen:
            again = judged_again(record, pair[0].turn, LONGER * USUAL_DEALS, 3)
            longer = next(x for x in again if x.seat == pair[0].seat)
            clashes += sum(contradict(x, longer) for x in pair)
            unsure += longer.verdict == "unsure"
            inside += [_agree(x, longer) for x in pair if x.method == "simulation" and x.win_cost]
        print(
            f"{name}: {clashes} of {2 * len(chosen)} verdicts are contradicted by {LONGER} times "
            f"the work, which is unsure of {unsure}; {sum(inside)} of {len(inside)} costs agree"
        )


def _agree(turn: Turn, longer: Turn) -> bool:
    """Within what their two intervals allow, as 95% should."""
    errors = [((x.win_cost_interval or (0, 0))[1] - x.win_cost) / Z95 for x in (turn, longer)]
    return abs(turn.win_cost - longer.win_cost) <= Z95 * math.hypot(*errors)
