"""A move in each of some worlds, as the pre-endgame's kernel proves it or guesses it."""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from kibitz.core.tasks.executors import Stopped
from kibitz.scrabble.position.packed import PASS, Play, pack
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.prover import Prover
from kibitz.scrabble.solver.worlds import World

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.preendgame.outcomes import Worlds
    from kibitz.scrabble.kernels.preendgame.sweep import Sweep

WIN = 2  # as a result; a tie is 1
AS_GUESSED, AS_WON, AS_LOST = range(3)  # what a world that is too hard is taken to be
EVERY_WORLD = -1
_EVEN = 128  # a guess at a tie, in the kernel's margins
_GUESS_ERROR = 5  # points: the scale of a logistic curve
_DOUBT_SCALE = 15  # points of margin, which make a proof e times as easy
_MOST_REMEMBERED = 50_000


def chance_of(spread: float, scale: float) -> float:
    return (1 + math.tanh(spread / scale / 2)) / 2


_CHANCES = [chance_of(margin - _EVEN, _GUESS_ERROR) for margin in range(2 * _EVEN)]
_DOUBTS = [math.exp(-abs(margin - _EVEN) / _DOUBT_SCALE) for margin in range(2 * _EVEN)]


class InfoState(NamedTuple):
    """What the mover sees."""

    board: bytes
    rack: bytes
    spread: int  # its lead
    passes: int  # how many more scoreless turns would end the game


class SearchContext:
    """What all the searches of one position share."""

    def __init__(self, prover: Prover, rack_size: int, worth: Callable[[bytes], float]) -> None:
        self.prover, self.rack_size, self._worth = prover, rack_size, worth
        self._plays: dict[tuple[bytes, bytes], list[Play]] = {}
        self._listed = 0
        self._idle: list[tuple[Sweep, bytes]] = []

    def plays(self, board: bytes, rack: bytes) -> list[Play]:
        """By static equity."""
        if (plays := self._plays.get((board, rack))) is None:
            plays = self.prover.plays(board, rack)
            plays.sort(key=lambda play: -self.equity(rack, play))
            if self._listed > _MOST_REMEMBERED:
                self._plays, self._listed = {}, 0
            self._plays[board, rack] = plays
            self._listed += len(plays) + 1
        return plays

    def moves(self, board: bytes, rack: bytes, bag: int) -> list[Play]:
        """The plays, then the exchanges that the rules allow, and then the pass."""
        return [*self.plays(board, rack), *self._scoreless_moves(rack, bag)]

    def slow_moves(self, board: bytes, rack: bytes, bag: int) -> list[Play]:
        """Those of a whole rack that leave tiles in the bag."""
        plays = self.plays(board, rack) if bag > 1 else []
        return [*(play for play in plays if play.size < bag), *self._scoreless_moves(rack, bag)]

    def _scoreless_moves(self, rack: bytes, bag: int) -> list[Play]:
        sizes = range(1, bag + 1) if self.may_exchange(bag) else ()
        thrown = {bytes(tiles) for size in sizes for tiles in combinations(rack, size)}
        exchanges = [pack(None, tiles, 0) for tiles in sorted(thrown)]
        exchanges.sort(key=lambda play: -self.equity(rack, play))
        return [*exchanges, PASS]

    def may_exchange(self, bag: int) -> bool:
        return bag >= self.prover.maker.rules.exchange_limit

    def equity(self, rack: bytes, play: Play) -> float:
        return play.score + self._worth(without(rack, play.used))

    def drawn(self, rack: bytes, play: Play) -> int:
        """How many tiles a move would draw from a full bag."""
        return self.rack_size - len(rack) + play.size

    def empties(self, rack: bytes, play: Play, bag: int) -> bool:
        return play.is_placement and self.drawn(rack, play) >= bag

    def packed(self, worlds: Sequence[World]) -> "Worlds":
        """For the kernel, which learns there in which of them moves are lost."""
        tiles = b"".join(world.other + world.bag for world in worlds)
        weights = array("q", [world.weight for world in worlds])
        packed: Worlds = self.prover.kernels.Worlds(tiles, len(worlds[0].other), weights)
        return packed

    @contextmanager
    def kernel(self, board: bytes) -> Iterator["Sweep"]:
        """One that no other thread is using. It keeps its killers from one call to the next."""
        if self.prover.stopped:
            raise Stopped
        try:
            kernel, held = self._idle.pop()
        except IndexError:
            kernel, held = self.prover.new_sweep(), b""
        if held != board:
            kernel.set_up(board)
        yield kernel
        self._idle.append((kernel, board))


class Trial:
    """Proved bounds on a move's result in each world, which start from 0 and from its `caps`.

    If the move leaves tiles in the bag, only the replies that empty it are counted.
    """

    def __init__(
        self,
        context: SearchContext,
        info: InfoState,
        play: Play,
        worlds: "Worlds",
        caps: Sequence[int],
    ) -> None:
        self._context, self._board = context, info.board
        self.lows, self.highs = bytearray(len(caps)), bytearray(caps)
        self._margins = bytearray(len(caps))
        code, returned = (play.code, b"") if play.is_placement else (0, play.used)
        leave, drawn = without(info.rack, play.used), context.drawn(info.rack, play)
        move = code, leave, returned, drawn, info.spread + play.score
        self._outcomes = context.prover.kernels.Outcomes(
            worlds, move, self.lows, self.highs, self._margins
        )

    def prove(
        self, need: int, budget: int, hard: int, only: int = EVERY_WORLD, shared: bool = False
    ) -> int:
        """Narrow the bounds while they allow a total of `need`, and say how much work that took.

        The budget is for each world. A `shared` world is being searched by other threads too.
        """
        with self._context.kernel(self._board) as kernel, self._context.prover.polling() as poll:
            began = kernel.work()
            kernel.prove(self._outcomes, need, budget, hard, only, poll, shared)
            return kernel.work() - began

    def guess(self) -> None:
        """In every world, by a playout."""
        with self._context.kernel(self._board) as kernel, self._context.prover.polling() as poll:
            kernel.guess(self._outcomes, poll)

    def totals(self) -> tuple[int, int, int, int]:
        """Of the weighted results, at least, likely and at most; and the worlds with no guess."""
        totals: tuple[int, int, int, int] = self._outcomes.totals()
        return totals

    def chance(self, worlds: Sequence[World]) -> float:
        """Once each world is proved or guessed."""
        known = zip(worlds, self.lows, self.highs, self._margins, strict=True)
        wins = sum(
            world.weight * min(max(_CHANCES[margin], low / WIN), high / WIN)
            for world, low, high, margin in known
        )
        return wins / sum(world.weight for world in worlds)

    def doubt(self) -> float:
        """A measure of the work that is left: each world counts more, the closer it seems."""
        known = zip(self.lows, self.highs, self._margins, strict=True)
        return sum(_DOUBTS[margin] for low, high, margin in known if low < high)

    def unsettled(self) -> list[int]:
        """The worlds that are not proved, with the worst margin first."""
        found = (i for i, low in enumerate(self.lows) if low < self.highs[i])
        return sorted(found, key=self._margins.__getitem__)

    def seems_won(self, world: int) -> bool:
        return self._margins[world] > _EVEN + _GUESS_ERROR
