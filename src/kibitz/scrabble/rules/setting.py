"""The setting of a game: its words, tiles, board, regulations and leave values.

`resolve` is the one place that chooses them, for the library, the command and the web alike. An
explicit choice comes first, then what the position or the game says, then the tiles that the word
list was kept with, and last the user's default.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, Self

from kibitz.core.errors import quoted
from kibitz.core.io.files import PathLike
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.rules import list_tiles
from kibitz.scrabble.rules.catalogue import TILE_SETS, tiles_for_list
from kibitz.scrabble.rules.layout import LARGEST_SIDE, Layout
from kibitz.scrabble.rules.regulations import Regulations, applied
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.words import sources
from kibitz.words.alphabet import Alphabet
from kibitz.words.lexicon import Lexicon

Words = Lexicon | sources.Source
NUMBERS = ("bingo_bonus", "exchange_limit", "scoreless_limit")  # of `Rules`
_NAMES = {"tiles": "tile set", "layout": "board"} | {x: x.replace("_", " ") for x in NUMBERS}


@dataclass(frozen=True)
class UserChoices:
    """What the user chose, by options or by arguments. None leaves a part to be resolved."""

    words: Words | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)  # arguments for `Rules`
    regulations: Regulations | None = None
    leaves: Any = None  # `Leaves`, or a file of them
    learn: bool = True  # the leaves, if the words and the tiles have none that are good enough
    default: sources.Source | None = None  # the usual word list, once it has been looked up

    @classmethod
    def from_options(
        cls,
        lexicon: Lexicon | PathLike | None = None,
        leaves: Any = None,
        regulations: Regulations | None = None,
        learn: bool = True,
        **rules: Any,
    ) -> Self:
        """Names and files are looked up now, so that a bad one is not blamed on a position."""
        given = {name: value for name, value in rules.items() if value is not None}
        for name, kind in ("tiles", TileSet), ("layout", Layout):
            if name in given and not isinstance(given[name], kind):
                given[name] = kind.load(given[name])
        if lexicon is None:
            choices = cls(None, given, regulations, leaves, learn, sources.find(None))
        else:
            words = lexicon if isinstance(lexicon, Lexicon) else sources.find(lexicon)
            choices = cls(words, given, regulations, leaves, learn)
        resolve(choices)
        return choices

    def with_rules(self, rules: Rules | None) -> Self:
        """Their tiles and board count as chosen, and so does any number that is not the usual."""
        if rules is None:
            return self
        if not isinstance(rules, Rules):
            raise not_rules(rules)
        usual = _rules(tiles=rules.tiles, layout=rules.layout)
        chosen = {x: y for x, y in vars(rules).items() if x not in NUMBERS or y != vars(usual)[x]}
        return replace(self, rules=chosen)


class Stated(NamedTuple):
    """What a position or a game says of itself. It gives only names, and so never opens a file."""

    lexicon: str | None = None
    rules: Mapping[str, Any] = {}  # arguments for `Rules`
    challenge: str | None = None
    rows: int = 0  # of its board


@dataclass(frozen=True, eq=False)
class Setting:
    words: Words
    rules: Rules
    choices: UserChoices  # that it came from, which name any leaves
    words_from: Literal["choice", "file", "default"]
    named: str | None  # the word list that the file names
    conflicts: tuple[str, ...]  # over the rules
    challenge: str | None  # the rule that the file names, which only a game needs to know

    @property
    def regulations(self) -> Regulations:
        return self.choices.regulations or Regulations(challenge=self.challenge or "void")

    @property
    def overrides_the_list(self) -> bool:
        """Whether the file names a word list, and this is another."""
        return self.named is not None and (
            sources.name_key(self.named) != sources.name_key(self.words.name)
        )

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Where it departs from what the file says. These belong beside any result."""
        if not self.overrides_the_list:
            return self.conflicts
        named = self.named or ""
        fate = "was not chosen" if sources.spelled_like(named) else "is not kept here"
        note = f"The word list {quoted(named)} {fate}; using {self.words.name}."
        return note, *self.conflicts


def resolve(choices: UserChoices, stated: Stated = Stated()) -> Setting:  # noqa: B008
    """Raises `RulesError` for parts that cannot be played together."""
    words, words_from = _words(choices, stated)
    tiles = own_tiles(words)
    if stated.lexicon and (words_from == "default" or tiles is None):
        tiles = tiles_of_list(stated.lexicon) or tiles
    implied: dict[str, Any] = {"layout": "super" if stated.rows == LARGEST_SIDE else "standard"}
    if tiles not in (None, _shipped("english")):  # `Rules` fits English tiles to the board
        implied["tiles"] = tiles
    rules = _rules(**{**implied, **stated.rules, **choices.rules})
    if choices.regulations:
        rules = applied(choices.regulations, rules)
    conflicts = tuple(_conflicts(rules, stated))
    return Setting(words, rules, choices, words_from, stated.lexicon, conflicts, stated.challenge)


def not_rules(given: object) -> RulesError:
    return RulesError(f"expected Rules, such as Rules('french'), not {given!r}")


def own_tiles(words: Words) -> TileSet | None:
    """Those that go with a word list. A `Lexicon` gets the first set that has its letters."""
    if not isinstance(words, Lexicon):
        return _tiles_of_source(words.name, words.alphabet, tuple(words.tiles))
    sets = map(_shipped, ["english", *TILE_SETS.names()])
    return next((tiles for tiles in sets if tiles.alphabet == words.alphabet), None)


def tiles_of_list(name: str) -> TileSet | None:
    """Those of a list that is kept here, or else is well known."""
    if kept := sources.spelled_like(name):
        return own_tiles(kept) or _shipped("english")
    usual = tiles_for_list(name)
    return _shipped(usual) if usual else None


def _words(
    choices: UserChoices, stated: Stated
) -> tuple[Words, Literal["choice", "file", "default"]]:
    if choices.words is not None:
        return choices.words, "choice"
    if stated.lexicon and (kept := sources.spelled_like(stated.lexicon)):
        return kept, "file"
    return choices.default or sources.find(None), "default"


def _conflicts(rules: Rules, stated: Stated) -> Iterable[str]:
    for name, value in stated.rules.items():
        used, said = getattr(rules, name), value
        if name not in NUMBERS:
            said = getattr(_rules(**{name: value}), name)
        if said != used:
            shown = used if name in NUMBERS else used.name
            yield f"The {_NAMES[name]} is given as {value}, but {shown} was chosen."


# Settings share equal parts, which are slow to make and to compare.
_shipped = lru_cache(maxsize=32)(TileSet.load)


@lru_cache(maxsize=32)
def _tiles_of_source(name: str, alphabet: Alphabet, tiles: tuple[str, ...]) -> TileSet | None:
    return list_tiles.own_tiles(sources.Source(name, "", "", bytes, True, alphabet, tiles))


def _rules(**arguments: Any) -> Rules:
    names = [getattr(arguments.get(part), "name", "") for part in ("tiles", "layout")]
    return _rules_called(*names, **arguments)


@lru_cache(maxsize=256)
def _rules_called(*names: str, **arguments: Any) -> Rules:
    """Tile sets that differ only in name are equal, so the names are part of the key."""
    return Rules(**arguments)
