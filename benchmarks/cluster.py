"""A Dask scheduler and workers on loopback, each a process, for benchmarks and tests."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Self

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.workers: list[subprocess.Popen[bytes]] = []
        contact = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(contact))
        while not (contact.exists() and contact.read_text().endswith("}")):
            self._pause()
        self.address: str = json.loads(contact.read_text())["address"]

    def add_workers(self, count: int, **env: str) -> None:
        from distributed import Client

        arguments = self.address, "--nthreads", "1", "--no-nanny"
        self.workers += [self._start("worker", *arguments, **env) for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            while set(client.run(os.getpid).values()) != {worker.pid for worker in self.workers}:
                self._pause()

    def stop_timers(self) -> None:
        """Dask's housekeeping takes CPU time by the clock, which would be charged to the work."""
        from distributed import Client

        def stop(server: Any) -> None:
            for timer in server.periodic_callbacks.values():
                timer.stop()

        with Client(self.address, set_as_default=False) as client:
            client.run(lambda dask_worker: stop(dask_worker))
            client.run_on_scheduler(lambda dask_scheduler: stop(dask_scheduler))

    def add_restarting_worker(self) -> None:
        """One that a nanny starts again whenever it dies, by a fork, which is quick."""
        method = {"DASK_DISTRIBUTED__WORKER__MULTIPROCESSING_METHOD": "forkserver"}
        self.workers.append(self._start("worker", self.address, "--nthreads", "1", **method))

    def kill_worker(self, index: int) -> None:
        worker = self.workers.pop(index)
        worker.kill()
        worker.wait()

    def _start(self, role: str, *arguments: str, **env: str) -> subprocess.Popen[bytes]:
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", role, *_LOOPBACK, *arguments],
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env={**os.environ, "KIBITZ_HOME": str(self.folder / "home"), **env},
            )

    def _pause(self) -> None:
        if any(process.poll() is not None for process in (self.scheduler, *self.workers)):
            raise RuntimeError((self.folder / "log").read_text())
        time.sleep(0.05)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in *self.workers, self.scheduler:
            process.kill()
            process.wait()
