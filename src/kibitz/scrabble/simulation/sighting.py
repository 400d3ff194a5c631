"""The opponent's last move, and the board that it was made on."""

import re
from typing import NamedTuple

from kibitz.core.errors import quoted
from kibitz.scrabble.errors import IllegalMoveError, PositionError
from kibitz.scrabble.formats import cgp, move_text
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.position import Position, position_of, record_of
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.words.alphabet import BLANKED, codec

_BY_COUNT = re.compile(r"-([0-9]{1,3})")


class Sighting(NamedTuple):
    position: Position  # the viewer's, after the move
    text: str
    board: bytes  # these two before it
    bag: int
    score: int
    spent: bytes  # as far as they were seen
    kept: int
    exchange: bool

    @property
    def hidden(self) -> bool:
        return len(self.spent) + self.kept < RACK_SIZE

    @property
    def thrown_back(self) -> bytes:
        """Tiles that are sure to be in the bag."""
        return self.spent if self.exchange else b""

    @property
    def informative(self) -> bool:
        """A pass may be a lost turn. With no bag, the rack is known."""
        return (0 < self.kept < RACK_SIZE or bool(self.thrown_back)) and self.position.bag_size > 0


def last_move(position: Position) -> str | None:
    """A CGP's `lm`, in the usual notation. A withdrawn phony counts as a pass."""
    if not (text := cgp.operations(record_of(position).operations).get("lm")):
        return None
    kind, dot, rest = text.partition(".")
    if kind.lower() in ("ex", "pass", "phony"):
        return "-" + rest * (kind.lower() == "ex")
    return f"{kind} {rest}" if dot else text


def shown_tiles(position: Position) -> bytes:
    """Those of a phony that `lm` says was withdrawn, and so are still on the opponent's rack."""
    kind, _, play = cgp.operations(record_of(position).operations).get("lm", "").partition(".")
    if kind.lower() != "phony":
        return b""
    board, rules = record_of(position).board, position.rules
    return referee.place(play.replace(".", " ", 1), board, rules)[0].used


def sighting(position: Position, text: str | None) -> Sighting:
    """A play that is not yet on the board is put there."""
    stated = text is not None
    if text is None and (text := last_move(position)) is None:
        raise PositionError("name the opponent's last move, as the position has no `lm`")
    rules, record, text = position.rules, record_of(position), text.strip()
    record = record._replace(racks=(record.racks[0], b""))
    if count := _BY_COUNT.fullmatch(text):
        return _exchange(position, text, b"", int(count[1]))
    start, tiles = move_text.read(text, codec(rules.tiles.alphabet))
    if start is None:
        return _exchange(position, text, tiles, len(tiles))
    before, width = bytearray(record.board), rules.layout.columns
    first, step = start.row * width + start.column, 1 if start.across else width
    squares = {first + n * step: tile for n, tile in enumerate(tiles) if tile}
    lying = [before[x] if 0 <= x < len(before) else 0 for x in squares]
    if on_board := [x & ~BLANKED for x in lying] == [x & ~BLANKED for x in squares.values()]:
        for square in squares:
            before[square] = 0
    elif not stated:
        raise IllegalMoveError(f"move {quoted(text)}: it is not on the board")
    earlier = record._replace(board=bytes(before), racks=(b"", record.racks[0]))
    if on_board:  # the board says which tiles are blanks
        as_lying = iter(lying)
        word = codec(rules.tiles.alphabet).exact(bytes(x and next(as_lying) for x in tiles))
        text = f"{text.split()[0]} {word.replace('?', '.')}"
    outcome = referee.judge(text, earlier, rules)
    if on_board and not _is_whole(earlier.board, position):
        raise IllegalMoveError(
            f"move {quoted(text)}: taking it off leaves tiles apart; "
            "write a dot for each tile that it went through"
        )
    scores = record.scores[0], record.scores[1] + outcome.score * (not on_board)
    after = record._replace(board=outcome.board, scores=scores, zeros=0)
    bag = len(referee.unseen_tiles(after, rules)) + len(outcome.used) - RACK_SIZE
    kept = RACK_SIZE - len(outcome.used)
    return Sighting(
        position_of(after, rules),
        outcome.text,
        earlier.board,
        bag,
        outcome.score,
        outcome.used,
        kept,
        False,
    )


def _exchange(position: Position, text: str, tiles: bytes, count: int) -> Sighting:
    record, rules, bag = record_of(position), position.rules, position.bag_size
    if count > RACK_SIZE:
        raise IllegalMoveError(f"move {quoted(text)}: a rack holds {RACK_SIZE}")
    if count and bag < (needed := max(count, rules.exchange_limit)):
        raise IllegalMoveError(
            f"move {quoted(text)}: this needs {needed} in the bag, which has {bag}"
        )
    if lacking := without(tiles, referee.unseen_tiles(record, rules)):
        names = codec(rules.tiles.alphabet).exact(lacking)
        raise IllegalMoveError(f"move {quoted(text)}: the unseen tiles lack {names}")
    return Sighting(position, text, record.board, bag, 0, tiles, RACK_SIZE - count, True)


def _is_whole(board: bytes, position: Position) -> bool:
    """Whether every tile is joined to the starting square."""
    layout = position.rules.layout
    apart = {divmod(at, layout.columns) for at, tile in enumerate(board) if tile}
    edge = [layout.start]
    while edge:
        row, column = square = edge.pop()
        if square in apart:
            apart.remove(square)
            edge += [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return not apart
