"""What the default player has learned, and the file that holds it."""

import lzma
import math
import struct
from array import array
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kibitz.core.errors import FileFormatError
from kibitz.core.io import tables
from kibitz.core.io.files import MEGABYTE, PathLike, read_bytes

# As the kernels lay them out.
PLAYOUT_WEIGHTS = 145_472
_VITAL = slice(143_360, 145_408)
CHANNELS = 32
LAYER = 289 * CHANNELS
HEADS = 4
MOST_LAYERS = 41
SHIPPED = Path(__file__).parents[1] / "data" / "default.weights"
_FORMAT = tables.Format("go-weights", 1)


class Weights(NamedTuple):
    playouts: "memoryview[float]"
    network: "memoryview[float]"


def playout_table(weights: Weights, nakade: float) -> "memoryview[float]":
    """With the weights of vital points multiplied."""
    if nakade == 1:
        return weights.playouts
    table = array("f", weights.playouts)
    table[_VITAL] = array("f", (nakade * weight for weight in table[_VITAL]))
    return memoryview(table).cast("B").cast("f")


def save(weights: Weights, path: PathLike) -> None:
    """Each array is of 16-bit floats, compressed."""
    arrays = {
        name: memoryview(lzma.compress(struct.pack(f"<{len(values)}e", *values)))
        for name, values in weights._asdict().items()
    }
    tables.save(_FORMAT, tables.Tables({}, arrays), path)


def load(path: PathLike | None = None) -> Weights:
    return _parse(read_bytes(path or SHIPPED, 4 * MEGABYTE, "Go weights"), str(path or SHIPPED))


@lru_cache(4)
def _parse(data: bytes, name: str) -> Weights:
    arrays = tables.parse(_FORMAT, data, name).arrays
    try:
        playouts, network = (_floats(arrays[field]) for field in Weights._fields)
    except (KeyError, lzma.LZMAError, struct.error):
        playouts = network = array("f")
    layers, heads = divmod(len(network), LAYER)
    fits = len(playouts) == PLAYOUT_WEIGHTS and layers % 2 and heads == HEADS * CHANNELS
    if not fits or not math.isfinite(sum(playouts) + sum(network)) or min(playouts) < 0:
        raise FileFormatError(f"{name}: the {_FORMAT.kind} file is damaged")
    return Weights(*(memoryview(x).cast("B").cast("f") for x in (playouts, network)))


def _floats(packed: memoryview) -> "array[float]":
    data = lzma.LZMADecompressor().decompress(packed, 2 * LAYER * (MOST_LAYERS + 1))
    return array("f", struct.unpack(f"<{len(data) // 2}e", data))
