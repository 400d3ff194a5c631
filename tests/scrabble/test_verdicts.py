"""The sequential test, on made-up deals whose true gains are known."""

from collections import Counter

import numpy as np
import pytest

from kibitz.scrabble.reviews.judging.findings import WIN_LINE
from kibitz.scrabble.reviews.judging.sequential import CostTest, Lines, Prior


def finished(wins, seed, points=0, noise=0.1, lines=Lines(), most=12_000):  # noqa: B008
    """Half of each gain's variance is the played move's own, which all the rivals share."""
    random, gains = np.random.default_rng(seed), np.array(np.broadcast_arrays(wins, points), float)
    test = CostTest(Prior(np.zeros_like(gains), 4, noise, 0.3), lines, most)
    while test.wanted:
        luck = random.normal(size=(2, test.wanted, 1 + len(test.rivals))) / 2**0.5
        luck = (luck[..., 1:] - luck[..., :1]) * np.array([noise, 25])[:, None, None]
        test.add(gains[:, None, test.rivals] + luck)
    return test


@pytest.mark.slow
def test_seeds_seldom_contradict_each_other_near_the_line():
    """About a tenth of real turns lie this near to it."""
    costs = np.linspace(WIN_LINE - 0.005, WIN_LINE + 0.005, 100)
    pairs = [{finished([x], [n, seed]).verdict for seed in (1, 2)} for n, x in enumerate(costs)]
    assert sum("mistake" in x and bool(x & {"good", "best"}) for x in pairs) <= 3
    assert 10 < sum("unsure" in x for x in pairs) < 45


def test_the_work_goes_to_the_turns_in_doubt():
    plain = [finished([cost, -0.02, -0.05], 1) for cost in (-0.01, 0.1)]
    assert [(x.verdict, x.deals) for x in plain] == [("best", 240), ("mistake", 240)]
    doubtful = finished([WIN_LINE, -0.02, -0.05], 1)
    assert (doubtful.verdict, doubtful.deals, len(doubtful.rivals)) == ("unsure", 12_000, 1)


def test_the_best_of_many_equal_rivals_is_not_flattered():
    tests = [finished([0.05] * 20, seed) for seed in range(100)]
    costs = [x.costs()[0] for x in tests]
    assert np.mean([x.gains[0].max() for x in tests]) > 0.055
    assert np.mean([x.value for x in costs]) == pytest.approx(0.05, abs=0.002)
    assert sum(x.interval[0] < 0.05 < x.interval[1] for x in costs) >= 91
    verdicts = Counter(finished([0.015] * 20, seed).verdict for seed in range(20))
    assert not verdicts["mistake"]


def test_a_rival_that_wins_only_by_a_rare_draw_is_not_dropped_unseen():
    verdicts = Counter()
    for seed in range(100):
        random, chances = np.random.default_rng(seed), np.array([0, 0, 0, 0.035])
        test = CostTest(Prior(np.zeros((2, 4)), 4, 0.001, 0.9), Lines(), 4000)
        while test.wanted:
            wins = random.random((test.wanted, 1)) < chances[test.rivals]
            test.add(np.array([wins, 0 * wins], float))
        verdicts[test.verdict] += 1
    assert verdicts["mistake"] >= 97


@pytest.mark.parametrize(
    ("wins", "points", "verdict"),
    [
        ([0], [15], "mistake"),
        ([0], [4], "good"),
        ([-0.01], [40], "best"),  # points were given up for the only chance
        ([-0.01, 0], [40, 15], "mistake"),
        ([-0.004, -0.003, 0], [-50, -45, 10], "mistake"),
    ],
)
def test_points_count_in_a_decided_game(wins, points, verdict):
    found = (finished(wins, seed, points, 0.005, Lines(points=True)) for seed in range(10))
    assert Counter(x.verdict for x in found)[verdict] >= 9
