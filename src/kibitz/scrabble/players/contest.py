"""The `Contest` that the arena finds under the name "scrabble"."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from kibitz.core.chances import share_of
from kibitz.core.contest import File, Options, Played, Player
from kibitz.core.errors import InputError, whole_number
from kibitz.core.io import tables
from kibitz.fair import SeededSource, Source
from kibitz.scrabble.engine import leaves as leave_tables
from kibitz.scrabble.engine.engine import Engine, Engines, assemble, backend_of
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.engine.stand_ins import needs_learning
from kibitz.scrabble.engine.usual_leaves import has_shipped, own_leaves, trained_file, usual_leaves
from kibitz.scrabble.game.game import Game, decisions
from kibitz.scrabble.game.setting_copies import setting_files
from kibitz.scrabble.players.bots import BOTS
from kibitz.scrabble.players.custom import Custom
from kibitz.scrabble.players.static import Greedy, Quick, Static
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.scrabble.rules.rules import enough_for_a_game
from kibitz.scrabble.rules.setting import UserChoices, resolve
from kibitz.words import sources
from kibitz.words.alphabet import codec

if TYPE_CHECKING:
    from kibitz.scrabble.engine.network import Network
    from kibitz.scrabble.simulation.valuation import Valuation
    from kibitz.scrabble.simulation.wins import WinModel

_MOST_DEALS = 1000
_STAND_IN, _USUAL_WINS = "stand-in.leaves", "usual.wins"
_SEARCHERS = ("scrabble:champion", "magpie:")
_CHOICES = ("lexicon", "tiles", "layout", "bingo_bonus", "exchange_limit")


class Scrabble:
    """Two-player Scrabble."""

    players: ClassVar[dict[str, type]] = BOTS | {"custom": Custom}

    def __init__(
        self,
        lexicon: str | None = None,
        tiles: str | None = None,
        layout: str = "standard",
        leaves: Path | None = None,
        bingo_bonus: int = 50,
        exchange_limit: int | None = None,
        regulations: str = "standard",
        challenge: str | None = None,
        going_out: str | None = None,
        clock: float | None = None,
        increment: float | None = None,
        overtime: float | None = None,
        win_model: Path | None = None,
        network: Path | None = None,
        from_bag: int | None = None,
        within: int | None = None,
        exchange_is_scoreless: bool | None = None,
    ) -> None:
        self._from_bag = from_bag and whole_number("from_bag", from_bag, 0)
        self._within = within and whole_number("within", within, 0)
        changes = {
            "exchange_limit": exchange_limit,
            "challenge": challenge,
            "going_out": going_out,
            "exchange_is_scoreless": exchange_is_scoreless,
            "clock": clock,
            "increment": increment,
            "overtime": 0 if clock is not None and overtime is None else overtime,
        }
        given = {name: value for name, value in changes.items() if value is not None}
        self.regulations = Regulations.load(regulations, **given)
        rules: dict[str, Any] = {"tiles": tiles, "layout": layout, "bingo_bonus": bingo_bonus}
        setting = resolve(UserChoices.from_options(lexicon, leaves, self.regulations, **rules))
        enough_for_a_game(setting.rules)
        self.rules, self.engine = setting.rules, Engines().get(setting)
        self.notes = self.engine.notes
        if leaves and leaves.name == _STAND_IN:
            self.notes.append(
                "This word list has no leave values, so others stand in; "
                "`kibitz scrabble train` learns them."
            )
        self.engine_with = lru_cache(maxsize=8)(partial(_engine_with, self.engine))
        self.given_wins, self._given_network = win_model, network
        if win_model and win_model.suffix.lower() == ".evaluation":
            raise InputError(f"{win_model.name} is a network, so give it as network=FILE")
        if win_model:
            self.wins  # noqa: B018
        if network:
            self.network  # noqa: B018

    @cached_property
    def wins(self) -> "WinModel":
        from kibitz.scrabble.simulation.wins import model_for

        model, notes = model_for(self.engine, self.given_wins)
        self.notes += notes
        return model

    @cached_property
    def network(self) -> "Network":
        from kibitz.scrabble.engine.network import network_for

        return network_for(self.engine, self._given_network)

    @cached_property
    def valuation(self) -> "Valuation":
        """A win model that the user named ends the rollouts, in place of the network."""
        from kibitz.scrabble.engine.network import for_chances
        from kibitz.scrabble.simulation.valuation import Valuation, suits

        if self.given_wins and self.given_wins.name != _USUAL_WINS:
            return Valuation(self.wins)
        if self._given_network:
            return Valuation(self.wins, for_chances(self.network, self.rules))
        return Valuation(self.wins, self.network if suits(self.network, self.engine) else None)

    @classmethod
    def pin(cls, options: Options) -> Options:
        """Kept lists and trained leaves differ from one machine to the next, so they are sent."""
        pinned = {**options, "lexicon": sources.ENABLE, **setting_files(options)}
        if not Regulations.load(options.get("regulations", "standard")).exchange_is_scoreless:
            pinned.setdefault("exchange_is_scoreless", False)  # older Polish matches lack it
        chosen = {name: options.get(name) for name in _CHOICES}
        engine = Engines().get(resolve(UserChoices.from_options(**chosen, learn=False)))
        lexicon, tiles = engine.lexicon, engine.rules.tiles
        if own_leaves(lexicon, tiles) or not has_shipped(lexicon, tiles):
            pinned = _learned_values(engine, options) | pinned
        return pinned

    def start(self, source: Source) -> Game:
        """With `from_bag`, static play brings the game that far, and `within` so many points."""
        if self._from_bag is None:
            return Game(self.engine, self.regulations, source=source)
        for _ in range(_MOST_DEALS):
            game = Game(self.engine, self.regulations, source=source)
            while not game.over and game.bag_size > self._from_bag:
                game.play(self.engine.best(game.view().position))
            lead = abs(game.scores[0] - game.scores[1])
            if not game.over and (self._within is None or lead <= self._within):
                return game
        raise InputError(f"none of {_MOST_DEALS:,} games suited from_bag and within")

    def play_many(
        self, first: Player, second: Player, seed: int, streams: range
    ) -> list[Played] | None:
        """The same games as `start` would give, played inside one kernel call.

        The thread's CPU time is shared among the moves by how long each took.
        """
        seats: list[Any] = [first, second]
        simple = all(type(x) in (Static, Greedy, Quick) for x in seats)
        if not (self._is_plain and simple):
            return None
        backend, began = backend_of(self.engine), time.thread_time()
        values = [leave_tables.open_table(backend.kernels, x.engine.leaves) for x in seats]
        with backend.workspace() as workspace:
            table = backend.kernels.RecordedPlay(workspace.search, new_bag(backend, seed), *values)
            for seat, player in enumerate(seats):
                if isinstance(player, Quick):
                    from kibitz.scrabble.engine.appraisal import appraiser_kernel

                    appraiser = appraiser_kernel(player.engine, player.network, workspace)
                    table.use_appraiser(seat, appraiser)
            by_equity = tuple(x.by == "equity" for x in seats)
            games, marked = table.record(streams.start, streams.stop, by_equity)
        nanoseconds = sum(a_time + b_time for _, _, a_time, b_time in games)
        share = (time.thread_time() - began) / max(1, nanoseconds)
        moves = codec(self.rules.tiles.alphabet).unmark(marked).split("\n\t")
        return [
            Played(share_of(a - b), (a, b), (a_time * share, b_time * share), text)
            for (a, b, a_time, b_time), text in zip(games, moves, strict=False)
        ]

    def luck(self, played: Played, seed: int, stream: int, players: Sequence[str]) -> float:
        """Games of players that search are slow, and so worth a closer look."""
        from kibitz.scrabble.players import luck

        draws = luck.plain_draws(self.engine, seed, stream, played) if self._is_plain else None
        if draws is None:
            game = self.start(SeededSource(seed, stream))
            first = len(decisions(game)) - 1
            for line in played.moves.splitlines():
                move, _, seconds = line.partition("\t")
                game.play(move, float(seconds or 0))
            if game.scores != played.scores:
                raise InputError("under these rules the game ends otherwise than it did")
            draws = luck.draws_in(game, first)
        effort = luck.THOROUGH if any(x.startswith(_SEARCHERS) for x in players) else luck.BRISK
        return float(luck.luck_of(draws, self.engine, self.wins, effort, seed, stream).sum())

    @cached_property
    def _is_plain(self) -> bool:
        """Whether the kernels can referee."""
        plain = replace(Regulations(), exchange_limit=self.regulations.exchange_limit)
        return self.regulations == plain and self._from_bag is None


def _engine_with(engine: Engine, path: Path | None, weight: float) -> Engine:
    if path is None and weight == 1:
        return engine
    leaves = engine.leaves if path is None else leave_tables.Leaves(path, engine.rules.tiles)
    return assemble(engine.lexicon, engine.rules, leave_tables.scaled(leaves, weight))


def _learned_values(engine: Engine, options: Options) -> dict[str, File]:
    """Those that the options do not name. Any learning is done here, so that no worker does it."""
    from kibitz.scrabble.engine.network import trained_network_file

    lexicon, rules, found = engine.lexicon, engine.rules, {}
    if "leaves" not in options:
        values, notes = usual_leaves(lexicon, rules)
        name = _STAND_IN if notes and not needs_learning(lexicon, rules.tiles) else "usual.leaves"
        chunks = tables.serialise(leave_tables.FORMAT, leave_tables.tables_of(values))
        found["leaves"] = File(name, b"".join(chunks))
    trained = None if has_shipped(lexicon, rules.tiles) else trained_file(lexicon, rules, ".wins")
    if "win_model" not in options and trained:
        found["win_model"] = File(_USUAL_WINS, File.read(trained, "a win model").content)
    if "network" not in options and (path := trained_network_file(engine)):
        found["network"] = File("usual.evaluation", File.read(path, "a network").content)
    return found
