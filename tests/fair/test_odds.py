from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz import fair
from kibitz.core import InputError


@given(
    st.text("abc", min_size=1, max_size=9), st.text("abcd", max_size=4), st.data(), st.booleans()
)
def test_draws_equal_a_count_of_every_hand(bag, wanted, data, any_of):
    draws = data.draw(st.integers(0, len(bag)))
    enough = any if any_of else all
    hits = [enough(x.count(k) >= wanted.count(k) for k in wanted) for x in combinations(bag, draws)]
    found = fair.draw_chance(Counter(bag), Counter(wanted), draws, any_of=any_of)
    assert found == Fraction(sum(hits), len(hits))


@pytest.mark.parametrize("trials", range(1, 11))
def test_streaks_and_series_equal_a_count_of_every_sequence(trials):
    weights = {
        "".join(x): prod(0.7 if y == "W" else 0.3 for y in x) for x in product("WL", repeat=trials)
    }
    for n in range(1, trials + 2):
        assert fair.streak_chance(trials, n) == pytest.approx(
            sum("W" * n in x or "L" * n in x for x in weights) / len(weights)
        )
        assert fair.losing_streak_chance(0.7, trials, n) == pytest.approx(
            sum(p for x, p in weights.items() if "L" * n in x)
        )
    for wins in range(trials + 1):
        for or_worse in False, True:
            counted = range(0 if or_worse else wins, wins + 1)
            assert fair.series_chance(0.7, wins, trials - wins, or_worse=or_worse) == pytest.approx(
                sum(p for x, p in weights.items() if x.count("W") in counted)
            )


def test_known_chances():
    assert fair.streak_chance(100, 6) == pytest.approx(0.8068205487)
    assert fair.series_chance(0.5, 5 * 10**6, 5 * 10**6, or_worse=True) == pytest.approx(
        0.500126157
    )
    assert fair.streak_chance(100, 100) == 2**-99
    assert fair.at_least_once(1e-18, 3) == pytest.approx(3e-18, rel=1e-12, abs=0)
    assert [fair.at_least_once(p, n) for p, n in ((1, 0), (1, 2), (0, 5))] == [0, 1, 0]
    assert [fair.losing_streak_chance(rate, 9, 3) for rate in (0, 1)] == [1, 0]


@pytest.mark.parametrize(
    "impossible",
    [
        lambda: fair.streak_chance(0, 1),
        lambda: fair.streak_chance(5, 0),
        lambda: fair.draw_chance({"a": 2}, {"a": 1}, 3),
        lambda: fair.draw_chance({"a": -2, "b": 9}, {"a": 1}, 3),
        lambda: fair.at_least_once(float("nan"), 3),
        lambda: fair.series_chance(1.5, 1, 1),
        lambda: fair.series_chance(0.5, 0, 0),
        lambda: fair.judge_tosses("HTHT"),
        lambda: fair.judge_tosses("HT" * 20 + "X"),
        lambda: fair.judge_tosses("HT" * 20 + "tomato"),
    ],
)
def test_impossible_numbers_are_refused(impossible):
    with pytest.raises(InputError):
        impossible()


def test_real_tosses_are_seldom_doubted():
    coin = Random(1)
    for flips in 20, 100:
        verdicts = [fair.judge_tosses("".join(coin.choices("HT", k=flips))) for _ in range(500)]
        assert sum(x.verdict == "made up" for x in verdicts) <= 25


@pytest.mark.parametrize(
    ("sequence", "reason"),
    [
        ("".join(face * Random(n).randint(1, 3) for n, face in enumerate("HT" * 25)), "run is 3"),
        ("heads, tails, " * 15, "changes 29 times"),
        ("1111111001010010" * 6, "16 before"),
        ("H" * 30, "30 heads"),
    ],
)
def test_made_up_tosses_are_explained(sequence, reason):
    result = fair.judge_tosses(sequence)
    assert result.verdict == "made up" and reason in " ".join(result.reasons)
