"""The words that moves form, for thousands of moves at once.

A word is known by its key, the sum of a random number for each letter, so anagrams share a key.
The lowest byte of a key is the word's length.
"""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.words.alphabet import BLANKED

Array = NDArray[Any]

_RANDOM = np.frombuffer(hashlib.shake_128(b"letters").digest(8 * BLANKED), "<i8")
_KEYS = np.tile(np.append(0, _RANDOM[1:] << 8 | 1), 2)  # by tile; a blank has its letter's


def keys_of(words: Array) -> Array:
    """Each row is a word's codes."""
    keys: Array = _KEYS[words].sum(axis=1)
    return keys


def length_of(keys: Array) -> Array:
    return keys & 0xFF


class Boards:
    """They lie end to end with an empty border, so that a walk along a word needs no bounds."""

    def __init__(self, boards: Array) -> None:
        padded = np.pad(boards, ((0, 0), (1, 1), (1, 1)))
        self._squares, self._size, self._width = padded.ravel(), padded[0].size, padded.shape[2]

    def formed(self, board: Array, row: Array, column: Array, across: Array, tiles: Array) -> Array:
        """For each move, the keys of the cross words at its seven `tiles`, and then of its main
        word. Where there is no word, the length is under 2.

        A move's `row` and `column` are of its first tile, or of any square of its word before that.
        Tiles that it does not have are 0.
        """
        keys = np.zeros((len(board), RACK_SIZE + 1), np.int64)
        moves = np.flatnonzero(tiles[:, 0])
        at = (board * self._size + (row + 1) * self._width + column + 1)[moves]
        step = np.where(across[moves], 1, self._width)
        before, (through, at) = self._run(at - step, -step)[0], self._run(at, step)
        keys[moves, -1] = before + through
        for number in range(RACK_SIZE):
            more = tiles[moves, number] > 0
            moves, at, step = moves[more], at[more], step[more]
            own, aside = _KEYS[tiles[moves, number]], self._width + 1 - step
            beside = self._run(at + aside, aside)[0] + self._run(at - aside, -aside)[0]
            through, at = self._run(at + step, step)
            keys[moves, number] = own + beside
            keys[moves, -1] += own + through
        return keys

    def _run(self, start: Array, step: Array) -> tuple[Array, Array]:
        """The key of the tiles from each square on, and the empty square that ends them."""
        keys, at = np.zeros(len(start), np.int64), start.copy()
        going = np.flatnonzero(self._squares[at])
        while len(going):
            keys[going] += _KEYS[self._squares[at[going]]]
            at[going] += step[going]
            going = going[self._squares[at[going]] != 0]
        return keys, at
