import random

import pytest

from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.scrabble.training.comparison import FIRST_LOOK, Effort, compare, paired_match


def noisy(gain, seed):
    rng = random.Random(seed)
    return lambda games: [gain + rng.choice((-0.5, 0, 0, 0.5)) for _ in games]


def test_equal_values_seldom_pass_for_better_however_often_they_are_looked_at():
    runs = [compare(noisy(0, seed), Effort(2000, 0, Task()), "") for seed in range(300)]
    # A rate of 2.5% gives 7.5, give or take 2.7. With no allowance for the looks it would be 20.
    assert sum(run.is_better for run in runs) <= 13


@pytest.mark.parametrize(("gain", "games"), [(0.2, FIRST_LOOK), (-0.2, FIRST_LOOK), (0.03, 2000)])
def test_it_stops_as_soon_as_the_answer_is_clear(gain, games):
    found = compare(noisy(gain, 1), Effort(100_000, 0, Task()), "")
    assert found.low < gain < found.high and found.is_better == (gain > 0)
    assert found.games <= games


def test_the_advantage_of_a_seat_cancels_in_a_pair():
    found = paired_match(lambda seat, games: [30] * len(games), Effort(300, 0, Task()))
    assert (found.games, found.gain, found.is_better) == (600, 0, False)


def test_a_stopped_comparison_has_no_verdict():
    with pytest.raises(Stopped):
        compare(noisy(0.4, 1), Effort(1000, 0, Task(stop=lambda: True)), "")
