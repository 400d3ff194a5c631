"""A move packed into 64 bits, as the kernels take it. kernels/board/play.py has the same layout."""

from typing import Any, NamedTuple

from kibitz.scrabble.formats.move_text import Start
from kibitz.scrabble.position.referee import tiles_in_use
from kibitz.scrabble.rules.layout import LARGEST_SIDE
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.words.alphabet import BLANKED

# Where each field begins. The tiles come first, from bit 0.
_TILE_BITS, _START_AT, _LINE_AT, _KIND_AT = 7, 49, 54, 60
_EXCHANGE, _PLACEMENT = 1, 2  # kinds; the pass is 0
_FIRST_COLUMN = LARGEST_SIDE  # the lines are the rows, and then the columns


class Play(NamedTuple):
    code: int
    score: int

    @property
    def tiles(self) -> bytes:
        """As they lie on the board."""
        code, mask = self.code, (1 << _TILE_BITS) - 1
        return bytes([code >> _TILE_BITS * n & mask for n in range(RACK_SIZE)]).rstrip(b"\0")

    @property
    def size(self) -> int:
        """How many tiles it has."""
        return -(-(self.code % (1 << _START_AT)).bit_length() // _TILE_BITS)

    @property
    def used(self) -> bytes:
        """As they were on the rack."""
        return tiles_in_use(self.tiles)

    @property
    def is_placement(self) -> bool:
        return self.code >> _KIND_AT == _PLACEMENT

    @property
    def is_exchange(self) -> bool:
        return self.code >> _KIND_AT == _EXCHANGE

    @property
    def start(self) -> Start:
        """Where a placement's main word begins."""
        line = self.code % (1 << _KIND_AT) >> _LINE_AT
        place = self.code % (1 << _LINE_AT) >> _START_AT
        if line < _FIRST_COLUMN:
            return Start(line, place, True)
        return Start(place, line - _FIRST_COLUMN, False)


PASS = Play(0, 0)


def pack(start: Start | None, tiles: bytes, score: int) -> Play:
    """A legal move. `start` is where its main word begins, or None for an exchange or the pass.

    In a placement a 0 stands for a tile that is played through, and in an exchange for a blank.
    """
    if start is None:
        code = _EXCHANGE << _KIND_AT if tiles else 0
        tiles = bytes(tile or BLANKED for tile in tiles)
    else:
        row, column, across = start
        line, place = (row, column) if across else (_FIRST_COLUMN + column, row)
        code = _PLACEMENT << _KIND_AT | line << _LINE_AT | place << _START_AT
        tiles = tiles.replace(b"\0", b"")
    return Play(code | sum(tile << _TILE_BITS * n for n, tile in enumerate(tiles)), score)


def unpack_all(codes: Any) -> tuple[Any, Any, Any, Any]:
    """For a NumPy array of codes: the row, column and direction of each `start`, and seven places
    for its `tiles`, which are all 0 unless it is a placement."""
    import numpy as np

    line, place = codes % (1 << _KIND_AT) >> _LINE_AT, codes % (1 << _LINE_AT) >> _START_AT
    across = line < _FIRST_COLUMN
    tiles = codes[:, None] >> _TILE_BITS * np.arange(RACK_SIZE) & (1 << _TILE_BITS) - 1
    tiles[codes >> _KIND_AT != _PLACEMENT] = 0
    row, column = np.where(across, (line, place), (place, line - _FIRST_COLUMN))
    return row, column, across, tiles


def packed_group(tiles: bytes) -> int:
    """Up to seven tiles, as kernels/luck/dealt.py takes them."""
    return int.from_bytes(bytes(tile + 1 for tile in sorted(tiles)), "little")
