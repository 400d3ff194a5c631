"""The engine: a word list, rules and leave values, ready to answer."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from kibitz.core.errors import expect, whole_number
from kibitz.core.io.files import PathLike
from kibitz.core.tasks.executors import Threads
from kibitz.core.tasks.parallel import batches, in_order, thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.backend import Backend, Techniques
from kibitz.scrabble.engine.leaves import Leaves, open_table, pairing, rules_key, tables_of
from kibitz.scrabble.engine.listing import Order, checked_order, list_moves, list_on_threads
from kibitz.scrabble.engine.self_play import MOST_GAMES, Autoplay, totals
from kibitz.scrabble.engine.usual_leaves import usual_leaves
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.knowledge import rack_notes
from kibitz.scrabble.position.move import Move, Moves, Scoring, with_notes
from kibitz.scrabble.position.position import Position, assumed_text, position_of, raw_of
from kibitz.scrabble.position.reader import Reader
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.setting import Setting, UserChoices, Words
from kibitz.words import sources
from kibitz.words.alphabet import codec
from kibitz.words.lexicon import Lexicon, holds, length_for, open_source

if TYPE_CHECKING:
    from kibitz.scrabble.engine.turns.records import Turns
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable

_POSITIONS_PER_CALL = 128
_COUNTS_PER_CALL = 32  # of every play
_LISTINGS_PER_CALL = 8  # which may take megabytes each


class Engine:
    """Finds and scores moves. It never changes, so threads may share one.

    `lexicon` is a `Lexicon`, a list's name or a file; by default, the user's usual list. `rules`
    are the standard ones by default, with the tiles that the list was kept with. `leaves` are by
    default the list's own. A list that needs them learns them here, once, and tells `progress`.

    A position is a `Position` or a CGP string. What it says of its word list and its rules counts,
    but for what was given here. One that was made with `rules` is answered under those, as is one
    on another board.
    """

    def __init__(
        self,
        lexicon: Lexicon | PathLike | None = None,
        rules: Rules | None = None,
        leaves: Leaves | PathLike | None = None,
        *,
        progress: Progress = silent,
    ) -> None:
        choices = UserChoices.from_options(lexicon, leaves).with_rules(rules)
        self._build(choices, rules, progress, Techniques())

    @property
    def lexicon(self) -> Lexicon:
        return self._lexicon

    @property
    def rules(self) -> Rules:
        return self._backend.rules

    @property
    def leaves(self) -> Leaves:
        return self._leaves

    @property
    def notes(self) -> list[str]:
        """What a user should be told: entries skipped in a word file, and stand-in leaves."""
        return list(self._notes)

    def moves(
        self,
        position: Position | str,
        top: int | None = 10,
        *,
        by: Literal["equity", "score"] = "equity",
        count: bool = False,
        threads: int = 1,
    ) -> Moves:
        """The `top` best moves, or with None all of them, exchanges and the pass included.

        `count` sets the result's `plays` even for a short list, and costs as much as a long one.
        `threads` split this one position, which measures slower; `batch` uses them well.
        """
        order, (engine, position) = (
            checked_order(top, by, count),
            self._engine_and_position(position),
        )
        backend, table = engine._backend, engine._table
        if threads == 1:
            [found] = list_moves(backend, table, [position], order)
        else:
            found = list_on_threads(backend, table, position, order, thread_count(threads))
        return with_notes(found, engine._notes_on(position))

    def best(self, position: Position | str) -> Move:
        """The move of highest equity."""
        return self.moves(position, 1)[0]

    def batch(
        self,
        positions: Iterable[Position | str],
        top: int | None = 10,
        *,
        by: Literal["equity", "score"] = "equity",
        count: bool = False,
        threads: int | None = None,
    ) -> Iterator[Moves]:
        """`moves` for each position, in order, on every core by default."""
        order = checked_order(top, by, count)
        size = _COUNTS_PER_CALL if order.counted else _POSITIONS_PER_CALL
        groups = in_order(
            lambda group: self._answer(group, order),
            batches(positions, _LISTINGS_PER_CALL if top is None else size),
            thread_count(threads),
        )
        return chain.from_iterable(groups)

    def score(self, position: Position | str, move: Move | str) -> Scoring:
        """Raises `MoveSyntaxError` or `IllegalMoveError`. A phony is no error: see `invalid`."""
        engine, position = self._engine_and_position(position)
        outcome = referee.judge(str(move), raw_of(position), position.rules)
        plain = codec(position.rules.tiles.alphabet).plain
        invalid = [word for word in outcome.words if not holds(engine._lexicon, word)]
        return Scoring(outcome.score, tuple(map(plain, outcome.words)), tuple(map(plain, invalid)))

    def autoplay(
        self,
        games: int,
        *,
        seed: int | None = None,
        threads: int | None = None,
        output: PathLike | None = None,
        progress: Progress = silent,
    ) -> Autoplay:
        """Play whole games of best static play. A seed repeats them on any number of threads.

        `output` is an `.npz` file to write their turns to.
        """
        return play_out(self, games, seed, Task(thread_count(threads), progress), output)

    def turns(
        self, games: int, *, batch: int = 4096, seed: int | None = None, threads: int | None = None
    ) -> Iterator["Turns"]:
        """The turns of `autoplay`'s games, as arrays by name with `batch` rows each.

        The last batch may have fewer. Games are played only as batches are taken.
        """
        from kibitz.scrabble.engine.turns.games import TurnSource

        source = TurnSource(self._backend, self._table, games, seed)
        return source.batches(whole_number("batch", batch, 1), thread_count(threads))

    def train(
        self,
        games: int,
        *,
        seed: int | None = None,
        threads: int | None = None,
        checkpoint: PathLike | None = None,
        progress: Progress = silent,
    ) -> Leaves:
        """Learn leave values from nothing. A run goes on from its `checkpoint`, up to `games`."""
        from kibitz.scrabble.training.leaves import Training

        path = None if checkpoint is None else Path(checkpoint)
        training = Training(self._backend, self._lexicon, seed, path)
        return training.run(games, Threads(threads), Task(progress=progress))

    def __repr__(self) -> str:
        names = (self._lexicon, self.rules.tiles, self.rules.layout, self._leaves)
        return "<Engine: words {}, tiles {}, layout {}, leaves {}>".format(*(x.name for x in names))

    def __reduce__(self) -> tuple[object, ...]:
        """What it was made from. Another process finds the tables in the cache."""
        choices = self._reader.choices
        if choices.leaves is not None:  # as they were read, whatever becomes of their file
            choices = replace(choices, leaves=self._leaves)
        return _engine_for, (choices, self.rules, silent, self._techniques)

    def _build(
        self, choices: UserChoices, rules: Rules | None, progress: Progress, techniques: Techniques
    ) -> None:
        self._reader, self._techniques, self._progress = Reader(choices), techniques, progress
        self._setting, self._others = self._reader.setting("", 0), Engines(techniques)
        words, leaves, rules = self._setting.words, choices.leaves, rules or self._setting.rules
        tiles, self._notes = rules.tiles, []
        side = max(rules.layout.rows, rules.layout.columns)
        if isinstance(words, Lexicon):
            self._lexicon = words
            if words.max_length < side:
                self._notes.append(f"The board has room for longer words than {words.name} holds.")
        else:
            self._lexicon = open_source(words, tiles.alphabet, length_for(side), progress)
            self._notes += words.notices(self._lexicon.notes)
        if leaves is None:
            leaves, notes = usual_leaves(self._lexicon, rules, progress, learn=choices.learn)
            self._notes += notes
        self._leaves = leaves if isinstance(leaves, Leaves) else Leaves(leaves, tiles)
        for part, other in ("lexicon", self._lexicon), ("leaves", self._leaves.tiles):
            if other.alphabet != tiles.alphabet:
                raise RulesError(f"the {part} and the tiles {tiles.name} have different alphabets")
        self._backend = Backend(self._lexicon, rules, techniques)
        self._table = open_table(self._backend.kernels, self._leaves)

    def _engine_and_position(self, position: Position | str | None) -> tuple["Engine", Position]:
        if not isinstance(position, Position):
            setting, raw = self._reader.read(position)
            position = position_of(raw, setting.rules)
        elif self._has(position.rules) and "lex" not in raw_of(position).operations:
            return self, position
        elif (text := assumed_text(position)) and position.rules.layout == self.rules.layout:
            setting, raw = self._reader.read(*text)
            position = position_of(raw, setting.rules)
        else:
            setting = setting_of(self, position)
        return engine_in(self, setting), position

    def _notes_on(self, position: Position) -> tuple[str, ...]:
        raw = raw_of(position)
        notes = setting_of(self, position).notes if raw.operations else ()
        if 0 < len(raw.racks[0]) < RACK_SIZE:
            notes += rack_notes(raw, position.rules)
        return notes

    def _has(self, rules: Rules) -> bool:
        return rules is self._backend.rules or rules == self._backend.rules

    def _answer(self, positions: list[Position | str], order: Order) -> list[Moves]:
        answers: list[Moves] = []
        for engine, pairs in groupby(map(self._engine_and_position, positions), itemgetter(0)):
            own = [position for _, position in pairs]
            found = list_moves(engine._backend, engine._table, own, order)
            answers += map(with_notes, found, map(engine._notes_on, own))
        return answers


# For Kibitz's own commands, benchmarks and tests.


class Engines:
    """An engine for each setting, made when it is first needed."""

    def __init__(self, techniques: Techniques = Techniques()) -> None:  # noqa: B008
        self._techniques = techniques
        self._made: dict[tuple[object, ...], Engine] = {}
        self._latest: tuple[Setting, Engine] | None = None  # as rules are slow to hash

    def made(self, setting: Setting) -> Engine | None:
        if (latest := self._latest) and latest[0] is setting:
            return latest[1]
        if engine := self._made.get(_key(setting)):
            self._latest = setting, engine
        return engine

    def get(self, setting: Setting, progress: Progress = silent) -> Engine:
        if not (engine := self.made(setting)):
            choices = replace(setting.choices, words=setting.words, regulations=None)
            choices = choices.with_rules(setting.rules)
            engine = _engine_for(choices, setting.rules, progress, self._techniques)
            self._made[_key(setting)] = engine
        return engine


def _key(setting: Setting) -> tuple[object, ...]:
    words = setting.words
    return words if isinstance(words, Lexicon) else (words.name, words.digest), setting.rules


def assemble(
    words: Words,
    rules: Rules | None = None,
    leaves: Leaves | PathLike | None = None,
    progress: Progress = silent,
    techniques: Techniques = Techniques(),  # noqa: B008
    *,
    learn: bool = True,
) -> Engine:
    choices = UserChoices(words, leaves=leaves, learn=learn).with_rules(rules)
    return _engine_for(choices, rules, progress, techniques)


def engine_for_choices(choices: UserChoices, progress: Progress = silent) -> Engine:
    """As `Engine` makes one: where nothing was chosen, what a position says counts."""
    return _engine_for(choices, None, progress, Techniques())


def _engine_for(
    choices: UserChoices, rules: Rules | None, progress: Progress, techniques: Techniques
) -> Engine:
    engine = Engine.__new__(Engine)
    engine._build(choices, rules, progress, techniques)
    return engine


def engine_and_position(engine: Engine, position: Position | str | None) -> tuple[Engine, Position]:
    """A position as an engine reads it, and the engine for its setting. None is the empty board."""
    return _checked(engine)._engine_and_position(position)


def engine_or_usual(engine: Engine | None) -> Engine:
    return Engine() if engine is None else _checked(engine)


def _checked(engine: Engine) -> Engine:
    expect("the engine", engine, Engine, "an Engine, such as Engine('enable')")
    return engine


def engine_key(engine: Engine) -> tuple[object, ...]:
    """All that its moves depend on, for results that are cached."""
    tiles, leaves = engine.rules.tiles, hashlib.sha256(tables_of(engine.leaves).arrays["values"])
    words = pairing(engine.lexicon, tiles)
    return words, sorted(tiles.vowels), rules_key(engine.rules), leaves.hexdigest()


def setting_of(engine: Engine, position: Position) -> Setting:
    """That in which an engine answers a position, under the position's own rules."""
    stated = cgp.joined(cgp.persistent_operations(raw_of(position).operations))
    return engine._reader.setting_under(position.rules, stated)


def choices_of(engine: Engine) -> UserChoices:
    return engine._reader.choices


def engine_in(engine: Engine, setting: Setting) -> Engine:
    """The engine itself, or its like for another setting."""
    same_words = setting.words.name == engine._setting.words.name
    if same_words and engine._has(setting.rules):
        return engine
    return engine._others.get(setting, engine._progress)


def backend_of(engine: Engine) -> Backend:
    return engine._backend


def table_of(engine: Engine) -> "LeaveTable":
    return engine._table


def source_of(engine: Engine) -> sources.Source | None:
    words = engine._setting.words
    return words if isinstance(words, sources.Source) else None


def play_out(
    engine: Engine, games: int, seed: int | None, task: Task, path: PathLike | None = None
) -> Autoplay:
    """`Engine.autoplay`, which may write the turns to a file. If the task is stopped, the totals
    and the file are of the games so far."""
    if path is not None:
        from kibitz.scrabble.engine.turns.games import TurnSource

        source = TurnSource(engine._backend, engine._table, games, seed)
        return source.save(path, engine.lexicon.name, task)
    games = whole_number("games", games, 1, MOST_GAMES)
    seed = fresh_seed() if seed is None else seed
    return totals(engine._backend, engine.leaves, games, seed, task)
