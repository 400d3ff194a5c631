"""Each of a player's draws, beside others from the same bag to the same tiles kept.

The real draw is one of the rows. If the bag was fair it is as likely to be any of them, so its rank
among them is exactly uniform, however few they are.

Blanks and S's are judged by the whole game instead. Draw by draw, a bag that gave them to the
opponent would look fair, since none would be left for the player to miss.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.versions import fingerprint
from kibitz.scrabble.engine.engine import Engine, backend_of
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.record import GameRecord, plies_of
from kibitz.scrabble.position.referee import tiles_in_use
from kibitz.scrabble.reviews.luck.draws import Undrawn, before_each_turn, is_recorded
from kibitz.scrabble.reviews.luck.ledger import in_the_bag
from kibitz.scrabble.reviews.luck.values import equities
from kibitz.scrabble.rules.odds import vowel_codes
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import from_counts, without
from kibitz.scrabble.simulation.racks import tile_rows
from kibitz.scrabble.simulation.wins import Floats
from kibitz.words.alphabet import codec
from kibitz.words.lexicon import words_of

ROWS = 256  # an even number, so that exactly half are poor
FLOOD = 5  # vowels
COLUMNS = "points", "bingos", "floods"


class Redrawn(NamedTuple):
    """Row 0 is what came."""

    values: Floats  # by row, and then by `COLUMNS`
    is_poor: NDArray[np.bool_] | None  # in the worse half by points; None if all are the same draw
    is_exact: bool  # whether the record shows what the opponent was keeping out of the bag


class Share(NamedTuple):
    """Each has blanks, S's and other tiles."""

    offered: tuple[int, int, int]  # the game's tiles; one that was exchanged counts again
    drawn: tuple[int, int, int]  # by the player


def share_of(record: GameRecord, seat: int) -> Share:
    tiles, plies = record.rules.tiles, plies_of(record)
    ess = codec(tiles.alphabet).codes.get("S")

    def counted(some: bytes, unknown: int = 0) -> tuple[int, int, int]:
        blanks, esses = some.count(0), some.count(ess) if ess else 0
        return blanks, esses, len(some) - blanks - esses + unknown

    offered = without(from_counts(tiles.counts), tiles_in_use(tree.state_at(record.root).board))
    exchanges = [x for x in plies if x.event.kind == "exchange"]
    offered += b"".join(x.used or b"" for x in exchanges)
    unknown = sum(int(x.event.move.strip("-")) for x in exchanges if x.used is None)
    drawn = b"".join(x.drawn or b"" for x in real_draws(record, seat))
    return Share(counted(offered, unknown), counted(drawn))


def real_draws(record: GameRecord, seat: int) -> list[Undrawn]:
    """None, if the racks are known only where a play showed them: those are the lucky ones."""
    plies = plies_of(record)
    if not is_recorded(plies, seat):
        return []
    games = before_each_turn(plies, tree.state_at(record.end))
    return [game for game in games if game and game.seat == seat and game.drawn]


def redrawn(record: GameRecord, seat: int, engine: Engine) -> Iterator[Redrawn]:
    """The same game always gets the same rows."""
    random = tile_rows.generator(int(fingerprint([(x.rack, x.move) for x in record.events]), 16))
    vowels = vowel_codes(engine.rules.tiles)

    @cache
    def is_bingo(rack: bytes) -> bool:
        return len(rack) == RACK_SIZE and bool(words_of(engine.lexicon, RACK_SIZE, rack))

    with backend_of(engine).workspace() as workspace:
        for game in real_draws(record, seat):
            pool = np.frombuffer(game.pool, np.uint8)
            # The tiles whose exponential times come first are a fair draw, at these weights.
            times = random.exponential(size=(ROWS, len(pool))) / in_the_bag(game, engine)[pool]
            draws = pool[times.argsort(axis=1)[:, : game.due]]
            draws[0] = list(game.drawn or b"")
            draws.sort(axis=1)
            racks = np.hstack([tile_rows.repeated(game.kept[seat], ROWS), draws]).astype(np.uint8)
            points = equities(engine, workspace, game, draws)
            values = [
                points,
                np.array([is_bingo(rack.tobytes()) for rack in racks]),
                np.isin(racks, vowels).sum(axis=1) >= FLOOD,
            ]
            ranks = np.lexsort((random.random(ROWS), points)).argsort()
            is_poor = ranks < ROWS // 2 if (draws != draws[0]).any() else None
            yield Redrawn(np.column_stack(values), is_poor, not game.hidden)
