"""From a command's files and folders to games that are ready for review."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from kibitz.cli import options, output
from kibitz.core.errors import InputError, printable, quoted, suggestion
from kibitz.core.tasks.task import Task
from kibitz.scrabble import Engine, GameRecord, Review, Season
from kibitz.scrabble.engine.engine import Engines, engine_key
from kibitz.scrabble.formats.games import format_named
from kibitz.scrabble.game.record import LARGEST_FILE, read_record, setting_for
from kibitz.scrabble.reviews.cache import kept_or_made
from kibitz.scrabble.reviews.reviewer import Reviewer, limits
from kibitz.scrabble.reviews.season import PlayerSeason, known_as
from kibitz.scrabble.reviews.wording import named_notes
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.scrabble.simulation.valuation import Model, loaded, valuation_for

_NAMES_TRIED = 30


class Ready(NamedTuple):
    file: str
    record: GameRecord
    reviewer: Reviewer
    subject: object  # all that its review depends on, but for the effort


def game_files(paths: Sequence[str]) -> list[str]:
    """A folder's are in the order of their names, with 2 before 10."""

    def order(path: Path) -> list[object]:
        return [
            int(x) if n % 2 else x for n, x in enumerate(re.split("([0-9]+)", str(path).lower()))
        ]

    found = []
    for given in paths:
        if not os.path.isdir(given):  # noqa: PTH112
            found.append(given)
            continue
        games = (x for x in Path(given).rglob("*") if format_named(x.name))
        inside = [x for x in games if x.is_file() and not x.name.startswith("._")]
        found += [str(x) for x in sorted(inside, key=order)] or [given]
    return list({os.path.realpath(x): x for x in found}.values())


class Games:
    """A file that cannot be used is named, and the rest go on."""

    def __init__(
        self,
        paths: Sequence[str],
        player: Sequence[str],
        alias: Sequence[str],
        seed: int,
        leaves: str | None,
        win_model: str | None,
        **rules: Any,
    ) -> None:
        if bad := [x for x in alias if not all(x.partition("="))]:
            raise InputError(f"--alias {quoted(bad[0])}: write it as OTHER=NAME")
        self._player = player[0] if player else None
        aliases = dict.fromkeys(player, self._player or "") | dict(x.split("=", 1) for x in alias)
        self.season, self.files = Season(aliases), game_files(paths)
        self.failures, self.aloud = 0, True
        self.notes: dict[str, dict[str, None]] = {}  # with the files that each is about
        self.left_out: dict[str, tuple[str, str]] = {}  # the players, by file
        self._choices, self._seed = UserChoices.from_options(leaves=leaves, **rules), seed
        self._model = loaded(win_model or None)
        self._passed_over: dict[str, None] = {}  # nicknames, in case none is the player's
        self._engines = Engines()
        self._values = cache(self._values_of)

    def ready(self, seen: Callable[[], None]) -> Iterator[Ready]:
        """`seen` is called for each file that is passed over."""
        for file in self.files:
            try:
                if os.path.isdir(file):  # noqa: PTH112
                    raise InputError("the folder has no .gcg file")
                data, name = options.bytes_of(file, LARGEST_FILE, "a game")
                if self._is_wanted(record := read_record(data, name, self._choices)):
                    yield self._prepared(file, record)
                    continue
                self.left_out[file] = record.names
            except InputError as error:
                self.failures += 1
                place = "" if str(error).startswith(file) else f"{file}: "
                output.notice(printable(f"Error: {place}{error}"))
            seen()

    def reviewed(self, task: Task) -> Iterator[tuple[Ready, Review]]:
        """Each is reviewed as `review` does by default, and the two share their cache."""
        effort = limits(None, None)
        for game in self.ready(lambda: None):
            with output.progress_bar() as progress:
                make = partial(game.reviewer.review, *effort, replace(task, progress=progress))
                review = kept_or_made(game.file, (game.subject, *effort), make, task.stop)
            if task.stop():
                return
            self.add(game, review)
            yield game, review

    def add(self, game: Ready, review: Review) -> None:
        self.season.add(review)
        self._tell(game.file, review.notes)

    def players(self) -> list[PlayerSeason]:
        """The one that was asked for comes first."""
        if not self.season.games and self._player and self.failures < len(self.files):
            hint = suggestion(self._player, list(self._passed_over)[:_NAMES_TRIED])
            raise InputError(printable(f"no game has a player called {quoted(self._player)}{hint}"))
        return sorted(self.season.players(), key=lambda x: x.name != self._name_asked)

    def _tell(self, file: str, notes: Iterable[str]) -> None:
        """A note is said at once for its first game, and at the end for the rest."""
        for note in notes:
            if self.aloud and note not in self.notes:
                output.notice(printable(f"{file}: {note}"))
            self.notes.setdefault(note, {})[file] = None

    def tell_the_rest(self) -> None:
        rest = {note: list(files)[1:] for note, files in self.notes.items() if len(files) > 1}
        output.notify(map(printable, named_notes(rest | self._left_out_notes())))

    def all_notes(self) -> list[str]:
        """For a report, which may be shared, and so names no folder."""
        notes = *self.notes.items(), *self._left_out_notes().items()
        return named_notes({note: [Path(x).name for x in files] for note, files in notes})

    def _left_out_notes(self) -> dict[str, list[str]]:
        notes = defaultdict(list)
        for file, (one, other) in self.left_out.items():
            note = f"Left out, as the players are {one} and {other}, not {self._player}."
            notes[note].append(file)
        return notes

    @property
    def _name_asked(self) -> str | None:
        return self._player and known_as(self.season, self._player, self._player)

    def seat_in(self, record: GameRecord) -> int | None:
        """Of the player that was asked for."""
        players = zip(record.players, record.names, strict=True)
        names = [known_as(self.season, *x) for x in players]
        return names.index(self._name_asked) if self._name_asked in names else None

    def _is_wanted(self, record: GameRecord) -> bool:
        self._passed_over.update(dict.fromkeys(record.players))
        return self._player is None or self.seat_in(record) is not None

    def _prepared(self, file: str, record: GameRecord) -> Ready:
        setting = setting_for(record, self._choices)
        if not (engine := self._engines.made(setting)):
            with output.building() as progress:
                engine = self._engines.get(setting, progress)
        model, notes, data = self._values(engine)
        reviewer = Reviewer(record, engine, setting, model, self._seed)
        self._tell(file, [*(notes if reviewer.choice.can_judge else ()), *reviewer.choice.notes])
        subject = [record.to_gcg(), record.warnings, reviewer.choice, data, hex(self._seed)]
        return Ready(file, record, reviewer, subject)

    def _values_of(self, engine: Engine) -> tuple[Model | None, list[str], object]:
        """Its valuation, unless it is a stand-in; notes; and what else a review depends on."""
        model, notes = valuation_for(engine, self._model)
        return None if notes else model, [*engine.notes, *notes], [engine_key(engine), model.digest]
