import os
import sqlite3
import sys
from contextlib import closing

import pytest

from kibitz.arena import Arena
from kibitz.core.errors import InputError
from tests.arena.support import wait_until

ENGINE = """
import os, subprocess, sys, time
sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"],
                           stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
print(os.getpid(), sleeper.pid, file=open(sys.argv[1], "a"))
for line in sys.stdin:
    if line.startswith("genmove"):
        {fault}
    else:
        print("=\\n", flush=True)
"""


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:  # noqa: PTH123
            return status.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("sys.exit('no more')", "crashed"),
        ("time.sleep(600)", "ran out of time"),
        ("print('= Z99\\n', flush=True)", "Z99"),
        ("print('? no\\n', flush=True)", "refused"),
    ],
)
def test_an_engine_that_fails_forfeits_and_leaves_nothing(tmp_path, write, fault, cause):
    script, pids = write("an, engine=.py", ENGINE.format(fault=fault)), tmp_path / "pids $HOME"
    arena = Arena(tmp_path / "db", game="go,size=5", timeout=1)
    match = arena.match("go:random", f"gtp:{sys.executable} '{script}' '{pids}'", 2, seed=1)
    assert (match.score, match.forfeits) == (1, (0, 2))
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        assert all(cause in str(row) for row in db.execute("SELECT * FROM games"))
    if os.name == "posix":
        wait_until(lambda: not any(map(is_running, pids.read_text().split())))


def test_a_program_that_is_not_there(tmp_path):
    with pytest.raises(InputError, match="no such program"):
        Arena(tmp_path / "db").match("go:random", "gtp:no-such-engine; true", 2)
