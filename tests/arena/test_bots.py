"""Users' own bots, each of which runs in a process of its own."""

import signal
import sys
from contextlib import closing
from pathlib import Path

import pytest

from kibitz.arena import Arena
from kibitz.arena.storage import history
from kibitz.arena.storage.store import Store
from kibitz.core import InputError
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
    wait_until,
)


@pytest.mark.slow
def test_a_users_bot_plays_as_the_same_built_in_one_does(db, write):
    bot = write(
        "a, b.py", "class Best:\n def choose(self, view): return view.engine.best(view.position)"
    )
    theirs = Arena(db).match(f"python:{bot}:Best", GREEDY, 12, seed=3)
    ours = Arena(db).match(STATIC, GREEDY, 12, seed=3)
    assert theirs.pairs == ours.pairs
    assert {x[-1] for x in games(db)[:12]} == {x[-1] for x in games(db)[12:]}


@pytest.mark.slow
def test_phonies_are_challenged_in_a_match(db, write):
    bot = write(
        "bluff.py",
        "class Bluff:\n def choose(self, view):\n"
        "  empty = not view.position.board[7][7]\n"
        "  return '8B ' + view.position.rack.replace('?', 'q') if empty else '-'",
    )
    result = Arena(db, game="challenge=double,clock=100").match(
        f"python:{bot}:Bluff", STATIC, 2, seed=1
    )
    assert (result.losses, result.forfeits) == (2, (0, 0))
    with closing(Store(db)) as store:
        assert "withdrawn" in history.game(store, 1, 1)["shown"]


@pytest.mark.slow
def test_bots_that_use_chance_repeat_at_any_thread_count(tmp_path):
    for n in 1, 3:
        Arena(tmp_path / f"{n}.db", NIM, threads=n).match(f"{ERRING},errs=.5", ERRING, 60, seed=1)
    assert games(tmp_path / "1.db") == games(tmp_path / "3.db")
    assert len({x[-1] for x in games(tmp_path / "1.db")}) > 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise", "crashed: ZeroDivisionError: division by zero (nim.py, line"),
        ("quit", "crashed: SystemExit"),
        ("exit", "crashed: its process exited with 3"),
        ("segfault", "crashed"),
        ("input", "crashed: EOFError"),
        ("sleep", "ran out of time"),
        ("spin", "ran out of time"),
        ("illegal", r"moved illegally: cannot take =4 \x1b"),
        ("nothing", "crashed: choose returned None, and not a move"),
    ],
)
def test_a_faulty_bot_forfeits_and_the_match_goes_on(db, fault, reason):
    timeout = 0.5 if "time" in reason else None
    result = Arena(db, NIM, timeout).match(
        f"{OUTSIDE}:Faulty,fault={fault}", f"{OUTSIDE}:Busy", 8, seed=1
    )
    reasons = [x[-2] for x in games(db) if x[-2]]
    assert result.games == 8 and result.forfeits == (len(reasons), 0)
    assert 0 < len(reasons) < 8 and all(x.startswith(reason) for x in reasons)


@pytest.mark.slow
def test_a_clock_is_enforced_and_cpu_is_not_the_wall_clock(db):
    busy, idle = f"{OUTSIDE}:Busy,work=0.03", f"{OUTSIDE}:Busy,rest=0.03"
    result = Arena(db, NIM).match(busy, idle, 4, seed=1)
    assert result.cpu[0] >= 0.03 * 6 > 3 * result.cpu[1]
    assert Arena(db, f"{NIM},clock=0.5").match(f"{OUTSIDE}:Busy,rest=9", ERRING, 2).forfeits == (
        2,
        0,
    )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_hung_bot_ends_with_the_arena_and_forfeits_nothing(db, how):
    hung = f"{OUTSIDE}:Faulty,fault=spin"
    process = start("arena", "match", hung, ERRING, "--game", NIM, "--db", db, "--threads", 1)
    status = Path(f"/proc/{next(x for x in process.stderr if 'spinning' in x).split()[1]}/stat")
    process.send_signal(getattr(signal, how))
    result_of(process, 130 if how == "SIGINT" else -9)
    wait_until(lambda: not status.exists() or " Z " in status.read_text())
    assert not any(x[-2] for x in games(db))


@pytest.mark.slow
def test_versions_are_told_apart_by_code_modules_and_data(db, write):
    bot = write(
        "bot.py",
        "import pathlib, helper\n"
        "class Bot:\n"
        "    version = '1.2'\n"
        "    def __init__(self): pathlib.Path(__file__).with_name('weights').read_text()\n"
        "    def choose(self, sticks): return helper.TAKE\n",
    )
    write("helper.py", "TAKE = 1")
    write("weights", "1")
    notices, marks = [], []
    for name in "unrelated.py", "bot.py", "helper.py", "weights", "unrelated.py":
        with (bot.parent / name).open("a") as file:
            file.write("\n#")
        match = Arena(db, NIM, notify=notices.append).match(f"python:{bot}:Bot", ERRING, 2, seed=1)
        marks.append(match.fingerprints[0])
    assert len(set(marks)) == 4 and marks[-1] == marks[-2] and "another version" in notices[0]
    assert rows(db, "SELECT count(*) FROM players WHERE version = '1.2'") == [(4,)]
    with closing(Store(db)) as store:
        assert len(history.sections(store)[0].ratings[0]) == 5


@pytest.mark.slow
def test_a_bot_that_is_edited_in_mid_match_stays_as_it_was(db, write):
    bot = write(
        "bot.py",
        "import os\nclass Bot:\n def choose(self, sticks):\n"
        f"  open({str(db.with_name('bot.py'))!r}, 'w').write('broken(')\n  os._exit(7)\n",
    )
    Arena(db, NIM, threads=1).match(f"python:{bot}:Bot", ERRING, 4)
    assert [x[-2] for x in games(db)] == ["crashed: its process exited with 7"] * 4


@pytest.mark.slow
def test_modules_imported_late_or_from_elsewhere_count_too(db, write, tmp_path):
    for folder in "bots", "bots/mine", "lib":
        (tmp_path / folder).mkdir()
    changing = [
        write(x, "TAKE = 1") for x in ("bots/mine/__init__.py", "bots/mine/late.py", "lib/far.py")
    ]
    bot = write(
        "bots/mine/bot.py",
        f"import sys; sys.path.append({str(tmp_path / 'lib')!r}); import far\n"
        "class Bot:\n def choose(self, sticks):\n  from . import late\n  return late.TAKE",
    )
    matches = []
    for path in (*changing, changing[0]):
        matches.append(Arena(db, NIM).match(f"python:{bot}:Bot", ERRING, 2))
        path.write_text("TAKE = 1 # changed")
    assert len({x.fingerprints for x in matches}) == 4 and matches[-1].forfeits == (0, 0)


@pytest.mark.slow
def test_data_that_changes_in_mid_run_stops_the_run(db, write):
    weights = write("weights", "1")
    bot = write(
        "bot.py",
        f"class Bot:\n def __init__(self): self.take = open({str(weights)!r}).read()\n"
        " def choose(self, sticks): return self.take",
    )

    def retrain(stage, done, total):
        weights.write_text("no")

    with pytest.raises(InputError, match="weights has changed"):
        Arena(db, NIM, threads=1, progress=retrain).match(f"python:{bot}:Bot", ERRING, 100)
    assert games(db) and not any(x[-2] for x in games(db))


@pytest.mark.slow
def test_a_game_and_a_bot_share_their_classes_and_may_use_numpy_and_processes(db, write):
    path = write(
        "coins.py",
        """from __future__ import annotations
import enum, multiprocessing, random, time
Face = enum.Enum("Face", "HEADS TAILS")
TABLE = random.random()
def burn():
    while time.process_time() < 1: pass
class Toss:
    mover, result = 0, None
    def start(self, source): return Toss()
    def view(self): return Face.HEADS
    def play(self, move, seconds):
        import numpy
        self.result, self.scores = 1, numpy.array([3, 4])
class Caller:
    def __init__(self, unknown: Missing = None, burns: bool = False): self.burns = burns
    def choose(self, face):
        import numpy
        if self.burns:
            Caller.pool = multiprocessing.get_context("spawn").Pool(1)
            Caller.pool.apply(burn)
        return f"{face is Face.HEADS} {TABLE} {numpy.random.rand()}"
""",
    )
    spec, other = f"python:{path}:", db.with_name("other.db")
    Arena(other, spec + "Toss").match(spec + "Caller", spec + "Caller", 2, seed=1)
    result = Arena(db, spec + "Toss").match(spec + "Caller,burns=yes", spec + "Caller", 2, seed=1)
    assert games(db) == games(other) and games(db)[0][3:5] == (3, 4)
    assert games(db)[0][-1].startswith("True") and (result.cpu[0] > 0.9 or sys.platform != "linux")
