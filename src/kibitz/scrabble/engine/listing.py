"""Rank the moves of positions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from kibitz.core.errors import InputError, whole_number
from kibitz.core.tasks.parallel import in_order
from kibitz.scrabble.engine.backend import Backend
from kibitz.scrabble.position.knowledge import rack_size
from kibitz.scrabble.position.move import Moves
from kibitz.scrabble.position.position import Position, raw_of
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.words.word_tables import LONGEST_WORD

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable

_ALL = 1 << 62
_UNKNOWN = b"\xff"  # in a task, a tile of the rack that is not known


class Order(NamedTuple):
    """What to find, as the kernel takes it."""

    wanted: int
    by_equity: bool
    counted: bool


def checked_order(top: int | None, by: str, count: bool) -> Order:
    if by not in ("equity", "score"):
        raise InputError(f"moves are ranked by 'equity' or 'score', not {by!r}")
    wanted = _ALL if top is None else min(whole_number("top", top, 1), _ALL)
    return Order(wanted, by == "equity", bool(count) or top is None)


def list_moves(
    backend: Backend, leaves: "LeaveTable", positions: Sequence[Position], order: Order
) -> list[Moves]:
    with backend.workspace() as workspace:
        lister = backend.kernels.Lister(workspace.search, leaves, *order)
        answers = lister.answer(b"".join(map(task_for, positions)))
    return [
        Moves(records, placements if order.counted else None, raw_of(position), position.rules)
        for position, (placements, records) in zip(positions, answers, strict=True)
    ]


def list_on_threads(
    backend: Backend, leaves: "LeaveTable", position: Position, order: Order, threads: int
) -> Moves:
    """Threads share out the lines to find the spaces, then the word lengths to fill them."""
    threads = min(threads, LONGEST_WORD)
    shares, task = range(threads), task_for(position)
    lengths = [sum(1 << n for n in range(x, LONGEST_WORD + 1, threads)) for x in shares]
    with backend.workspace() as workspace:
        spaces, search = workspace.spaces, workspace.search
        searches = [search, *(backend.kernels.Search(spaces) for _ in shares[1:])]
        listers = [backend.kernels.Lister(each, leaves, *order) for each in searches]
        listers[0].load(task)
        list(in_order(lambda x: spaces.find(x, threads), shares, threads))
        list(in_order(lambda x: listers[x].fill(task, lengths[x]), shares, threads))
        [(placements, records)] = listers[0].merge(searches[1:])
    return Moves(records, placements if order.counted else None, raw_of(position), position.rules)


def task_for(position: Position) -> bytes:
    """The rack's size, seven places for its tiles, and the board, as a `Lister` takes them."""
    raw = raw_of(position)
    rack, filler = raw.racks[0], _UNKNOWN if "racksize" in raw.operations else b" "
    if filler == _UNKNOWN and len(rack) >= rack_size(raw, position.rules):
        filler = b" "
    return b"%c%s%s" % (len(rack), rack.ljust(RACK_SIZE, filler), raw.board)
