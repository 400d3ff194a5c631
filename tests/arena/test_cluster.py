"""On a real scheduler and worker processes, which share no files with the test but their code."""

import shutil
from pathlib import Path

import pytest

import kibitz
from benchmarks.cluster import Cluster
from kibitz.arena import Arena
from kibitz.core import InputError
from kibitz.go.search.weights import SHIPPED
from tests.arena.support import (
    GREEDY,
    NIM,
    OUTSIDE,
    STATIC,
    games,
    result_of,
    start,
    timeless,
    wait_for_games,
)

pytestmark = pytest.mark.slow
# Its players rest, so that it leaves the cores to the processes that a test waits for.
ENDLESS = ["arena", "match", *[f"{OUTSIDE}:Busy,rest=0.02"] * 2, "--game", NIM, "--games", 10**6]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(2)
        yield cluster


def test_killing_workers_loses_and_doubles_nothing(cluster, tmp_path):
    match = ["arena", "match", STATIC, GREEDY, "--games", 4000, "--seed", 1, "--db"]
    local = result_of(start(*match, tmp_path / "local.db"))
    process = start(*match, tmp_path / "far.db", "--scheduler", cluster.address)
    for stored in 200, 800:
        wait_for_games(process, tmp_path / "far.db", stored)
        cluster.kill_worker(0)
    assert process.poll() is None
    cluster.add_workers(2)
    assert timeless(result_of(process)) == timeless(local)
    assert games(tmp_path / "far.db") == games(tmp_path / "local.db")


@pytest.fixture
def kept_list(home, write, enable):
    """A list that only this machine has, as its default."""
    words = write("short.txt", "\n".join(x for x in enable if len(x) < 5))
    result_of(start("words", "add", words, "--default"))
    words.unlink()


def test_lists_leaves_and_bots_reach_the_workers(cluster, kept_list, tmp_path, write, monkeypatch):
    train = ["scrabble", "train", "--games", 260, "--seed", 1]
    far = result_of(
        start(*train, "--scheduler", cluster.address, "--output", tmp_path / "x.leaves")
    )
    assert Path(far["file"]).read_bytes() == Path(result_of(start(*train))["file"]).read_bytes()

    monkeypatch.chdir(write("rank", "-1").parent)
    write("ranks.py", "RANK = int(open('rank').read())")
    bot = write(
        "bot.py",
        "from ranks import RANK\nclass Second:\n"
        " def choose(self, view): return view.engine.moves(view.position, 2)[RANK]",
    )
    players = f"python:{bot}:Second", f"{STATIC},leaves={write('own.csv', 'S,9')}"
    local = Arena(tmp_path / "local.db").match(*players, 10, seed=1, adjust_luck=True)

    def remove_the_originals():
        for name in "bot.py", "ranks.py", "rank", "own.csv":
            (tmp_path / name).unlink(missing_ok=True)

    Arena(tmp_path / "far.db").match(*players, 4, seed=1)  # whose luck the workers then add
    arena = Arena(tmp_path / "far.db", scheduler=cluster.address, stop=remove_the_originals)
    assert arena.match(*players, 10, seed=1, adjust_luck=True).adjusted == local.adjusted
    assert games(tmp_path / "far.db") == games(tmp_path / "local.db")


def test_the_win_model_and_go_learn_the_same_on_the_workers(cluster, kept_list, kibitz, tmp_path):
    go = "--positions", 60, "--steps", 1, "--size", 5, "--playouts", 20, "--start", SHIPPED
    for suffix, *command in (
        (".wins", "scrabble", "train", "--games", 30, "--seed", 1, "--output"),
        (".weights", "go", "train", *go, "--out"),
    ):
        far, near = (tmp_path / f"{name}{suffix}" for name in ("far", "near"))
        kibitz(*command, far, "--scheduler", cluster.address)
        kibitz(*command, near)
        assert far.read_bytes() == near.read_bytes()


def test_a_worker_with_another_version_is_refused(cluster, tmp_path):
    other = Path(shutil.copytree(Path(kibitz.__file__).parent, tmp_path / "site" / "kibitz"))
    (other / "core" / "errors.py").write_text(
        (other / "core" / "errors.py").read_text("utf-8") + "#"
    )
    # An editable install has an import hook, which would come before PYTHONPATH.
    (other.parent / "sitecustomize.py").write_text(
        "import sys\nsys.meta_path[:] = [x for x in sys.meta_path if 'Mesonpy' not in repr(x)]"
    )
    match = [*ENDLESS, "--scheduler", cluster.address]
    running = start(*match, "--db", tmp_path / "a.db")
    wait_for_games(running, tmp_path / "a.db", 2)
    cluster.add_workers(1, PYTHONPATH=str(other.parent))
    for process in running, start(*match, "--db", tmp_path / "b.db"):
        assert "is refused: it has Kibitz" in result_of(process, 2)
    cluster.kill_worker(-1)
    assert not (tmp_path / "b.db").exists()


def test_an_address_that_is_no_scheduler_is_bad_input(tmp_path):
    for address in "", "nonsense://127.0.0.1:1", "127.0.0.1:port":
        with pytest.raises(InputError, match=r"cluster|address"):
            Arena(tmp_path / "a.db", scheduler=address).match(STATIC, GREEDY, 2)


def test_losing_the_scheduler_ends_the_run_with_its_games_kept(tmp_path):
    db = tmp_path / "a.db"
    with Cluster(tmp_path) as doomed:  # not the shared one, as the tests may run in any order
        doomed.add_workers(1)
        process = start(*ENDLESS, "--scheduler", doomed.address, "--db", db)
        wait_for_games(process, db, 2)
        doomed.scheduler.kill()
        assert "the cluster at" in result_of(process, 2) and games(db)
