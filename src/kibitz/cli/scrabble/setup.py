"""From a Scrabble command's options and POSITION to positions and their engines."""

import re
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from kibitz.cli import options, output
from kibitz.core.errors import InputError, printable, quoted
from kibitz.core.io import files, text
from kibitz.scrabble import Engine, Position, PositionError
from kibitz.scrabble.engine.engine import Engines
from kibitz.scrabble.formats import grid
from kibitz.scrabble.formats.games import format_of
from kibitz.scrabble.position.position import position_of, raw_of
from kibitz.scrabble.position.reader import Reader
from kibitz.scrabble.rules.setting import Setting, UserChoices
from kibitz.words import sources

_LARGEST_FILE = 100 * files.MEGABYTE
_LEVEL = "The position has no scores, so it is taken as level; give --scores."
Check = Callable[[Position, Engine], object]


class Given(NamedTuple):
    engine: Engine
    position: Position
    setting: Setting


class Setup:
    def __init__(
        self,
        turn: int | None = None,
        scores: str | None = None,
        *,
        learn: bool = True,
        **given: Any,
    ) -> None:
        """Commands that use no leave values do not `learn` any."""
        self._turn, self._scores = turn, None if scores is None else _read_scores(scores)
        self._reader = Reader(UserChoices.from_options(learn=learn, **given))
        self._engines, self._said = Engines(), set[str]()
        self.assumptions: list[str] = []  # that bear on who wins

    def engine(self) -> Engine:
        """For commands that take no position."""
        return self._engine_for(self._reader.setting("", 0))

    def positions(
        self, argument: str | None, rack: str | None, check: Check | None = None
    ) -> list[Given]:
        """All are read and checked before any is answered, so bad input prints no results. None is
        the empty board."""
        if argument is None:
            return [self._from_text(None, rack, check)]
        data, name = _content(argument)
        if name and format_of(data, name):
            return [self._from_game(data, name, rack, check)]
        if self._turn is not None:
            raise InputError("--turn needs a GCG file as the POSITION")
        found = []
        for number, line in self._lines(data, name, argument, rack):
            try:
                found.append(self._from_text(line, rack, check))
            except PositionError as error:
                place = f"{name}, line {number}" if name and number else name
                raise PositionError(f"{place}: {error}" if place else str(error)) from None
        return found

    def tell(self, notes: Sequence[str]) -> None:
        """On stderr, each only once."""
        if notes:
            output.notify(note for note in notes if note not in self._said)
            self._said.update(notes)

    def beside(self, result: str, notes: Sequence[str], as_json: bool) -> str:
        """A result's text with its notes. A user who will not see that is told on stderr."""
        if as_json or not sys.stdout.isatty():
            self.tell(notes)
        return "\n".join([result, *map(printable, notes)])

    def _lines(
        self, data: bytes, name: str, argument: str, rack: str | None
    ) -> list[tuple[int, str]]:
        tiles = self._reader.setting("", 0).rules.tiles
        letters = "".join(tiles.alphabet.letters)
        content = text.decode(data, name, tiles.code_pages, letters) if name else argument
        lines = [(n, line) for n, line in text.numbered_lines(content) if not line.startswith("#")]
        if not lines:
            raise PositionError(f"{name or 'POSITION'}: no position is given")
        is_unscored = len(lines[0][1].split()) == 1
        if "\n" in content.strip() and not any("/" in line for _, line in lines):
            lines, is_unscored = [(0, content)], grid.caption(content) is None
            if rack is None and is_unscored:
                raise PositionError(f"{name or 'POSITION'}: a grid needs --rack")
        if is_unscored and self._scores is None:
            self.assumptions.append(_LEVEL)
        return lines

    def _from_text(self, line: str | None, rack: str | None, check: Check | None) -> Given:
        setting, raw = self._reader.read(line, rack)
        return self._given(position_of(raw, setting.rules), setting, check)

    def _from_game(self, data: bytes, name: str, rack: str | None, check: Check | None) -> Given:
        from kibitz.scrabble.game.record import read_record, setting_for

        record = read_record(data, name, self._reader.choices)
        try:
            if self._turn is None and record.finished:
                raise PositionError(f"the game is over; name a --turn from 1 to {record.turns}")
            position = record.position(self._turn)
            position = position if rack is None else position.with_rack(rack)
            return self._given(position, setting_for(record, self._reader.choices), check)
        except InputError as error:
            raise PositionError(f"{name}: {error}") from None

    def _given(self, position: Position, setting: Setting, check: Check | None) -> Given:
        if self._scores is not None:
            position = position_of(raw_of(position)._replace(scores=self._scores), position.rules)
        engine = self._engine_for(setting)
        if check:
            check(position, engine)
        return Given(engine, position, setting)

    def _engine_for(self, setting: Setting) -> Engine:
        if engine := self._engines.made(setting):
            return engine
        with output.building() as progress:
            engine = self._engines.get(setting, progress)
        if setting.choices.learn or not isinstance(setting.words, sources.Source):
            self.tell(engine.notes)
        else:
            self.tell(setting.words.notices(engine.lexicon.notes))
        return engine


def _read_scores(given: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(-?[0-9]{1,9})\s*[-/,: ]\s*(-?[0-9]{1,9})\s*", given)):
        raise InputError(f"--scores is two numbers, as in 312/298, not {quoted(given)}")
    return int(found[1]), int(found[2])


def _content(argument: str) -> tuple[bytes, str]:
    """A file's, and its name; or nothing."""
    if argument == "-" or files.exists(argument):
        return options.bytes_of(argument, _LARGEST_FILE, "positions")
    if len(argument.split()) == 1 and not argument[0].isdigit():
        raise InputError(f"{quoted(argument)} is neither a file nor a CGP")
    return b"", ""
