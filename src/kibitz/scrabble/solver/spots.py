"""Positions and moves in the kernel's terms."""

from typing import NamedTuple

from kibitz.scrabble.formats import move_text
from kibitz.scrabble.position.packed import Play, pack
from kibitz.scrabble.rules.layout import square_name
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import without
from kibitz.words.alphabet import codec


class Spot(NamedTuple):
    """A position in which both racks are known. Racks are sorted, and the mover's is `rack`."""

    board: bytes
    rack: bytes
    other: bytes
    passes: int  # how many more would end the game


def joined(rack: bytes, tiles: bytes) -> bytes:
    return bytes(sorted(rack + tiles))


class Moving:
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
        return pack(*move_text.read(text, self._codec), score)

    def after(self, spot: Spot, play: Play) -> tuple[int, Spot | None]:
        """With no bag: what a move gains, and the opponent's spot if the game goes on."""
        if not play.code:
            if spot.passes == 1:
                return self.points(spot.other) - self.points(spot.rack), None
            return 0, Spot(spot.board, spot.other, spot.rack, spot.passes - 1)
        if not (leave := without(spot.rack, play.used)):
            return play.score + 2 * self.points(spot.other), None
        board = self.board_after(spot.board, play)
        return play.score, Spot(board, spot.other, leave, self.rules.scoreless_limit)

    def text(self, board: bytes, play: Play) -> str:
        if not play.is_placement:
            return f"-{self.tiles(play.used)}"
        squares, after = self._line(play), self.board_after(board, play)
        length = bytes(after[square] for square in squares).partition(b"\0")[0]
        word = bytes(0 if board[x] else after[x] for x in squares[: len(length)])
        row, column = divmod(squares[0], self.rules.layout.columns)
        across = squares.step == 1
        start = f"{row + 1}{chr(ord('A') + column)}" if across else square_name(row, column)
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
