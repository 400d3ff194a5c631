"""Send an engine to other machines, which have neither its word list nor its leaves."""

import hashlib
from typing import Any

from kibitz.core.tasks.progress import silent
from kibitz.scrabble.engine import leaves
from kibitz.scrabble.engine.engine import Engine, assemble, source_of
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.lexicon import length_for, open_source
from kibitz.words.sources import Source


class Portable:
    """A field for a `Job`. Pickled, it carries the engine's words, rules and leaves."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def __reduce__(self) -> tuple[Any, ...]:
        source = source_of(self.engine)
        assert source, "only a list that came from a name or a file can be sent"
        words = source.name, source.kind, source.digest, source.content(), source.kept
        return _arrived, (words, self.engine.rules, self.engine.leaves)


def _arrived(words: tuple[str, str, str, bytes, bool], rules: Rules, values: leaves.Leaves) -> Any:
    source = Source(*words[:3], lambda: words[3], words[4])
    longest = length_for(max(rules.layout.rows, rules.layout.columns))
    lexicon = open_source(source, rules.tiles.alphabet, longest, silent)
    return Portable(assemble(lexicon, rules, values))


def subject_of(engine: Engine) -> str:
    """A digest of the words, the rules and the leaves, which decide an engine's games."""
    facts = leaves.pairing(engine.lexicon, engine.rules.tiles), *leaves.rules_key(engine.rules)
    digest = hashlib.sha256(repr(facts).encode())
    digest.update(leaves.tables_of(engine.leaves).arrays["values"])
    return digest.hexdigest()
