"""A position: the board, the racks and the scores, under some rules."""

from typing import Self

from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.formats import cgp, move_text
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position import last_move, reader, referee
from kibitz.scrabble.position.move import Move, Playable
from kibitz.scrabble.position.reader import Reader, checked
from kibitz.scrabble.position.state import state_of
from kibitz.scrabble.position.step import after_turn
from kibitz.scrabble.rules.drawing import board_html, board_text, html
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.words import sources
from kibitz.words.alphabet import codec

_REGULATIONS = Regulations()


class Position:
    """The mover's view of a game. Immutable, so threads may share one.

    `Position()` is the empty board. `text` is a CGP, or a grid with a row on each line. `rack`
    sets the mover's rack. Without `rules`, they are those that the CGP states, or that go with its
    word list or the user's usual one; and an engine may read the position under its own.

    Raises `PositionError`. Words are not checked: a board may hold a phony.
    """

    __slots__ = ("_is_assumed", "_raw", "_rules", "_source")

    def __init__(
        self, text: str | None = None, *, rack: str | None = None, rules: Rules | None = None
    ) -> None:
        try:
            setting, self._raw = reader.usual_reader(rules).read(text, rack)
        except PositionError:
            if rules or sources.default_name() == sources.ENABLE:
                raise
            english = UserChoices(default=sources.named(sources.ENABLE))  # for an English engine
            setting, self._raw = Reader(english).read(text, rack)
        self._rules = setting.rules
        self._is_assumed = rules is None  # and then an engine may read the position again
        self._source: tuple[str | None, str | None] | None = text, rack

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def board(self) -> tuple[tuple[str, ...], ...]:
        """Rows of tiles: "" for an empty square, and lower case for a blank."""
        plain, width = codec(self._rules.tiles.alphabet).plain, self._rules.layout.columns
        cells = tuple(plain(bytes([tile])) if tile else "" for tile in self._raw.board)
        return tuple(cells[start : start + width] for start in range(0, len(cells), width))

    @property
    def rack(self) -> str:
        return self._text(self._raw.racks[0])

    @property
    def opponent_rack(self) -> str:
        """The CGP's second rack. It is not the mover's to see, so no search uses it."""
        return self._text(self._raw.racks[1])

    @property
    def scores(self) -> tuple[int, int]:
        """The mover's, then the opponent's."""
        return self._raw.scores

    @property
    def scoreless_turns(self) -> int:
        return self._raw.zeros

    @property
    def unseen(self) -> str:
        """The tiles in the bag and on the opponent's rack."""
        return self._text(referee.unseen_tiles(self._raw, self._rules))

    @property
    def bag_size(self) -> int:
        return referee.bag_size(self._raw.board, self._rules)

    @property
    def cgp(self) -> str:
        stated = cgp.with_rules(last_move.spelled_out(self._raw, self._rules), self._rules)
        if stated.get("racksize") == str(len(self._raw.racks[0])):
            del stated["racksize"]  # it is kept for `with_rack`, and the rack itself says as much
        return self._written(self._raw._replace(operations=cgp.joined(stated)))

    def with_rack(self, rack: str) -> Self:
        """The same position, with another rack for the mover."""
        return self._with(reader.with_rack(self._raw, self._rules, rack))

    def after(self, move: Move | Playable | str) -> Self:
        """The opponent's position after a move. Nothing is drawn: the mover holds the leave. But
        once the bag is empty, one rack gives the other.

        Raises `MoveSyntaxError` or `IllegalMoveError`.
        """
        outcome = referee.judge(str(move), self._raw, self._rules)
        state = after_turn(state_of(self._raw, self._rules, _REGULATIONS), outcome)
        state = state.with_deduced_racks()
        raw = state.view(1)._replace(racks=state.racks[::-1])
        stated = cgp.operations(raw.operations).items()
        return self._with(
            raw._replace(
                operations=cgp.joined({x: y for x, y in stated if x not in ("lm", "laid")})
            )
        )

    def display(self, move: Move | Playable | str) -> str:
        """A move as people read it, `8D UP(R)OOT` for `8D UP.OOT`."""
        letters, columns = codec(self._rules.tiles.alphabet), self._rules.layout.columns
        return move_text.displayed(str(move), self._raw.board, columns, letters)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._raw[:4] == other._raw[:4] and self._rules == other._rules

    def __hash__(self) -> int:
        return hash(self._raw[:4])

    def __repr__(self) -> str:
        return f"Position({self.cgp!r})"

    def __str__(self) -> str:
        board = board_text(self._rules.layout, self._rules.tiles, self._raw.board)
        return f"{board}\n{summary(self)}"

    def _repr_html_(self) -> str:
        board = board_html(self._rules.layout, self._rules.tiles, self._raw.board)
        return html("position", board, self.rack, self.scores, self.bag_size)

    def _text(self, tiles: bytes) -> str:
        return codec(self._rules.tiles.alphabet).exact(tiles)

    def _written(self, raw: RawPosition) -> str:
        return cgp.write(raw, self._rules, codec(self._rules.tiles.alphabet))

    def _with(self, raw: RawPosition) -> Self:
        position = type(self).__new__(type(self))
        position._rules, position._raw = self._rules, checked(raw, self._rules)
        position._is_assumed, position._source = self._is_assumed, None
        return position


# For Kibitz's own packages.


def position_of(raw: RawPosition, rules: Rules) -> Position:
    """It must be known to be sound."""
    position = Position.__new__(Position)
    position._rules, position._raw = rules, raw
    position._is_assumed, position._source = False, None
    return position


def checked_position(raw: RawPosition, rules: Rules) -> Position:
    return position_of(checked(raw, rules), rules)


def raw_of(position: Position) -> RawPosition:
    return position._raw


def assumed_text(position: Position) -> tuple[str | None, str | None] | None:
    """The text and the rack of a position that was made without rules."""
    if not position._is_assumed:
        return None
    return position._source or (position._written(position._raw), None)


def with_rack_size(position: Position, size: int) -> Position:
    stated = cgp.operations(position._raw.operations) | {"racksize": str(size)}
    return position_of(position._raw._replace(operations=cgp.joined(stated)), position.rules)


def summary(position: Position) -> str:
    mover, other = position.scores
    rack = position.rack or "unknown"
    return f"Rack {rack}, score {mover} to {other}, {position.bag_size} in the bag"
