"""A run gives one result, however it is cut up, stopped and resumed."""

import sys
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from kibitz.core import InputError
from kibitz.core.tasks.executors import Stopped, Threads
from kibitz.core.tasks.task import Task
from kibitz.core.training import runs
from kibitz.core.training.arrays import minibatches


class Squares:
    """Game n has n % 3 rows."""

    def __init__(self):
        self.played = []

    def __call__(self, numbers, stop):
        self.played += numbers
        x = np.repeat(numbers, np.array(numbers) % 3).astype(np.float32)[:, None] / 100
        return {"x": x, "y": x * x}


def stopping(calls):
    counter = count()
    return Task(stop=lambda: next(counter) >= calls)


def opened(task=Task(), seed=None, subject=1):  # noqa: B008
    return runs.open_run("test", subject, seed, Threads(task.threads), task)


def test_a_stopped_run_keeps_its_seed_and_its_games(home):
    job, reports = Squares(), []
    task = Task(progress=lambda *report: reports.append(report), stop=lambda: len(reports) > 2)
    with pytest.raises(Stopped), opened(task) as first:
        first.generate("games", job, range(5, 100))
    assert 0 < len(job.played) < 95
    with opened(subject=2) as other, opened(Task(3)) as second:
        found = second.generate("games", job, range(5, 100))
    assert second.seed == first.seed != other.seed and sorted(job.played) == list(range(5, 100))
    np.testing.assert_equal(found, job(range(5, 100), bool))
    assert not second.folder.exists()


def test_games_are_saved_as_they_come_and_damaged_ones_are_played_again(home, monkeypatch):
    monkeypatch.setattr(runs, "SAVING", -1)
    job, saved = Squares(), []
    with opened() as run:
        task = Task(progress=lambda *_: saved.append(len(list(run.folder.glob("games/*")))))
        whole = replace(run, task=task).generate("games", job, range(50))
        assert saved == list(range(len(saved)))
        [last] = run.folder.glob("games/*-50")
        last.write_bytes(last.read_bytes()[:-70])
        np.testing.assert_equal(run.generate("games", job, range(50)), whole)
        assert job.played[50:] == list(range(int(last.name.split("-")[0]), 50))
        np.testing.assert_equal(run.generate("games", job, range(20)), job(range(20), bool))


def test_without_pytorch_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"kibitz\[train\]"):
        runs.need_torch("a network")


@pytest.mark.slow
def test_a_fit_depends_on_neither_threads_nor_stops(home):
    from torch import nn

    from kibitz.core.training import descent

    def loss(module, batch):
        return (module(batch["x"]) - batch["y"]).square().mean()

    def fitted(run, loss=loss):
        module = descent.seeded(
            lambda: nn.Sequential(nn.Linear(1, 8), nn.ReLU(), nn.Linear(8, 1)), 1
        )
        descent.fit(run, "fit", module, loss, minibatches(sets, 15), descent.Plan(150, 0.03, 0, 5))
        assert loss(module, descent.tensors_of(sets[1])) < 0.01  # the best constant has 0.05
        return descent.weights_of(module)

    sets = [Squares()(numbers, bool) for numbers in (range(50), range(50, 100))]
    with opened(seed=1) as run:
        whole = fitted(run)
    with pytest.raises(Stopped), opened(stopping(100), seed=1) as run:
        fitted(run)
    steps = []
    with opened(Task(2, lambda _, done, total: steps.append(done)), seed=1) as run:
        for _ in range(2):
            np.testing.assert_equal(fitted(run), whole)
    assert steps == list(range(101, 151))
    with pytest.raises(InputError, match="diverged"), opened(seed=1) as run:
        fitted(run, lambda *given: loss(*given) / 0)
