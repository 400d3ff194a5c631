"""CGP, a position on one line: `board racks scores zeros [operations]`.

Other programs skip operations that they do not know, so Kibitz adds some of its own for what the
mover knows and the format cannot say. position/knowledge.py and position/last_move.py read them.
"""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from kibitz.core.errors import quoted
from kibitz.core.native import builds
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.rules.catalogue import LAYOUTS, TILE_SETS
from kibitz.scrabble.rules.layout import Layout, is_super, square_name
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.setting import Stated
from kibitz.words.alphabet import BLANKED, MARK, Codec

_NUMBER = r"([-+]?[0-9]{1,9})"
_SCORES = re.compile(f"{_NUMBER}/{_NUMBER}")
_SETTINGS = {"bb": "bingo_bonus", "etl": "exchange_limit", "mcnz": "scoreless_limit"}
_NAMES = {"ld": ("tiles", TILE_SETS), "bdn": ("layout", LAYOUTS)}
_OF_ONE_TURN = ("lm", "tmr", "oru", "laid", "shown", "returned", "racksize", "passesleft")
_PLAYED_VARIANTS = ("classic", "classic_super")

_TO_RACK = bytes(
    code % BLANKED if code > MARK else 0 if code == ord("?") else 255 for code in range(256)
)


class RawPosition(NamedTuple):
    """A position's content, in codes. Racks are sorted, and the mover comes first."""

    board: bytes  # row by row
    racks: tuple[bytes, bytes]
    scores: tuple[int, int] = (0, 0)
    zeros: int = 0
    operations: str = ""


def split(text: str) -> list[str]:
    """The five fields; the last, the operations, may be empty."""
    fields = text.split(None, 4)
    if len(fields) < 4:
        missing = ("board", "racks", "scores", "count of scoreless turns")[len(fields)]
        raise PositionError(
            f"the position {quoted(text.strip())} has no {missing}; a CGP is "
            "a board, racks, scores and scoreless turns, as in '15/15/.../15 AEINRST/ 0/0 0'"
        )
    return fields if len(fields) == 5 else [*fields, ""]


@lru_cache(maxsize=256)
def operations(text: str) -> dict[str, str]:
    pairs = (operation.split(None, 1) for operation in text.split(";"))
    return {pair[0]: "".join(pair[1:]).strip() for pair in pairs if pair}


def joined(stated: Mapping[str, str]) -> str:
    """The reverse of `operations`."""
    return " ".join(f"{opcode} {operand}".strip() + ";" for opcode, operand in stated.items())


def persistent_operations(text: str) -> dict[str, str]:
    """The operations that still hold after a move."""
    return {x: y for x, y in operations(text).items() if x not in _OF_ONE_TURN}


def of_the_setting(text: str) -> str:
    """Without the operations of one turn, so that the positions of a game share their text."""
    return text and joined(persistent_operations(text))


def stated(text: str, rows: int = 0, chosen: Container[str] = ()) -> Stated:
    """What some operations say of the setting. A name that is overruled need not be known."""
    found: dict[str, Any] = {}
    for opcode, operand in operations(text).items():
        place = f"operation {quoted(f'{opcode} {operand}')}"
        if opcode in _SETTINGS:
            if not re.fullmatch(_NUMBER, operand):
                raise PositionError(f"{place}: expected a whole number")
            found[_SETTINGS[opcode]] = int(operand)
        elif opcode in _NAMES:
            argument, catalogue = _NAMES[opcode]
            if shipped := catalogue.shipped(operand):
                found[argument] = shipped
            elif argument not in chosen:
                raise PositionError(
                    f"{place}: unknown {catalogue.what}; use one of "
                    f"{', '.join(catalogue.names())}, or give its file with --{argument}"
                )
        elif opcode == "var" and operand.lower() not in _PLAYED_VARIANTS:
            raise PositionError(f"{place}: Kibitz plays only the classic game")
    return Stated(operations(text).get("lex") or None, found, operations(text).get("cr"), rows)


def read(fields: list[str], layout: Layout, codec: Codec) -> RawPosition:
    board, racks, scores, zeros, rest = fields
    mover, slash, other = racks.partition("/")
    if not slash or "/" in other:
        raise PositionError(f"racks {quoted(racks)}: expected two, joined by '/'; one may be empty")
    if not (both := _SCORES.fullmatch(scores)):
        raise PositionError(f"scores {quoted(scores)}: expected two whole numbers, joined by '/'")
    if not (zeros.isascii() and zeros.isdigit() and len(zeros) < 10):
        raise PositionError(f"scoreless turns {quoted(zeros)}: expected a whole number, 0 or more")
    return RawPosition(
        _read_board(board, layout, codec),
        (read_rack(mover, codec), read_rack(other, codec)),
        (int(both[1]), int(both[2])),
        int(zeros),
        rest.strip(),
    )


def read_rack(text: str, codec: Codec) -> bytes:
    if not text:
        return b""
    rack = codec.mark(text, loose=True).translate(_TO_RACK)
    if 255 in rack:
        rack = codec.loose_tiles(text, "rack", PositionError)
    if len(rack) > RACK_SIZE:
        raise PositionError(f"rack {quoted(text)}: {len(rack)} tiles; a rack holds {RACK_SIZE}")
    return bytes(sorted(rack))


def write(raw: RawPosition, rules: Rules, codec: Codec) -> str:
    width = rules.layout.columns
    rows = [raw.board[start : start + width] for start in range(0, len(raw.board), width)]
    board = "/".join(map(codec.exact, rows))
    for empty in range(width, 0, -1):
        board = board.replace("?" * empty, str(empty))
    fields = [board, "/".join(map(codec.exact, raw.racks)), "/".join(map(str, raw.scores))]
    return " ".join([*fields, str(raw.zeros), raw.operations]).rstrip()


def with_rules(written: Mapping[str, str], rules: Rules) -> dict[str, str]:
    """Some operations, with those that another reader needs for these rules."""
    found, readers = dict(written), (_usual(None), _usual(rules.tiles))
    for opcode, setting in _SETTINGS.items():
        value = getattr(rules, setting)
        if opcode in found or any(value != getattr(usual, setting) for usual in readers):
            found[opcode] = str(value)
    name = TILE_SETS.shipped(rules.tiles.name)
    if name and (name != "english" or is_super(rules.layout) or "ld" in found):
        found["ld"] = name
    if is_super(rules.layout) or "bdn" in found:
        found["bdn"] = "SuperCrosswordGame" if is_super(rules.layout) else "CrosswordGame"
    return found


_usual = lru_cache(maxsize=16)(Rules)


def _read_board(text: str, layout: Layout, codec: Codec) -> bytes:
    """Where C stands before H without brackets, the rows' length says which is meant."""
    for loose in True, False:
        marked = codec.mark(text, loose=loose)
        if board := builds.load("scrabble").read_board(marked, layout.rows, layout.columns):
            return bytes(board)
    raise _board_fault(text, layout, codec)


def _board_fault(text: str, layout: Layout, codec: Codec) -> PositionError:
    rows = text.split("/")
    if len(rows) != layout.rows:
        return PositionError(f"the board has {len(rows)} rows; the layout has {layout.rows}")
    for row, line in enumerate(rows):
        column = 0
        for number, tiles in re.findall("([1-9][0-9]{0,8})|([^1-9]+)", line):
            column += int(number or 0)
            for token in codec.scan(tiles):
                if isinstance(token, str):
                    square = square_name(row, min(column, layout.columns - 1))
                    return PositionError(
                        codec.no_letter(token, f"board, row {row + 1} at {square}")
                    )
                column += 1
        if column != layout.columns:
            return PositionError(
                f"board, row {row + 1}: {quoted(line)} has {column} squares, not {layout.columns}"
            )
    return PositionError(f"the board {quoted(text)} is malformed")
