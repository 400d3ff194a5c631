"""Hold a file's events against a board, under the rules that are given or named, or else that fit.

What is odd gets a warning. Only a play that cannot be put on the board is an error.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.event import TURNS, Event
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.formats.game_file import GameFile
from kibitz.scrabble.formats.games import GCG, format_of
from kibitz.scrabble.formats.gcg.conventions import values
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.tree import Node
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.reader import checked
from kibitz.scrabble.position.state import state_of, with_seat
from kibitz.scrabble.rules.catalogue import LAYOUTS, TILE_SETS
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.setting import Setting, Stated, UserChoices, resolve, tiles_of_list
from kibitz.scrabble.rules.tiles import without
from kibitz.words.alphabet import capitals, codec

_LIKELIEST_FIRST = (
    "english", "polish", "french", "german", "catalan", "spanish", "norwegian", "swedish", "dutch",
)  # fmt: skip
_FITS = 0.2  # the share of plays that may be misscored, with no other rules tried
_DOUBTFUL, _FEWEST_DOUBTS = 0.4, 3


@dataclass
class Reading:
    """A file, played out in one setting as far as it goes."""

    file: GameFile
    setting: Setting
    root: Node
    warnings: list[tuple[int, str]]  # besides the file's own, and its events' faults
    plays: int = 0
    misfits: int = 0  # signs that these are not the game's rules
    folds: int = 0  # events with an accent that the tiles lack, which is read as the plain letter
    error: str | None = None

    @property
    def is_doubtful(self) -> bool:
        return self.misfits > max(_DOUBTFUL * self.plays, _FEWEST_DOUBTS - 1)


def read_game(data: bytes, name: str, choices: UserChoices) -> Reading:
    read, tried = (format_of(data, name) or GCG).read, list[Reading]()
    first = read(data, name, None)
    for setting in _likely_settings(first, choices):
        rules = setting.rules
        if tried and _is_settled(tried[0]) and rules.layout == tried[0].setting.rules.layout:
            continue
        file = first if data.isascii() else read(data, name, rules.tiles.alphabet)
        tried.append(reading := _played_out(file, setting))
        if not reading.error and reading.misfits + reading.folds <= _FITS * reading.plays:
            return reading
    best = min(tried, key=_rank)
    if best.error:
        is_foreign = "not one of the letters" in best.error and "tiles" not in choices.rules
        hint = "; if that is a tile, name the set with --tiles" if is_foreign else ""
        raise FileFormatError(f"{name}, {best.error}{hint}")
    if best.is_doubtful:
        rules = best.setting.rules
        advice = (
            f"many plays do not fit the tiles {rules.tiles.name} on the layout "
            f"{rules.layout.name}; name the right ones with --tiles or --layout"
        )
        best.warnings.append((best.file.events[0].line, advice))
    return best


def lexicon_in(header: list[str]) -> str | None:
    named = " ".join(values(header, "lexicon")).split()
    return named[0] if named else None


def _is_settled(first: Reading) -> bool:
    """Whether the game's word list gives these tiles, and no more than slips speak against them."""
    named = first.setting.named and tiles_of_list(first.setting.named)
    is_plausible = not (first.error or first.folds or first.is_doubtful)
    return is_plausible and named == first.setting.rules.tiles


def _rank(reading: Reading) -> tuple[bool, bool, int]:
    """Rules that fit up to a damaged line are likelier than ones that limp to the end."""
    doubts = reading.misfits + reading.folds - 2 * reading.plays
    return reading.is_doubtful, bool(reading.error), doubts


def _likely_settings(file: GameFile, choices: UserChoices) -> Iterator[Setting]:
    """The one that the file resolves to, and then the others that it does not rule out."""
    stated = Stated(lexicon_in(file.header), _named_rules(file.header))
    yield (first := resolve(choices, stated))
    named = tiles_of_list(stated.lexicon) if stated.lexicon else None
    guesses: list[dict[str, Any]] = [{"tiles": x} for x in filter(None, (named, *_LIKELIEST_FIRST))]
    seen = [first.rules]
    for guess in *guesses, {"layout": "super"}:
        with suppress(RulesError):
            guessed = {x: y for x, y in guess.items() if x not in stated.rules}
            setting = resolve(replace(choices, rules={**guessed, **choices.rules}), stated)
            if setting.rules not in seen:
                seen.append(setting.rules)
                yield setting


def _named_rules(header: list[str]) -> dict[str, Any]:
    found = {}
    if any(x.lower().endswith("_super") for x in values(header, "game-type")):
        found["layout"] = "super"
    for pragma, argument, catalogue in (
        ("tile-distribution", "tiles", TILE_SETS),
        ("board-layout", "layout", LAYOUTS),
    ):
        for value in values(header, pragma):
            if shipped := catalogue.shipped(value):
                found[argument] = shipped
    return found


def _played_out(file: GameFile, setting: Setting) -> Reading:
    rules, lexicon = setting.rules, setting.named
    operations = f"lex {lexicon};" if lexicon and ";" not in lexicon else ""
    empty = cgp.RawPosition(
        bytes(rules.layout.rows * rules.layout.columns), (b"", b""), (0, 0), 0, operations
    )
    regulations = (
        Regulations.load("polish") if rules.tiles.name == "polish" else setting.regulations
    )
    node = tree.root_of(state_of(empty, rules, regulations))
    reading, spelling = Reading(file, setting, node, []), _Spelling(file, setting)
    for event in file.events:
        try:
            tidy = spelling.tidied(event, tree.state_at(node).board)
            node = tree.attach(node, tidy, strict=False)
            _check(reading, event, tidy, node, spelling.folded(event))
        except InputError as error:
            reading.error = f"line {event.line}: {error}"
            return reading
    pragmas = list(file.events[-1].pragmas) if file.events else file.header
    for seat in 0, 1:
        stated = values(pragmas, "incomplete") if seat == node.mover else []
        racks = [x for x in stated + values(pragmas, f"rack{seat + 1}") if x]
        with suppress(InputError):
            if racks and len(rack := spelling.tiles(racks[-1])) <= RACK_SIZE:
                checked(cgp.RawPosition(tree.state_at(node).board, (rack, b"")), rules)
                tree.state_racks(node, with_seat(tree.stated_racks(node), seat, rack))
    return reading


def _check(reading: Reading, written: Event, tidy: Event, node: Node, folded: str) -> None:
    event, faults = node.event, tree.faults_at(node)
    if event.kind == "play":
        reading.plays += 1
    reading.misfits += sum(fault.is_misfit for fault in faults)
    if folded:
        reading.folds += 1
    if folded and event.kind == "play" and event.score != event.computed:
        tiles = reading.setting.rules.tiles.name
        raise InputError(f"{quoted(folded)} is not one of the letters of the tiles {tiles}")
    is_stated = written.rack and "_" not in written.rack and event.kind in TURNS
    if is_stated and event.rack != tidy.rack:
        # The event keeps only the rack that can be right, so the warning is kept here.
        cut = [fault.text for fault in faults if "rack" in fault.text]
        problem = cut[0] if cut else f"the rack {quoted(written.rack)} lacks tiles that were used"
        reading.warnings.append((written.line, problem))


class _Spelling:
    """Tiles as a file writes them. In one with no brackets, C before H is one tile."""

    def __init__(self, file: GameFile, setting: Setting) -> None:
        self._rules, self._codec = setting.rules, codec(setting.rules.tiles.alphabet)
        self._bare = not any("[" in x.rack + x.move for x in file.events)

    def tiles(self, text: str) -> bytes:
        text = text.replace("_", "")
        return bytes(sorted(self._codec.word(text, "tiles", "?", loose=not self._bare)))

    def tidied(self, event: Event, board: bytes) -> Event:
        move, spell = event.move, self._codec.exact
        if event.kind == "exchange" and "_" in move:
            move = f"-{len(move) - 1}"
        elif event.kind == "exchange" and not move[1:].isdecimal():
            move = f"-{spell(self.tiles(move[1:]))}"
        elif event.kind in ("out", "rack"):
            move = spell(self.tiles(move))
        rack = self.tiles(event.rack)
        if len(rack) < len(event.rack) and event.kind in TURNS:
            apart = self._codec.loose_tiles(event.rack.replace("_", ""), "tiles")
            used = referee.place(move or "-", board, self._rules)[0].used
            fits = len(apart) <= RACK_SIZE and not without(used, apart)
            rack = apart if fits and (len(apart) == RACK_SIZE or without(used, rack)) else rack
        is_tidy = (spell(rack), move) == (event.rack, event.move)
        return event if is_tidy else replace(event, rack=spell(rack), move=move)

    def folded(self, event: Event) -> str:
        """A letter of its move or rack that is on no tile."""
        text = "" if event.kind == "forfeit" else capitals(event.move + event.rack)
        return next((x for x in text if not x.isascii() and x not in self._codec.characters), "")
