"""A game of Go as a file holds it."""

from collections.abc import Mapping
from typing import Self

from kibitz.core.errors import whole_number
from kibitz.core.io import files
from kibitz.go.board import Board, before_move
from kibitz.go.sgf import nodes, reading, writing

LARGEST_FILE = 10 * files.MEGABYTE


class GameRecord:
    """The main line of the first game in an SGF file. Raises `FileFormatError`, with the move.

    `board` is the last position, `names` are Black's and White's, and `result` is as written.
    """

    board: Board
    names: tuple[str, str]
    result: str
    warnings: list[str]

    def __init__(self, path: files.PathLike) -> None:
        self._read(files.read_bytes(path, LARGEST_FILE, "a game"), str(path))

    @classmethod
    def from_text(cls, text: str | bytes, *, name: str = "the game") -> Self:
        record = cls.__new__(cls)
        record._read(text.encode(errors="replace") if isinstance(text, str) else text, name)
        return record

    @classmethod
    def from_board(cls, board: Board, names: tuple[str, str] = ("", ""), result: str = "") -> Self:
        record = cls.__new__(cls)
        record.board, record.names, record.result, record.warnings = board, names, result, []
        return record

    def _read(self, data: bytes, name: str) -> None:
        line, warnings = nodes.main_line(data, name)
        self.board, self.warnings = reading.replay(line, name)
        self.warnings += warnings
        self.names = nodes.first(line, "PB"), nodes.first(line, "PW")
        self.result = nodes.first(line, "RE")

    def position(self, move: int | None = None) -> Board:
        """The board before a move, which is counted from 1; by default, after the last one."""
        if move is None:
            return self.board
        return before_move(self.board, whole_number("the move", move, 1, len(self.board.moves) + 1))

    def to_sgf(self, comments: Mapping[int, str] = {}) -> str:
        """The moves, names and result, with `comments` by move."""
        return writing.sgf_of(self.board, self.names, self.result, comments)
