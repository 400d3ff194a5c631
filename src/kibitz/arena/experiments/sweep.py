"""Several values of one option, each against the same opponent."""

import math
from collections.abc import Iterator

from kibitz.arena.experiments.run import Run, is_flipped
from kibitz.arena.statistics.pairs import interval
from kibitz.arena.statistics.results import Match, Sweep


def sweep(run: Run, option: str, values: list[str], pairs: int, seed: int) -> Sweep:
    """Every value meets the opponent on the same deals, so values are compared pair by pair."""
    *players, opponent = run.lineup.players
    matches = [
        run.match(player, opponent, pairs, seed, stage=f"Value {n}")
        for n, player in enumerate(players, 1)
    ]
    if not all(match.finished for match in matches):
        return Sweep(option, values, matches, None, [], seed, False)
    best = max(matches, key=lambda match: match.score)
    miss = 0.05 / math.comb(len(values), 2)  # the best was picked from all of them
    as_good = [
        value
        for value, match in zip(values, matches, strict=True)
        if match is not best and interval(_differences(run, best, match), miss)[0] <= 0.5
    ]
    return Sweep(option, values, matches, values[matches.index(best)], as_good, seed, True)


def _differences(run: Run, first: Match, second: Match) -> list[int]:
    """How often the first did worse or better on a pair, from -2 to +2 points."""

    def halves(match: Match) -> Iterator[int]:
        flipped = is_flipped((match.a, match.b), match.fingerprints)
        for row in run.store.pairs(match.id):
            won = round(2 * (row[0] + row[1]))
            yield 4 - won if flipped else won

    counts = [0] * 9
    for _, x, y in zip(range(first.games // 2), halves(first), halves(second), strict=False):
        counts[4 + x - y] += 1
    return counts
