"""Compile a word list into its universal word graph and anagram index, and open them."""

import hashlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

from kibitz.core.errors import InputError
from kibitz.core.io.tables import Format, Tables, zeros
from kibitz.core.native import builds
from kibitz.core.tasks.progress import Progress
from kibitz.words.alphabet import MOST_LETTERS, Alphabet
from kibitz.words.wordlist import WordList

if TYPE_CHECKING:
    from kibitz.words.kernels.graph import Graph
    from kibitz.words.kernels.index import Index

# Raise the version when the tables change, or the way in which a list is read.
FORMAT = Format("word-tables", 3)
LONGEST_WORD = 21
_ARC_REACH = 1 << 24
_WIDEST_SPACING = 2
_LETTERS_FOR_SPACING = 20_000_000  # a longer list is unlikely to fit without it
_MOST_BUCKETS = 1 << 23  # of the builder's register; its rotations get as much room
_HASHED = ("masks", "shapes", "directory")
_READ_AHEAD = 8  # bytes, as 16 letters of any word are read at once
_RARE_SIZE = 9  # few plays are this long, so their completions may collide more


def compile_tables(words: WordList, alphabet: Alphabet, progress: Progress) -> Tables:
    kernels = builds.load("words")
    spacing = int(len(words.codes) - sum(words.counts) > _LETTERS_FOR_SPACING)
    while not (graph := build_graph(kernels, words, spacing, progress)):
        if (spacing := spacing + 1) > _WIDEST_SPACING:
            raise InputError(
                f"the word list needs a graph of over {2 * _ARC_REACH << spacing >> 20} MB"
            )
    tables = _build_index(kernels, words, progress)
    content = hashlib.sha256(" ".join(alphabet.letters).encode())
    content.update(words.codes[1:-1])
    facts = {
        "words": sum(words.counts),
        "skipped": words.skipped,
        "notes": words.notes,
        "fingerprint": content.hexdigest()[:32],
    }
    return Tables(tables.facts | graph.facts | facts, {**graph.arrays, **tables.arrays})


def open_graph(kernels: ModuleType, tables: Tables) -> "Graph":
    """The graph as an object of one unit of kernels; each unit has its own classes."""
    graph: Graph = kernels.Graph(
        tables.arrays["graph"].cast("I"), tables.facts["roots"], tables.facts["spacing"]
    )
    return graph


def open_index(kernels: ModuleType, tables: Tables) -> "Index":
    facts, arrays = tables
    hashed = (arrays[name].cast("I") for name in _HASHED)
    index: Index = kernels.Index(*hashed, arrays["entries"], facts["keys"], facts["regions"])
    return index


def build_graph(
    kernels: ModuleType, words: WordList, spacing: int, progress: Progress
) -> Tables | None:
    """None if the graph needs a wider spacing."""
    longest = len(words.counts) - 1
    # Each order of a word adds at most a header and an arc for each of its letters.
    numbers = min(_ARC_REACH, 2 + sum(4 * n * n * count for n, count in enumerate(words.counts)))
    buckets = min(_MOST_BUCKETS, max(128, 1 << len(words.codes).bit_length() - 1))
    sizes = numbers << spacing, numbers, buckets, buckets
    nodes, *workspace = (zeros(4 * size, dense=True).cast("I") for size in sizes)
    known = zeros(8 * numbers, dense=True).cast("Q")
    builder = kernels.GraphBuilder(nodes, known, *workspace, spacing)
    roots: list[list[int]] = [[], []]
    for direction, starts in enumerate(roots):
        root = builder.first_root(words.codes, sum(words.counts), direction)
        for turn in range(1, longest):
            progress("Building the word graph", sum(map(len, roots)), 2 * (longest - 1))
            starts.append(root := builder.next_root(root, turn))
            if builder.size() is None:
                return None
    return Tables(
        {"roots": roots, "spacing": spacing}, {"graph": nodes[: builder.size()].cast("B")}
    )


def _build_index(kernels: ModuleType, words: WordList, progress: Progress) -> Tables:
    counts = words.counts + [0] * (LONGEST_WORD + 2 - len(words.counts))
    regions = []
    masks = buckets = 0
    for size in range(LONGEST_WORD + 1):
        marks = counts[size + 1] * (size + 1) + counts[size]
        mask_bits = max(1, (marks if size < _RARE_SIZE else marks // 2).bit_length())
        bucket_bits = max(1, (3 * counts[size] // 2).bit_length())
        regions.append([masks, 64 - mask_bits, buckets, 64 - bucket_bits])
        masks += 1 << mask_bits
        buckets += (1 << bucket_bits) + 1
    entries = sum(count * (8 + -(-size // 8) * 8) for size, count in enumerate(counts))
    entries += _READ_AHEAD
    sizes = zip((*_HASHED, "entries"), (4 * masks, 4 * buckets, 4 * buckets, entries), strict=True)
    arrays = {name: zeros(size, dense=True) for name, size in sizes}
    facts: dict[str, Any] = {"regions": regions, "keys": [0, *map(_key, range(MOST_LETTERS))]}
    tables = Tables(facts, arrays)
    hashed = (arrays[name].cast("I") for name in _HASHED)
    builder = kernels.IndexBuilder(open_index(kernels, tables), *hashed, arrays["entries"])
    builder.load(words.codes, words.counts)
    for length, count in enumerate(counts):
        if count:
            progress("Building the anagram index", length, LONGEST_WORD)
            builder.add(length)
    return tables


def _key(letter: int) -> int:
    """A fixed number that is as good as random."""
    return int.from_bytes(hashlib.sha256(bytes([letter])).digest()[:8])
