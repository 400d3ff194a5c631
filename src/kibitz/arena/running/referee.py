"""Play the games of a match. Pair n is two games on stream n of the seed, with seats swapped."""

import math
import pickle
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from kibitz.arena.players.bots import BotFailure, OutOfTime, TimeLimits
from kibitz.arena.players.recipes import Recipe
from kibitz.arena.players.scripts import Script
from kibitz.arena.players.seats import Seat, end_idle_bots, seat_for
from kibitz.arena.players.specs import MAGPIE
from kibitz.core.contest import Played, State
from kibitz.core.errors import InputError, printable
from kibitz.core.tasks.executors import Stop, Stopped
from kibitz.core.tasks.failures import MachineFailure, machine_failure
from kibitz.core.tasks.stopwatch import Stopwatch, running_stopwatch
from kibitz.core.versions import fingerprint
from kibitz.fair import SeededSource

_MOST_MOVES = 100_000
_contests: dict[str, Any] = {}  # by fingerprint; the latest only
_contests_lock = threading.Lock()
Pair = tuple[Played, Played]  # A moves first in the one, and B in the other


def contest_of(game: Recipe, made: Any = None) -> Any:
    with _contests_lock:
        if game.fingerprint not in _contests:
            _contests.clear()
            _contests[game.fingerprint] = game.build() if made is None else made
        return _contests[game.fingerprint]


@dataclass(frozen=True)
class Luck:
    """Measures the luck in one match's games. Its time is no player's."""

    game: Recipe
    players: tuple[str, str]  # specs
    seed: int

    def of(self, pair: Pair, number: int, stop: Stop) -> Pair:
        first, second = (self._of_game(x, number, side, stop) for side, x in enumerate(pair))
        return first, second

    def _of_game(self, played: Played, pair: int, side: int, stop: Stop) -> Played:
        if stop():
            raise Stopped
        with game_errors(self.game.spec):
            contest = contest_of(self.game)
            try:
                luck = float(contest.luck(played, self.seed, pair, self.players))
                if not math.isfinite(luck):
                    raise InputError(f"it came to {luck}")
            except InputError as error:
                game = "game {:,} of {} against {}".format(2 * pair + 1 + side, *self.players)
                cause = f"the luck of {game}, seed {self.seed}, cannot be measured: {error}"
                raise InputError(printable(cause)) from None
        return played._replace(luck=luck)


def no_luck_in(spec: str) -> str:
    return f"the game {spec} has no luck of the draw to subtract"


@dataclass(frozen=True)
class StoredLuck:
    """A `Job`, for pairs that were played before. Each comes with its number."""

    luck: Luck
    pairs: Sequence[tuple[int, Pair]]

    def __call__(self, places: range, stop: Stop) -> list[tuple[int, Pair]]:
        return [(n, self.luck.of(x, n, stop)) for n, x in self.pairs[places.start : places.stop]]


@dataclass(frozen=True)
class Pairs:
    """A `Job`."""

    game: Recipe
    players: tuple[Recipe, Recipe]
    seed: int
    limits: TimeLimits
    luck: Luck | None = None

    def __call__(self, numbers: range, stop: Stop) -> list[Pair]:
        pairs = self._play(numbers, stop)
        if self.luck is None:
            return pairs
        return [self.luck.of(x, n, stop) for n, x in zip(numbers, pairs, strict=True)]

    def _play(self, numbers: range, stop: Stop) -> list[Pair]:
        contest = contest_of(self.game)
        with game_errors(self.game.spec):
            if quick := self._all_at_once(contest, numbers):
                return quick
            a, b = self.players
            with running_stopwatch() as stopwatch:
                play = partial(self._game, contest, stop, stopwatch)
                return [(play((a, b), n), play((b, a), n)) for n in numbers]

    @staticmethod
    def clean_up() -> None:
        end_idle_bots()

    def _all_at_once(self, contest: Any, numbers: range) -> list[Pair] | None:
        if not hasattr(contest, "play_many") or any(
            isinstance(x.code, Script) or x.code == MAGPIE for x in self.players
        ):
            return None
        a, b = (recipe.build() for recipe in self.players)
        for player in a, b:
            if hasattr(player, "begin"):
                player.begin(contest, SeededSource(0))
        firsts = contest.play_many(a, b, self.seed, numbers)
        return firsts and list(
            zip(firsts, contest.play_many(b, a, self.seed, numbers), strict=True)
        )

    def _game(
        self, contest: Any, stop: Stop, stopwatch: Stopwatch, players: Sequence[Recipe], number: int
    ) -> Played:
        state: State = contest.start(SeededSource(self.seed, number))
        moves: list[str] = []
        forfeit, mover = None, 0
        with ExitStack() as stack:
            seats = [
                stack.enter_context(closing(seat_for(x, self.game, contest, stop, self.limits)))
                for x in players
            ]
            try:
                for mover, seat in enumerate(seats):
                    # A hash, so that a player's own seed says nothing of the deal.
                    seed = int(fingerprint("player", hex(self.seed), number, mover), 16)
                    seat.begin(seed, self.limits.move)
                while (result := state.result) is None:
                    if stop():
                        raise Stopped
                    if len(moves) == _MOST_MOVES:
                        raise InputError(f"a game has not ended after {_MOST_MOVES:,} moves")
                    mover = state.mover
                    moves.append(self._turn(state, players[mover], seats[mover], stopwatch))
            except (BotFailure, MachineFailure) as failure:
                result, forfeit = float(mover), _forfeit(players[mover], failure)
            cpu = seats[0].cpu, seats[1].cpu
        if result not in (0, 0.5, 1):
            raise InputError(f"a game's result is 0, 0.5 or 1, not {result!r}")
        scores = tuple(map(float, getattr(state, "scores", ()))) or (None, None)
        assert len(scores) == 2, "scores are a pair"
        return Played(float(result), scores, cpu, "\n".join(moves), forfeit)

    def _turn(self, state: State, player: Recipe, seat: Seat, stopwatch: Stopwatch) -> str:
        clock = getattr(state, "time_left", None)
        # The usual limit is there to catch a hang, and is no rule of the game.
        usual = math.inf if player.is_built_in else self.limits.move
        allowed = min((x for x in (clock, self.limits.timeout) if x is not None), default=usual)
        view, began = state.view(), stopwatch.read()
        move = printable(" ".join(seat.choose(view, allowed).split()))
        seconds = round(stopwatch.read() - began, 4)
        if seconds > allowed:
            raise OutOfTime(f"ran out of time: took {seconds:.3g} s of {allowed:.3g}")
        try:
            state.play(move, 0 if clock is None else seconds)
        except ValueError as error:
            raise BotFailure(f"moved illegally: {error}") from None
        return move if clock is None else f"{move}\t{seconds}"


def _forfeit(player: Recipe, failure: Exception) -> str:
    """The reason to store. Raises for a failure that says nothing of the player's strength."""
    if cause := machine_failure(failure):
        raise MachineFailure(f"{player.spec} could not play: {cause}") from None
    reason = printable(str(failure))
    if player.is_built_in and not isinstance(failure, OutOfTime):
        raise MachineFailure(f"Kibitz's own player {player.spec} {reason}") from failure
    return reason


def replay(contest: Any, seed: int, pair: int, moves: str) -> State:
    state: State = contest.start(SeededSource(seed, pair))
    for line in moves.split("\n") if moves else ():
        move, _, seconds = line.partition("\t")
        state.play(move, float(seconds or 0))
    return state


@contextmanager
def game_errors(spec: str) -> Iterator[None]:
    """A fault in a game is neither player's, so it ends the match."""
    try:
        yield
    except (Stopped, InputError):
        raise
    except Exception as error:
        if cause := machine_failure(error):
            raise MachineFailure(cause) from None
        cause = printable(f"{type(error).__name__}: {error}")
        if isinstance(error, pickle.PicklingError):
            cause += "; a view must be fit to pickle"
        raise InputError(f"the game {spec} failed: {cause}") from error
