"""A match beside `autoplay`, its memory, and its speed and costs on a cluster."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.cluster import Cluster
from benchmarks.harness import KIBITZ, cost, ratios

_numbers = count()


def match(folder: Path, games: int) -> list[object]:
    """The players differ, or the second game of a pair would repeat the first, and be quicker."""
    players = "scrabble:static", "scrabble:static,leave_weight=0.8"
    db = folder / f"{next(_numbers)}.db"
    return [*KIBITZ, "arena", "match", *players, "--games", games, "--seed", 1, "--db", db]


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
    import httpx

    from benchmarks.web import serving

    with serving() as (url, pid), httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        sizes = []
        for _ in range(20):
            form = {"sgf": "(;SZ[9];B[ee])", "time": 0.5}
            client.post("/api/go/analyze", json=form).raise_for_status()
            pages = Path(f"/proc/{pid}/statm").read_text().split()[:2]
            sizes.append([int(x) * os.sysconf("SC_PAGE_SIZE") / 1e6 for x in pages])
    reserved, resident = ((y - x) / 15 for x, y in zip(sizes[4], sizes[-1], strict=True))
    print(f"Each analysis after the fifth adds {resident:.2f} MB, and reserves {reserved:.2f} MB")


def _cpu(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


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


def batch_costs(folder: Path) -> None:
    """The difference between a long run and a short one leaves out start-up."""
    from distributed import Client

    def batches() -> int:
        with Client(cluster.address, set_as_default=False) as client:
            done = client.run_on_scheduler(
                lambda dask_scheduler: dask_scheduler.task_prefixes["piece"].state_counts["memory"]
            )
        return int(done)

    train = [*KIBITZ, "scrabble", "train", "--seed", 1, "--games"]
    commands: dict[str, Callable[[int], list[object]]] = {
        "match": lambda n: match(folder, 40_000 * n),
        "train": lambda n: [*train, 2000 * n, "--output", folder / f"{next(_numbers)}.leaves"],
    }
    with Cluster(folder) as cluster:
        cluster.add_workers(1)
        where = ["--scheduler", cluster.address]
        subprocess.run(list(map(str, match(folder, 200) + where)), check=True, capture_output=True)
        for name, command in commands.items():
            spent = []
            for size in 1, 4:
                before = batches(), _cpu(cluster.scheduler.pid), _cpu(cluster.workers[0].pid)
                client = cost(command(size) + where).cpu
                after = batches(), _cpu(cluster.scheduler.pid), _cpu(cluster.workers[0].pid)
                spent.append([*(y - x for x, y in zip(before, after, strict=True)), client])
            more, *seconds = (y - x for x, y in zip(*spent, strict=True))
            each = [round(1000 * x / more, 1) for x in seconds]
            roles = dict(zip(("scheduler", "worker", "client"), each, strict=True))
            print(f"{name}: ms of CPU a batch, over {more} batches: {json.dumps(roles)}")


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
