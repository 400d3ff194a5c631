"""Send an engine to other machines, which have neither its word list nor its leaves."""

import hashlib
from typing import Any

from kibitz.scrabble.engine import leaves
from kibitz.scrabble.engine.engine import Engine, assemble, source_of
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.training.sent_words import SentWords


class Portable:
    """A field for a `Job`. Pickled, it carries the engine's words, rules and leaves."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def __reduce__(self) -> tuple[Any, ...]:
        engine = self.engine
        return _arrived, (SentWords.of(source_of(engine)), engine.rules, engine.leaves)


def _arrived(words: SentWords, rules: Rules, values: leaves.Leaves) -> Portable:
    return Portable(assemble(words.opened(rules), rules, values))


def subject_of(engine: Engine) -> str:
    """A digest of the words, the rules and the leaves, which decide an engine's games."""
    facts = leaves.pairing(engine.lexicon, engine.rules.tiles), *leaves.rules_key(engine.rules)
    digest = hashlib.sha256(repr(facts).encode())
    digest.update(leaves.tables_of(engine.leaves).arrays["values"])
    return digest.hexdigest()
