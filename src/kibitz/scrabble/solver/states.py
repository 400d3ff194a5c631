"""Positions and moves in the kernel's terms."""

from typing import NamedTuple

from kibitz.scrabble.formats import move_text
from kibitz.scrabble.position.packed import Play, pack
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import without
from kibitz.words.alphabet import codec


class WorldState(NamedTuple):
    """A position in which both racks are known. Racks are sorted, and the mover's is `rack`."""

    board: bytes
    rack: bytes
    other: bytes
    passes: int  # how many more would end the game


class MoveMaker:
    """Makes and names moves, under some rules."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self._codec = rules, codec(rules.tiles.alphabet)

    def points(self, rack: bytes) -> int:
        return sum(map(self.rules.tiles.points.__getitem__, rack))

    def board_after(self, board: bytes, play: Play) -> bytes:
        after = bytearray(board)
        for tile, square in zip(play.tiles, self.squares(board, play), strict=True):
            after[square] = tile
        return bytes(after)

    def squares(self, board: bytes, play: Play) -> list[int]:
        """Where a placement's tiles go."""
        return [square for square in self._line(play) if not board[square]][: len(play.tiles)]

    def words(self, board: bytes, play: Play) -> list[str]:
        """That a placement makes, in capitals."""
        after, width = self.board_after(board, play), self.rules.layout.columns
        found = {}
        for square in self.squares(board, play):
            row, column = divmod(square, width)
            lines = (after[row * width :][:width], column), (after[column::width], row)
            for down, (line, place) in enumerate(lines):
                word = line[line.rfind(0, 0, place) + 1 :].partition(b"\0")[0]
                found[down, column if down else row] = word
        return [self._codec.plain(word).upper() for word in found.values() if len(word) > 1]

    def read(self, text: str, score: int) -> Play:
        """A legal move, written as the engine writes it."""
        move = move_text.read(text, self._codec)
        return pack(move.start, move.tiles if move.start else bytes(sorted(move.tiles)), score)

    def after(self, state: WorldState, play: Play) -> tuple[int, WorldState | None]:
        """With no bag: what a move gains, and the opponent's state if the game goes on."""
        if not play.code:
            if state.passes == 1:
                return self.points(state.other) - self.points(state.rack), None
            return 0, WorldState(state.board, state.other, state.rack, state.passes - 1)
        if not (leave := without(state.rack, play.used)):
            return play.score + 2 * self.points(state.other), None
        board = self.board_after(state.board, play)
        return play.score, WorldState(board, state.other, leave, self.rules.scoreless_limit)

    def text(self, board: bytes, play: Play) -> str:
        if not play.is_placement:
            return f"-{self.tiles(play.used)}"
        squares, after = self._line(play), self.board_after(board, play)
        length = bytes(after[square] for square in squares).partition(b"\0")[0]
        word = bytes(0 if board[x] else after[x] for x in squares[: len(length)])
        row, column = divmod(squares[0], self.rules.layout.columns)
        start = move_text.Start(row, column, across=squares.step == 1)
        return f"{start} {self._codec.exact(word).replace('?', '.')}"

    def tiles(self, tiles: bytes) -> str:
        return self._codec.exact(tiles)

    def _line(self, play: Play) -> range:
        """The squares from the word's start to the edge."""
        row, column, across = play.start
        rows, columns = self.rules.layout.rows, self.rules.layout.columns
        if across:
            return range(row * columns + column, (row + 1) * columns)
        return range(row * columns + column, rows * columns, columns)
