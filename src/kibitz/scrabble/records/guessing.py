"""Find the rules that a GCG was played under: those given or named, or else those that fit."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from kibitz.core.errors import FileFormatError
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.formats import gcg
from kibitz.scrabble.records.replay import Replay, seat_lines
from kibitz.scrabble.rules.catalogue import LAYOUTS, TILE_SETS
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.alphabet import capitals

_LISTS = {
    "polish": "osps",
    "french": "fra|ods",
    "german": "rd|deutsch",
    "catalan": "disc",
    "spanish": "fise|file",
}
_FITS = 0.2  # the share of plays that may be misscored, with no other rules tried
_DOUBTFUL, _FEWEST_DOUBTS = 0.4, 3
_Load = Callable[[str], gcg.Sheet]  # given the letters to expect


def replayed(load: _Load, name: str, given: Mapping[str, Any], usual: Mapping[str, Any]) -> Replay:
    """`given` arguments for `Rules` are certain, and `usual` ones are tried first."""
    sheet, found, errors = load(""), list[Replay](), list[FileFormatError]()
    certain = {**_named(sheet), **given}
    for guess in _guesses(sheet, usual):
        try:
            rules = _rules(**guess | certain)
        except RulesError:
            if not errors and not found:
                raise
            continue
        letters = "".join(rules.tiles.alphabet.letters)
        sheet = load("" if letters.isascii() else letters)
        seats = seat_lines(sheet, name)
        try:
            found.append(replay := Replay(sheet, rules, name, seats))
        except FileFormatError as error:
            errors.append(error)
            continue
        if _doubts(replay) <= _FITS * _plays(replay):
            break
    if not found:
        # The rules that got furthest are the likeliest, so their fault is the real one.
        worst = str(max(errors, key=lambda x: int(re.findall(r", line (\d+): ", str(x))[0])))
        foreign = "not one of the letters" in worst and "tiles" not in given
        raise FileFormatError(worst + "; if that is a tile, name the set with --tiles" * foreign)
    best = min(found, key=_doubts)
    if best.misfits > max(_DOUBTFUL * _plays(best), _FEWEST_DOUBTS - 1):
        best.warnings.append(
            (
                best.sheet.lines[0].number,
                f"many plays do not fit the tiles {best.rules.tiles.name} on the layout "
                f"{best.rules.layout.name}; name the right ones with --tiles or --layout",
            )
        )
    return best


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
    yield from ({"tiles": tiles} for tiles, start in _LISTS.items() if re.match(start, lexicon))
    yield dict(usual)
    yield from ({"tiles": tiles} for tiles in ("english", *_LISTS))
    yield {"layout": "super"}
