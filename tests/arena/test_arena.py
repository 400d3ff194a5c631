import os
import shutil
import signal
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from kibitz.arena import Arena
from kibitz.arena.storage import history
from kibitz.arena.storage.store import Store
from kibitz.core import FileFormatError, InputError
from tests.arena.support import (
    ERRING,
    GREEDY,
    NIM,
    OUTSIDE,
    STATIC,
    games,
    result_of,
    rows,
    start,
    timeless,
    wait_for_games,
)

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
LONG = ["arena", "match", STATIC, GREEDY, "--games", 3000]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    db = tmp_path_factory.mktemp("unbroken") / "results.db"
    return timeless(result_of(start(*LONG, "--seed", 4, "--db", db, "--threads", 1))), games(db)


@pytest.mark.slow
def test_a_match_is_of_pairs_with_swapped_seats(db):
    result = Arena(db).match(STATIC, GREEDY, 400, seed=1)
    assert (
        result.games == result.wins + result.draws + result.losses == 2 * sum(result.pairs) == 400
    )
    assert result.score == (result.wins + result.draws / 2) / 400
    assert 0 < result.elo_low < result.elo < result.elo_high and min(result.cpu) > 0
    mirror = Arena(db).match(STATIC, STATIC, 100, seed=1)
    assert (mirror.pairs, mirror.score, mirror.elo) == ((0, 0, 50, 0, 0), 0.5, 0)


def test_stored_games_serve_a_shorter_a_longer_and_a_reversed_match(db, tmp_path):
    whole = Arena(tmp_path / "other.db").match(STATIC, GREEDY, 200, seed=1)
    short = Arena(db).match(STATIC, GREEDY, 59, seed=1)
    reverse = Arena(db).match(GREEDY, STATIC, 200, seed=1)
    assert (reverse.pairs, reverse.elo) == (whole.pairs[::-1], pytest.approx(-whole.elo))
    again = Arena(db).match(STATIC, GREEDY, 60, seed=1)
    assert again == short and games(db) == games(tmp_path / "other.db")


@pytest.mark.slow
@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_the_same_command_resumes(db, unbroken, how):
    for threads, count in (2, 300), (1, 900):
        process = start(*LONG, "--seed", 4, "--db", db, "--threads", threads)
        wait_for_games(process, db, count)
        process.send_signal(getattr(signal, how))
        partial = result_of(process, 130 if how == "SIGINT" else -9)
        assert how == "SIGKILL" or partial["games"] == len(games(db)) < 3000
    resumed = result_of(start(*LONG, "--seed", 4, "--db", db, "--threads", 3))
    assert (timeless(resumed), games(db)) == unbroken


@pytest.mark.slow
def test_a_run_with_no_seed_resumes_until_it_is_finished(db):
    begun = Arena(db, stop=lambda: len(games(db)) > 10).match(STATIC, GREEDY, 600)
    assert Arena(db).match(STATIC, GREEDY, 2).seed != begun.seed
    ended, another = (Arena(db).match(STATIC, GREEDY, 600) for _ in range(2))
    assert not begun.finished and begun.seed == ended.seed != another.seed


@pytest.mark.slow
def test_two_runs_share_a_database(db, unbroken):
    twins = [start(*LONG, "--seed", 4, "--db", db) for _ in range(2)]
    assert [timeless(result_of(x)) for x in twins] == [unbroken[0]] * 2
    assert games(db) == unbroken[1]


@pytest.mark.slow
@posix
def test_a_full_disk_loses_nothing(db, unbroken):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    assert "disk full" in result_of(start(*LONG, "--seed", 4, "--db", db, preexec_fn=small_disk), 2)
    assert (kept := games(db)) and kept == unbroken[1][: len(kept)]
    assert timeless(result_of(start(*LONG, "--seed", 4, "--db", db))) == unbroken[0]


@pytest.mark.parametrize(("bounds", "verdict"), [((0, 30), "high"), ((200, 250), "low")])
def test_an_sprt_stops_at_the_same_pair_on_any_threads(tmp_path, bounds, verdict):
    one, many = (
        Arena(tmp_path / f"{n}.db", threads=n).match(STATIC, GREEDY, seed=2, sprt=bounds)
        for n in (1, 4)
    )
    assert one.sprt == verdict and replace(one, cpu=None) == replace(many, cpu=None)
    assert len(games(tmp_path / "4.db")) == one.games < 1000
    assert (
        Arena(tmp_path / "1.db").match(STATIC, GREEDY, 4, seed=2, sprt=bounds).sprt == "undecided"
    )


def test_a_game_is_shown_again_after_its_files_are_gone(db, write, enable):
    words = write("short.txt", "\n".join(x for x in enable if len(x) < 5))
    leaves = write("own.csv", "S,9\n?,30\n")
    Arena(db, f"scrabble,lexicon={words}").match(f"{STATIC},leaves={leaves}", GREEDY, 2)
    words.unlink()
    with closing(Store(db)) as store:
        game = history.game(store, 1, 2)
    assert f"Final score {game['score_b']} to {game['score_a']}" in game["shown"]


def test_a_database_of_format_1_opens(db):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text())
    with closing(Store(db)) as store:
        assert history.sections(store)[0].matches[0].games == 2
        game = history.game(store, 1, 1)
    assert f"Final score {game['score_a']} to {game['score_b']}" in game["shown"]


def test_other_files_are_not_taken_for_a_database(db, write):
    Store(newer := db.with_name("newer.db")).close()
    rows(newer, "PRAGMA user_version = 3")
    rows(db, "CREATE TABLE theirs (x)")
    for path, cause in (
        (db, "not an arena's"),
        (newer, "newer Kibitz"),
        (write("t", "x" * 200), "not a database"),
    ):
        before = shutil.copy(path, path.with_suffix(".before"))
        with pytest.raises(FileFormatError, match=cause):
            Arena(path).match(STATIC, GREEDY, 2)
        assert path.read_bytes() == before.read_bytes()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("scrabble:statik", "did you mean scrabble:static"),
        ("greedy", "did you mean scrabble:greedy"),
        ("scrable:greedy", "did you mean scrabble:greedy"),
        ("scrabble:static,leafs=x", "did you mean leaves"),
        ("scrabble:greedy,leaves=x", "there are none"),
        ("scrabble:static,leaves=missing.klv2", "missing.klv2"),
        (f"scrabble:static,leaves={__file__}", "test_arena.py, line"),
        ("scrabble:static,leave_weight=nan", "must be a number"),
        ("scrabble:static,leave_weight=1e9", "from -100"),
        ("scrabble:static,fast", "name=value"),
        ("python:missing.py:Bot", "missing.py"),
        ("python:bot.py", "python:FILE:CLASS"),
        (f"{OUTSIDE}:Ering", "did you mean Erring"),
        (f"{OUTSIDE}:Nim", "no method choose"),
        (f"{OUTSIDE}:Faulty", "needs the option fault"),
        (f"{OUTSIDE}:Archer,y=0.5", "whole number"),
        (f"python:{Path(__file__).with_name('format-1.sql')}:Bot", "SyntaxError"),
    ],
    ids=range(17),
)
def test_a_bad_spec_is_refused_before_play(db, spec, cause):
    with pytest.raises(InputError, match=cause):
        Arena(db).match(spec, GREEDY, 2)
    assert not db.exists()


@pytest.mark.slow
def test_a_tournament_orders_known_strengths(db):
    players = [f"{ERRING},errs={x}" for x in (0.9, 0.1, 0.4)]
    result = Arena(db, NIM).tournament(players, 200, seed=1, anchor=players[2], anchor_elo=1500)
    best, anchor, worst = result.ratings
    assert [best.player, anchor.player, worst.player] == sorted(players) and best.games == 400
    assert best.elo_low > anchor.elo_high == anchor.elo_low == 1500 > worst.elo_high
    with closing(Store(db)) as store:
        (stored,) = history.sections(store, players[2], 1500)[0].ratings
    assert [x.elo for x in stored] == pytest.approx([x.elo for x in result.ratings])


@pytest.mark.slow
def test_a_sweep_tells_real_differences_from_noise(db):
    arena, archer = Arena(db, f"{OUTSIDE}:Aim"), f"{OUTSIDE}:Archer,x=0.4,y=3"
    result = arena.sweep(archer, "x", [0.1, 0.69, 0.72, 0.95], 300, seed=1)
    assert (result.best, result.as_good) == ("0.69", ["0.72"])
    assert len(arena.sweep(archer, "idle", range(3), 20, seed=1).as_good) == 2


@pytest.mark.slow
def test_tuning_finds_a_known_best_and_resumes(db):
    def tune(**settings):
        arena = Arena(db, f"{OUTSIDE}:Aim", **settings)
        return arena.tune(f"{OUTSIDE}:Archer", {"x": (0, 1), "y": (0, 10)}, 3000, seed=1)

    assert not tune(stop=lambda: rows(db, "SELECT count(*) FROM matches") > [(5,)]).finished
    result = tune()
    assert result.values == {"x": pytest.approx(0.7, abs=0.1), "y": pytest.approx(3, abs=1)}
    assert result.check.elo_low > 200 and len(games(db)) == 3000
    assert tune(threads=1).values == result.values
