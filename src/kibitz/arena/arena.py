"""The arena, as a library."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from kibitz.arena.experiments.run import MOST_GAMES, Lineup, Run, pairs_for
from kibitz.arena.players import specs
from kibitz.arena.players.bots import TimeLimits
from kibitz.arena.players.seats import end_idle_bots
from kibitz.arena.players.specs import Spec
from kibitz.arena.running.cluster import executor_for
from kibitz.arena.running.referee import no_luck_in
from kibitz.arena.statistics.pairs import Sprt, check_anchor
from kibitz.arena.statistics.results import Match, Sweep, Tournament, Tuning
from kibitz.arena.storage.store import Store, usual_database
from kibitz.core.errors import FileFormatError, InputError, quoted, suggestion, whole_number
from kibitz.core.io.files import PathLike
from kibitz.core.tasks.failures import MachineFailure, machine_failure
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import seed_key

_FEWEST_TO_TUNE = 100
_NOTHING_LOST = "That game is not counted. The finished ones are kept, and the same command resumes"


def _unheard(notice: str) -> None:
    """The default for `notify`."""


@dataclass(frozen=True)
class Arena:
    """Plays games, and stores them in the database `db`. A call that is repeated resumes.

    `game` is a spec; without a name before its options, it is the players' game. `timeout` is the
    seconds that a move may take, and `load_timeout` those that importing a bot may. `scheduler` is
    a Dask cluster's address. `notify` is given notices. Once `stop()` is true, a call returns what
    it has, with `finished` false.
    """

    db: PathLike | None = None
    game: str = ""
    timeout: float | None = None
    threads: int | None = None
    scheduler: str | None = None
    progress: Progress = silent
    notify: Callable[[str], None] = _unheard
    stop: Callable[[], bool] = bool
    load_timeout: float | None = None

    def match(
        self,
        a: str,
        b: str,
        games: int | None = None,
        *,
        seed: int | None = None,
        sprt: Sequence[float] | None = None,
        adjust_luck: bool = False,
    ) -> Match:
        """With `sprt`, a low and a high Elo, play only until it is known which A is nearer.

        With `adjust_luck`, the result has `adjusted`, and the test goes by that.
        """
        test = None if sprt is None else Sprt.checked(sprt)
        pairs = pairs_for(MOST_GAMES if games is None and test else games, self.notify)
        with self._run([specs.parse(a), specs.parse(b)], seed, adjust_luck) as run:
            first, second = run.lineup.players
            seed = run.begin(seed, "match", pairs, test)
            result = run.match(first, second, pairs, seed, sprt=test, adjust_luck=adjust_luck)
            run.end(result.finished)
        return result

    def tournament(
        self,
        players: Iterable[str],
        games: int,
        *,
        seed: int | None = None,
        anchor: str | None = None,
        anchor_elo: float = 0,
    ) -> Tournament:
        """Every two players play `games`. Without an anchor, the mean rating is 0."""
        from kibitz.arena.experiments.tournament import tournament

        entrants, pairs = list(map(specs.parse, players)), pairs_for(games, self.notify)
        names = _distinct(list(map(str, entrants)), "a tournament", "players")
        if anchor is not None and (anchor := str(specs.parse(anchor))) not in names:
            raise InputError(
                f"the anchor {quoted(anchor)} is not playing{suggestion(anchor, names)}"
            )
        check_anchor(anchor, anchor_elo)
        with self._run(entrants, seed) as run:
            fixed = next((x for x in run.lineup.players if x.spec == anchor), None)
            result = tournament(run, pairs, run.begin(seed, "tournament", pairs), fixed, anchor_elo)
            run.end(result.finished)
        return result

    def sweep(
        self,
        player: str,
        option: str,
        values: Iterable[object],
        games: int,
        *,
        against: str | None = None,
        seed: int | None = None,
    ) -> Sweep:
        """Each value of an option plays `games` against one opponent: by default, `player`."""
        from kibitz.arena.experiments.sweep import sweep

        texts = _distinct(list(map(str, values)), "a sweep", "values")
        pairs = pairs_for(games, self.notify)
        entrants = [specs.parse(player).with_options({option: value}) for value in texts]
        with self._run([*entrants, specs.parse(against or player)], seed) as run:
            result = sweep(run, option, texts, pairs, run.begin(seed, "sweep", pairs))
            run.end(result.finished)
        return result

    def tune(
        self,
        player: str,
        ranges: Mapping[str, Sequence[float]],
        games: int,
        *,
        seed: int | None = None,
    ) -> Tuning:
        """Improve numeric options, each between a low and a high value, in `games` all told."""
        from kibitz.arena.experiments.tuning import tune

        spec = specs.parse(player)
        pairs = pairs_for(whole_number("games", games, _FEWEST_TO_TUNE), self.notify)
        ranges = {name.replace("-", "_"): span for name, span in ranges.items()}
        for name, span in ranges.items():
            if len(span) != 2 or not -math.inf < span[0] < span[1] < math.inf:
                raise InputError(f"the range of {name} needs a low number and a higher one")
        if not ranges:
            raise InputError("name at least one option to tune")
        ends = [
            spec.with_options({x: f"{y[end]:.15g}" for x, y in ranges.items()}) for end in (0, 1)
        ]
        with self._run(ends, seed) as run:
            for name in ranges:
                if run.lineup.entries[spec.name].options[name].kind not in ("int", "float", "any"):
                    raise InputError(f"{name} is not a number, so it cannot be tuned")
            result = tune(run, spec, ranges, pairs, run.begin(seed, "tune", pairs, str(spec)))
            run.end(result.finished)
        return result

    @contextmanager
    def _run(self, players: list[Spec], seed: int | None, luck: bool = False) -> Iterator[Run]:
        for name, seconds in ("timeout", self.timeout), ("load timeout", self.load_timeout):
            if seconds is not None and not 0 < seconds < math.inf:
                raise InputError(f"the {name} must be a number of seconds above 0, not {seconds}")
        seed_key(seed or 0)
        task = Task(thread_count(self.threads), self.progress, stop=self.stop)
        nameless = re.match(r"[\w-]+=", self.game)
        game = specs.parse(f",{self.game}" if nameless else self.game)
        lineup = Lineup(game, players, TimeLimits(self.timeout, self.load_timeout))
        if luck and not hasattr(lineup.contest, "luck"):
            raise InputError(
                f"{no_luck_in(lineup.game.spec)}; play this match without adjusting for luck"
            )
        for notice in getattr(lineup.contest, "notes", ()):
            self.notify(lineup.game.plainly(notice))
        with (
            closing(executor_for(self.threads, self.scheduler, self.notify)) as executor,
            closing(Store(usual_database() if self.db is None else self.db)) as store,
        ):
            try:
                yield Run(lineup, store, executor, task, self.notify)
            except (InputError, MemoryError, OSError, RuntimeError) as error:
                # The store has its own words for a full disk.
                if isinstance(error, FileFormatError) or not (cause := machine_failure(error)):
                    raise
                raise MachineFailure(f"{cause.rstrip('.')}. {_NOTHING_LOST}") from error
            finally:
                end_idle_bots()


def _distinct(names: list[str], what: str, nouns: str) -> list[str]:
    if len(set(names)) < max(2, len(names)):
        raise InputError(f"{what} needs two or more {nouns}, all different")
    return names
