"""From a Scrabble command's options and POSITION to positions and their engines."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from kibitz.cli import options, output
from kibitz.core.errors import InputError, quoted
from kibitz.core.io import files, text
from kibitz.scrabble import Engine, Layout, Position, PositionError, Rules, TileSet
from kibitz.scrabble.engine.engine import assemble, usual_rules
from kibitz.scrabble.formats import cgp, gcg, grid
from kibitz.scrabble.position.position import Reader, position_of, record_of
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.words import sources

if TYPE_CHECKING:
    from kibitz.scrabble import GameRecord

_LARGEST_FILE = 100 * files.MEGABYTE


def given_rules(values: dict[str, Any]) -> dict[str, Any]:
    """The arguments for `Rules` that options give."""
    given = {name: value for name, value in values.items() if value is not None}
    for name, kind in ("tiles", TileSet), ("layout", Layout):
        if name in given:
            given[name] = kind.load(given[name])
    return given


def _read_scores(given: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(-?[0-9]{1,9})\s*[-/,: ]\s*(-?[0-9]{1,9})\s*", given)):
        raise InputError(f"--scores is two numbers, as in 312/298, not {quoted(given)}")
    return int(found[1]), int(found[2])


def game_reader(lexicon: str | None, **rules: Any) -> Callable[[str], "GameRecord"]:
    """It tries first the tiles that the word list was kept with."""
    from kibitz.scrabble.records.record import LARGEST_FILE, read_record

    given, usual = given_rules(rules), usual_rules(sources.find(lexicon))
    Rules(**usual | given)  # so that a bad option is not blamed on a file
    return lambda file: read_record(*options.bytes_of(file, LARGEST_FILE, "a game"), given, usual)


class Setup:
    """An option beats a CGP's operation, which beats what the word list was kept with."""

    def __init__(
        self,
        lexicon: str | None,
        leaves: str | None = None,
        turn: int | None = None,
        scores: str | None = None,
        *,
        quiet_leaves: bool,
        **rules: Any,
    ) -> None:
        """`quiet_leaves` is for commands that use no leave values, so none are learned."""
        self._leaves, self._turn, self._quiet_leaves = leaves, turn, quiet_leaves
        self._scores = None if scores is None else _read_scores(scores)
        self._unscored = False  # whether a position was read that has none
        self._source, self._chosen = sources.find(lexicon), lexicon is not None
        self._given = given_rules(rules)
        self._list_named = cache(self._find_list)
        self._engines: dict[tuple[str, int], Engine] = {}
        self._said: set[str] = set()
        self._list_named(None)[1].position(None)  # so that a bad option is not blamed on a line

    def engine(self) -> Engine:
        """For commands that take no position."""
        return self._pair(None, None)[0]

    def positions(
        self, argument: str | None, rack: str | None, check: Callable[[Position], object] = bool
    ) -> list[tuple[Engine, Position]]:
        """All are read before any is answered, so bad input prints no results. None is the empty
        board."""
        pairs = [self._pair(None, rack)] if argument is None else self._read(argument, rack, check)
        if self._scores is None:
            return pairs
        return [
            (engine, position_of(record_of(x)._replace(scores=self._scores), x.rules))
            for engine, x in pairs
        ]

    def contested(
        self, argument: str, rack: str | None, check: Callable[[Position], object]
    ) -> list[tuple[Engine, Position]]:
        """`positions`, for commands that say who wins."""
        pairs = self.positions(argument, rack, check)
        if self._unscored and self._scores is None:
            output.notice("The position has no scores, so it is taken as level; give --scores.")
        return pairs

    def _read(
        self, argument: str, rack: str | None, check: Callable[[Position], object]
    ) -> list[tuple[Engine, Position]]:
        data, name = self._content(argument)
        if name and (name.lower().endswith(".gcg") or gcg.looks_like_gcg(gcg.decode(data, name))):
            return [self._turn_of_game(data, name, rack, check)]
        if self._turn is not None:
            raise InputError("--turn needs a GCG file as the POSITION")
        tiles = self._list_named(None)[1].position(None).rules.tiles
        letters = "".join(tiles.alphabet.letters)
        content = text.decode(data, name, tiles.code_pages, letters) if name else argument
        lines = [(n, line) for n, line in text.numbered_lines(content) if not line.startswith("#")]
        if "\n" in content.strip() and not any("/" in line for _, line in lines):
            self._unscored = grid.caption(content) is None
            if rack is None and self._unscored:
                raise PositionError(f"{name or 'POSITION'}: a grid needs --rack")
            lines = [(0, content)]
        elif lines and len(lines[0][1].split()) == 1:
            self._unscored = True
        if not lines:
            raise PositionError(f"{name or 'POSITION'}: no position is given")
        pairs = []
        for number, line in lines:
            try:
                pairs.append(self._pair(line, rack))
                check(pairs[-1][1])
            except PositionError as error:
                place = ", ".join([name] * bool(name) + [f"line {number}"] * bool(name and number))
                raise PositionError(f"{place}: {error}" if place else str(error)) from None
        return pairs

    def _content(self, argument: str) -> tuple[bytes, str]:
        """A file's, and its name; or nothing."""
        if argument == "-" or files.exists(argument):
            return options.bytes_of(argument, _LARGEST_FILE, "positions")
        if len(argument.split()) == 1 and not argument[0].isdigit():
            raise InputError(f"{quoted(argument)} is neither a file nor a CGP")
        return b"", ""

    def _turn_of_game(
        self, data: bytes, name: str, rack: str | None, check: Callable[[Position], object]
    ) -> tuple[Engine, Position]:
        from kibitz.scrabble.records.record import read_record

        record = read_record(data, name, self._given, usual_rules(self._source))
        try:
            if self._turn is None and record.finished:
                raise PositionError(f"the game is over; name a --turn from 1 to {record.turns}")
            position = record.position(self._turn)
            position = position if rack is None else position.with_rack(rack)
            check(position)
        except InputError as error:
            raise PositionError(f"{name}: {error}") from None
        if (
            rack is None
            and position.bag_size
            and 0 < (held := len(record_of(position).racks[0])) < RACK_SIZE
        ):
            output.notice(f"The record has only {held} tiles of this rack; --rack gives the rest.")
        source = self._list_named(None if self._chosen else record.lexicon)[0]
        return self._engine_for(source, record.rules), position

    def _pair(self, line: str | None, rack: str | None) -> tuple[Engine, Position]:
        name = None
        if line and not self._chosen and "lex" in line and "/" in line:
            name = cgp.operations(cgp.split(line)[4]).get("lex")
        source, reader = self._list_named(name)
        position = reader.position(line, rack)
        return self._engine_for(source, position.rules), position

    def _engine_for(self, source: sources.Source, rules: Rules) -> Engine:
        key = source.name, id(rules)  # readers share equal rules; hashing them is slow
        if key not in self._engines:
            with output.building() as progress:
                learn = not self._quiet_leaves
                engine = assemble(source, rules, self._leaves, progress, learn=learn)
            self._engines[key] = engine
            notes = source.notices(engine.lexicon.notes) if self._quiet_leaves else engine.notes
            output.notify(note for note in notes if note not in self._said)
            self._said.update(notes)
        return self._engines[key]

    def _find_list(self, name: str | None) -> tuple[sources.Source, Reader]:
        source = self._source if name is None else sources.spelled_like(name)
        if source is None:
            source = self._source
            output.notify(
                [f"The word list {quoted(name or '')} is not kept here; using {source.name}."]
            )
        return source, Reader(self._given, usual_rules(source))
