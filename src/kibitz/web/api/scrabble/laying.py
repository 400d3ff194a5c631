"""Between the tiles that a page lays on squares, and moves as text."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import Field

from kibitz.core.errors import quoted
from kibitz.scrabble import IllegalMoveError, MoveSyntaxError, Position, Rules
from kibitz.scrabble.formats import cgp, move_text
from kibitz.scrabble.position.position import checked_position, raw_of
from kibitz.scrabble.rules.layout import LARGEST_SIDE, square_name
from kibitz.web.api.forms import Short
from kibitz.words.alphabet import BLANKED, codec

Laid = tuple[int, int, str]  # a row and a column, from 0, and a tile; a blank is in lower case
Index = Annotated[int, Field(ge=0, lt=LARGEST_SIDE)]
Tiles = Annotated[list[tuple[Index, Index, Short]], Field(min_length=1, max_length=500)]
Attempt = Annotated[Short | Tiles, Field(description="A move; or rows, columns and tiles")]


def names_of(tiles: bytes, rules: Rules) -> list[str]:
    plain = codec(rules.tiles.alphabet).plain
    return [plain(bytes([tile])) for tile in tiles]


def tiles_of(rack: str, rules: Rules) -> list[str]:
    return names_of(codec(rules.tiles.alphabet).loose_tiles(rack, "the rack"), rules)


def laid_by(move: str, rules: Rules) -> list[Laid]:
    start, tiles, through, _ = move_text.read(move, codec(rules.tiles.alphabet))
    squares = zip(start.squares(len(tiles)), names_of(tiles, rules), strict=True) if start else ()
    return [(*square, tile) for n, (square, tile) in enumerate(squares) if n not in through]


def move_for(attempt: str | Sequence[Laid], position: Position) -> str:
    """A typed word in lower case means tiles, unless the rack is known to have blanks for it."""
    if not isinstance(attempt, str):
        return _in_line(_codes(attempt, position.rules), position)
    letters = codec(position.rules.tiles.alphabet)
    start, tiles, through, _ = move_text.read(attempt, letters)
    new = [tile for n, tile in enumerate(tiles) if n not in through]
    if start and all(x & BLANKED for x in new) and len(new) > position.rack.count("?"):
        word = bytes(0 if n in through else x & ~BLANKED for n, x in enumerate(tiles))
        return f"{start} {letters.exact(word).replace('?', '.')}"
    return attempt


def placed(position: Position, attempt: str | Sequence[Laid]) -> Position:
    """With tiles put on the board outside any turn. They do not come from the rack."""
    if isinstance(attempt, str):
        text = attempt
        if not (attempt := laid_by(move_for(text, position), position.rules)):
            raise MoveSyntaxError(f"{quoted(text)} puts down no tile")
    board = bytearray(raw_of(position).board)
    for square, tile in _codes(attempt, position.rules).items():
        if (old := board[index := _index(square, position.rules)]) and (old ^ tile) & ~BLANKED:
            held = position.board[square[0]][square[1]]
            raise IllegalMoveError(f"{square_name(*square)} already holds {held}")
        board[index] = old or tile
    return _with_board(position, board)


def lifted(position: Position, squares: Iterable[tuple[int, int]]) -> Position:
    board = bytearray(raw_of(position).board)
    for square in squares:
        board[_index(square, position.rules)] = 0
    return _with_board(position, board)


def with_scores(position: Position, scores: tuple[int, int]) -> Position:
    return checked_position(raw_of(position)._replace(scores=scores), position.rules)


def _with_board(position: Position, board: bytearray) -> Position:
    raw = raw_of(position)
    operations = cgp.joined(cgp.persistent_operations(raw.operations))
    return checked_position(raw._replace(board=bytes(board), operations=operations), position.rules)


def _index(square: tuple[int, int], rules: Rules) -> int:
    row, column = square
    if not (0 <= row < rules.layout.rows and 0 <= column < rules.layout.columns):
        raise IllegalMoveError(f"{square_name(row, column)} is off the board")
    return row * rules.layout.columns + column


def _codes(laid: Sequence[Laid], rules: Rules) -> dict[tuple[int, int], int]:
    letters, found = codec(rules.tiles.alphabet), {}
    for row, column, tile in laid:
        match list(letters.scan(f"[{tile}]")):
            case [int(code)]:
                found[row, column] = code
            case _:
                raise MoveSyntaxError(letters.no_letter(tile, square_name(row, column)))
    return found


def _in_line(tiles: dict[tuple[int, int], int], position: Position) -> str:
    """The referee adds any tiles that lie before and after these."""
    rows, columns = map(set, zip(*tiles, strict=True))
    if len(rows) > 1 and len(columns) > 1:
        raise IllegalMoveError("the tiles are not in one line")
    start = move_text.Start(*min(tiles), across=len(rows) == 1)
    squares = start.squares(max(max(x) - min(x) for x in (rows, columns)) + 1)
    board = raw_of(position).board
    if any(not board[_index(x, position.rules)] and x not in tiles for x in squares):
        raise IllegalMoveError("there is a gap between the tiles")
    word = codec(position.rules.tiles.alphabet).exact(bytes(tiles.get(x, 0) for x in squares))
    return f"{start} {word.replace('?', '.')}"
