"""Hold one move against a position, and work out what it does. The word list plays no part."""

from contextlib import suppress
from operator import sub
from typing import NamedTuple

from kibitz.core.errors import quoted
from kibitz.scrabble.errors import IllegalMoveError, MoveSyntaxError
from kibitz.scrabble.formats import move_text
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.rules.layout import BRICK, PREMIUMS, square_name
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.tiles import from_counts, without
from kibitz.words.alphabet import BLANKED, codec

_LETTERS = bytes(tile & ~BLANKED for tile in range(256))
_RACK_TILES = bytes(0 if tile & BLANKED else tile for tile in range(256))


class Outcome(NamedTuple):
    board: bytes
    leave: bytes
    score: int
    words: list[bytes]  # in letters, with no blanks
    used: bytes  # the rack's tiles that were played or exchanged, sorted
    text: str  # the move, as the engine writes it
    display: str  # and as people read it


def tiles_in_use(board: bytes) -> bytes:
    """The board's tiles, as they were on the rack."""
    return board.translate(_RACK_TILES, b"\0")


def unseen_tiles(raw: RawPosition, rules: Rules) -> bytes:
    """Sorted. The opponent's rack is among them, even if the position shows it."""
    seen, counts = tiles_in_use(raw.board) + raw.racks[0], rules.tiles.counts
    return from_counts(map(sub, counts, map(seen.count, range(len(counts)))))


def surplus(tiles: bytes, board: bytes, rules: Rules) -> bytes:
    """Sorted. Each is there as often as the set falls short, for the board and these tiles."""
    seen, counts = tiles_in_use(board) + tiles, rules.tiles.counts
    kinds = sorted({tile for tile in tiles if seen.count(tile) > counts[tile]})
    return b"".join([bytes([tile]) * (seen.count(tile) - counts[tile]) for tile in kinds])


def tiles_off_the_board(board: bytes, rules: Rules) -> int:
    return sum(rules.tiles.counts) - len(board) + board.count(0)


def bag_size(board: bytes, rules: Rules) -> int:
    """Both racks are full until the bag is empty, so the board alone gives its size."""
    return max(0, tiles_off_the_board(board, rules) - 2 * RACK_SIZE)


def judge(text: str, raw: RawPosition, rules: Rules) -> Outcome:
    """Raises `MoveSyntaxError` or `IllegalMoveError`. An empty rack is taken as unknown.

    A word that is all in lower case means tiles, unless there are blanks enough for all of it.
    """
    move = move_text.read(text, codec(rules.tiles.alphabet))
    letters = [tile for n, tile in enumerate(move.tiles) if n not in move.through]
    if move.start and all(tile & BLANKED for tile in letters):
        capitals = move._replace(tiles=bytes(tile & ~BLANKED for tile in move.tiles))
        if len(letters) > _available(raw, rules).count(0):
            try:
                return _Turn(text, raw, rules).outcome(capitals)
            except IllegalMoveError:
                with suppress(IllegalMoveError):
                    return _Turn(text, raw, rules).outcome(move)
                raise
    return _Turn(text, raw, rules).outcome(move)


def unnamed_tiles(text: str) -> MoveSyntaxError:
    return MoveSyntaxError(f"move {quoted(text)}: name the tiles to exchange, as in -QV")


def check_exchange(text: str, count: int, board: bytes, rules: Rules) -> None:
    if count > RACK_SIZE:
        raise IllegalMoveError(f"move {quoted(text)}: a rack holds {RACK_SIZE}")
    bag, needed = bag_size(board, rules), max(count, rules.exchange_limit)
    if count and bag < needed:
        raise IllegalMoveError(
            f"move {quoted(text)}: this exchange needs {needed} in the bag, which has {bag}"
        )


def place(text: str, board: bytes, rules: Rules) -> tuple[Outcome, list[str]]:
    """A move that stood in a real game, and what was wrong with it. It need only fit the board."""
    turn = _StandingTurn(text, RawPosition(board, (b"", b"")), rules)
    return turn.outcome(move_text.read(text, turn.codec)), turn.faults


def _available(raw: RawPosition, rules: Rules) -> bytes:
    """The mover's tiles; or if they are unknown, all that it might hold."""
    rack, other_rack = raw.racks
    return rack or unseen_tiles(raw._replace(racks=(other_rack, b"")), rules)


class _Turn:
    """A square is its index in the board, row by row, and a word is a range of squares."""

    def __init__(self, text: str, raw: RawPosition, rules: Rules) -> None:
        self.text, self.raw, self.rules = text, raw, rules
        self.codec = codec(rules.tiles.alphabet)
        self.columns = rules.layout.columns
        self.old, self.board = raw.board, bytearray(raw.board)
        self.new: dict[int, int] = {}  # the tile that is put on each square

    def outcome(self, move: move_text.Written) -> Outcome:
        start, tiles = move.start, move.tiles
        if start is None:
            self.check_exchange(move)
            text = f"-{move.hidden or self.codec.exact(tiles)}"
            return Outcome(self.raw.board, self.leave(tiles), 0, [], tiles, text, text)
        for tile, (row, column) in zip(tiles, start.squares(len(tiles)), strict=True):
            self.put(tile, row, column)
        if not self.new:
            raise self.illegal("it puts down no tile")
        runs = [self.run(square, not start.across) for square in self.new]
        words = [run for run in (self.run(min(self.new), start.across), *runs) if len(run) > 1]
        self.check_connection(words)
        used = bytes(sorted(tiles_in_use(bytes(self.new.values()))))
        leave = self.leave(used)
        bonus = self.rules.bingo_bonus if len(self.new) == RACK_SIZE else 0
        spelled = [self.tiles(word).translate(_LETTERS) for word in words]
        score = sum(map(self.score, words)) + bonus
        return Outcome(bytes(self.board), leave, score, spelled, used, *self.written(words[0]))

    def written(self, word: range) -> tuple[str, str]:
        start = move_text.Start(*divmod(word[0], self.columns), across=word.step != self.columns)
        dotted = self.codec.exact(bytes([self.new.get(square, 0) for square in word]))
        through = [n for n, square in enumerate(word) if self.old[square]]
        whole = move_text.bracketed(self.tiles(word), through, self.codec)
        return f"{start} {dotted.replace('?', '.')}", f"{start} {whole}"

    def illegal(self, reason: str) -> IllegalMoveError:
        return IllegalMoveError(f"move {quoted(self.text)}: {reason}")

    def tiles(self, word: range) -> bytes:
        return bytes(self.board[word.start : word.stop : word.step])

    def put(self, tile: int, row: int, column: int) -> None:
        if not (0 <= row < self.rules.layout.rows and 0 <= column < self.columns):
            raise self.illegal(f"{square_name(row, column)} is off the board")
        if old := self.old[square := row * self.columns + column]:
            if tile and (tile ^ old) & ~BLANKED:
                held = self.codec.plain(bytes([old]))
                raise self.illegal(f"{square_name(row, column)} already holds {held}")
        elif not tile:
            raise self.illegal(f"{square_name(row, column)} has no tile to play through")
        elif self.rules.layout.squares[row][column] == BRICK:
            raise self.illegal(f"{square_name(row, column)} takes no tile")
        else:
            self.new[square] = self.board[square] = tile

    def run(self, square: int, across: bool) -> range:
        """The unbroken line of tiles through a square."""
        column, board = square % self.columns, self.board
        if across:
            step, low, high = 1, square - column, square - column + self.columns
        else:
            step, low, high = self.columns, 0, len(board)
        first = last = square
        while first - step >= low and board[first - step]:
            first -= step
        while last + step < high and board[last + step]:
            last += step
        return range(first, last + 1, step)

    def check_connection(self, words: list[range]) -> None:
        row, column = self.rules.layout.start
        if self.old.count(0) < len(self.old):
            if not any(self.old[square] for word in words for square in word):
                raise self.illegal("it touches no tile on the board")
        elif row * self.columns + column not in self.new:
            raise self.illegal(f"the first play must cover {square_name(row, column)}")
        elif not words:
            raise self.illegal("the first play needs two tiles or more")

    def check_exchange(self, move: move_text.Written) -> None:
        if move.hidden:
            raise unnamed_tiles(self.text)
        check_exchange(self.text, len(move.tiles), self.raw.board, self.rules)

    def leave(self, used: bytes) -> bytes:
        if len(used) > RACK_SIZE:
            raise self.illegal(f"it uses {len(used)} tiles; a rack holds {RACK_SIZE}")
        rack, held = self.raw.racks[0], _available(self.raw, self.rules)
        if lacking := without(used, held):
            source = f"the rack {self.codec.exact(rack)}" if rack else "the rest of the tile set"
            hint = " (lower case means a blank)" if 0 in lacking else ""
            raise self.illegal(f"{source} lacks {self.codec.exact(lacking)}{hint}")
        return without(rack, used)

    def score(self, word: range) -> int:
        points, kinds = self.rules.tiles.points, "".join(self.rules.layout.squares)
        total, word_premium = 0, 1
        for square in word:
            kind = kinds[square] if square in self.new else "."
            total += points[_RACK_TILES[self.board[square]]] * PREMIUMS[kind][0]
            word_premium *= PREMIUMS[kind][1]
        return total * word_premium


class _StandingTurn(_Turn):
    def __init__(self, text: str, raw: RawPosition, rules: Rules) -> None:
        super().__init__(text, raw, rules)
        self.faults: list[str] = []

    def check_connection(self, words: list[range]) -> None:
        try:
            super().check_connection(words)
        except IllegalMoveError as error:
            if not words:
                raise
            self.faults.append(str(error))

    def check_exchange(self, move: move_text.Written) -> None:
        """Records have exchanges that their rules allowed, whatever these say."""

    def leave(self, used: bytes) -> bytes:
        return super().leave(used) if len(used) > RACK_SIZE else b""
