"""Hold one move against a position, and work out what it does. The word list plays no part."""

from collections import Counter
from typing import NamedTuple

from kibitz.core.errors import quoted
from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.formats import move_text
from kibitz.scrabble.formats.cgp import Record
from kibitz.scrabble.rules.layout import BRICK, PREMIUMS, square_name
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.tiles import from_counts
from kibitz.words.alphabet import BLANKED, codec

Square = tuple[int, int]
_RACK_TILES = bytes(0 if tile & BLANKED else tile for tile in range(256))


class Outcome(NamedTuple):
    board: bytes
    leave: bytes
    score: int
    words: list[bytes]  # in letters, with no blanks
    used: bytes  # the rack's tiles that were played or exchanged, sorted
    text: str  # the move, as the engine writes it


def tiles_in_use(board: bytes) -> bytes:
    """The board's tiles, as they were on the rack."""
    return board.translate(_RACK_TILES, b"\0")


def unseen_tiles(record: Record, rules: Rules) -> bytes:
    """Sorted. The opponent's rack is among them, even if the record shows it."""
    seen = tiles_in_use(record.board) + record.racks[0]
    return from_counts(count - seen.count(x) for x, count in enumerate(rules.tiles.counts))


def bag_size(record: Record, rules: Rules) -> int:
    """What is unseen, less a full rack for the opponent."""
    on_board = len(record.board) - record.board.count(0)
    return max(0, sum(rules.tiles.counts) - on_board - len(record.racks[0]) - RACK_SIZE)


def judge(text: str, record: Record, rules: Rules) -> Outcome:
    """Raises `MoveSyntaxError` or `IllegalMoveError`. An empty rack is taken as unknown."""
    return _Turn(text, record, rules).outcome()


def place(text: str, board: bytes, rules: Rules) -> tuple[Outcome, list[str]]:
    """A play that stood in a real game, and what was wrong with it. It need only fit the board."""
    turn = _StandingTurn(text, Record(board, (b"", b"")), rules)
    return turn.outcome(), turn.faults


class _Turn:
    def __init__(self, text: str, record: Record, rules: Rules) -> None:
        self.text, self.record, self.rules = text, record, rules
        self.codec = codec(rules.tiles.alphabet)
        self.columns = rules.layout.columns
        self.old = {divmod(i, self.columns): tile for i, tile in enumerate(record.board) if tile}
        self.new: dict[Square, int] = {}

    def outcome(self) -> Outcome:
        start, tiles = move_text.read(self.text, self.codec)
        if start is None:
            self.check_exchange(len(tiles))
            text = f"-{self.codec.exact(tiles)}"
            return Outcome(self.record.board, self.leave(tiles), 0, [], tiles, text)
        step = (0, 1) if start.across else (1, 0)
        for i, tile in enumerate(tiles):
            self.put(tile, (start.row + i * step[0], start.column + i * step[1]))
        if not self.new:
            raise self.illegal("it puts down no tile")
        runs = [self.run(min(self.new), step), *(self.run(x, step[::-1]) for x in self.new)]
        words = [run for run in runs if len(run) > 1]
        self.check_connection(words)
        used = bytes(sorted(tiles_in_use(bytes(self.new.values()))))
        leave = self.leave(used)
        bonus = self.rules.bingo_bonus if len(self.new) == RACK_SIZE else 0
        board = bytearray(self.record.board)
        for (row, column), tile in self.new.items():
            board[row * self.columns + column] = tile
        spelled = [bytes(self.tile(square) & ~BLANKED for square in word) for word in words]
        score = sum(map(self.score, words)) + bonus
        return Outcome(bytes(board), leave, score, spelled, used, self.written(words[0]))

    def written(self, word: list[Square]) -> str:
        (row, column), across = word[0], word[0][0] == word[1][0]
        start = f"{row + 1}{chr(ord('A') + column)}" if across else square_name(row, column)
        tiles = self.codec.exact(bytes(self.new.get(square, 0) for square in word))
        return f"{start} {tiles.replace('?', '.')}"

    def illegal(self, reason: str) -> IllegalMoveError:
        return IllegalMoveError(f"move {quoted(self.text)}: {reason}")

    def tile(self, square: Square) -> int:
        return self.new.get(square) or self.old.get(square, 0)

    def put(self, tile: int, square: Square) -> None:
        row, column = square
        if row not in range(self.rules.layout.rows) or column not in range(self.columns):
            raise self.illegal(f"{square_name(*square)} is off the board")
        if square in self.old:
            if tile and (tile ^ self.old[square]) & ~BLANKED:
                held = self.codec.plain(bytes([self.old[square]]))
                raise self.illegal(f"{square_name(*square)} already holds {held}")
        elif not tile:
            raise self.illegal(f"{square_name(*square)} has no tile to play through")
        elif self.rules.layout.squares[row][column] == BRICK:
            raise self.illegal(f"{square_name(*square)} takes no tile")
        else:
            self.new[square] = tile

    def run(self, square: Square, step: Square) -> list[Square]:
        """The unbroken line of tiles through a square."""
        row, column = square
        while self.tile((row - step[0], column - step[1])):
            row, column = row - step[0], column - step[1]
        squares = []
        while self.tile((row, column)):
            squares.append((row, column))
            row, column = row + step[0], column + step[1]
        return squares

    def check_connection(self, words: list[list[Square]]) -> None:
        if self.old:
            if not any(square in self.old for word in words for square in word):
                raise self.illegal("it touches no tile on the board")
        elif self.rules.layout.start not in self.new:
            raise self.illegal(f"the first play must cover {square_name(*self.rules.layout.start)}")
        elif not words:
            raise self.illegal("the first play needs two tiles or more")

    def check_exchange(self, count: int) -> None:
        bag = bag_size(self.record, self.rules)
        if not self.record.racks[0]:
            bag = max(0, bag - RACK_SIZE)
        if count and bag < (needed := max(count, self.rules.exchange_limit)):
            raise self.illegal(f"this exchange needs {needed} in the bag, which has {bag}")

    def leave(self, used: bytes) -> bytes:
        if len(used) > RACK_SIZE:
            raise self.illegal(f"it uses {len(used)} tiles; a rack holds {RACK_SIZE}")
        rack, other_rack = self.record.racks
        elsewhere = Counter(tiles_in_use(self.record.board) + other_rack)
        held = Counter(rack) or Counter(dict(enumerate(self.rules.tiles.counts))) - elsewhere
        if lacking := bytes(sorted((Counter(used) - held).elements())):
            source = f"the rack {self.codec.exact(rack)}" if rack else "the rest of the tile set"
            hint = " (lower case means a blank)" * (0 in lacking)
            raise self.illegal(f"{source} lacks {self.codec.exact(lacking)}{hint}")
        return bytes(sorted((Counter(rack) - Counter(used)).elements()))

    def score(self, word: list[Square]) -> int:
        total, word_premium = 0, 1
        for row, column in word:
            kind = self.rules.layout.squares[row][column] if (row, column) in self.new else "."
            total += (
                self.rules.tiles.points[_RACK_TILES[self.tile((row, column))]] * PREMIUMS[kind][0]
            )
            word_premium *= PREMIUMS[kind][1]
        return total * word_premium


class _StandingTurn(_Turn):
    def __init__(self, text: str, record: Record, rules: Rules) -> None:
        super().__init__(text, record, rules)
        self.faults: list[str] = []

    def check_connection(self, words: list[list[Square]]) -> None:
        try:
            super().check_connection(words)
        except IllegalMoveError as error:
            if not words:
                raise
            self.faults.append(str(error))

    def leave(self, used: bytes) -> bytes:
        return super().leave(used) if len(used) > RACK_SIZE else b""
