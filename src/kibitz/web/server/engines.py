"""Engines for requests. A word list is only ever one that is kept, by name."""

import threading
from functools import lru_cache
from typing import Any

from kibitz.scrabble import Engine, Position, Rules
from kibitz.scrabble.engine import usual_leaves
from kibitz.scrabble.engine.engine import assemble
from kibitz.scrabble.game.setting_copies import copied
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.position.position import position_of
from kibitz.scrabble.position.reader import Reader
from kibitz.scrabble.rules.setting import Setting, UserChoices
from kibitz.words import sources

_building = threading.Lock()


def source_of(name: str | None) -> sources.Source:
    name = sources.default_name() if name is None else name
    if not (source := sources.named(name)):
        raise sources.unknown(name)
    return source


def choices(lexicon: str | None) -> UserChoices:
    return UserChoices(None if lexicon is None else source_of(lexicon))


def engine_for(setting: Setting) -> Engine:
    words = setting.words
    assert isinstance(words, sources.Source)
    with _building:
        return _engine(words.name, words.digest, usual_leaves.stamp(), setting.rules)


@lru_cache(8)
def _engine(name: str, digest: str, stamp: object, rules: Rules) -> Engine:
    return assemble(source_of(name), rules)


def contest_for(lexicon: str, copies: dict[str, str]) -> Scrabble:
    """For a game, from its copies of its word list and tiles if it has them."""
    options = {"lexicon": lexicon} | copied(copies)
    digest = source_of(lexicon).digest if options["lexicon"] == lexicon else ""
    with _building:
        return _contest(digest, usual_leaves.stamp(), **options)


@lru_cache(4)
def _contest(digest: str, stamp: object, **options: Any) -> Scrabble:
    return Scrabble(**options)


def read_position(text: str | None, lexicon: str | None) -> tuple[Engine, Position, Setting]:
    setting, raw = Reader(choices(lexicon or None)).read(" ".join(text.split()) if text else None)
    return engine_for(setting), position_of(raw, setting.rules), setting
