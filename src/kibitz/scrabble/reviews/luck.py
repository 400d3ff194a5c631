"""What a player's draws gave, over what they might have.

A draw is valued at the player's next turn, by the best static move there, beside random draws from
the same bag. The opponent's move between cannot depend on the draw, so over fair draws the mean is
0, however rough the valuation. If the opponent's rack is not wholly known, nor is the bag; the
random draws are then weighted against the tiles that opponents tend to keep.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.position.referee import tiles_in_use
from kibitz.scrabble.position.state import Ply
from kibitz.scrabble.reviews.results import Luck
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import from_counts, without
from kibitz.scrabble.simulation.wins import Floats, WinModel, chances, logistic
from kibitz.words.alphabet import codec

_SCORE, _EQUITY, _PLACED, _TILES = range(4)  # a draw's row, as in kernels/evaluation/draws.py
_OTHER_DRAWS = 24
_RECORDED = 0.75  # of a side's racks
_NO_TILE, _NO_SUCH_TILE = -1, 64
_USUAL_LEAVE = 3  # tiles
_ENDGAME_ERROR = 20  # points
_WORST_LEAVE = -60  # static equity prices a forced pass far lower


class _Draw(NamedTuple):
    following: Ply  # the turn at which it is held
    leave: bytes
    drawn: bytes
    pool: bytes
    hidden: int  # how many of those the opponent was holding


def is_recorded(plies: Sequence[Ply], seat: int) -> bool:
    """A play that uses every tile shows its rack anyway, and only lucky racks do that."""
    own = [x for x in plies if x.event.seat == seat and len(x.used or b"") < x.before.sizes[seat]]
    return bool(own) and sum(x.has_rack for x in own) >= _RECORDED * len(own)


def luck_of(
    plies: Sequence[Ply], seat: int, engine: Engine, model: WinModel, seed: int
) -> tuple[Luck, dict[int | None, float]]:
    """The totals; and by turn, the luck in win chance of the draw before it."""
    draws, backend = list(_draws(plies, seat)), backend_of(engine)
    rows = np.full((len(draws), 1 + _OTHER_DRAWS, _TILES + RACK_SIZE), _NO_TILE, np.int32)
    with backend.workspace() as workspace:
        stream = backend.kernels.Stream(seed_key(seed))
        kernel = backend.kernels.Draws(workspace.search, table_of(engine), stream)
        for (ply, leave, drawn, pool, _), out in zip(draws, rows, strict=True):
            rack, number = leave + drawn, ply.event.turn
            kernel.compare(
                ply.before.board,
                rack,
                len(leave),
                bytearray(pool),
                ply.before.bag,
                number,
                out.ravel().data,
            )
    counted = 0, codec(engine.rules.tiles.alphabet).codes.get("S", _NO_SUCH_TILE)
    counts = [(rows[..., _TILES:] == tile).sum(axis=2) for tile in counted]
    values = np.stack([*_worth(draws, rows, model), *counts], axis=2)
    expected, keeping = np.empty((len(draws), 4)), _keeping(engine)
    for each, others, tiles, row in zip(
        draws, values[:, 1:], rows[:, 1:, _TILES:], expected, strict=True
    ):
        unseen = np.bincount(list(each.pool), minlength=len(keeping))
        in_the_bag = 1 - np.minimum(each.hidden * keeping / (keeping @ unseen), 0.95)
        weights = in_the_bag[tiles[:, : len(each.drawn)]].prod(axis=1)
        row[:2] = weights @ others[:, :2] / weights.sum()
        row[2:] = len(each.drawn) * (unseen * in_the_bag)[list(counted)] / (unseen @ in_the_bag)
    excess, scatter = values[:, 0] - expected, values - values.mean(axis=1, keepdims=True)
    covariance = np.einsum("dsi,dsj->ij", scatter, scatter) / _OTHER_DRAWS
    covariance[:2, :2] *= 1 + 1 / _OTHER_DRAWS  # these expectations are themselves sampled
    blanks, esses = (int(x[:, 0].sum()) for x in counts)
    by_turn = dict(zip((x.following.event.turn for x in draws), excess[:, 0].tolist(), strict=True))
    return Luck(
        len(draws), blanks, esses, excess.sum(axis=0).tolist(), covariance.tolist()
    ), by_turn


@lru_cache(maxsize=8)
def _keeping(engine: Engine) -> Floats:
    """By tile: how much likelier than chance an opponent is to be keeping one, as in self-play."""
    weights, table = np.ones(_NO_SUCH_TILE + 1), table_of(engine)
    for tile, points in enumerate(engine.rules.tiles.points):
        prized = table.value(bytes([tile])) > 5 * POINT
        weights[tile] = 0.66 if points >= 4 else 1.63 if prized else 1
    weights[0] = 1.36
    return weights


def _worth(draws: list[_Draw], rows: NDArray[np.int32], model: WinModel) -> tuple[Floats, Floats]:
    """Each rack's chance of winning, and its equity."""
    states = [(x.following.before, x.following.event.seat) for x in draws]
    facts = [(x.scores[seat] - x.scores[1 - seat], x.bag, x.sizes[seat]) for x, seat in states]
    spread, bag, held = np.array(facts, int).reshape(-1, 3).T[..., None]
    score, placed = rows[..., _SCORE], rows[..., _PLACED]
    leave = np.maximum(rows[..., _EQUITY] / POINT - score, _WORST_LEAVE)
    going_on = chances(
        model, spread + score, np.maximum(bag + held - placed, 1), False, leave, None
    )
    lead = spread + score + leave
    ending = np.where(placed == held, (1 + np.sign(lead)) / 2, logistic(lead / _ENDGAME_ERROR))
    return np.where(bag, going_on, ending), (score + leave).astype(float)


def _draws(plies: Sequence[Ply], seat: int) -> Iterator[_Draw]:
    """Those whose tiles the record shows. The bag is known as far as the opponent's rack is."""
    mine = [n for n, ply in enumerate(plies) if ply.event.seat == seat]
    every_tile = from_counts(plies[0].before.rules.tiles.counts)
    for earlier, later in zip([-1, *mine], mine, strict=False):
        leave = out_of_the_bag = b""
        if earlier >= 0:
            ply = plies[earlier]
            if ply.used is None or not ply.has_rack or ply.withdrawn:
                continue
            leave = without(ply.rack, ply.used)
            out_of_the_bag = tiles_in_use(ply.before.board) + ply.rack
        hidden = 0
        if later > earlier + 1:
            shown = (reply := plies[earlier + 1]).rack
            out_of_the_bag += shown
            hidden = max(reply.before.sizes[1 - seat] - len(shown), 0) if shown else _USUAL_LEAVE
        rack, pool = plies[later].rack, without(every_tile, out_of_the_bag)
        drawn = without(rack, leave)
        possible = len(leave + drawn) == len(rack) and not without(drawn, pool)
        if plies[later].has_rack and drawn and possible:
            yield _Draw(plies[later], leave, drawn, pool, hidden)
