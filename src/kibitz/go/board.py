"""A game of Go so far, under its rules."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple, Self

from kibitz.core.errors import InputError, whole_number
from kibitz.go import grid, territory
from kibitz.go.points import (
    COLOURS,
    COLUMNS,
    PASS,
    Colour,
    IllegalMoveError,
    checked_komi,
    checked_size,
    colour_of,
    other,
    place_of,
    star_points,
    vertices,
)  # fmt: skip
from kibitz.go.rules import AREA, Rules, rules_of


class Step(NamedTuple):
    """A position, and the move that made it. Stones that were set up have no move."""

    stones: bytes
    mover: Colour
    move: tuple[Colour, str] | None = None


class Board:
    """A board never changes: `play` returns a new one. Points are named as in GTP, such as D4."""

    def __init__(
        self,
        size: int = 19,
        komi: float | None = None,
        handicap: int = 0,
        rules: str | Rules = AREA,
    ) -> None:
        """Without a `komi`, it is what the rules give in an even game."""
        self._size, self._rules, self._handicap = checked_size(size), rules_of(rules), 0
        self._komi = checked_komi(self._rules.komi if komi is None else komi)
        self._steps: tuple[Step, ...] = (Step(bytes(size * size), "black"),)
        if whole_number("the handicap", handicap, 0) > 1:
            self._steps = self.set_up(black=star_points(size, handicap), mover="white")._steps
            self._handicap = handicap

    @property
    def size(self) -> int:
        return self._size

    @property
    def komi(self) -> float:
        return self._komi

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def handicap(self) -> int:
        return self._handicap

    @property
    def compensation(self) -> int:
        """The points that White gets for the handicap, beside komi."""
        stones = self._handicap
        return {"0": 0, "N": stones, "N-1": max(stones - 1, 0)}[self._rules.compensation]

    @property
    def prisoners(self) -> dict[Colour, int]:
        """The stones that each colour has taken."""
        return prisoners_by_step(self)[-1]

    @property
    def mover(self) -> Colour:
        return self._steps[-1].mover

    @property
    def moves(self) -> list[tuple[Colour, str]]:
        return [step.move for step in self._steps if step.move]

    @property
    def passes(self) -> int:
        """How many of the last two moves were passes in a row. At 2 the game is over."""
        latest_first = reversed(self._steps[-2:])
        return len(list(takewhile(lambda x: x.move and x.move[1] == PASS, latest_first)))

    @property
    def over(self) -> bool:
        return self.passes == 2

    def __getitem__(self, point: str) -> Colour | None:
        return (None, *COLOURS)[self._steps[-1].stones[self._place(point)]]

    def stones(self, colour: str) -> list[str]:
        wanted, names = code_of(colour_of(colour)), vertices(self.size)
        return [names[at] for at, kind in enumerate(self._steps[-1].stones) if kind == wanted]

    def legal_moves(self) -> list[str]:
        """For the mover. The last is a pass."""
        stones, player = self._steps[-1].stones, code_of(self.mover)
        barred = {None, self._before_ko(), *self._repetitions(self.mover)}
        size, suicide = self.size, self._rules.suicide
        return [
            name
            for at, name in enumerate(vertices(size))
            if not stones[at] and grid.after(stones, size, at, player, suicide) not in barred
        ] + [PASS]

    def play(self, move: str, colour: str | None = None, *, superko: bool = True) -> Self:
        """Raises `IllegalMoveError`. Without `superko`, a position may repeat, but not at once."""
        player = self.mover if colour is None else colour_of(colour)
        stones, name = self._steps[-1].stones, PASS
        if (at := place_of(move, self.size)) is not None:
            name = vertices(self.size)[at]
            if stones[at]:
                raise IllegalMoveError(f"{name} already has a stone")
            changed = grid.after(stones, self.size, at, code_of(player), self._rules.suicide)
            if not changed:
                raise IllegalMoveError(f"{name} is suicide")
            if changed == self._before_ko():
                raise IllegalMoveError(f"{name} retakes the ko at once")
            if superko and changed in self._repetitions(player):
                raise IllegalMoveError(f"{name} repeats an earlier position")
            stones = changed
        return self._with((*self._steps, Step(stones, other(player), (player, name))))

    def _before_ko(self) -> bytes | None:
        """The stones before the last move, if it changed them."""
        last, before = self._steps[-1], self._steps[-2:][0]
        return before.stones if last.move and last.stones != before.stones else None

    def _repetitions(self, player: Colour) -> list[bytes]:
        """The positions that superko forbids the player to make."""
        if self._rules.ko == "simple":
            return []
        positional = self._rules.ko == "positional"
        return [step.stones for step in self._steps if positional or step.mover != player]

    def undo(self) -> Self:
        """The board before the last move."""
        for at in reversed(range(len(self._steps))):
            if self._steps[at].move:
                return self._with(self._steps[:at])
        raise InputError("there is no move to undo")

    def set_up(
        self,
        black: Iterable[str] = (),
        white: Iterable[str] = (),
        empty: Iterable[str] = (),
        mover: str | None = None,
    ) -> Self:
        """Put stones on or take them off, as in a problem. Each chain must keep a liberty."""
        stones = bytearray(self._steps[-1].stones)
        for kind, points in enumerate((empty, black, white)):
            for point in points.split() if isinstance(points, str) else points:
                stones[self._place(point)] = kind
        for kind, inside, around in grid.regions(bytes(stones), self.size):
            if kind and all(stones[at] for at in around):
                raise InputError(f"the stone on {vertices(self.size)[min(inside)]} has no liberty")
        step = Step(bytes(stones), self.mover if mover is None else colour_of(mover))
        if step.stones == self._steps[-1].stones:
            return self._with((*self._steps[:-1], self._steps[-1]._replace(mover=step.mover)))
        return self._with((*self._steps[: None if self._steps[-1].move else -1], step))

    def with_komi(self, komi: float) -> Self:
        board = copy(self)
        board._komi = checked_komi(komi)
        return board

    def with_rules(self, rules: str | Rules) -> Self:
        """For the moves to come, and for the count. The komi stays."""
        board = copy(self)
        board._rules = rules_of(rules)
        return board

    def with_handicap(self, stones: int) -> Self:
        """Says how many of the stones that Black has set up, or will play, are a handicap."""
        board = copy(self)
        board._handicap = stones if whole_number("the handicap", stones, 0) > 1 else 0
        return board

    def seki(self, dead: Iterable[str] = ()) -> list[str]:
        """The stones that live in seki, and their eyes."""
        found = territory.seki(self._steps[-1].stones, self._without(dead), self.size)
        return [vertices(self.size)[at] for at in sorted(found)]

    def open_points(self, dead: Iterable[str] = ()) -> list[str]:
        """Where the borders are not closed yet. `score` gives these points to nobody."""
        found = territory.open_points(self._without(dead), self.size)
        return [vertices(self.size)[at] for at in sorted(found)]

    def score(self, dead: Iterable[str] = ()) -> float:
        """Black's lead by the rules, with komi counted, once the `dead` stones are taken off."""
        black, white = self.count(dead).values()
        return sum(black.values()) - sum(white.values())

    def count(self, dead: Iterable[str] = ()) -> dict[Colour, dict[str, float]]:
        """Each colour's points: its territory, its prisoners or its stones, and White's komi."""
        dead = dead.split() if isinstance(dead, str) else list(dead)
        stones, alive = self._steps[-1].stones, self._without(dead)
        owners, points = list(self.territory(dead).values()), dict[Colour, dict[str, float]]()
        for colour in COLOURS:
            points[colour] = {"territory": owners.count(colour)}
            if self._rules.territory:
                enemy = code_of(other(colour))
                lifted = stones.count(enemy) - alive.count(enemy)
                points[colour]["prisoners"] = self.prisoners[colour] + lifted
            else:
                points[colour]["stones"] = alive.count(code_of(colour))
        points["white"]["komi"] = self._komi
        if self.compensation:
            points["white"]["handicap"] = self.compensation
        return points

    def territory(self, dead: Iterable[str] = ()) -> dict[str, Colour]:
        """The empty points that count, once the `dead` stones are taken off, and their owners."""
        stones, alive, size = self._steps[-1].stones, self._without(dead), self.size
        void = set[int]() if self._rules.seki_counts else territory.seki(stones, alive, size)
        if self._rules.territory:
            void |= territory.false_points(alive, size)
        return {
            vertices(size)[at]: COLOURS[owner - 1]
            for at, owner in enumerate(grid.owners(alive, size))
            if owner and not alive[at] and at not in void
        }

    def _without(self, dead: Iterable[str]) -> bytes:
        return self.set_up(empty=dead)._steps[-1].stones

    def draw(self, marks: Mapping[str, str] = {}) -> str:
        """Black is X and White is O, and the last move is in brackets. A mark is one character."""
        size, names, step = self.size, vertices(self.size), self._steps[-1]
        stars = star_points(size, 9 if size > 13 else 4 + size % 2) if size > 7 else []
        lines = []
        for row in range(size):
            line = " "
            for at in range(row * size, (row + 1) * size):
                empty = "+" if names[at] in stars else "."
                sign = marks.get(names[at]) or (empty, "X", "O")[step.stones[at]]
                is_last = step.move and step.move[1] == names[at]
                line = f"{line[:-1]}({sign})" if is_last else f"{line}{sign} "
            lines.append(f"{row + 1:2}{line}{row + 1}")
        letters = "   " + " ".join(COLUMNS[:size])
        return "\n".join([letters, *reversed(lines), letters])

    def __str__(self) -> str:
        return self.draw()

    def __repr__(self) -> str:
        return f"<Board {self.size}x{self.size}, {len(self.moves)} moves, {self.mover} to play>"

    def __eq__(self, board: object) -> bool:
        return isinstance(board, Board) and self._essence() == board._essence()

    def _essence(self) -> object:
        """Rules that differ only in a handicap's worth are the same where there is none."""
        rules = replace(self._rules, compensation="0")
        return self._steps, self._komi, self.compensation, rules

    def __hash__(self) -> int:
        return hash(self._steps[-1])

    def _place(self, point: str) -> int:
        if (at := place_of(point, self.size)) is None:
            raise IllegalMoveError("a pass is not a point")
        return at

    def _with(self, steps: tuple[Step, ...]) -> Self:
        board = copy(self)
        board._steps = steps
        return board


def code_of(colour: Colour) -> int:
    return grid.BLACK if colour == "black" else grid.WHITE


def steps_of(board: Board) -> tuple[Step, ...]:
    return board._steps


def prisoners_by_step(board: Board) -> list[dict[Colour, int]]:
    found = [dict.fromkeys(COLOURS, 0)]
    for before, step in pairwise(board._steps):
        found.append(taken := found[-1].copy())
        if step.move and step.move[1] != PASS:
            for colour in COLOURS:
                lost = before.stones.count(code_of(colour)) - step.stones.count(code_of(colour))
                taken[other(colour)] += lost + (colour == step.move[0])
    return found


def area_komi(board: Board) -> float:
    """What Black's lead in area must exceed, if no more stones are played.

    Territory and prisoners come to the area, less a point for each stone that was ever put down.
    """
    komi = board.komi + board.compensation
    if not board.rules.territory:
        return komi
    stones, taken = board._steps[-1].stones, board.prisoners
    black, white = stones.count(grid.BLACK), stones.count(grid.WHITE)
    return komi + (black + taken["white"]) - (white + taken["black"])


def before_move(board: Board, number: int) -> Board:
    """With that move's colour to play. Moves count from 1, and beyond the last it is `board`."""
    played = [(at, step.move[0]) for at, step in enumerate(board._steps) if step.move]
    if number > len(played):
        return board
    at, colour = played[number - 1]
    return board._with(board._steps[:at]).set_up(mover=colour)


def result_of(lead: float) -> str:
    """Black's lead, as SGF and GTP write it."""
    return f"{'W' if lead < 0 else 'B'}+{abs(lead):g}" if lead else "0"
