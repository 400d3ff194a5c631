"""What each draw and each move did to a game's value.

A draw's luck is the value of the best static move with the tiles that came, less its mean over the
tiles that might have. A move's effect is its value less that static move's; in an endgame, less the
finisher's. From turn to turn these telescope, except where the value of a position differs from
the mean of the values that follow it. That difference is the remainder.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.engine.engine import Engine, backend_of, table_of
from kibitz.scrabble.engine.leaves import POINT
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.record import GameRecord, plies_of
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.reviews.luck.draws import Undrawn, before_each_turn, holding, is_recorded
from kibitz.scrabble.reviews.luck.values import LOW_BAG, Valuer
from kibitz.scrabble.reviews.results import NO_CHALLENGE, Chance, Luck, Split, Turn
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.racks import tile_rows
from kibitz.scrabble.simulation.valuation import Valuation
from kibitz.scrabble.simulation.wins import Floats
from kibitz.scrabble.solver.states import MoveMaker
from kibitz.words.alphabet import codec

USUAL_DRAWS = 256  # to compare with each real one, in a level game
_LATE_SHARE = 3  # times as many rollouts, where they go on to the end
_FEWEST_DRAWS = 32
_NO_SUCH_TILE = 64


class Entry(NamedTuple):
    """Of one turn, in its own player's chance of winning. What the record hides is None."""

    luck: float | None
    choice: float | None
    drawn: str
    left: str  # by that draw, if the opponent then had to take them all
    in_endgame: bool


class Ledger(NamedTuple):
    split: Split
    sides: tuple[Luck | None, Luck | None]
    turns: list[Entry]
    notes: list[str]  # on what the record hides


class _Expected(NamedTuple):
    """Over a turn's possible draws: the first player's chance, points, blanks and S's."""

    mean: Floats
    covariance: Floats


def ledger_of(
    record: GameRecord,
    engine: Engine,
    valuation: Valuation,
    seed: int,
    draws: int = USUAL_DRAWS,
    stop: Callable[[], bool] = bool,
) -> Ledger:
    """Once it is stopped, it compares few draws, which is rougher but has no bias."""
    with backend_of(engine).workspace() as workspace:
        valuer = Valuer(engine, valuation, workspace, seed)
        return _Accountant(record, engine, valuer, seed, lambda: 0 if stop() else draws).ledger()


def with_its_draw(turn: Turn, ledger: Ledger) -> Turn:
    entry = ledger.turns[turn.turn - 1]
    return turn if turn.move == NO_CHALLENGE else replace(turn, luck=entry.luck, drawn=entry.drawn)


class _Accountant:
    """Turns are numbered from 0 here, and values are the first player's."""

    def __init__(
        self,
        record: GameRecord,
        engine: Engine,
        valuer: Valuer,
        seed: int,
        draws: Callable[[], int],
    ) -> None:
        self._record, self._plies, self._end = record, plies_of(record), tree.state_at(record.end)
        self._games = list(before_each_turn(self._plies, self._end))
        self._valuer, self._random, self._draws = valuer, tile_rows.generator(seed), draws
        self._maker, self._engine = MoveMaker(record.rules), engine
        self._counted = [0, codec(record.rules.tiles.alphabet).codes.get("S", _NO_SUCH_TILE)]
        self._expectations: dict[int, _Expected] = {}
        self._endgames: dict[int, tuple[float, Play] | None] = {}

    def ledger(self) -> Ledger:
        recorded = [is_recorded(self._plies, seat) for seat in (0, 1)]
        counts, excess, covariance = np.zeros((2, 3), int), np.zeros((2, 4)), np.zeros((2, 4, 4))
        entries, skill, hidden = [], [0.0, 0.0], [list[str](), list[str]()]
        chances = list[Chance](), list[Chance]()
        for number, (ply, game) in enumerate(zip(self._plies, self._games, strict=False)):
            seat, luck, drawn, left = ply.event.seat, None, b"", b""
            own = np.array([1 - 2 * seat, 1, 1, 1])  # turns a value to this player's side
            held, change = self._held_and_change(number)
            if recorded[seat] and game and game.drawn and held:
                drawn, pool = game.drawn, game.pool
                found = np.array([*held, *map(drawn.count, self._counted)])
                counts[seat] += 1, *found[2:].astype(int)
                luck = 0.0
                if len(drawn) < len(pool):
                    expected = self._expected(number, game)
                    excess[seat] += (gain := own * (found - expected.mean))
                    covariance[seat] += np.outer(own, own) * expected.covariance
                    luck, counted = float(gain[0]), map(pool.count, self._counted)
                    chances[seat].append(Chance(number + 1, len(drawn), len(pool), *counted))
                    left = b"" if game.state.bag or game.hidden else without(pool, drawn)
            if not game or (game.drawn is None and game.state.bag):
                hidden[seat].append(str(number + 1))
            skill[seat] += change or 0
            choice = change and float(own[0] * change)
            spell = self._maker.tiles
            entries.append(Entry(luck, choice, spell(drawn), spell(left), not ply.before.bag))
        totals = zip(counts.tolist(), excess.tolist(), covariance.tolist(), chances, strict=True)
        first, second = (
            Luck(draws, blanks, esses, gain, scatter, tuple(each)) if recorded[seat] else None
            for seat, ((draws, blanks, esses), gain, scatter, each) in enumerate(totals)
        )
        split = self._split((skill[0], skill[1]), (float(excess[0, 0]), -float(excess[1, 0])))
        notes = map(_note, self._record.names, recorded, hidden)
        return Ledger(split, (first, second), entries, list(filter(None, notes)))

    def _split(self, skill: tuple[float, float], luck: tuple[float, float]) -> Split:
        opening, result = self._games[0], self._record.result
        start = float(self._expected(0, opening).mean[0]) if opening else 0.5
        if result is None:
            values = map(self._value, range(len(self._plies), 0, -1))
            result = next((x for x in values if x is not None), start)
        return Split(result, start, skill, luck, result - start - sum(skill) - sum(luck))

    def _held_and_change(self, number: int) -> tuple[tuple[float, float] | None, float | None]:
        """The value and the points of the rack that was held, and what the move changed."""
        ply, game = self._plies[number], self._games[number]
        if game and game.drawn is None:
            game = holding(game, ply.rack) if ply.has_rack else None
        if not game:
            return None, None
        if not game.state.bag and not game.drawn:
            return None, self._endgame_change(number)
        real = np.frombuffer(game.drawn or b"", np.uint8)[None]
        wins, points, static = self._valuer.outcomes(game, real)
        value = float(wins[0])
        if not game.state.bag:
            return (value, float(points[0])), self._endgame_change(number)
        after = self._value(number + 1)
        if after is not None and self._was_played(number, static) and self._is_as_scored(number):
            value = after  # the same rollouts serve for both, so their noise cancels
        elif _may_run_low(game):
            repeated = real.repeat(self._rollouts(game), axis=0)
            value = float(self._valuer.outcomes(game, repeated).wins.mean())
        change = None if after is None or ply.used is None else after - value
        return (value, float(points[0])), change

    def _endgame_change(self, number: int) -> float | None:
        """A move can beat the search's, as with a word that the list lacks."""
        best, after = self._endgame(number), self._value(number + 1)
        if best is None or after is None:
            return None
        return 0.0 if self._was_played(number, best[1]) else after - best[0]

    def _value(self, number: int) -> float | None:
        """Just after the turn before this one, when neither side's draw is known."""
        if not (game := self._games[number]):
            ended = number == len(self._plies) and self._end.loser is None
            on_the_board = ended and all(x.kind != "time" for x in self._record.events)
            return self._record.result if on_the_board else None
        if game.state.bag > LOW_BAG:
            return self._valuer.at_a_glance(game)
        if self._plies[number - 1].before.bag:
            return float(self._expected(number, game).mean[0])
        found = self._endgame(number)
        return found[0] if found else None

    def _endgame(self, number: int) -> tuple[float, Play] | None:
        if number not in self._endgames:
            game = self._games[number]
            self._endgames[number] = game and self._valuer.endgame(game.state, game.seat)
        return self._endgames[number]

    def _was_played(self, number: int, play: Play) -> bool:
        ply, following = self._plies[number], self._games[number + 1]
        if not play.is_placement:
            is_same = sorted(play.used) == sorted(ply.used or b"")
            return is_same and ply.event.kind != "play" and ply.used is not None
        after = following.state if following else self._end
        return self._maker.board_after(ply.before.board, play) == after.board

    def _is_as_scored(self, number: int) -> bool:
        """Whether the turn changed the scores only as its move should: no challenge, no error."""
        ply, following = self._plies[number], self._games[number + 1]
        scores = list(ply.before.scores)
        scores[ply.event.seat] += ply.event.computed or 0
        return following is not None and list(following.state.scores) == scores

    def _rollouts(self, game: Undrawn) -> int:
        """By what was known before the draw, so that the number cannot bias its luck."""
        usual = self._draws() * (_LATE_SHARE if _may_run_low(game) else 1)
        return max(math.ceil(usual * self._valuer.stakes(game)), _FEWEST_DRAWS)

    def _expected(self, number: int, game: Undrawn) -> _Expected:
        if number not in self._expectations:
            self._expectations[number] = self._over_draws(game)
        return self._expectations[number]

    def _over_draws(self, game: Undrawn) -> _Expected:
        """Every draw is tried if they are few. One that chance follows is tried at least twice, to
        tell its own variance from what comes after."""
        rollouts, goes_on = self._rollouts(game), bool(game.state.bag) and _may_run_low(game)
        most = rollouts // 2 if goes_on else rollouts
        listed = tile_rows.draws(game.pool, game.due, most)
        draws, ways = listed or (_even_draws(self._random, game.pool, game.due, most), 1)
        repeats = rollouts // len(draws) if goes_on else 1
        wins, points, _ = self._valuer.outcomes(game, draws.repeat(repeats, axis=0))
        wins = wins.reshape(-1, repeats)
        counts = [(draws == tile).sum(axis=1) for tile in self._counted]
        values = np.column_stack([wins.mean(axis=1), points[::repeats], *counts])

        unkept = in_the_bag(game, self._engine)
        pool = np.bincount(list(game.pool), minlength=len(unkept))
        weights = ways * unkept[draws].prod(axis=1)
        weights /= weights.sum()
        mean = weights @ values
        covariance = (values - mean).T * weights @ (values - mean)
        if repeats > 1:
            later = weights @ wins.var(axis=1, ddof=1) / repeats
            covariance[0, 0] = max(covariance[0, 0] - later, 0)
        if not listed:
            mean[2:] = game.due * (pool * unkept)[self._counted] / (pool @ unkept)
            covariance[:2, :2] *= 1 + 1 / len(draws)  # the other two means are sampled
        return _Expected(mean, covariance)


def _note(name: str, recorded: bool, hidden: Sequence[str]) -> str | None:
    if not hidden:
        return None
    if not recorded:
        return f"The record shows too few of {name}'s racks to measure their luck."
    turns = f"turn{'s' if len(hidden) > 1 else ''} {', '.join(hidden)}"
    return f"The racks do not show what {name} drew for {turns}, so that luck is left out."


def _may_run_low(game: Undrawn) -> bool:
    """Whether the next move can leave a bag from which rollouts go on to the end."""
    return game.state.bag - RACK_SIZE <= LOW_BAG


def _even_draws(
    random: "np.random.Generator", pool: bytes, size: int, count: int
) -> NDArray[np.uint8]:
    """Each is fair, and together they hold every tile about equally often."""
    each = len(pool) // size
    shuffles = random.permuted(tile_rows.repeated(pool, math.ceil(count / each)), axis=1)
    return shuffles[:, : each * size].reshape(-1, size)[:count]


def in_the_bag(game: Undrawn, engine: Engine) -> Floats:
    """By tile: the chance that one in the pool is not on the opponent's rack. If the opponent's
    leave is hidden, the bag is short of the tiles that are worth keeping."""
    keeping = _keeping(engine)
    kept = game.hidden * keeping / max(float(keeping[list(game.pool)].sum()), 1)
    return 1 - np.minimum(kept, 0.95)


@lru_cache(maxsize=8)
def _keeping(engine: Engine) -> Floats:
    """By tile: how much likelier than chance an opponent is to be keeping one, as in self-play."""
    weights, table = np.ones(_NO_SUCH_TILE + 1), table_of(engine)
    for tile, points in enumerate(engine.rules.tiles.points):
        prized = table.value(bytes([tile])) > 5 * POINT
        weights[tile] = 0.66 if points >= 4 else 1.63 if prized else 1
    weights[0] = 1.36
    return weights
