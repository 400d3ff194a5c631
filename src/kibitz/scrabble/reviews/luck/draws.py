"""A recorded game as a series of draws, each taken when its owner comes to move.

The opponent's move between cannot depend on the draw. So if the opponent's last rack is known, the
draw is a fair one from the tiles that are left, and its luck averages 0 however it is valued.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kibitz.scrabble.position.referee import tiles_in_use
from kibitz.scrabble.position.state import Ply, State
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import from_counts, without

_RECORDED = 0.75  # of a side's racks
_USUAL_LEAVE = 3  # tiles


class Undrawn(NamedTuple):
    """A game between two turns, before either side has replaced its tiles. Pairs are by seat."""

    state: State
    seat: int  # on turn
    kept: tuple[bytes, bytes]  # as far as the record shows
    returned: tuple[bytes, bytes]  # by an exchange, and so in neither draw
    score: int  # of the last move
    pool: bytes  # every other tile that is off the board
    hidden: int  # about how many of those the opponent is keeping
    drawn: bytes | None  # by the seat on turn, if the record shows it

    @property
    def due(self) -> int:
        return min(RACK_SIZE - len(self.kept[self.seat]), len(self.pool))

    @property
    def lead(self) -> int:
        return self.state.scores[0] - self.state.scores[1]


def is_recorded(plies: Sequence[Ply], seat: int) -> bool:
    """A play that uses every tile shows its rack anyway, and only lucky racks do that."""
    own = [x for x in plies if x.event.seat == seat and len(x.used or b"") < x.before.sizes[seat]]
    return bool(own) and sum(x.has_rack for x in own) >= _RECORDED * len(own)


def before_each_turn(plies: Sequence[Ply], end: State) -> Iterator[Undrawn | None]:
    """And after the last. None where the game is over, or the set lacks the record's tiles."""
    latest: list[Ply | None] = [None, None]
    for ply in plies:
        yield _undrawn(ply.before, ply.event.seat, latest, ply.rack if ply.has_rack else None)
        latest[ply.event.seat] = ply
    yield _undrawn(end, end.mover, latest, None)


def holding(game: Undrawn, rack: bytes) -> Undrawn | None:
    """The same game once the mover has a whole rack, wherever that came from."""
    other = 1 - game.seat
    kept, returned = [rack, rack], [b"", b""]
    kept[other], returned[other] = game.kept[other], game.returned[other]
    pool = _pool(game.state, b"".join([*kept, *returned]))
    if pool is None:
        return None
    return game._replace(
        kept=(kept[0], kept[1]), returned=(returned[0], returned[1]), pool=pool, drawn=b""
    )


def _undrawn(
    state: State, seat: int, latest: Sequence[Ply | None], rack: bytes | None
) -> Undrawn | None:
    kept, returned = zip(*map(_kept_and_returned, latest), strict=True)
    pool = _pool(state, b"".join(kept + returned))
    if pool is None or state.is_played_out:
        return None
    own, reply, hidden, score = latest[seat], latest[1 - seat], 0, 0
    if reply:
        hidden = reply.before.sizes[1 - seat] - len(reply.rack) if reply.rack else _USUAL_LEAVE
        score = 0 if reply.withdrawn else reply.event.score
    game = Undrawn(state, seat, kept, returned, score, pool, max(hidden, 0), None)
    if rack is None or (own and (own.used is None or not own.has_rack)):
        return game
    drawn = without(rack, kept[seat])
    fits = len(drawn) == game.due == len(rack) - len(kept[seat]) and not without(drawn, pool)
    return game._replace(drawn=drawn) if fits else game


def _kept_and_returned(ply: Ply | None) -> tuple[bytes, bytes]:
    """An exchange whose tiles were not recorded is taken to be of them all."""
    if ply is None:
        return b"", b""
    used = b"" if ply.withdrawn else ply.rack if ply.used is None else ply.used
    return without(ply.rack, used), used if ply.event.kind == "exchange" else b""


def _pool(state: State, held: bytes) -> bytes | None:
    every_tile, taken = from_counts(state.rules.tiles.counts), tiles_in_use(state.board) + held
    pool = without(every_tile, taken)
    return pool if len(pool) + len(taken) == len(every_tile) else None
