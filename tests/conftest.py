import gc
import json
import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from kibitz.cli import main
from kibitz.core.native import builds
from kibitz.scrabble import Engine
from tests.support import lend_tables

# Tests run side by side, and OpenBLAS's idle threads would spin on the cores that they need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# The plain references make millions of small objects, and few cycles.
gc.set_threshold(20_000)

settings.register_profile("kibitz", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("kibitz")


def pytest_addoption(parser):
    parser.addoption("--built-in", metavar="FOLDER", help="Fail unless the kernels come from here.")


def pytest_configure(config):
    """An editable install comes before PYTHONPATH, and would be tested in another build's place."""
    if folder := config.getoption("--built-in"):
        for package in "words", "scrabble", "wordle", "go":
            if not Path(file := builds.load(package).__file__).is_relative_to(folder):
                raise pytest.UsageError(f"the kernels in use are {file}, not those in {folder}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # The browsers' tests are the longest, and would leave the other workers idle at the end.
    items.sort(key=lambda item: not item.nodeid.startswith("tests/web/"))
    for item in items:
        if hasattr(item, "callspec") and item.callspec.params.get("build") == builds.UNCOMPILED:
            item.add_marker("uncompiled")
            item.add_marker("slow")
        if {"server", "networked", "browser"} & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """Keep the tests away from the user's own lists, and build ENABLE's tables only once."""
    os.environ["KIBITZ_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session", autouse=True)
def ctrl_c():
    """A shell's background job ignores Ctrl-C, so a test that waits for one would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def usual_tables(tmp_path_factory):
    """A home with ENABLE's, which take a second to build."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KIBITZ_HOME", str(folder := tmp_path_factory.mktemp("tables")))
        Engine()
    return folder


@pytest.fixture
def bare_home(tmp_path, monkeypatch):
    """A home that has not been made yet."""
    monkeypatch.setenv("KIBITZ_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def home(bare_home, usual_tables):
    """For tests that store things. It has nothing but ENABLE's tables."""
    lend_tables(usual_tables, bare_home)
    return bare_home


@pytest.fixture(scope="session")
def engine():
    return Engine()


@pytest.fixture(scope="session")
def enable(engine):
    return engine.lexicon


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def kibitz(monkeypatch, capsys):
    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["kibitz", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        run.out, run.err = capsys.readouterr()
        assert (exit_.value.code or 0) == code, run.err
        return list(map(json.loads, run.out.splitlines())) if "--json" in arguments else run.out

    return run


@pytest.fixture
def rough_luck(monkeypatch):
    """Reviews compare each draw with the fewest others, which takes a quarter of the time."""
    from kibitz.scrabble.reviews.reviewer import Reviewer

    ledger = Reviewer._ledger
    monkeypatch.setattr(Reviewer, "_ledger", lambda self, _, stop: ledger(self, 0, stop))
