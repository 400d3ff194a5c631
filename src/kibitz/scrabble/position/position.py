"""A position: the board, the racks and the scores, under some rules."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self

from kibitz.core.errors import quoted
from kibitz.core.native import builds
from kibitz.scrabble.errors import PositionError, RulesError
from kibitz.scrabble.formats import cgp, grid
from kibitz.scrabble.formats.cgp import Record
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.rules.drawing import board_html, board_text, html
from kibitz.scrabble.rules.layout import BRICK, LARGEST_SIDE, square_name
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.alphabet import codec


class Position:
    """The mover's view of a game. Immutable, so threads may share one.

    `Position()` is the empty board. `text` is a CGP, or a grid with a row on each line. `rack`
    sets the mover's rack. Without `rules`, a CGP's operations and the board's size decide them;
    with `rules`, only the operations `bb`, `etl` and `mcnz` still count.

    Raises `PositionError`. Words are not checked: a board may hold a phony.
    """

    __slots__ = ("_record", "_rules", "_rules_assumed")

    def __init__(
        self, text: str | None = None, *, rack: str | None = None, rules: Rules | None = None
    ) -> None:
        self._rules, self._record = reader_for(rules).read(text, rack)
        self._rules_assumed = rules is None

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def board(self) -> tuple[tuple[str, ...], ...]:
        """Rows of tiles: "" for an empty square, and lower case for a blank."""
        plain, width = codec(self._rules.tiles.alphabet).plain, self._rules.layout.columns
        cells = tuple(plain(bytes([tile])) if tile else "" for tile in self._record.board)
        return tuple(cells[start : start + width] for start in range(0, len(cells), width))

    @property
    def rack(self) -> str:
        return self._text(self._record.racks[0])

    @property
    def opponent_rack(self) -> str:
        """As much of it as is known."""
        return self._text(self._record.racks[1])

    @property
    def scores(self) -> tuple[int, int]:
        """The mover's, then the opponent's."""
        return self._record.scores

    @property
    def scoreless_turns(self) -> int:
        return self._record.zeros

    @property
    def unseen(self) -> str:
        """The tiles in the bag and on the opponent's rack."""
        return self._text(referee.unseen_tiles(self._record, self._rules))

    @property
    def bag_size(self) -> int:
        return referee.bag_size(self._record, self._rules)

    @property
    def cgp(self) -> str:
        return cgp.write(self._record, self._rules, codec(self._rules.tiles.alphabet))

    def with_rack(self, rack: str) -> Self:
        """The same position, with another rack for the mover."""
        return self._with(_racked(self._record, self._rules, rack))

    def after(self, move: Move | str) -> Self:
        """The opponent's position after a move. Nothing is drawn: the mover holds the leave.

        Raises `MoveSyntaxError` or `IllegalMoveError`.
        """
        _, racks, scores, zeros, operations = self._record
        outcome = referee.judge(str(move), self._record, self._rules)
        return self._with(
            Record(
                outcome.board,
                (racks[1], outcome.leave),
                (scores[1], scores[0] + outcome.score),
                0 if outcome.words else zeros + 1,
                cgp.lasting(operations),
            )
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._record[:4] == other._record[:4] and self._rules == other._rules

    def __hash__(self) -> int:
        return hash(self._record[:4])

    def __repr__(self) -> str:
        return f"Position({self.cgp!r})"

    def __str__(self) -> str:
        board = board_text(self._rules.layout, self._rules.tiles, self._record.board)
        return f"{board}\n{summary(self)}"

    def _repr_html_(self) -> str:
        board = board_html(self._rules.layout, self._rules.tiles, self._record.board)
        return html("position", board, self.rack, self.scores, self.bag_size)

    def _text(self, tiles: bytes) -> str:
        return codec(self._rules.tiles.alphabet).exact(tiles)

    def _with(self, record: Record) -> Self:
        position = type(self).__new__(type(self))
        position._rules, position._record = self._rules, _checked(record, self._rules)
        position._rules_assumed = self._rules_assumed
        return position


# For Kibitz's own packages.


class Reader:
    """Reads positions under `given` arguments for `Rules`, then a CGP's own, then `usual` ones."""

    def __init__(self, given: Mapping[str, Any], usual: Mapping[str, Any]) -> None:
        self._given, self._usual = given, usual
        self._rules = lru_cache(maxsize=256)(self._find_rules)
        self._shared = lru_cache(maxsize=256)(lambda arguments: Rules(**dict(arguments)))

    def position(self, text: str | None, rack: str | None = None) -> Position:
        rules, record = self.read(text, rack)
        return position_of(record, rules)

    def adopt(self, position: Position) -> Position:
        """A position on this reader's board that was made without rules, read under these."""
        usual = self._rules("", 0)
        if position._rules_assumed and position.rules.layout == usual.layout:
            return self.position(position.cgp)
        return position

    def read(self, text: str | None, rack: str | None) -> tuple[Rules, Record]:
        if not isinstance(text, str | None) or not isinstance(rack, str | None):
            raise PositionError(f"a position and a rack are strings, not {text!r} and {rack!r}")
        if text is None:
            rules = self._rules("", 0)
            record = Record(bytes(rules.layout.rows * rules.layout.columns), (b"", b""))
        elif "\n" in text.strip():
            rules = self._rules("", grid.side(text))
            board = grid.read(text, rules.layout, codec(rules.tiles.alphabet))
            held, scores = grid.caption(text) or (None, (0, 0))
            record, rack = Record(board, (b"", b""), scores), held if rack is None else rack
        else:
            bare = rack is not None and len(text.split()) == 1
            fields = cgp.split(f"{text} / 0/0 0" if bare else text)
            rules = self._rules(fields[4], fields[0].count("/") + 1)
            record = cgp.read(fields, rules.layout, codec(rules.tiles.alphabet))
        if rack is not None:
            record = _racked(record, rules, rack)
        return rules, _checked(record, rules)

    def _find_rules(self, operations: str, rows: int) -> Rules:
        arguments: dict[str, Any] = {"layout": "super" if rows == LARGEST_SIDE else "standard"}
        arguments |= self._usual
        arguments |= cgp.rules_named(operations, frozenset(self._given))
        try:
            return self._shared(tuple({**arguments, **self._given}.items()))
        except RulesError as error:
            if not operations:
                raise
            raise PositionError(f"operations {quoted(operations)}: {error}") from None


def position_of(record: Record, rules: Rules) -> Position:
    """The record must be known to be sound."""
    position = Position.__new__(Position)
    position._rules, position._record, position._rules_assumed = rules, record, False
    return position


def checked_position(record: Record, rules: Rules) -> Position:
    return position_of(_checked(record, rules), rules)


def record_of(position: Position) -> Record:
    return position._record


def check_playable(position: Position) -> None:
    if not position.rack:
        raise PositionError("the mover's rack is empty")
    if not position.unseen:
        raise PositionError("no tile is left for the opponent, so the game is over")
    if position.scoreless_turns >= position.rules.scoreless_limit:
        raise PositionError(f"after {position.scoreless_turns} scoreless turns the game is over")


def summary(position: Position) -> str:
    mover, other = position.scores
    rack = position.rack or "unknown"
    return f"Rack {rack}, score {mover} to {other}, {position.bag_size} in the bag"


@lru_cache(maxsize=64)
def reader_for(rules: Rules | None) -> Reader:
    if rules is None:
        return Reader({}, {})
    if not isinstance(rules, Rules):
        raise RulesError(f"expected Rules, such as Rules('french'), not {rules!r}")
    return Reader({"tiles": rules.tiles, "layout": rules.layout}, vars(rules))


def _racked(record: Record, rules: Rules, rack: str) -> Record:
    tiles = cgp.read_rack(rack, codec(rules.tiles.alphabet))
    return record._replace(racks=(tiles, record.racks[1]))


def _checked(record: Record, rules: Rules) -> Record:
    counts = rules.tiles.counts
    racks = b"".join(record.racks)
    if not builds.load("scrabble").set_holds(bytes(counts), record.board, racks):
        used = referee.tiles_in_use(record.board) + racks
        raise _too_many(record, rules, next(x for x in used if used.count(x) > counts[x]))
    if BRICK in (squares := "".join(rules.layout.squares)):
        for index, tile in enumerate(record.board):
            if tile and squares[index] == BRICK:
                square = square_name(*divmod(index, rules.layout.columns))
                raise PositionError(f"{square} takes no tile on this layout")
    return record


def _too_many(record: Record, rules: Rules, tile: int) -> PositionError:
    places = [
        square_name(*divmod(index, rules.layout.columns))
        for index in range(len(record.board))
        if tile in referee.tiles_in_use(record.board[index : index + 1])
    ]
    on_racks = b"".join(record.racks).count(tile)
    where = [f"on {', '.join(places)}"] * bool(places) + [f"{on_racks} on the racks"] * bool(
        on_racks
    )
    name = rules.tiles.alphabet.letters[tile - 1] if tile else "the blank"
    return PositionError(
        f"the position has {len(places) + on_racks} of {name} ({'; '.join(where)}), "
        f"but the tile set {rules.tiles.name} has {rules.tiles.counts[tile]}"
    )
