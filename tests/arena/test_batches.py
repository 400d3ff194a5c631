"""How a cluster's work is cut up and packed, tried without a cluster."""

import heapq
from collections import deque
from dataclasses import replace

import pytest

from kibitz.arena import Arena
from kibitz.arena import arena as arena_module
from kibitz.arena.running.batch_sizes import AHEAD, LONGEST, SHORTEST, BatchSizes
from kibitz.arena.statistics.tally import Tally
from kibitz.arena.storage import packs
from kibitz.core.tasks.executors import Threads
from tests.arena.support import GREEDY, STATIC, games


def schedule(numbers, workers, seconds):
    """Each batch with its start and its end, where a number takes so many seconds."""
    sizes, sent, free, now = BatchSizes(), deque(), [0.0] * workers, 0
    sizes.begin(numbers)
    while sizes.rest or sent:
        while sizes.rest and len(sent) < AHEAD * workers:
            batch, start = sizes.take(workers), max(now, heapq.heappop(free))
            sent.append((batch, start, start + len(batch) * seconds))
            heapq.heappush(free, sent[-1][2])
        batch, start, end = sent.popleft()
        now = max(now, end)
        sizes.timed(batch, end - start, workers)
        yield batch, start, end


@pytest.mark.parametrize("workers", [1, 7, 500])
def test_batches_grow_long_but_risk_little_and_end_together(workers):
    numbers = range(3, 600_000 * workers)
    batches = list(schedule(numbers, workers, 0.001))
    assert [x.start for x, *_ in batches[1:]] == [x.stop for x, *_ in batches[:-1]]
    assert (batches[0][0].start, batches[-1][0].stop) == (numbers.start, numbers.stop)
    assert all(end - start < 0.01 + max(SHORTEST, end / 4) for _, start, end in batches)
    assert max(end - start for _, start, end in batches) == pytest.approx(LONGEST, abs=0.01)
    assert len(batches) < 100 * workers and max(end for *_, end in batches) < 601


class Tens:
    """An executor with long pieces, that calls `meanwhile` before it gives each."""

    def __init__(self, meanwhile):
        self.meanwhile, self.kinds = meanwhile, set()

    def run(self, job, numbers, stop):
        for first in range(0, len(numbers), 10):
            self.kinds.add(type(piece := job(numbers[first : first + 10], stop)))
            self.meanwhile()
            yield piece

    def close(self):
        pass


@pytest.mark.parametrize("overlap", [0, 26])
def test_packed_games_are_stored_and_counted_as_others_are(tmp_path, monkeypatch, overlap):
    def play(name, count, executor):
        monkeypatch.setattr(arena_module, "executor_for", lambda *_: executor)
        found = Arena(tmp_path / name).match(STATIC, GREEDY, count, seed=2)
        return replace(found, cpu=None)

    monkeypatch.setattr(packs, "FEWEST_PACKED", 10)
    plain = play("plain", 70, Threads(1))
    executor = Tens(lambda: overlap and play("packed", overlap, Threads(1)))
    assert play("packed", 70, executor) == plain and packs.Pack in executor.kinds
    assert games(tmp_path / "packed") == games(tmp_path / "plain")


def test_totals_merge_with_their_forfeits():
    rows = [(1, 0.5, 1, 2, None, None, None)] * 2 + [(1, 0, 3, 4, None, "crashed", None)]
    whole, first, later = (Tally(flipped=True) for _ in range(3))
    for tally, taken in (whole, rows), (first, rows[:1]), (later, rows[1:]):
        for row in taken:
            tally.take(row)
    first.merge(later)
    assert vars(first) == vars(whole) and first.first_forfeits == {1: (6, "crashed")}
