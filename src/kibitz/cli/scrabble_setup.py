"""From a Scrabble command's options and POSITION to positions and their engines."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from kibitz.cli import output
from kibitz.core import files, text
from kibitz.core.errors import InputError, quoted
from kibitz.scrabble import Engine, Layout, Position, PositionError, TileSet
from kibitz.scrabble.engine.engine import assemble, usual_rules
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.position.position import Reader
from kibitz.words import sources

_LARGEST_FILE = 100 * files.MEGABYTE


class Setup:
    """An option beats a CGP's operation, which beats what the word list was kept with."""

    def __init__(
        self, lexicon: str | None, leaves: str | None = None, *, quiet_leaves: bool, **rules: Any
    ) -> None:
        """`quiet_leaves` is for commands that use no leave values, so a stand-in is no news."""
        self._leaves, self._quiet_leaves = leaves, quiet_leaves
        self._source, self._chosen = sources.find(lexicon), lexicon is not None
        self._given = {name: value for name, value in rules.items() if value is not None}
        for name, kind in ("tiles", TileSet), ("layout", Layout):
            if name in self._given:
                self._given[name] = kind.load(self._given[name])
        self._list_named = cache(self._find_list)
        self._engines: dict[tuple[str, int], Engine] = {}
        self._said: set[str] = set()
        self._list_named(None)[1].position(None)  # so that a bad option is not blamed on a line

    def engine(self) -> Engine:
        """For commands that take no position."""
        return self._pair(None, None)[0]

    def positions(
        self, argument: str, rack: str | None, check: Callable[[Position], object] = bool
    ) -> list[tuple[Engine, Position]]:
        """All are read before any is answered, so bad input prints no results."""
        content, name = self._content(argument)
        lines = [(n, line) for n, line in text.numbered_lines(content) if not line.startswith("#")]
        if "\n" in content.strip() and not any("/" in line for _, line in lines):
            if rack is None:
                raise PositionError(f"{name or 'POSITION'}: a grid needs --rack")
            lines = [(0, content)]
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

    def _content(self, argument: str) -> tuple[str, str]:
        if argument == "-" and sys.stdin:
            data = files.read_stream(sys.stdin.buffer, "standard input", _LARGEST_FILE, "positions")
            return self._decode(data, "standard input")
        if files.exists(argument):
            return self._decode(files.read_bytes(argument, _LARGEST_FILE, "positions"), argument)
        if len(argument.split()) == 1 and not argument[0].isdigit():
            raise InputError(f"{quoted(argument)} is neither a file nor a CGP")
        return argument, ""

    def _decode(self, data: bytes, name: str) -> tuple[str, str]:
        letters = self._list_named(None)[1].position(None).rules.tiles.alphabet.letters
        return text.decode(data, name, "".join(letters)), name

    def _pair(self, line: str | None, rack: str | None) -> tuple[Engine, Position]:
        name = None
        if line and not self._chosen and "lex" in line and "/" in line:
            name = cgp.operations(cgp.split(line)[4]).get("lex")
        source, reader = self._list_named(name)
        position = reader.position(line, rack)
        key = source.name, id(position.rules)  # a reader shares equal rules; hashing them is slow
        if key not in self._engines:
            with output.building() as progress:
                engine = assemble(source, position.rules, self._leaves, progress)
            self._engines[key] = engine
            notes = source.notices(engine.lexicon.notes) if self._quiet_leaves else engine.notes
            output.notify(note for note in notes if note not in self._said)
            self._said.update(notes)
        return self._engines[key], position

    def _find_list(self, name: str | None) -> tuple[sources.Source, Reader]:
        source = self._source if name is None else sources.named(name)
        if source is None:
            source = self._source
            output.notify(
                [f"The word list {quoted(name or '')} is not kept here; using {source.name}."]
            )
        return source, Reader(self._given, usual_rules(source))
