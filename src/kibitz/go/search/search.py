"""A tree, its threads and its memory. The kernels run in short rounds, and Python between them."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import NamedTuple

from kibitz.core.io import tables
from kibitz.core.io.files import MEGABYTE
from kibitz.core.tasks.failures import MachineFailure
from kibitz.core.tasks.parallel import delegated
from kibitz.go.board import Board, area_komi, code_of, steps_of
from kibitz.go.points import PASS, Colour, vertices
from kibitz.go.search.backend import Backend
from kibitz.go.search.ending import ending
from kibitz.go.search.options import Options
from kibitz.go.search.results import Analysis, Candidate

_ROUND = 40_000  # a thread's playouts, times the points of the board
_GUIDED_ROUND = 64  # playouts, which are slower, and after few of which the move may be settled
_MOST_VISITS = 1 << 21  # beyond which a 32-bit float starts to lose parts of a win
_LONGEST_LINE = 20
_POINTS_FOR_A_WIN = 4  # as the chance changes with the lead, late in an even game
_SEARCHES_KEPT = 4  # a tree that is reused has room for so many that expand at every playout
_BY_AREA, _BY_TERRITORY, _BY_LAST_POINTS = range(3)  # as in the kernel
_SURVEY = 48  # playouts, to see how much of the board is still open
_LAST_POINTS = 0.2  # of the board
Barred = Mapping[tuple[Colour, str], int]  # moves, and for how many turns they may not be played
NO_BARS: Barred = {}


class Node(NamedTuple):
    move: int
    visits: float
    wins: float
    amaf_visits: float
    amaf_wins: float
    leads: float
    prior: float

    @property
    def win(self) -> float:
        return min(max(self.wins / self.visits, 0), 1) if self.visits else 0.5

    @property
    def lead(self) -> float:
        """The mean of the leads whose chances make up `win`. In a close game a few lopsided lines
        can pull it across zero, and it is then the lead that so slight an edge is worth."""
        mean, edge = self.leads / max(self.visits, 1), self.win - 0.5
        return mean if mean * edge > 0 else edge * _POINTS_FOR_A_WIN


def _tally() -> memoryview:
    """A count for each of the kernel's points."""
    return memoryview(bytearray(8 * 432)).cast("q")


class Search:
    def __init__(
        self,
        options: Options,
        size: int,
        seed: int,
        build: str | None = None,
        playouts: float = math.inf,
    ) -> None:
        """The tree takes no more memory than searches of so many `playouts` could fill."""
        # A copy, since a player that held its search and was held by it would not free the tree.
        options = Options(**{x.name: getattr(options, x.name) for x in fields(Options)})
        self._options, self.size, self._backend = options, size, Backend(options, size, build)
        self._bytes = self._bytes_for(playouts)
        try:
            self._tree = self._backend.kernels.Tree(tables.zeros(self._bytes))
        except OSError:
            megabytes = math.ceil(self._bytes / MEGABYTE)
            raise MachineFailure(f"there is not {megabytes:,} MB of memory for the tree") from None
        self._workers = [self._backend.worker(self._tree, seed) for _ in range(options.threads)]
        self._room, self._streams = self._tree.room(), 0
        self._board: Board | None = None
        self._terms: object = None
        # Where playouts are spread evenly, or AMAF adds to visits, visits do not show the best.
        mixed = options.amaf in ("power", "capture", "all") and options.search in ("ucb1", "uct")
        self.by_visits = options.search != "flat" and not mixed

    def _bytes_for(self, playouts: float) -> int:
        """A playout adds at most one node's children, unless new nodes are expanded at once."""
        options = self._options
        if float(options.expand or 0) < 1 and options.search != "guided":
            return options.memory * MEGABYTE
        searches = _SEARCHES_KEPT if options.reuse else 1.25  # a tree is pruned before it is full
        nodes = searches * (playouts + 1000) * (self.size**2 + 1)
        return int(min(nodes * self._backend.kernels.node_bytes(), options.memory * MEGABYTE))

    def suits(self, size: int, playouts: float) -> bool:
        return size == self.size and self._bytes_for(playouts) <= self._bytes

    def begin(
        self, board: Board, moves: Iterable[str], passes: int, barred: Barred = NO_BARS
    ) -> None:
        """Choose among legal `moves`, after so many passes. Those that fill eyes are left out."""
        counting, in_seki = self._counting(board)
        terms = board.komi + board.compensation + in_seki, counting, barred and (board, {**barred})
        if not (self._options.reuse and terms == self._terms and self._follow(board, passes)):
            self._tree.forget()
        points, komi, self._terms = self._backend.points, area_komi(board) + in_seki, terms
        self.counts_last_points = counting == _BY_LAST_POINTS
        depths = {(code_of(colour), points[move]): n for (colour, move), n in barred.items()}
        self._board, self._passes, self.playouts, self._began = board, passes, 0, time.monotonic()
        root = self._backend.stones(board, passes)
        self._owners = [_tally() for _ in self._workers]
        for worker, owners in zip(self._workers, self._owners, strict=True):
            self._streams += 1
            worker.set_terms(counting, depths)
            worker.begin(root, komi, self._streams, owners)
        self.restrict(moves)

    def _counting(self, board: Board) -> tuple[int, float]:
        """How the kernel is to count, and Black's lead in the eyes that it should not count."""
        if not board.rules.territory:
            return _BY_AREA, 0
        self._owners = [_tally()]
        self._workers[0].survey(self._backend.stones(board), _SURVEY, self._owners[0])
        end = ending(board, self.ownership())
        if end.open_points > _LAST_POINTS * self.size**2:
            return _BY_TERRITORY, 0
        counted = board.with_rules(replace(board.rules, seki_counts=True))
        return _BY_LAST_POINTS, counted.score(end.dead) - end.score

    def restrict(self, moves: Iterable[str]) -> None:
        """If that leaves nothing, it leaves a pass."""
        if not self._tree.restrict({self._backend.points[move] for move in moves}):
            self._tree.restrict({0})

    def _follow(self, board: Board, passes: int) -> bool:
        """Keep the part of the tree that the moves since the last search lead to."""
        if not self._board:
            return False
        known, steps = steps_of(self._board), steps_of(board)
        if steps[: len(known)] != known:
            return False
        mover, passed = self._board.mover, self._passes
        for step in steps[len(known) :]:
            if not step.move or step.move[0] != mover or step.mover == mover:
                return False
            if not self._tree.advance(point := self._backend.points[step.move[1]]):
                return False
            mover, passed = step.mover, 0 if point else passed + 1
        self._tree.pack(0, 1)
        return passed == passes and bool(self._tree.restrict({0}))

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def run(self, playouts: float, seconds: float, enough: Callable[[], bool]) -> None:
        """Until there have been so many since `begin`, or `enough()`; but one at the least."""
        each = _GUIDED_ROUND if self._options.search == "guided" else _ROUND // self.size**2
        most = each * len(self._workers)
        with self._threads() as simulate:
            while self.playouts < playouts:
                self._prune()
                self._tree.allow(math.ceil(min(playouts - self.playouts, most)))
                left = min(seconds - self.seconds, 1e6)
                self.playouts += simulate(time.time_ns() + int(left * 1e9))
                if self.seconds >= seconds or enough():
                    break

    @contextmanager
    def _threads(self) -> Iterator[Callable[[int], int]]:
        first, *others = self._workers
        if not others:
            yield first.run
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(len(others)) as pool:

            def simulate(deadline: int) -> int:
                running = [pool.submit(delegated(worker.run), deadline) for worker in others]
                return first.run(deadline) + sum(job.result() for job in running)

            yield simulate

    def _prune(self) -> None:
        """A full tree loses its least visited branches, until it is half full."""
        if self._node(0).visits > _MOST_VISITS:
            self._tree.pack(0, 0.5)
        if self._tree.room() < self._room // 10:
            fewest = 4.0
            while self._tree.room() < self._room // 2:
                self._tree.pack(fewest, 1)
                fewest *= 2

    def _node(self, node: int) -> Node:
        return Node._make(self._tree.statistics(node))

    def _ranked(self, parent: int) -> list[int]:
        def merit(node: int) -> tuple[float, float]:
            _, visits, wins, *_ = self._tree.statistics(node)
            if self.by_visits or not visits:
                return visits, wins
            return (wins + 1) / (visits + 2), wins

        return sorted(self._tree.children(parent), key=merit, reverse=True)

    def leader(self) -> tuple[float, float]:
        """The best move's chance, and how many visits it is ahead by."""
        first, *second = map(self._node, self._ranked(0)[:2])
        return first.win, first.visits - second[0].visits if second else float("inf")

    def ownership(self) -> list[float]:
        totals = [sum(column) for column in zip(*self._owners, strict=True)]
        return [totals[self._backend.points[x]] / max(totals[0], 1) for x in vertices(self.size)]

    def analysis(self, count: int = 400) -> Analysis:
        assert self._board
        candidates = []
        for index in self._ranked(0)[:count]:
            if (node := self._node(index)).visits:
                line = tuple(self._line(index))
                visits = max(1, round(node.visits))
                candidates.append(Candidate(line[0], visits, node.win, node.prior, line, node.lead))
        ownership = dict(zip(vertices(self.size), self.ownership(), strict=True))
        lead = candidates[0].lead if candidates else 0
        lead *= 1 if self._board.mover == "black" else -1
        return Analysis(self._board.mover, candidates, lead, ownership, self.playouts, self.seconds)

    def _line(self, node: int) -> Iterator[str]:
        move = ""
        for _ in range(_LONGEST_LINE):
            last, move = move, self._backend.names[self._node(node).move]
            yield move
            below = self._ranked(node)
            if last == move == PASS or not below or self._node(node := below[0]).visits < 2:
                return
