"""A word list on its way to another machine, which may not have it."""

from typing import NamedTuple, Self

from kibitz.core.tasks.progress import silent
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.lexicon import Lexicon, length_for, open_source
from kibitz.words.sources import Source


class SentWords(NamedTuple):
    name: str
    kind: str
    digest: str
    content: bytes
    kept: bool

    @classmethod
    def of(cls, source: Source | None) -> Self:
        assert source, "only a list that came from a name or a file can be sent"
        return cls(source.name, source.kind, source.digest, source.content(), source.kept)

    def opened(self, rules: Rules) -> Lexicon:
        source = Source(self.name, self.kind, self.digest, lambda: self.content, self.kept)
        longest = length_for(max(rules.layout.rows, rules.layout.columns))
        return open_source(source, rules.tiles.alphabet, longest, silent)
