"""The part of training that threads or other machines share: games, and the racks sampled."""

from typing import Any

from kibitz.core.io import tables
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.progress import silent
from kibitz.fair.seeded import seed_key
from kibitz.scrabble.engine import leaves
from kibitz.scrabble.engine.self_play import new_bag
from kibitz.scrabble.engine.workshop import Techniques, Workshop
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.lexicon import length_for, open_source
from kibitz.words.sources import Source


class Sampling:
    """A `Job`. Pickled, it carries its word list, rules and leaves."""

    def __init__(
        self, shop: Workshop, source: Source | None, playing: leaves.Leaves, seed: int
    ) -> None:
        self._shop, self._source, self._playing, self._seed = shop, source, playing, seed
        self._table = leaves.open_table(shop.kernels, playing)

    def __call__(self, games: range, stop: Stop) -> tuple[int, bytearray]:
        shop, table = self._shop, self._table
        racks = shop.kernels.Stream(seed_key(self._seed)[::-1])  # apart from the bag's streams
        with shop.bench() as bench:
            sampler = shop.kernels.RackSampler(
                bench.search, new_bag(shop, self._seed), table, table
            )
            return len(games), bytearray(sampler.sample(games.start, games.stop, racks))

    def __reduce__(self) -> tuple[Any, ...]:
        assert self._source
        words = self._source.name, self._source.kind, self._source.digest, self._source.content()
        values = b"".join(tables.serialise(leaves.FORMAT, leaves.tables_of(self._playing)))
        return _arrived, (words, self._shop.rules, values, self._seed)


def _arrived(
    words: tuple[str, str, str, bytes], rules: Rules, values: bytes, seed: int
) -> Sampling:
    source = Source(*words[:3], lambda: words[3])
    longest = length_for(max(rules.layout.rows, rules.layout.columns))
    lexicon = open_source(source, rules.tiles.alphabet, longest, silent)
    playing = leaves.from_tables(tables.parse(leaves.FORMAT, values, "leaves"), rules.tiles, "sent")
    return Sampling(Workshop(lexicon, rules, Techniques()), source, playing, seed)
