"""Positions and file builders that several tests use."""

import struct
from pathlib import Path

import pytest

from kibitz.core.native import builds

SHARED = Path(__file__).parents[2] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")

EMPTY = "/".join(["15"] * 15)
CAT = "/".join(["15"] * 7 + ["6CAT6"] + ["15"] * 7)
COMPILED = builds.available("scrabble")
BUILDS = [*COMPILED, builds.UNCOMPILED]


def cgp(board=EMPTY, racks="/", operations=""):
    return f"{board} {racks} 0/0 0 {operations}".strip()


def lend_tables(lender, home):
    """Link the tables of one home into another, so that they are not built again."""
    (home / "cache").mkdir(parents=True, exist_ok=True)
    for table in Path(lender, "cache").glob("[!.]*"):
        if table.is_file() and not (home / "cache" / table.name).exists():
            (home / "cache" / table.name).hardlink_to(table)


def trie(words):
    """Unshared nodes of (tile, ends a word, last sibling, first child). Node 0 is the root."""
    nodes = [None]

    def add(suffixes):
        tiles = sorted({word[0] for word in suffixes if word})
        first = len(nodes)
        nodes.extend([None] * len(tiles))
        for i, tile in enumerate(tiles):
            below = [word[1:] for word in suffixes if word and word[0] == tile]
            nodes[first + i] = (tile, not all(below), tile == tiles[-1], add(below))
        return first if tiles else 0

    nodes[0] = (0, False, True, add(list(words)))
    return nodes


def kwg_bytes(nodes):
    packed = [tile << 24 | ends << 23 | last << 22 | child for tile, ends, last, child in nodes]
    return struct.pack(f"<{len(packed)}I", *packed)


def kwg(words):
    return kwg_bytes(trie([bytes(ord(x) - 64 for x in word) for word in words]))


def dawg(words, letters="ABCDEFGHIJKLMNOPQRSTUVWXYZ", version=1):
    data = b""
    if version:
        data = b"\1" + bytes(16) + len(words).to_bytes(3) + bytes([len(letters)])
        data += "".join(f"{letter} " for letter in letters).encode()
    for tile, ends, last, child in trie([bytes(map(letters.index, word)) for word in words]):
        flags = tile | last << 6 | (0 if version else ends << 5)
        data += child.to_bytes(3) + bytes([flags]) + (7 * ends * version).to_bytes(3)
    return data


def klv(values, form="f", unit=1):
    """From a plain trie, with the values in depth-first order."""
    codes = {bytes("?ABC".index(x) for x in leave): value for leave, value in values.items()}
    nodes = kwg_bytes(trie(codes))
    numbers = [codes[leave] if unit == 1 else int(codes[leave] * unit) for leave in sorted(codes)]
    tail = struct.pack(f"<I{len(numbers)}{form}", len(numbers), *numbers)
    return struct.pack("<I", len(nodes) // 4) + nodes + tail
