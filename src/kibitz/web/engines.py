"""Engines for requests. A word list is only ever one that is kept, by name."""

import threading
from functools import lru_cache
from typing import Any

from kibitz.core.errors import quoted
from kibitz.scrabble import Engine, Position, Rules
from kibitz.scrabble.engine.engine import assemble, usual_rules
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.position.position import Reader
from kibitz.words import sources

_building = threading.Lock()


def source_of(name: str | None) -> sources.Source:
    name = sources.default_name() if name is None else name
    if not (source := sources.named(name)):
        raise sources.unknown(name)
    return source


def engine_for(source: sources.Source, rules: Rules) -> Engine:
    with _building:
        return _engine(source.name, source.digest, rules)


@lru_cache(8)
def _engine(name: str, digest: str, rules: Rules) -> Engine:
    return assemble(source_of(name), rules)


def contest_for(source: sources.Source) -> Scrabble:
    with _building:
        return _contest(source.name, source.digest)


@lru_cache(4)
def _contest(name: str, digest: str) -> Scrabble:
    return Scrabble(name, **usual_rules(source_of(name)))


def read_position(text: str | None, lexicon: str | None) -> tuple[Engine, Position, list[str]]:
    """With no `lexicon`, the list is the one that the CGP names, if it is kept. With notes."""
    text = " ".join(text.split()) if text else None
    named = cgp.operations(cgp.split(text)[4]).get("lex") if text and not lexicon else None
    found = sources.spelled_like(named) if named else None
    source = found or source_of(lexicon)
    position = Reader({}, usual_rules(source)).position(text)
    engine = engine_for(source, position.rules)
    lacking = [f"The word list {quoted(named or '')} is not kept here; using {source.name}."]
    return engine, position, lacking * bool(named and not found) + engine.notes


def picture(position: Position) -> dict[str, Any]:
    """All that a page needs to draw it."""
    tiles, layout = position.rules.tiles, position.rules.layout
    return {
        "cgp": position.cgp,
        "board": position.board,
        "rack": position.rack,
        "scores": position.scores,
        "bag": position.bag_size,
        "unseen": position.unseen,
        "layout": layout.squares,
        "start": layout.start,
        "points": dict(zip(("?", *tiles.alphabet.letters), tiles.points, strict=True)),
        "vowels": list(tiles.vowels),
    }
