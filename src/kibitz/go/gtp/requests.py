"""The arguments of the commands that stream an analysis, as Leela Zero and KataGo take them."""

from dataclasses import dataclass, field

from kibitz.core.errors import InputError, quoted
from kibitz.go.board import Board
from kibitz.go.gtp.lines import integer
from kibitz.go.points import PASS, RESIGN, Colour, colour_of, name_of, place_of, rectangle, vertices

_SHOWN = ("ownership", "rootinfo")
# Controllers ask for these in case the engine has them, and do without.
_NOT_KNOWN = (
    "ownershipstdev", "movesownership", "movesownershipstdev", "pvvisits", "pvedgevisits",
    "noresultvalue",
)  # fmt: skip


@dataclass
class Request:
    colour: Colour
    interval: float = 1  # seconds
    most: int = 40  # moves
    shown: set[str] = field(default_factory=set)
    avoid: dict[tuple[Colour, str], int] = field(default_factory=dict)  # as `Player.analyze` has it


def request_of(words: tuple[str, ...], board: Board) -> Request:
    rest, request = [word.lower() for word in words], Request(board.mover)
    if rest and rest[0] in ("b", "w", "black", "white"):
        request.colour = colour_of(rest.pop(0))
    allowed: dict[tuple[Colour, int], set[str]] = {}
    while rest:
        word = rest[0]
        match rest:
            case ["avoid", colour, moves, turns, *rest]:
                _bar(request, colour_of(colour), _moves(moves, board.size), integer(turns, 1))
            case ["allow", colour, moves, turns, *rest]:
                key = colour_of(colour), integer(turns, 1)
                allowed.setdefault(key, set()).update(_moves(moves, board.size))
            case ["minmoves", count, *rest]:  # only moves that were searched have anything to show
                request.most = max(request.most, integer(count, 0))
            case ["maxmoves", count, *rest]:
                request.most = integer(count, 1)
            case [name, "true" | "false" as flag, *rest] if name in _SHOWN + _NOT_KNOWN:
                request.shown |= {name} if flag == "true" else set()
            case ["interval", time, *rest] | [time, *rest] if time[-1].isdigit():
                request.interval = integer(time, 0) / 100
            case _:
                raise InputError(f"syntax error: an analysis does not take {quoted(word)} here")
    for (player, until), named in allowed.items():
        _bar(request, player, {*vertices(board.size), PASS} - named, until)
    return request


def _bar(request: Request, colour: Colour, moves: set[str], turns: int) -> None:
    for move in moves:
        request.avoid[colour, move] = max(turns, request.avoid.get((colour, move), 0))


def _moves(text: str, size: int) -> set[str]:
    """Points, passes and rectangles such as A1:C3, with commas between them."""
    found = set[str]()
    for part in set(text.split(",")) - {"", RESIGN}:
        corners = [place_of(corner, size) for corner in part.split(":", 1)]
        places = [at for at in corners if at is not None]
        found.update(rectangle(places, size) if places == corners else [name_of(part, size)])
    return found
