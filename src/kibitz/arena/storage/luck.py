"""Read a match's pairs with their luck, which is measured now if it was not stored."""

from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import count

from kibitz.arena.running.referee import Luck, StoredLuck
from kibitz.arena.statistics.tally import PairRow
from kibitz.arena.storage.store import Store
from kibitz.core.tasks.executors import Executor
from kibitz.core.tasks.task import Task

_AT_ONCE = 2000  # pairs in memory


def pairs_with_luck(
    store: Store, match: int, start: int, luck: Luck, executor: Executor, task: Task
) -> Generator[PairRow, None, None]:
    """From pair number `start` on. They end early if the task is stopped."""

    def measured(numbers: Sequence[int]) -> Generator[float, None, None]:
        job = StoredLuck(luck, [(number, store.played(match, number)) for number in numbers])
        total = store.games_in(match)
        with closing(executor.run(job, range(len(numbers)), task.stop)) as pieces:
            for piece in pieces:
                found = store.add_luck(match, piece)
                task.progress("Measuring luck", 2 * (piece[-1][0] + 1), total)
                yield from found

    for first in count(start, _AT_ONCE):
        if not (rows := list(store.pairs(match, first, _AT_ONCE))):
            return
        lacking = [number for number, row in enumerate(rows, first) if row[6] is None]
        with closing(measured(lacking)) as lucks:
            for row in rows:
                if (value := next(lucks, None) if row[6] is None else row[6]) is None:
                    return
                yield *row[:6], value
