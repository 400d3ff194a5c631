"""A cluster at the far end of a slow link, whose worker keeps dying. All is on loopback."""

import asyncio
import os
import threading
from contextlib import closing, suppress
from functools import partial

import pytest

from benchmarks.cluster import Cluster
from kibitz.arena import Arena
from kibitz.arena.running import cluster
from kibitz.core import InputError
from kibitz.core.tasks.failures import MachineFailure
from tests.arena.support import games

pytestmark = pytest.mark.slow

LATENCY = 0.06  # seconds each way, so that no fetch takes under 0.12


async def relay(reader, writer):
    with closing(writer), suppress(OSError):
        while data := await reader.read(1 << 20):
            await asyncio.sleep(LATENCY)
            writer.write(data)


async def serve(port, reader, writer):
    with suppress(asyncio.CancelledError):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(relay(reader, far_writer), relay(far_reader, writer))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a proxy that delays everything to and from the scheduler."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as far, asyncio.Runner() as runner:
        far.add_restarting_worker()
        port, ended = int(far.address.rpartition(":")[2]), threading.Event()
        proxy = runner.run(asyncio.start_server(partial(serve, port), "127.0.0.1", 0))
        thread = threading.Thread(target=runner.run, args=[asyncio.to_thread(ended.wait)])
        thread.start()
        yield f"tcp://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        ended.set()
        thread.join()
        proxy.close()


def test_a_match_finishes_although_every_fetch_is_slow(address, tmp_path):
    for name, scheduler in ("far", address), ("near", None):
        arena = Arena(tmp_path / name, "size=4", scheduler=scheduler)
        assert arena.match("go:random", "go:uct,playouts=5", 8, seed=1).finished
    assert games(tmp_path / "far") == games(tmp_path / "near")


def deadly(log, deaths):
    """A job whose number 1 kills its worker so many times. It is sent by value."""

    def job(numbers, stop):
        if 1 in numbers and log.stat().st_size < deaths:
            with log.open("a") as file:
                file.write("x")
            os._exit(1)
        return list(numbers)

    log.touch()
    return job


@pytest.fixture
def executor(address, monkeypatch):
    import cloudpickle

    monkeypatch.setattr(cluster, "pickle", cloudpickle)
    with closing(cluster.Cluster(address, lambda _: None)) as executor:
        yield executor


def test_a_batch_is_sent_again_after_its_worker_has_died_four_times(executor, tmp_path):
    pieces = executor.run(deadly(tmp_path / "log", 4), range(6), bool)
    assert [x for piece in pieces for x in piece] == list(range(6))
    assert (tmp_path / "log").read_text() == "xxxx"


def test_a_batch_is_sent_again_after_a_failure_of_its_machine(executor, tmp_path):
    def job(numbers, stop):
        if not (mark := tmp_path / "failed").exists():
            mark.touch()
            raise MachineFailure("memory ran out")
        return list(numbers)

    assert list(executor.run(job, range(1), bool)) == [[0]]


def test_a_batch_that_kills_every_worker_ends_the_run(executor, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_MOST_SENDS", 2)
    with pytest.raises(InputError, match="died under the same batch"):
        list(executor.run(deadly(tmp_path / "log", 1000), range(1, 2), bool))
    assert (tmp_path / "log").read_text() == "x" * 8
