"""Find the rules that a GCG was played under: those given or named, or else those that fit."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from kibitz.core.errors import FileFormatError
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.formats import gcg
from kibitz.scrabble.records.replay import Replay, seat_lines
from kibitz.scrabble.rules.catalogue import LAYOUTS, TILE_SETS, tiles_for_list
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.alphabet import Alphabet, capitals

_LIKELIEST_FIRST = (
    "english", "polish", "french", "german", "catalan", "spanish", "norwegian", "swedish", "dutch",
)  # fmt: skip
_FITS = 0.2  # the share of plays that may be misscored, with no other rules tried
_DOUBTFUL, _FEWEST_DOUBTS = 0.4, 3
_Load = Callable[[Alphabet | None], gcg.Sheet]  # given the letters to expect


def replayed(load: _Load, name: str, given: Mapping[str, Any], usual: Mapping[str, Any]) -> Replay:
    """`given` arguments for `Rules` are certain, and `usual` ones are tried first."""
    sheet, tried = load(None), list[Replay]()
    certain = {**_named(sheet), **given}
    for guess in _guesses(sheet, usual):
        try:
            rules = _rules(**guess | certain)
        except RulesError:
            if not tried:
                raise
            continue
        sheet = load(rules.tiles.alphabet)
        tried.append(replay := Replay(sheet, rules, name, seat_lines(sheet, name)))
        if not replay.error and _doubts(replay) <= _FITS * _plays(replay):
            return replay
    best = min(tried, key=_rank)
    if best.error:
        foreign = "not one of the letters" in best.error and "tiles" not in given
        raise FileFormatError(
            best.error + "; if that is a tile, name the set with --tiles" * foreign
        )
    if _is_doubtful(best):
        advice = (
            f"many plays do not fit the tiles {best.rules.tiles.name} on the layout "
            f"{best.rules.layout.name}; name the right ones with --tiles or --layout"
        )
        best.warnings.append((best.sheet.lines[0].number, advice))
    return best


def _rank(replay: Replay) -> tuple[bool, bool, int]:
    """Rules that fit up to a damaged line are likelier than ones that limp to the end."""
    return _is_doubtful(replay), bool(replay.error), _doubts(replay) - 2 * _plays(replay)


def _is_doubtful(replay: Replay) -> bool:
    return replay.misfits > max(_DOUBTFUL * _plays(replay), _FEWEST_DOUBTS - 1)


@lru_cache(maxsize=64)
def _rules(**arguments: Any) -> Rules:
    return Rules(**arguments)


def _doubts(replay: Replay) -> int:
    """An accent that the tiles lack is read as the plain letter, but hints at another set."""
    letters = {*"".join(replay.rules.tiles.alphabet.letters), *map(chr, range(128))}
    texts = (capitals(line.rack + line.move) for line in replay.sheet.lines)
    return replay.misfits + sum(not letters.issuperset(text) for text in texts)


def _plays(replay: Replay) -> int:
    return sum(x.kind == "play" for x in replay.events)


def _named(sheet: gcg.Sheet) -> dict[str, Any]:
    """Only names count: a game never makes Kibitz open a file."""
    found = {}
    if any(x.lower().endswith("_super") for x in gcg.values(sheet.header, "game-type")):
        found["layout"] = "super"
    for pragma, argument, catalogue in (
        ("tile-distribution", "tiles", TILE_SETS),
        ("board-layout", "layout", LAYOUTS),
    ):
        for value in gcg.values(sheet.header, pragma):
            if shipped := catalogue.shipped(value):
                found[argument] = shipped
    return found


def _guesses(sheet: gcg.Sheet, usual: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    lexicon = "".join(gcg.values(sheet.header, "lexicon")[:1]).lower()
    if (tiles := tiles_for_list(lexicon)) and tiles != "english":
        yield {"tiles": tiles}
    yield dict(usual)
    yield from ({"tiles": tiles} for tiles in _LIKELIEST_FIRST)
    yield {"layout": "super"}
