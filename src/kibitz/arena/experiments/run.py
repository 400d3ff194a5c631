"""One command's run: its game, players and seed, and the matches that it plays and stores."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from kibitz.arena.players import catalogue, specs
from kibitz.arena.players.bots import USUAL_LIMITS, TimeLimits
from kibitz.arena.players.recipes import Recipe
from kibitz.arena.players.specs import Spec
from kibitz.arena.running.referee import Luck, Pairs, contest_of, game_errors
from kibitz.arena.statistics.pairs import Sprt
from kibitz.arena.statistics.results import Match
from kibitz.arena.statistics.tally import PairRow, Tally
from kibitz.arena.storage.luck import pairs_with_luck
from kibitz.arena.storage.packs import Batches, Pack
from kibitz.arena.storage.store import Store
from kibitz.core.errors import InputError, whole_number
from kibitz.core.tasks.executors import Executor
from kibitz.core.tasks.task import Task
from kibitz.core.versions import fingerprint
from kibitz.fair.seeded import fresh_seed

MOST_GAMES = 10**12


class Lineup:
    """The game and the players that some specs name, checked before anything is stored."""

    def __init__(
        self, game: Spec, players: Sequence[Spec], limits: TimeLimits = USUAL_LIMITS
    ) -> None:
        self.limits = limits
        entries = {
            x.name: catalogue.find(x, limits, is_game=False)
            for x in {x.name: x for x in players}.values()
        }
        played = {entry.game for entry in entries.values() if entry.game}
        game = game._replace(name=game.name or min(played, default=catalogue.USUAL_GAME))
        for entry in entries.values():
            if entry.game not in (None, game.name):
                raise InputError(f"{entry.name} plays {entry.game}, and this game is {game.name}")
        for spec in players:
            specs.values(spec, entries[spec.name].options)
        with game_errors(str(game)):
            self.game, self.contest = catalogue.game_recipe(game, limits)
        contest_of(self.game, self.contest)
        self.entries = entries
        recipes = {name: self.tried(x) for name, x in {str(x): x for x in players}.items()}
        self.players = [recipes[str(spec)] for spec in players]

    def tried(self, spec: Spec) -> Recipe:
        entry = catalogue.try_player(
            spec, self.entries[spec.name], self.game, self.contest, self.limits
        )
        return catalogue.player_recipe(spec, entry, self.game)

    def variant(self, spec: Spec, of: Recipe) -> Recipe:
        """The same code with other options, which is not tried again."""
        entry = self.entries[spec.name]._replace(code=of.code)
        return catalogue.player_recipe(spec, entry, self.game)


@dataclass
class Run:
    lineup: Lineup
    store: Store
    executor: Executor
    task: Task
    notify: Callable[[str], None]

    def begin(self, seed: int | None, *command: object) -> int:
        """The seed. If none is given, an unfinished run of the same command is resumed."""
        import scipy.optimize  # noqa: F401  (now, so that Ctrl-C does not wait for it)

        players = self.lineup.players
        for player in {x.spec: x for x in players}.values():
            if self.store.has_other_versions(player):
                self.notify(
                    f"The database has another version of {player.spec}: other code, data or "
                    f"rules. This one, {player.fingerprint[:8]}, is counted apart."
                )
        self._command = fingerprint(
            [(x.spec, x.fingerprint) for x in players], self.lineup.limits.timeout, command, seed
        )
        self._told: set[str] = set()
        return self.store.seed_for(self._command, fresh_seed()) if seed is None else seed

    def end(self, finished: bool) -> None:
        if finished:
            self.store.finish(self._command)

    def match(
        self,
        a: Recipe,
        b: Recipe,
        pairs: int,
        seed: int,
        *,
        sprt: Sprt | None = None,
        stage: str = "Playing",
        tuning: bool = False,
        adjust_luck: bool = False,
    ) -> Match:
        flipped = is_flipped((a.spec, b.spec), (a.fingerprint, b.fingerprint))
        players = (b, a) if flipped else (a, b)
        match = self.store.match(
            self.lineup.game, self.lineup.limits.timeout, players, seed, tuning
        )
        tally, game = Tally(pairs, sprt, flipped, adjust_luck), self.lineup.game
        luck = Luck(game, (players[0].spec, players[1].spec), seed) if adjust_luck else None
        games = Pairs(game, players, seed, self.lineup.limits, luck)
        job = Batches(games, match, flipped, packed=not (sprt or luck))

        def take(row: PairRow) -> bool:
            return not (luck and row[6] is None) and tally.take(row)

        self._take_stored(tally, match, luck)
        if tally.pairs and not tuning:
            self._once("stored", f"{2 * tally.pairs:,} games of this match were stored already.")
        while not tally.done and not self.task.stop():
            pieces = self.executor.run(job, range(tally.pairs, pairs), self.task.stop)
            with closing(pieces):
                for piece in pieces:
                    if isinstance(piece, Pack):
                        due = tally.pairs + piece.tally.pairs
                        if self.store.add_image(piece.image, piece.tally.pairs):
                            tally.merge(piece.tally)
                    else:
                        due = tally.pairs + len(piece)
                        self.store.add(match, tally.pairs, piece, take)
                    self._report(tally, match, (a, b), stage, pairs, tuning)
                    if tally.done or tally.pairs < due:
                        break
                else:
                    break
            self._take_stored(tally, match, luck)  # another run may have stored some first
        return tally.result((a.spec, b.spec), (a.fingerprint, b.fingerprint), seed, match)

    def _take_stored(self, tally: Tally, match: int, luck: Luck | None) -> None:
        if tally.done:
            return
        rows = (
            pairs_with_luck(self.store, match, tally.pairs, luck, self.executor, self.task)
            if luck
            else self.store.pairs(match, tally.pairs)
        )
        with closing(rows):
            for row in rows:
                tally.take(row)
                if tally.done:
                    break

    def _report(
        self,
        tally: Tally,
        match: int,
        players: Sequence[Recipe],
        stage: str,
        pairs: int,
        tuning: bool,
    ) -> None:
        for side, (number, reason) in tally.first_forfeits.items():
            name = players[side].spec
            where = f"`kibitz arena show {match} {number}` shows it."
            notice = f"{name} forfeited a game; it {reason.rstrip('.')}. {where}"
            self._once("tuning" if tuning else name, notice)
        if not tuning:
            total = 2 * pairs if 2 * pairs < MOST_GAMES else 0
            self.task.progress(stage, 2 * tally.pairs, total)

    def _once(self, topic: str, notice: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            self.notify(notice)


def is_flipped(names: tuple[str, str], fingerprints: tuple[str, str]) -> bool:
    """B against A is the same games as A against B, so both are stored in one order."""
    return (names[1], fingerprints[1]) < (names[0], fingerprints[0])


def pairs_for(games: int | None, notify: Callable[[str], None]) -> int:
    games = whole_number("games", games, 1, MOST_GAMES)
    if games % 2:
        notify(f"Games come in pairs, so there will be {games + 1:,}.")
    return (games + 1) // 2


def derived_seed(seed: int, *purpose: object) -> int:
    return int(fingerprint(hex(seed), *purpose), 16) >> 75  # 53 bits
