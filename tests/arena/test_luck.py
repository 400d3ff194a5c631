import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from kibitz.arena import Arena
from kibitz.arena.statistics.luck import Adjustment
from kibitz.arena.statistics.pairs import Sprt, elo_of
from kibitz.core import InputError
from tests.arena.support import GREEDY, STATIC, rows


def adjusted(scores, lucks):
    totals = Adjustment()
    for pair in zip(scores, lucks, strict=True):
        totals.add(*pair)
    return totals


def pairs(rng, count, score):
    """A hidden chance decides each pair, and the luck is a noisy view of it."""
    hidden = rng.uniform(-0.4, 0.4, count)
    return rng.binomial(4, score + hidden) / 4, 1.5 * hidden + rng.normal(0, 0.05, count)


def test_the_interval_covers_and_the_mean_is_unbiased():
    rng = np.random.default_rng(1)
    found = [adjusted(*pairs(rng, 40, 0.58)).estimate() for _ in range(1500)]
    assert 0.935 < np.mean([x.elo_low < elo_of(0.58) < x.elo_high for x in found]) < 0.965
    assert np.mean([x.score for x in found]) == pytest.approx(0.58, abs=0.003)


def test_luck_that_explains_nothing_comes_to_count_for_nothing():
    lucks = np.random.default_rng(1).normal(0, 0.3, 1000)
    sweep = adjusted(np.ones(1000), lucks).estimate()
    assert 0.997 < sweep.score <= 1 and sweep.elo_low > 900


def test_equal_results_never_look_certain():
    assert adjusted([0.5], [0]).estimate().elo_low == -2000
    totals = adjusted([0.5] * 10, [0] * 10)
    assert totals.estimate().elo_high > 50 and totals.verdict(Sprt(0, 20)) is None


@pytest.mark.slow
def test_a_match_needs_three_times_fewer_games(db):
    arena = Arena(db, threads=1)
    match = arena.match(STATIC, GREEDY, 400, seed=3, adjust_luck=True)
    narrow = match.adjusted
    assert ((match.elo_high - match.elo_low) / (narrow.elo_high - narrow.elo_low)) ** 2 > 3
    assert narrow.elo_low < 91 < narrow.elo_high  # the lead in a long match
    back = arena.match(GREEDY, STATIC, 400, seed=3, adjust_luck=True).adjusted
    assert (back.score, back.elo_low) == pytest.approx((1 - narrow.score, -narrow.elo_high))
    tests = [
        arena.match(STATIC, GREEDY, seed=3, sprt=(0, 50), adjust_luck=x) for x in (True, False)
    ]
    assert tests[0].sprt == "high" and tests[0].games < tests[1].games


def test_the_luck_of_twin_games_cancels(db):
    assert Arena(db).match(STATIC, STATIC, 6, adjust_luck=True).adjusted.score == 0.5


@pytest.mark.parametrize("game", ["", "challenge=double,from_bag=20"])
def test_luck_is_the_same_whenever_it_is_measured(db, game):
    whole = Arena(db.with_name("whole.db"), game, threads=1)
    expected = whole.match(STATIC, GREEDY, 12, seed=1, adjust_luck=True).adjusted
    arena = Arena(db, game, threads=3)
    arena.match(STATIC, GREEDY, 2, seed=1, adjust_luck=True)
    assert arena.match(STATIC, GREEDY, 8, seed=1).adjusted is None
    assert arena.match(STATIC, GREEDY, 12, seed=1, adjust_luck=True).adjusted == expected
    assert rows(db, "SELECT * FROM luck") == rows(whole.db, "SELECT * FROM luck")


def test_pairs_that_another_run_stores_meanwhile_get_their_luck(db):
    def other_run(*_):
        Arena(db, threads=1).match(STATIC, GREEDY, 8, seed=1)

    found = Arena(db, threads=1, progress=other_run).match(
        STATIC, GREEDY, 12, seed=1, adjust_luck=True
    )
    alone = Arena(db.with_name("alone.db")).match(STATIC, GREEDY, 12, seed=1, adjust_luck=True)
    assert found.finished and found.adjusted == alone.adjusted


@pytest.mark.parametrize("player", ["go:random", "wordle:random"])
def test_a_game_without_luck_says_so(db, player):
    with pytest.raises(InputError, match="no luck of the draw"):
        Arena(db).match(player, player, 2, adjust_luck=True)
    assert not db.exists()


def test_the_commands_show_it_only_if_it_was_measured(kibitz, db):
    match = "arena", "match", STATIC, GREEDY, "--games", 6, "--seed", 1, "--db", db
    assert "adjusted" not in kibitz(*match, "--json")[0]
    assert "less luck" not in kibitz("arena", "report", "--db", db)
    assert "Less the luck of the draw" in kibitz(*match, "--adjust-luck")
    [result] = kibitz(*match, "--adjust-luck", "--json")
    assert list(result["adjusted"]) == ["score", "elo", "elo_low", "elo_high"]
    assert f"{-result['adjusted']['elo']:+.1f}" in kibitz("arena", "report", "--db", db)


def test_a_report_adjusts_a_database_of_format_1(kibitz, db):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text())
    before, report = rows(db, "SELECT * FROM games"), ("arena", "report", "--db", db, "--json")
    [plain] = kibitz(*report)[0]["sections"][0]["matches"]
    assert rows(db, "PRAGMA user_version") == [(1,)]
    [match] = kibitz(*report, "--adjust-luck")[0]["sections"][0]["matches"]
    assert match.pop("adjusted")["score"] != match["score"] and match == plain
    assert rows(db, "SELECT * FROM games") == before and len(rows(db, "SELECT * FROM luck")) == 2


def test_a_damaged_game_is_named(db):
    Arena(db).match(STATIC, GREEDY, 4, seed=1)
    rows(db, "UPDATE games SET score_a = 1 WHERE number = 4")
    with pytest.raises(InputError, match=r"game 4 of .* ends otherwise"):
        Arena(db).match(STATIC, GREEDY, 4, seed=1, adjust_luck=True)
