import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

PATIENCE = 300  # seconds; only a failure waits so long, and a busy machine must not fail
STATIC, GREEDY = "scrabble:static", "scrabble:greedy"
OUTSIDE = f"python:{Path(__file__).with_name('nim.py')}"
NIM, ERRING = f"{OUTSIDE}:Nim", f"{OUTSIDE}:Erring"


def rows(db, query):
    with closing(sqlite3.connect(db)) as connection, connection:
        return connection.execute(query).fetchall()


def games(db):
    return rows(db, "SELECT match, number, points, score_a, score_b, forfeit, moves FROM games")


def start(*arguments, **settings):
    command = [sys.executable, "-m", "kibitz", *map(str, arguments), "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(command, **pipes, **settings)


def result_of(process, code=0):
    out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == code and "Traceback" not in err, err
    return json.loads(out) if out else err


def wait_until(test):
    deadline = time.monotonic() + PATIENCE
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def wait_for_games(process, db, count):
    def enough():
        assert process.poll() is None, process.communicate()
        with suppress(sqlite3.Error):
            return db.exists() and rows(db, "SELECT count(*) FROM games")[0][0] >= count

    wait_until(enough)


def timeless(result):
    return {name: value for name, value in result.items() if name != "cpu"}
