"""A match beside `autoplay`, its memory, and its speed and costs on a cluster."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.cluster import Cluster
from benchmarks.harness import KIBITZ, cost, ratios
from kibitz.core.tasks.task import Task

_numbers = count()
# The players differ, or the second game of a pair would repeat the first, and be quicker.
_PLAYERS = "scrabble:static", "scrabble:static,leave_weight=0.8"
_MEASURED = 30, 75  # seconds of a worker's time, between which its batches are measured


def match(folder: Path, games: int) -> list[object]:
    db = folder / f"{next(_numbers)}.db"
    return [*KIBITZ, "arena", "match", *_PLAYERS, "--games", games, "--seed", 1, "--db", db]


def beside_autoplay(folder: Path) -> None:
    for threads in 1, 2:
        games = 30_000 * threads
        autoplay = [*KIBITZ, "scrabble", "autoplay", "--games", games, "--seed", 1]
        times = [
            [cost([*x, "--threads", threads]).wall for x in (autoplay, match(folder, games))]
            for _ in range(5)
        ]
        print(f"{threads} threads, match over autoplay: {ratios(*zip(*times, strict=True))}")


def memory(folder: Path) -> None:
    for games in 10_000, 100_000, 1_000_000:
        used = cost(command := match(folder, games))
        size = Path(str(command[-1])).stat().st_size / games
        print(
            f"{games:,} games: {used.megabytes:.0f} MB, {used.wall:.0f} s, {size:.0f} bytes a game"
        )


def searches(folder: Path) -> None:
    """A leak shows as a peak that grows with the number of games."""
    for a, b, game in (
        ("go:default,playouts=200", "go:uct,playouts=1000", "size=7"),
        ("scrabble:champion,rollouts=100", "scrabble:quick", "from_bag=0"),
        ("wordle:best,opener=crane", "wordle:greedy,opener=slate", "wordle"),
    ):
        command = [*KIBITZ, "arena", "match", a, b, "--game", game, "--threads", 1, "--games"]
        cost([*command, 2, "--db", folder / f"{next(_numbers)}.db"])  # tables are built
        few, many = (
            cost([*command, games, "--seed", 1, "--db", folder / f"{next(_numbers)}.db"]).megabytes
            for games in (4, 40)
        )
        print(f"{a}: {few:.0f} MB in 4 games, and {many / few:.2f} times that in 40")


def analyses(folder: Path) -> None:
    """The server's memory as it analyses one Go position again and again. Linux only."""
    from benchmarks.web import api, serving

    with serving(folder) as (url, pid), api(url) as client:
        sizes = []
        for _ in range(20):
            form = {"sgf": "(;SZ[9];B[ee])", "time": 0.5}
            client.post("go/analyze", json=form).raise_for_status()
            pages = Path(f"/proc/{pid}/statm").read_text().split()[:2]
            sizes.append([int(x) * os.sysconf("SC_PAGE_SIZE") / 1e6 for x in pages])
    reserved, resident = ((y - x) / 15 for x, y in zip(sizes[4], sizes[-1], strict=True))
    print(f"Each analysis after the fifth adds {resident:.2f} MB, and reserves {reserved:.2f} MB")


def _cpu(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # how Linux numbers a process's CPU clock


def workers(folder: Path) -> None:
    with Cluster(folder) as cluster:
        where, times = ["--scheduler", cluster.address], []
        for _ in range(3):
            for _ in range(2):
                cluster.add_workers(1)
                cost(match(folder, 200) + where)  # the worker builds its tables
                times.append(cost(match(folder, 120_000) + where).wall)
            while cluster.workers:
                cluster.kill_worker(0)
        print(f"Two workers' speed over one's: {ratios(times[::2], times[1::2])}")
        print(f"One worker: {120_000 / median(times[::2]):,.0f} games a second")


def _endless_match(folder: Path, address: str, task: Task) -> None:
    from kibitz.arena import Arena

    arena = Arena(folder / "long.db", scheduler=address, progress=task.progress, stop=task.stop)
    arena.match(*_PLAYERS, 10**9, seed=1)


def _endless_training(folder: Path, address: str, task: Task) -> None:
    """In the middle of a round, as nearly all games are in a run that is worth a cluster."""
    from kibitz.arena.running.cluster import executor_for
    from kibitz.scrabble import Engine
    from kibitz.scrabble.engine.engine import backend_of, source_of
    from kibitz.scrabble.training.leaves import Training

    engine = Engine()
    training = Training(backend_of(engine), engine.lexicon, 1, None, source_of(engine), rounds=1)
    with closing(executor_for(None, address, print)) as executor:
        training.run(None, executor, task)


def _costs(cluster: Cluster, work: Callable[[Path, str, Task], None]) -> list[tuple[float, ...]]:
    """The CPU time of the worker, the scheduler and the client, as each batch is done with."""
    pids, readings = (cluster.workers[0].pid, cluster.scheduler.pid, os.getpid()), []
    first, last = (_cpu(pids[0]) + seconds for seconds in _MEASURED)

    def read(*_: object) -> None:
        if _cpu(pids[0]) > first:
            readings.append(tuple(map(_cpu, pids)))

    def enough() -> bool:
        return bool(readings) and readings[-1][0] > last

    work(cluster.folder, cluster.address, Task(progress=read, stop=enough))
    return readings


def batch_costs(folder: Path) -> None:
    """Timers are stopped: they cost as much for one worker as for hundreds."""
    os.environ["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
    os.environ["DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__GIL__ENABLED"] = "False"
    os.environ["DASK_DISTRIBUTED__CLIENT__SCHEDULER_INFO_INTERVAL"] = "1h"
    with Cluster(folder) as cluster, patch("kibitz.arena.running.cluster._POLL", 60):
        cluster.add_workers(1)
        cluster.stop_timers()
        for name, work in ("match", _endless_match), ("train", _endless_training):
            first, *later = _costs(cluster, work)
            each = [1000 * (y - x) / len(later) for x, y in zip(first, later[-1], strict=True)]
            roles = "worker {:.0f}, scheduler {:.1f}, client {:.1f}".format(*each)
            feeds = f"which feed {each[0] / max(each[1:]):.0f} workers"
            print(f"{name}: ms of CPU a batch, over {len(later)} batches: {roles}, {feeds}")


def main() -> None:
    parts = {
        x.__name__: x for x in (beside_autoplay, memory, searches, analyses, workers, batch_costs)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["KIBITZ_HOME"] = folder
        cost(match(Path(folder), 2))
        parts[parser.parse_args().part](Path(folder))


if __name__ == "__main__":
    main()
