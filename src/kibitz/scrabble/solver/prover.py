"""The endgame kernel, with its table, its threads and its limits."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from typing import TYPE_CHECKING, Self, TypeVar

from kibitz.core.errors import whole_number
from kibitz.core.io.tables import zeros
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.parallel import delegated, in_order
from kibitz.core.tasks.task import Task
from kibitz.scrabble.engine.backend import Workspace
from kibitz.scrabble.engine.engine import Engine, backend_of
from kibitz.scrabble.engine.leaves import open_table
from kibitz.scrabble.position.packed import PASS, Play
from kibitz.scrabble.solver.states import MoveMaker, WorldState

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.endgame.negamax import Endgame
    from kibitz.scrabble.kernels.preendgame.sweep import Sweep

_NODES, _STORED = range(2)  # of a kernel's `counts`
THE_END = 99  # as a depth
UNBOUNDED = 1 << 27
MOST_BANS = 100
LEAST_MEMORY, USUAL_MEMORY = 128, 512  # megabytes, as are the next two
_BESIDE_THE_TABLE = 80
_FOR_A_THREAD = 16
_GRACE, _FAR_OFF = 0.01, 1e7  # seconds
_GRACE_POLLS = 100
_TESTS_PER_STEP = 12  # that end alike, before the step of the goal doubles
_WAY_OFF = 10  # points
_LIST_ROOM = 64 << 20  # bytes, of which a search touches few
_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


class OverBudget(Exception):
    """A search was given up at its limit of positions. The table keeps what it learned."""


def _reserved(size: int) -> memoryview:
    """The largest power of two, up to `size` bytes, that the system will promise."""
    try:
        return zeros(1 << size.bit_length() - 1, dense=True).cast("Q")
    except OSError:
        if size < _LIST_ROOM:
            raise
        return _reserved(size // 2)


class Prover:
    """Threads may share one. Each call raises `Stopped` once time is up or the task says so."""

    def __init__(self, engine: Engine, memory: int, seconds: float | None, task: Task) -> None:
        room = whole_number("the memory, in MB,", memory, LEAST_MEMORY, 1 << 20) - _BESIDE_THE_TABLE
        self.threads = min(task.threads, room // 2 // _FOR_A_THREAD)
        table_bytes = (room - self.threads * _FOR_A_THREAD) * 10**6
        self.maker = MoveMaker(engine.rules)
        self.deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        self._backend, self._stop = backend_of(engine), task.stop
        self.task, self.kernels = task, self._backend.kernels
        self._leaves = open_table(self._backend.kernels, engine.leaves)
        self._table = self._backend.kernels.Transpositions(_reserved(table_bytes))
        self._stack = ExitStack()
        self._kernels: list[Endgame] = []
        self._idle: list[tuple[Endgame, WorldState | None]] = []
        self._helpers = ThreadPoolExecutor(max(1, self.threads - 1))
        self.abandoned = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.abandoned.set()
        self._helpers.shutdown(cancel_futures=True)
        self._stack.close()

    @property
    def stopped(self) -> bool:
        return self.abandoned.is_set() or time.monotonic() > self.deadline or bool(self._stop())

    @property
    def nodes(self) -> int:
        return sum(kernel.counts()[_NODES] for kernel in self._kernels)

    def limit(self, seconds: float, task: Task) -> None:
        """Start afresh with new limits, whatever has stopped the work."""
        self.deadline, self._stop = time.monotonic() + seconds, task.stop
        self.abandoned.clear()

    def grant_grace(self) -> None:
        """A little more, to put an answer in order. Only a search on the clock is timed."""
        timed, polls = self.deadline - time.monotonic() < _FAR_OFF, count()
        self.limit(_GRACE if timed else math.inf, Task(stop=lambda: next(polls) > _GRACE_POLLS))

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        limits, self.deadline, self._stop = (self.deadline, self._stop), math.inf, bool
        yield
        self.deadline, self._stop = limits

    def plays(self, board: bytes, rack: bytes) -> list[Play]:
        with self._kernel(WorldState(board, rack, b"", 1)) as kernel:
            return list(map(Play._make, kernel.plays()))

    def each(
        self,
        work: Callable[[_Job], _Result],
        jobs: Sequence[_Job],
        done: Callable[[_Job, _Result | None], None],
    ) -> None:
        """Do some jobs on the threads. `done` hears of each in order, with None if it stopped."""
        unfinished = len(jobs)

        def guarded(job: _Job) -> _Result | None:
            with suppress(Stopped):
                return work(job)
            return None

        def ending() -> None:
            if unfinished:
                self.abandoned.set()

        with closing(in_order(guarded, jobs, self.threads, ending)) as results:
            for job, result in zip(jobs, results, strict=True):
                done(job, result)
                unfinished -= 1
                if self.stopped:
                    unfinished = 0
                    raise Stopped

    @contextmanager
    def polling(self) -> Iterator[Callable[[], bool]]:
        """What a kernel calls to ask whether to stop. If it was told to, this raises at its end."""
        errors: list[BaseException] = []

        def poll() -> bool:
            try:  # signal handlers run here, and may raise
                self._table.grow_to(sum(x.counts()[_STORED] for x in self._kernels))
                if self.stopped:
                    raise Stopped
            except BaseException as error:
                errors.append(error)
            return bool(errors)

        yield poll
        if errors:
            raise errors[0]

    def new_sweep(self) -> "Sweep":
        """A pre-endgame's kernel, which shares the table."""
        workspace = self._stack.enter_context(self._backend.workspace())
        sweep: Sweep = self.kernels.Sweep(
            self._new_kernel(workspace), workspace.finisher, self._table
        )
        return sweep

    def likely_best(self, state: WorldState, work: int) -> tuple[int, Play]:
        """A selective search's value and move. If it is stopped, it gives what it has."""
        errors: list[BaseException] = []

        def poll() -> bool:
            try:
                return self.stopped
            except BaseException as error:
                errors.append(error)
                return True

        scoreless = self.maker.rules.scoreless_limit - state.passes
        with self._backend.workspace() as workspace:
            workspace.finisher.load(state.board, state.rack, state.other)
            code, score, value = workspace.finisher.chosen(scoreless, work, poll)
        if errors:
            raise errors[0]
        return value, Play(code, score)

    def test(
        self,
        state: WorldState,
        goal: int,
        depth: int = THE_END,
        *,
        banned: Sequence[Play] = (),
        favourite: Play = PASS,
        budget: float = math.inf,
        shared: bool = False,
    ) -> tuple[int, Play]:
        """A value that the mover can reach, and how; or if that is below the goal, cannot pass.

        A `shared` search that lasts takes every thread. The first to finish it ends the others.
        """
        if self.stopped:
            raise Stopped
        arguments = goal, depth, state.passes, [play.code for play in banned], favourite.code
        shared = shared and self.threads > 1
        answers: list[tuple[int, int, int] | None] = []
        errors: list[BaseException] = []
        recruits = self.threads - 1 if shared else 0

        # Not `search` again: a closure that names itself would keep the table until a collection.
        def assist() -> None:
            with self._kernel(state) as kernel:
                if not answers:
                    answers.append(kernel.test(*arguments, lambda: bool(answers), shared))

        def search() -> None:
            with self._kernel(state) as kernel:
                limit = kernel.counts()[_NODES] + budget

                def poll() -> bool:
                    nonlocal recruits
                    try:  # signal handlers run here, and may raise
                        for _ in range(recruits):
                            self._helpers.submit(delegated(assist))
                        recruits = 0
                        self._table.grow_to(sum(x.counts()[_STORED] for x in self._kernels))
                        return bool(answers) or kernel.counts()[_NODES] > limit or self.stopped
                    except BaseException as error:
                        errors.append(error)
                        return True

                answers.append(kernel.test(*arguments, poll, shared))

        try:
            search()
        finally:
            answers.append(None)
        if errors:
            raise errors[0]
        if answers[0] is None:
            raise Stopped if self.stopped else OverBudget
        return answers[0][0], Play(*answers[0][1:])

    @contextmanager
    def _kernel(self, state: WorldState) -> Iterator["Endgame"]:
        try:
            kernel, held = self._idle.pop()
        except IndexError:
            workspace = self._stack.enter_context(self._backend.workspace())
            kernel, held = self._new_kernel(workspace), None
        if held is None or held[:3] != state[:3]:
            kernel.set_up(self._table, state.board, state.rack, state.other)
        yield kernel
        self._idle.append((kernel, state))

    def _new_kernel(self, workspace: Workspace) -> "Endgame":
        room = zeros(_LIST_ROOM, dense=True).cast("Q"), zeros(_LIST_ROOM).cast("q")
        kernel: Endgame = self.kernels.Endgame(workspace.search, self._leaves, *room)
        self._kernels.append(kernel)
        return kernel


class MtdSearch:
    """Closes in on a state's value by tests. It keeps its bounds if it is cut short.

    On one side of the value, each test goes on from where the last one stopped, and costs little.
    On the other, each may cost a whole proof. So the goal is slow to take steps that may overshoot.
    """

    def __init__(
        self, state: WorldState, guess: int, high: int = UNBOUNDED, banned: Sequence[Play] = ()
    ) -> None:
        self.state, self.banned = state, tuple(banned)
        self.low, self.high, self.goal = -UNBOUNDED, high, guess
        self.play: Play | None = None  # that reaches `low`
        self.favourite = PASS  # a play to try first
        self._reached: bool | None = None  # whether the last test reached its goal
        self._streak = 0  # of tests that ended as it did

    def run(
        self, prover: Prover, depth: int = THE_END, budget: float = math.inf, shared: bool = False
    ) -> Self:
        while self.low < self.high:
            self.test(prover, min(max(self.goal, self.low + 1), self.high), depth, budget, shared)
        return self

    @property
    def has_begun(self) -> bool:
        """Whether any test has been finished."""
        return self._reached is not None

    def find_cheap_side(self, prover: Prover, budget: float) -> None:
        """If a test at the guess is too costly, one a little way off may be quick."""
        for goal in self.goal - _WAY_OFF, self.goal + _WAY_OFF:
            if not self.has_begun and goal <= self.high:
                with suppress(OverBudget):
                    self.test(prover, goal, THE_END, budget, True)

    def test(self, prover: Prover, goal: int, depth: int, budget: float, shared: bool) -> None:
        value, play = prover.test(
            self.state,
            goal,
            depth,
            banned=self.banned,
            favourite=self.favourite,
            budget=budget,
            shared=shared,
        )
        reached = value >= goal
        self._streak = self._streak + 1 if reached == self._reached else 0
        self._reached, step = reached, 1 << self._streak // _TESTS_PER_STEP
        if reached:
            self.low, self.goal = value, value + step
            self.play = self.favourite = play
        else:
            self.high, self.goal = value, value + 1 - step
