"""The part of training that threads or other machines share: games, and the racks sampled."""

from typing import Any

from kibitz.core.io import tables
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.progress import silent
from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine import leaves
from kibitz.scrabble.engine.backend import Backend, Techniques
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.lexicon import length_for, open_source
from kibitz.words.sources import Source


class Sampling:
    """A `Job`. Pickled, it carries its word list, rules and leaves."""

    def __init__(
        self, backend: Backend, source: Source | None, playing: leaves.Leaves, seed: int
    ) -> None:
        self._backend, self._source, self._playing, self._seed = backend, source, playing, seed
        self._table = leaves.open_table(backend.kernels, playing)

    def __call__(self, games: range, stop: Stop) -> tuple[int, bytearray]:
        backend, table = self._backend, self._table
        racks = backend.kernels.Stream(seed_key(self._seed)[::-1])  # apart from the bag's streams
        with backend.workspace() as workspace:
            sampler = backend.kernels.RackSampler(
                workspace.search, new_bag(backend, self._seed), table, table
            )
            return len(games), bytearray(sampler.sample(games.start, games.stop, racks))

    def __reduce__(self) -> tuple[Any, ...]:
        assert self._source
        words = self._source.name, self._source.kind, self._source.digest, self._source.content()
        values = b"".join(tables.serialise(leaves.FORMAT, leaves.tables_of(self._playing)))
        return _arrived, (words, self._backend.rules, values, self._seed)


def _arrived(
    words: tuple[str, str, str, bytes], rules: Rules, values: bytes, seed: int
) -> Sampling:
    source = Source(*words[:3], lambda: words[3])
    longest = length_for(max(rules.layout.rows, rules.layout.columns))
    lexicon = open_source(source, rules.tiles.alphabet, longest, silent)
    playing = leaves.from_tables(tables.parse(leaves.FORMAT, values, "leaves"), rules.tiles, "sent")
    return Sampling(Backend(lexicon, rules, Techniques()), source, playing, seed)
