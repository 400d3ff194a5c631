"""Only a bot's own fault is a loss. Anything else stops the match, and nothing hangs it."""

import csv
import io
import os
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from kibitz.arena import Arena
from kibitz.arena.players import bots, catalogue
from kibitz.cli.root import kibitz
from kibitz.core import InputError
from kibitz.core.io import tables
from kibitz.core.tasks import stopwatch
from kibitz.core.tasks.children import Child
from kibitz.core.tasks.failures import MachineFailure
from kibitz.go import contest as go
from kibitz.scrabble import GameRecord
from tests.arena.support import OUTSIDE, games, rows

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
RANDOM, UCT, SMALL = "go:random", "go:uct,playouts=5", "go,size=4"


def after(calls, fault, function):
    """The function, until it has been called so many times."""
    left = iter(range(calls))
    return lambda *given: fault() if next(left, None) is None else function(*given)


def no_memory():
    raise OSError(12, "Cannot allocate memory")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("owner", "name", "calls", "fault", "cause"),
    [
        (tables, "zeros", 5, no_memory, "memory"),
        (go.GoState, "play", 60, lambda: bytearray(1 << 60), "memory ran out"),
        (go.Random, "choose", 30, lambda: 1 / 0, "own player go:random crashed: ZeroDivision"),
        (go.Random, "choose", 30, lambda: "Z99", "own player go:random moved illegally"),
    ],
)
def test_a_failure_of_ours_stops_the_match_which_then_resumes(
    db, tmp_path, monkeypatch, owner, name, calls, fault, cause
):
    arena, other = Arena(db, SMALL, threads=1), tmp_path / "unbroken.db"
    with monkeypatch.context() as patch, pytest.raises(InputError, match=f"{cause}.*resumes"):
        patch.setattr(owner, name, after(calls, fault, getattr(owner, name)))
        arena.match(RANDOM, UCT, 12, seed=1)
    assert 0 < len(games(db)) < 12
    assert arena.match(RANDOM, UCT, 12, seed=1).forfeits == (0, 0)
    Arena(other, SMALL).match(RANDOM, UCT, 12, seed=1)
    assert games(db) == games(other)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("memory", "memory"),
        ("disk", "disk is full"),
        pytest.param("killed", "SIGKILL", marks=posix),
    ],
)
def test_a_bot_does_not_lose_for_what_the_machine_did(db, fault, cause):
    bot = f"{OUTSIDE}:Unlucky,fault={fault}"
    with pytest.raises(InputError, match=f"Unlucky.* could not play: .*{cause}.*resumes"):
        Arena(db, SMALL, threads=1).match(bot, RANDOM, 2)
    assert not games(db)


@posix
@pytest.mark.parametrize(
    ("script", "error"),
    [
        ("kill -9 $$", MachineFailure),
        ("sh -c 'kill -TERM $$'; exit $?", MachineFailure),  # behind a wrapper
        ("sleep 60 & kill -9 $$", MachineFailure),  # its child holds the pipe open
        ("exec >&-; sleep 0.05; exit 1", BrokenPipeError),  # not to be killed by us, and so excused
        ("kill -ILL $$", BrokenPipeError),
    ],
)
def test_an_outside_engine_that_is_killed_has_not_crashed(tmp_path, script, error):
    with closing(Child(["sh", "-c", script], folder=tmp_path)) as child, pytest.raises(error):
        next(child.lines(0.5 if "60" in script else 60))


def test_only_a_limit_that_the_user_set_binds_our_own_players(db, monkeypatch):
    monkeypatch.setattr(bots, "_USUAL_TIMEOUT", 1e-9)
    slow = "go:uct,playouts=300"
    assert Arena(db, SMALL).match(slow, slow, 2).forfeits == (0, 0)
    assert sum(Arena(db, SMALL, timeout=1e-9).match(slow, slow, 2).forfeits) == 2


def test_time_spent_suspended_is_not_on_the_clock(monkeypatch):
    now = SimpleNamespace(wall=0, cpu=0)
    clocks = SimpleNamespace(perf_counter=lambda: now.wall, process_time=lambda: now.cpu)
    monkeypatch.setattr(stopwatch, "time", clocks)
    watch, readings = stopwatch.Stopwatch(), []
    for now.wall, now.cpu in (0.25, 0), (900, 0), (900.25, 0), (903.25, 3):
        readings.append(watch.read())
    assert readings == [0.25, 0.25, 0.5, 3.5]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "player"),
    [
        ("", "scrabble:champion,rollouts=100000000,candidates=100"),
        ("from_bag=4", "scrabble:champion,time=100000"),
        ("size=19", "go:default,playouts=1000000000,thrift=no"),
        ("", "wordle:best,width=100000"),
    ],
)
def test_a_stop_reaches_a_player_in_mid_thought(db, game, player):
    """Each would think for minutes at least. Its thread is told to stop after a little CPU."""
    limit = []

    def stop():
        if not limit:
            limit.append(time.thread_time() + 0.15)
        return time.thread_time() > limit[0]

    result = Arena(db, game, threads=1, stop=stop).match(player, player, 2, seed=1)
    assert (result.finished, result.games, games(db)) == (False, 0, [])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("while True: pass", "still being imported after 0.3 s; `--load-timeout`"),
        (
            "import time\nclass Bot:\n def __init__(self): time.sleep(999)\n def choose(self): 1",
            "still being made after 0.2 s; `--timeout`",
        ),
    ],
)
def test_a_bot_that_hangs_before_play_is_refused(db, write, monkeypatch, source, cause):
    monkeypatch.setattr(catalogue, "_LEAST_TO_REHEARSE", 0)
    arena = Arena(db, SMALL, timeout=0.2, load_timeout=0.3 if "imported" in cause else None)
    with pytest.raises(InputError, match=cause):
        arena.match(f"python:{write('bot.py', source)}:Bot", RANDOM, 2)
    assert not db.exists()


@pytest.mark.slow
def test_a_file_that_is_first_read_in_play_still_tells_versions_apart(db, write):
    late = f"open({str(write('move', 'pass'))!r}).read()"
    bot = write("bot.py", f"class Bot:\n def choose(self, view): return {late}")
    matches = []
    for move in "pass", "pass", "resign":
        write("move", move)
        matches.append(Arena(db, SMALL, threads=1).match(f"python:{bot}:Bot", RANDOM, 2, seed=1))
    assert [x.id for x in matches] == [1, 1, 2] and "resign" in games(db)[-1][-1]


def test_a_copy_of_a_bot_does_not_lose_for_a_file_that_was_left_behind(db, write):
    late = "open(__file__.replace('bot.py', 'move')).read()"
    bot = write("bot.py", f"class Bot:\n def choose(self, view): return {late}")
    write("move", "pass")
    with pytest.raises(InputError, match="runs from a copy, which lacks"):
        arena = Arena(db, SMALL, threads=1, stop=lambda: bot.unlink(missing_ok=True))
        arena.match(f"python:{bot}:Bot", RANDOM, 2)
    assert not games(db)


@pytest.mark.slow
def test_no_command_passes_on_a_bots_escapes_or_formulas(db, write):
    nasty = r"=1+1\x1b]0;x\x07\x9b2J\r"
    bot = write(
        "bot.py",
        f"class Bot:\n '{nasty}'\n version = '{nasty}'\n"
        f" def __init__(self, word='{nasty}', early=False):\n  assert not early, word\n"
        f" def choose(self, view): raise ValueError('{nasty}')\n",
    )
    spec = f"python:{bot}:Bot"

    def run(*arguments):
        result = CliRunner().invoke(kibitz, ["arena", *map(str, arguments)], color=True)
        said = result.stdout + result.stderr + str(result.exception or "")
        assert said.replace("\n", "").isprintable(), arguments
        return said

    assert "=1+1" in run("match", spec, RANDOM, "--game", SMALL, "--games", 2, "--db", db)
    assert "=1+1" in run("match", f"{spec},early=yes", RANDOM, "--game", SMALL, "--db", db)
    assert "=1+1" in run("players", spec) and "=1+1" in run("players", spec, "--json")
    # As in a database that an earlier Kibitz wrote, or that came from someone else.
    raw = nasty.encode().decode("unicode_escape")
    for change in f"players SET version = '{raw}', spec = '{raw}'", f"games SET forfeit = '{raw}'":
        rows(db, f"UPDATE {change}")
    for command in ["report"], ["show", 1, 1]:
        assert "=1+1" in run(*command, "--db", db) and "=1+1" in run(*command, "--db", db, "--json")
    _, line, _ = csv.reader(io.StringIO(run("export", "--db", db)))
    assert [x[:5] for x in line if "1+1" in x] == ["'=1+1"] * 5


def test_an_exported_game_has_its_forfeit(db, write, tmp_path):
    bot = write("bot.py", "class Bot:\n    def choose(self, view):\n        return '1A ZZZ'\n")
    runner, folder = CliRunner(), tmp_path / "games"
    match = [
        "arena",
        "match",
        f"python:{bot}:Bot",
        "scrabble:static",
        "--games",
        "2",
        "--db",
        str(db),
    ]
    assert runner.invoke(kibitz, match).exit_code == 0
    runner.invoke(kibitz, ["arena", "export", "--gcg", str(folder), "--db", str(db)])
    records = [GameRecord(path) for path in sorted(folder.iterdir())]
    assert [x.result for x in records] == [0, 1]
    assert records[0].events[-1].move.startswith("moved illegally")
