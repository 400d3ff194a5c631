"""The opponent's last move, and the board that it was made on.

A CGP's `lm` spells out the whole word, and so does not say which tiles were there before. They are
worked out from the board and the score. Where that would go wrong, Kibitz's own operation `laid`
gives the play with its dots.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

from kibitz.core.errors import InputError, quoted
from kibitz.scrabble.errors import IllegalMoveError, PositionError
from kibitz.scrabble.formats import cgp, move_text
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position import referee
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.tiles import without
from kibitz.words.alphabet import BLANKED, codec

IsWord = Callable[[bytes], bool]


class LastMove(NamedTuple):
    after: RawPosition  # the viewer's position, with the move made
    text: str
    display: str
    board: bytes  # before it
    score: int
    spent: bytes  # as far as they were seen
    kept: int
    exchange: bool
    doubt: str | None = None  # for the user, if other tiles may have been the new ones

    @property
    def thrown_back(self) -> bytes:
        """Tiles that are sure to be in the bag."""
        return self.spent if self.exchange else b""


def stated(raw: RawPosition) -> str | None:
    """A position's own last move. A phony that was withdrawn counts as a pass."""
    operations = cgp.operations(raw.operations)
    text = operations.get("laid") or operations.get("lm")
    return "pass" if text and _phony(raw) else text or None


def phony_tiles(raw: RawPosition, rules: Rules) -> bytes:
    """Those of a play that `lm` says was withdrawn, and so are still on the opponent's rack."""
    play = _phony(raw)
    return referee.place(play, raw.board, rules)[0].used if play else b""


def thrown_back(raw: RawPosition, rules: Rules) -> bytes:
    """Those of an exchange that `lm` names, and so are in the bag."""
    if not (text := stated(raw)):
        return b""
    move = move_text.read(text, codec(rules.tiles.alphabet))
    return b"" if move.start else move.tiles


def last_move(raw: RawPosition, rules: Rules, given: str | None, is_word: IsWord) -> LastMove:
    """The move that is `given`, which is put on the board if need be; or else the position's."""
    text = stated(raw) if given is None else given.strip()
    if text is None:
        raise PositionError("name the opponent's last move, as the position has no `lm`")
    raw = raw._replace(racks=(raw.racks[0], b""))
    move = move_text.read(text, codec(rules.tiles.alphabet))
    if move.start is None:
        return _exchange(raw, rules, text, move)
    if (squares := _squares_on_board(move, raw.board, rules)) is None:
        if given is None:
            raise IllegalMoveError(f"move {quoted(text)}: it is not on the board")
        outcome = referee.judge(text, RawPosition(raw.board, (b"", raw.racks[0])), rules)
        scores = raw.scores[0], raw.scores[1] + outcome.score
        after = raw._replace(board=outcome.board, scores=scores, zeros=0)
        return _play(after, raw.board, outcome)
    raw = raw._replace(zeros=0)
    if move.through or (given is None and "laid" in cgp.operations(raw.operations)):
        readings = [_reading(raw, rules, move.start, squares, move.through)]
    else:
        readings = [*islice(_readings(raw, rules, move.start, squares, is_word), 2)]
        readings = readings or [*islice(_readings(raw, rules, move.start, squares, bool), 2)]
    if not readings or not readings[0]:
        raise IllegalMoveError(
            f"move {quoted(text)}: taking it off leaves tiles apart; "
            "write a dot for each tile that it went through"
        )
    found = readings[0]
    # One play is taken to explain the opponent's whole score, or the whole board, if it can.
    is_plain = found.score == raw.scores[1] or not (any(found.board) or raw.scores[0])
    if len(readings) > 1 and not is_plain and (given is None or "." in found.text):
        doubt = "The last move does not say which tiles were there before it; it is taken as"
        return found._replace(doubt=f"{doubt} {found.display}.")
    return found


def spelled_out(raw: RawPosition, rules: Rules) -> dict[str, str]:
    """A position's operations, with `lm` as the CGP specification has it."""
    operations = dict(cgp.operations(raw.operations))
    if not (text := stated(raw)):
        return operations
    letters = codec(rules.tiles.alphabet)
    with suppress(InputError):
        move = move_text.read(text, letters)
        is_exact = move.through or "laid" in operations
        if move.start and is_exact and (squares := _squares_on_board(move, raw.board, rules)):
            operations.pop("lm", None)
            operations.pop("laid", None)
            word = letters.exact(bytes(raw.board[square] for square in squares))
            found = {"lm": f"{move.start}.{word}"}
            exact = _reading(raw, rules, move.start, squares, move.through)
            # It goes without saying only if it is the first reading, whatever the word list.
            firsts = (_readings(raw, rules, move.start, squares, x) for x in (bool, _no_word))
            if exact and any(next(readings, None) != exact for readings in firsts):
                found["laid"] = exact.text.replace(" ", ".")
            return found | operations
    return operations


def _no_word(word: bytes) -> bool:
    return False


def _phony(raw: RawPosition) -> str | None:
    kind, _, play = cgp.operations(raw.operations).get("lm", "").partition(".")
    return play if kind.lower() == "phony" else None


def _play(after: RawPosition, board: bytes, outcome: referee.Outcome) -> LastMove:
    text, display, kept = outcome.text, outcome.display, RACK_SIZE - len(outcome.used)
    return LastMove(after, text, display, board, outcome.score, outcome.used, kept, False)


def _exchange(raw: RawPosition, rules: Rules, text: str, move: move_text.Written) -> LastMove:
    count, letters = move.hidden or len(move.tiles), codec(rules.tiles.alphabet)
    referee.check_exchange(text, count, raw.board, rules)
    if lacking := without(move.tiles, referee.unseen_tiles(raw, rules)):
        raise IllegalMoveError(
            f"move {quoted(text)}: the unseen tiles lack {letters.exact(lacking)}"
        )
    text = f"-{move.hidden or letters.exact(move.tiles)}"
    return LastMove(raw, text, text, raw.board, 0, move.tiles, RACK_SIZE - count, True)


def _squares_on_board(move: move_text.Written, board: bytes, rules: Rules) -> list[int] | None:
    """Where a play's word lies, or None if it is not there. The board says what is a blank."""
    assert move.start
    rows, columns = rules.layout.rows, rules.layout.columns
    squares = []
    for (row, column), tile in zip(move.start.squares(len(move.tiles)), move.tiles, strict=True):
        lying = board[row * columns + column] if 0 <= row < rows and column < columns else 0
        if not lying or (tile and (tile ^ lying) & ~BLANKED):
            return None
        squares.append(row * columns + column)
    return squares


def _readings(
    raw: RawPosition, rules: Rules, start: move_text.Start, squares: list[int], is_word: IsWord
) -> Iterator[LastMove]:
    """The plays that may have made a word, those with the most tiles first."""
    word, scored = bytes(raw.board[x] & ~BLANKED for x in squares), raw.scores != (0, 0)
    for count in range(max(len(word) - RACK_SIZE, 0), len(word)):
        for through in combinations(range(len(word)), count):
            runs = bytes(x if n in through else 0 for n, x in enumerate(word)).split(b"\0")
            if not all(is_word(run) for run in runs if len(run) > 1):
                continue
            found = _reading(raw, rules, start, squares, frozenset(through))
            if not found or (scored and found.score > raw.scores[1]):
                continue
            if all(map(is_word, _split_words(raw.board, found.board, rules, start.across))):
                yield found


def _reading(
    raw: RawPosition,
    rules: Rules,
    start: move_text.Start,
    squares: list[int],
    through: frozenset[int],
) -> LastMove | None:
    """The play, if it went through the tiles at these places; None if it cannot have."""
    before = bytearray(raw.board)
    for place, square in enumerate(squares):
        if place not in through:
            before[square] = 0
    if not _is_whole(before, rules):
        return None
    word = codec(rules.tiles.alphabet).exact(bytes(raw.board[x] for x in squares))
    outcome, faults = referee.place(f"{start} {word}", bytes(before), rules)
    return None if faults else _play(raw, bytes(before), outcome)


def _split_words(after: bytes, before: bytes, rules: Rules, across: bool) -> Iterator[bytes]:
    """What lay beside a play's tiles, in the other direction, before it joined them up."""
    width = rules.layout.columns
    for square in (n for n, tile in enumerate(after) if tile != before[n]):
        row, column = divmod(square, width)
        line, at = (
            (before[column::width], row) if across else (before[row * width :][:width], column)
        )
        for run in line[:at].rpartition(b"\0")[2], line[at + 1 :].partition(b"\0")[0]:
            if len(run) > 1:
                yield bytes(tile & ~BLANKED for tile in run)


def _is_whole(board: bytearray, rules: Rules) -> bool:
    """Whether a game could have left this board: every tile is joined to the starting square."""
    apart = {divmod(at, rules.layout.columns) for at, tile in enumerate(board) if tile}
    is_one_tile, edge = len(apart) == 1, [rules.layout.start]
    while edge:
        row, column = square = edge.pop()
        if square in apart:
            apart.remove(square)
            edge += [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return not apart and not is_one_tile
