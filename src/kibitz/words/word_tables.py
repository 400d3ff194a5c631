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
_HASHED = ("masks", "shapes", "directory")
_READ_AHEAD = 8  # bytes, as 16 letters of any word are read at once
_RARE_SIZE = 9  # few plays are this long, so their completions may collide more


def compile_tables(words: WordList, alphabet: Alphabet, progress: Progress) -> Tables:
    kernels = builds.load("words")
    spacing = int(sum(map(len, words.words)) > _LETTERS_FOR_SPACING)
    while not (graph := build_graph(kernels, words.words, spacing, progress)):
        if (spacing := spacing + 1) > _WIDEST_SPACING:
            raise InputError(
                f"the word list needs a graph of over {2 * _ARC_REACH << spacing >> 20} MB"
            )
    tables = _build_index(kernels, words.words, progress)
    content = hashlib.sha256(" ".join(alphabet.letters).encode())
    content.update(b"\0".join(words.words))
    facts = {
        "words": len(words.words),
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
    kernels: ModuleType, words: list[bytes], spacing: int, progress: Progress
) -> Tables | None:
    """None if the graph needs a wider spacing."""
    longest = max(map(len, words))
    # Each order of a word adds at most a header and an arc for each of its letters.
    capacity = min(_ARC_REACH, 2 + sum(4 * len(word) ** 2 for word in words)) << spacing
    nodes, earlier = (zeros(4 * capacity).cast("I") for _ in range(2))
    register = zeros(4 << (4 * len(words)).bit_length()).cast("I")
    builder = kernels.GraphBuilder(nodes, zeros(8 * capacity).cast("Q"), earlier, register, spacing)
    roots: list[list[int]] = [[], []]
    for direction, starts in enumerate(roots):
        ordered = sorted(word[::-1] for word in words) if direction else words
        builder.load(b"".join([word.ljust(longest + 1, b"\0") for word in ordered]), longest + 1)
        for length in range(longest, 1, -1):
            progress("Building the word graph", sum(map(len, roots)), 2 * (longest - 1))
            starts.insert(0, builder.add_root(length))
            if builder.size() is None:
                return None
    return Tables(
        {"roots": roots, "spacing": spacing}, {"graph": nodes[: builder.size()].cast("B")}
    )


def _build_index(kernels: ModuleType, words: list[bytes], progress: Progress) -> Tables:
    by_length: list[list[bytes]] = [[] for _ in range(LONGEST_WORD + 2)]
    for word in words:
        by_length[len(word)].append(word)
    regions = []
    masks = buckets = 0
    for size in range(LONGEST_WORD + 1):
        marks = len(by_length[size + 1]) * (size + 1) + len(by_length[size])
        mask_bits = max(1, (marks if size < _RARE_SIZE else marks // 2).bit_length())
        bucket_bits = max(1, (3 * len(by_length[size]) // 2).bit_length())
        regions.append([masks, 64 - mask_bits, buckets, 64 - bucket_bits])
        masks += 1 << mask_bits
        buckets += (1 << bucket_bits) + 1
    entries = sum(len(group) * (8 + -(-size // 8) * 8) for size, group in enumerate(by_length))
    entries += _READ_AHEAD
    sizes = zip((*_HASHED, "entries"), (4 * masks, 4 * buckets, 4 * buckets, entries), strict=True)
    arrays = {name: zeros(size) for name, size in sizes}
    facts: dict[str, Any] = {"regions": regions, "keys": [0, *map(_key, range(MOST_LETTERS))]}
    tables = Tables(facts, arrays)
    hashed = (arrays[name].cast("I") for name in _HASHED)
    builder = kernels.IndexBuilder(open_index(kernels, tables), *hashed, arrays["entries"])
    for length, group in enumerate(by_length):
        if group:
            progress("Building the anagram index", length, LONGEST_WORD)
            builder.add(b"".join(group), length)
    return tables


def _key(letter: int) -> int:
    """A fixed number that is as good as random."""
    return int.from_bytes(hashlib.sha256(bytes([letter])).digest()[:8])
