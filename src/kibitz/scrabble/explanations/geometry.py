"""Where a play lies on a board. A square is its index, row by row."""

from functools import cached_property
from typing import Literal

from kibitz.scrabble.explanations.results import LaterMove, Tile
from kibitz.scrabble.formats import move_text
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.solver.states import MoveMaker
from kibitz.words.alphabet import codec

Cause = Literal["opened", "blocked", "common"]


def run_through(board: bytes, square: int, across: bool, columns: int) -> range:
    """The square, with the unbroken tiles to each side of it."""
    line = _line(square, across, columns, len(board))
    first = last = square
    while first - line.step in line and board[first - line.step]:
        first -= line.step
    while last + line.step in line and board[last + line.step]:
        last += line.step
    return range(first, last + 1, line.step)


def _line(square: int, across: bool, columns: int, size: int) -> range:
    column = square % columns
    if across:
        return range(square - column, square - column + columns)
    return range(column, size, columns)


class Laid:
    """A move, on the board that it was made on."""

    def __init__(self, maker: MoveMaker, board: bytes, play: Play) -> None:
        self.board, self.play, self._maker = board, play, maker
        self._columns = maker.rules.layout.columns

    @cached_property
    def squares(self) -> list[int]:
        return self._maker.squares(self.board, self.play) if self.play.is_placement else []

    @cached_property
    def after(self) -> bytes:
        return self._maker.board_after(self.board, self.play) if self.squares else self.board

    @cached_property
    def word(self) -> range:
        """A placement's main word."""
        return run_through(self.after, self.squares[0], self.play.start.across, self._columns)

    @cached_property
    def cross_words(self) -> dict[int, range]:
        """By the square of the new tile in each, even if that is all of it."""
        down = not self.play.start.across
        return {x: run_through(self.after, x, down, self._columns) for x in self.squares}

    @property
    def text(self) -> str:
        return self._maker.text(self.board, self.play)

    @property
    def display(self) -> str:
        letters = codec(self._maker.rules.tiles.alphabet)
        return move_text.displayed(self.text, self.board, self._columns, letters)

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return tuple(Tile(*divmod(x, self._columns), self.spelled([x])) for x in self.squares)

    def spelled(self, squares: range | list[int]) -> str:
        letters = codec(self._maker.rules.tiles.alphabet)
        return letters.plain(bytes([self.after[x] for x in squares]))

    def shown(self, is_reply: bool, chance: float | None = None) -> LaterMove:
        return LaterMove(self.text, self.display, self.play.score, self.tiles, is_reply, chance)

    def cause(self, made: set[int], unmade: set[int]) -> Cause:
        """Whether a placement uses the squares of the move that was `made` before it; or else would
        run into those of the one that was not."""
        words = [(self.word, self.play.start.across)]
        words += [(x, not self.play.start.across) for x in self.cross_words.values()]
        if any(made.intersection(word) for word, _ in words):
            return "opened"
        for word, across in words:
            line = _line(word[0], across, self._columns, len(self.board))
            ends = (x for x in (word[0] - word.step, word[-1] + word.step) if x in line)
            if unmade.intersection([*word, *ends]):
                return "blocked"
        return "common"
