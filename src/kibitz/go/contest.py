"""Go in the arena."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from kibitz.core.chances import share_of
from kibitz.core.errors import whole_number
from kibitz.fair import Source
from kibitz.go.board import Board, code_of, result_of, steps_of
from kibitz.go.grid import neighbours
from kibitz.go.player import Player
from kibitz.go.points import COLOURS, PASS, RESIGN, vertices


class GoState:
    """Seat 0 is Black. A game that will not end is counted after four moves for each point."""

    def __init__(self, board: Board) -> None:
        self._board, self._resigned = board, False

    @property
    def mover(self) -> int:
        return COLOURS.index(self._board.mover)

    @property
    def result(self) -> float | None:
        if self._resigned:
            return self.mover
        if not self._board.over and len(self._board.moves) < 4 * self._board.size**2:
            return None
        return share_of(self._final_score)

    @cached_property
    def _final_score(self) -> float:
        """By area, dead stones can be captured at no cost, so those that are left are alive."""
        board = self._board
        return board.score(Player().dead_stones(board) if board.rules.territory else ())

    def view(self) -> Board:
        return self._board

    def play(self, move: str, seconds: float) -> None:
        if move.lower() == RESIGN:
            self._resigned = True
        else:
            self._board = self._board.play(move)

    def __str__(self) -> str:
        if self._resigned:
            return f"{self._board}\n{self._board.mover.title()} resigned."
        if self._board.rules.territory and self.result is not None:
            return f"{self._board}\nWithout the dead stones: {result_of(self._final_score)}"
        return f"{self._board}\nAs it stands: {result_of(self._board.score())}"


@dataclass(kw_only=True, eq=False)
class Flat(Player):
    """Shares its playouts among the first moves, evenly or by their win rates."""

    search: str = "flat"


@dataclass(kw_only=True, eq=False)
class Ucb1(Player):
    """Treats the first moves as the arms of a bandit."""

    search: str = "ucb1"


@dataclass(kw_only=True, eq=False)
class Uct(Player):
    """Grows a tree of bandits."""

    search: str = "uct"


@dataclass(kw_only=True, eq=False)
class Rave(Player):
    """UCT, which also judges a move by the playouts in which it came later."""

    search: str = "rave"


class Random:
    """Plays any legal move, but none on a point that only its own stones are beside."""

    def begin(self, contest: object, source: Source) -> None:
        self._source = source

    def choose(self, view: Board) -> str:
        stones, player = steps_of(view)[-1].stones, code_of(view.mover)
        around = dict(zip(vertices(view.size), neighbours(view.size), strict=True))
        moves = [
            x for x in view.legal_moves()[:-1] if any(stones[at] != player for at in around[x])
        ]
        return moves[self._source.below(len(moves))] if moves else PASS


class Go:
    """Go under any of its rules. The first `opening` moves are random, off the edge."""

    players: ClassVar[dict[str, type]] = {
        "default": Player, "flat": Flat, "ucb1": Ucb1, "uct": Uct, "rave": Rave, "random": Random,
    }  # fmt: skip

    def __init__(
        self,
        size: int = 9,
        komi: float | None = None,
        handicap: int = 0,
        opening: int = 2,
        rules: str = "area",
    ) -> None:
        self.board = Board(size, komi, handicap, rules)
        self._opening = whole_number("opening", opening, 0, size * size)

    def start(self, source: Source) -> GoState:
        board, size = self.board, self.board.size
        margin = min(2, (size - 2) // 2)
        lines = range(margin, size - margin)
        inner = {vertices(size)[row * size + column] for row in lines for column in lines}
        for _ in range(self._opening):
            if moves := [move for move in board.legal_moves() if move in inner]:
                board = board.play(moves[source.below(len(moves))])
        return GoState(board)
