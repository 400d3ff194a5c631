"""Read other engines' word graphs: KWG, and Quackle's .dawg.

Both are arrays of nodes in which siblings lie side by side. A file is checked whole before it
is spelled out, because a few nodes can hold a cycle or billions of words.
"""

import struct
from collections.abc import Sequence

from kibitz.core.errors import FileFormatError, printable, quoted
from kibitz.words.alphabet import UNKNOWN, Codec, capitals
from kibitz.words.wordlist import MOST_WORDS, Entries, end_to_end

# KWG's node. A .dawg's nodes are put in this form too.
CHILD = (1 << 22) - 1
LAST = 1 << 22
ENDS_WORD = 1 << 23
TILE_SHIFT = 24

_DEEPEST = 64
_MOST_SIBLINGS = 64
_DAWG_NODE = 7
_DAWG_ALPHABET_AT = 20


def spell_out(nodes: Sequence[int], name: str) -> list[bytes]:
    """The words below node 0, in depth-first order, as tile numbers."""
    if len(nodes) < 2 or not nodes[-1] & LAST or max(x & CHILD for x in nodes) >= len(nodes):
        raise FileFormatError(f"{name}: the word graph is cut short after node {len(nodes):,}")
    arcs: dict[int, list[tuple[bytes, int, int]]] = {0: []}
    measures = {0: (0, 0, 0)}  # words, paths and depth below each list of siblings

    def measure(first: int, depth: int) -> tuple[int, int, int]:
        if first in arcs and first not in measures:
            raise FileFormatError(f"{name}, node {first:,}: the word graph has a cycle")
        if depth + measures.get(first, (0, 0, 1))[2] > _DEEPEST:
            raise FileFormatError(f"{name}, node {first:,}: a word has over {_DEEPEST} letters")
        if first not in measures:
            arcs[first] = _siblings(nodes, first, name)
            words = paths = deepest = 0
            for _, ends_word, child in arcs[first]:
                below = measure(child, depth + 1)
                words += below[0] + (1 if ends_word else 0)
                paths += below[1] + 1
                deepest = max(deepest, below[2] + 1)
            if words > MOST_WORDS or paths > 8 * MOST_WORDS:
                raise FileFormatError(f"{name}: too many words; the limit is {MOST_WORDS:,}")
            measures[first] = words, paths, deepest
        return measures[first]

    found: list[bytes] = []

    def spell(first: int, prefix: bytes) -> None:
        for tile, ends_word, child in arcs[first]:
            if ends_word:
                found.append(prefix + tile)
            if child:
                spell(child, prefix + tile)

    measure(nodes[0] & CHILD, 0)
    spell(nodes[0] & CHILD, b"")
    return found


def read_kwg(data: bytes, codec: Codec, name: str) -> Entries:
    """A KWG does not name its letters: tile n is letter n of the alphabet in use."""
    if len(data) % 4:
        raise FileFormatError(f"{name}: the KWG is cut short at byte {len(data):,}")
    words = spell_out(struct.unpack(f"<{len(data) // 4}I", data), name)
    tiles = set(b"".join(words))
    if strange := tiles - set(codec.codes.values()):
        raise FileFormatError(
            f"{name}: the KWG uses tile {max(strange)}, but these tiles have letters 1 to "
            f"{len(codec.letters)}; name the tile set that it was made for with --tiles"
        )
    note = f"A KWG does not name its letters; they were taken as {' '.join(codec.letters)}."
    return Entries(end_to_end(words), lambda index: quoted(codec.plain(words[index])), [note])


def dawg_letters(data: bytes) -> list[str]:
    """The letters in a .dawg's header. Version 0 has none."""
    size = data[_DAWG_ALPHABET_AT] if data[0] == 1 and len(data) > _DAWG_ALPHABET_AT else 0
    spellings = data[_DAWG_ALPHABET_AT + 1 :].split(b" ", size)[:-1]
    return [capitals(spelling.decode("utf-8", "replace")).strip("|") for spelling in spellings]


def missing_letters(letters: list[str], codec: Codec) -> list[str]:
    """A note, if some of a .dawg's letters are on no tile. They are never read as other letters."""
    if not (missing := [x for x in letters if _code(x, codec) == UNKNOWN]):
        return []
    return [
        f"These tiles lack the list's letters {printable(' '.join(missing))}, so the words with "
        "them are left out; --tiles names another set."
    ]


def read_dawg(data: bytes, codec: Codec, name: str) -> Entries:
    if has_header := data[0] == 1:
        letters = dawg_letters(data)
        if not letters or len(letters) < data[_DAWG_ALPHABET_AT]:
            raise FileFormatError(f"{name}: the .dawg is cut short in its header")
        body = data[_DAWG_ALPHABET_AT + 1 :].split(b" ", len(letters))[-1]
    elif data[0] == 0:
        letters, body = list(codec.letters), data
    else:
        raise FileFormatError(f"{name}, byte 0: not a Quackle .dawg of version 0 or 1")
    if len(body) % _DAWG_NODE:
        raise FileFormatError(f"{name}: the .dawg is cut short at byte {len(data):,}")
    if len(body) // _DAWG_NODE > CHILD:
        raise FileFormatError(f"{name}: too many nodes; the limit is {CHILD:,}")
    nodes = []
    for child, flags, playability in struct.iter_unpack("3sB3s", body):
        letter, ends = (flags & 63, any(playability)) if has_header else (flags & 31, flags & 32)
        node = min(int.from_bytes(child), CHILD) | letter << TILE_SHIFT
        nodes.append(node | (LAST if flags & 64 else 0) | (ENDS_WORD if ends else 0))
    numbered = spell_out(nodes, name)
    used = sorted(set(b"".join(numbered)))
    if used and used[-1] >= len(letters):
        raise FileFormatError(f"{name}: the .dawg uses letter {used[-1] + 1} of {len(letters)}")
    codes = bytes(_code(letter, codec) for letter in letters).ljust(256)
    return Entries(
        end_to_end(word.translate(codes) for word in numbered),
        lambda index: quoted("".join(letters[x] for x in numbered[index])),
        missing_letters([letters[x] for x in used], codec),
    )


def _code(letter: str, codec: Codec) -> int:
    return codec.codes.get(codec.digits.get(letter, letter), UNKNOWN)


def _siblings(nodes: Sequence[int], first: int, name: str) -> list[tuple[bytes, int, int]]:
    arcs = []
    for index in range(first, first + _MOST_SIBLINGS):
        node = nodes[index]
        arcs.append((bytes([node >> TILE_SHIFT]), node & ENDS_WORD, node & CHILD))
        if node & LAST:
            return arcs
    raise FileFormatError(f"{name}, node {first:,}: damaged; its list of letters never ends")
