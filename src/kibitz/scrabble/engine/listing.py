"""Rank the moves of one position."""

from typing import TYPE_CHECKING, NamedTuple

from kibitz.core.errors import InputError, whole_number
from kibitz.core.parallel import in_order
from kibitz.scrabble.engine.workshop import Workshop
from kibitz.scrabble.position.move import Moves
from kibitz.scrabble.position.position import Position, record_of, unseen_tiles
from kibitz.words.alphabet import codec
from kibitz.words.word_tables import LONGEST_WORD

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.leave_table import LeaveTable

_ALL = 1 << 62
_EVERY_LENGTH = -1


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
    shop: Workshop, leaves: "LeaveTable", position: Position, order: Order, threads: int = 1
) -> Moves:
    """Threads share out the lines to find the spaces, then the word lengths to fill them."""
    record, tiles, bag = record_of(position), shop.rules.tiles, position.bag_size
    other_rack = 0 if bag else sum(map(tiles.points.__getitem__, unseen_tiles(position)))
    task = (record.racks[0], leaves, bag, other_rack, *order)
    board, spaces, search, notation = bench = shop.take()
    board.load(record.board)
    if threads == 1:
        spaces.find(0, 1)
        plays = search.find(*task, _EVERY_LENGTH)
    else:
        shares = range(min(threads, LONGEST_WORD))
        searches = [search, *(shop.kernels.Search(spaces) for _ in shares[1:])]

        def fill(share: int) -> int:
            lengths = sum(1 << n for n in range(share, LONGEST_WORD + 1, len(shares)))
            return searches[share].find(*task, lengths)

        list(in_order(lambda share: spaces.find(share, len(shares)), shares, len(shares)))
        plays = sum(in_order(fill, shares, len(shares)))
        for other in searches[1:]:
            search.absorb(other.found())
    listing = notation.write()
    shop.give_back(bench)
    return Moves(codec(tiles.alphabet).unmark(listing), plays if order.counted else None)
