"""A game's luck of the draw, for the arena to subtract from its result.

A draw's luck is the chance of winning with the tiles that came, less the mean chance over the tiles
that might have. It is measured at the moment when its owner must first act on it. Nothing that has
happened until then can depend on the draw, and the real players' later moves play no part. So its
mean is zero whoever plays, and however rough the chances are.
"""

from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.contest import Played
from kibitz.core.errors import InputError
from kibitz.core.versions import fingerprint
from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.formats import move_text
from kibitz.scrabble.game.game import Game, decisions
from kibitz.scrabble.position.packed import packed_group
from kibitz.scrabble.position.referee import tiles_off_the_board
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import from_counts, without
from kibitz.scrabble.simulation.wins import Floats, WinModel, chances, logistic
from kibitz.words.alphabet import codec

_DRAW_SEAT, _DRAW_LEAD, _DRAW_ROW = 0, 1, 8  # as in kernels/luck/dealt.py
_TERM_ROW = 7  # as in kernels/luck/draw_luck.py
_ENDING_ERROR = 1  # points, by which a real ending may differ from a rollout's


class Effort(NamedTuple):
    samples: int  # rollouts for a draw, in the middle of a level game
    plies: int
    low_bag: int  # with no more tiles in the bag, a rollout goes on to the end


BRISK = Effort(12, 1, 0)
THOROUGH = Effort(96, 3, 14)  # for games that take seconds


class Draws(NamedTuple):
    """Those of one game that were left to chance."""

    boards: NDArray[np.uint8]
    rows: NDArray[np.int64]


def draws_in(game: Game, first: int) -> Draws:
    """The draws that came to light from move number `first` on, under any regulations."""
    boards, rows, latest = [], [], None
    kept, returned = [b"", b""], [b"", b""]
    for number, (state, rack) in enumerate(decisions(game)):
        if state.last and state.last is not latest:
            latest = _, event, used, withdrawn = state.last
            assert used is not None
            kept[event.seat] = latest.rack if withdrawn else without(latest.rack, used)
            returned[event.seat] = used if event.kind == "exchange" else b""
        seat, groups = state.mover, [*kept, *returned]
        drawn = without(rack, kept[seat])
        pool = tiles_off_the_board(state.board, state.rules) - sum(map(len, groups))
        if number >= first and 0 < len(drawn) < pool:
            boards.append(list(state.board))
            lead = state.scores[0] - state.scores[1]
            rows.append([seat, lead, state.scoreless, *map(packed_group, [drawn, *groups])])
        kept[seat], returned[seat] = rack, b""
    return Draws(np.array(boards, np.uint8), np.array(rows, np.int64))


def plain_draws(engine: Engine, seed: int, stream: int, played: Played) -> Draws | None:
    """`draws_in`, far sooner, for a whole game under the plain regulations. None if the moves are
    not all plays, exchanges and passes that lead to its scores."""
    backend, letters = backend_of(engine), codec(engine.rules.tiles.alphabet)
    lines, moves = played.moves.splitlines(), array("i")
    try:
        for start, tiles, _, _ in (move_text.read(line, letters) for line in lines):
            moves.extend([*(start or (0, 0, -1)), len(tiles), *tiles])
    except InputError:
        return None
    layout = engine.rules.layout
    boards = np.empty((len(lines) + 1, layout.rows * layout.columns), np.uint8)
    rows = np.empty((len(lines) + 1, _DRAW_ROW), np.int64)
    with backend.workspace() as workspace:
        replay = backend.kernels.Replay(workspace.search, new_bag(backend, seed))
        count, *scores = replay.record(stream, moves, boards.ravel().data, rows.ravel().data)
    if count < 0 or tuple(scores) != played.scores:
        return None
    return Draws(boards[:count], rows[:count])


def luck_of(
    draws: Draws, engine: Engine, model: WinModel, effort: Effort, seed: int, stream: int
) -> Floats:
    """Of each draw, in seat 0's chance of winning.

    Both games of a pair get the same random draws, so that where they are alike their luck cancels.
    """
    if not len(draws.rows):
        return np.zeros(0)
    backend, samples = backend_of(engine), _samples(draws, engine, model, effort)
    key = seed_key(int(fingerprint("luck", hex(seed), stream), 16))
    terms = np.empty((2 * samples.sum(), _TERM_ROW), np.int32)
    with backend.workspace() as workspace:
        tiles = from_counts(engine.rules.tiles.counts)
        kernel = backend.kernels.DrawLuck(
            workspace.search, table_of(engine), backend.kernels.Stream(key), tiles
        )
        given = (x.ravel().data for x in (*draws, samples))
        count = kernel.compare(*given, effort.plies, effort.low_bag, terms.ravel().data)
    draw, share, *ends = terms[:count].T
    values = _chances(model, *ends)
    return np.bincount(draw, values / share, len(draws.rows)).astype(float)


def _chances(model: WinModel, *ends: NDArray[np.int32]) -> Floats:
    """Seat 0's, where rollouts end. Any estimate is unbiased here; a better one saves games."""
    on_turn, lead, unseen, leave, other_leave = ends
    going_on = chances(
        model, lead, np.maximum(unseen, 1), on_turn == 0, leave / POINT, other_leave / POINT
    )
    return np.where(unseen, going_on, logistic(lead / _ENDING_ERROR))


def _samples(draws: Draws, engine: Engine, model: WinModel, effort: Effort) -> NDArray[np.int32]:
    """Most go to close games and to the last draws, by what was known before each draw."""
    unseen = sum(engine.rules.tiles.counts) - np.count_nonzero(draws.boards, axis=1) - RACK_SIZE
    chance = chances(model, draws.rows[:, _DRAW_LEAD], unseen, draws.rows[:, _DRAW_SEAT] == 0, 0, 0)
    stakes = np.sqrt(4 * chance * (1 - chance)) * np.where(unseen < 2 * RACK_SIZE, 1.5, 1)
    counts = np.ceil(effort.samples * stakes).clip(1).astype(np.int32)
    return np.append(counts, counts[-1])
