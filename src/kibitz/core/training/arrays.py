"""Named NumPy arrays: what self-play returns, what a fit reads, and what a run keeps."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.io import tables
from kibitz.core.io.files import PathLike

Arrays = dict[str, NDArray[Any]]
Batches = Callable[[np.random.Generator], Arrays]
"""Draws one minibatch. Its arrays have a row for each example."""

_FORMAT = tables.Format("arrays", 1)


def save(arrays: Arrays, path: PathLike) -> None:
    layouts = {name: (x.dtype.str, x.shape) for name, x in arrays.items()}
    content = {name: x.ravel().view(np.uint8).data for name, x in arrays.items()}
    tables.save(_FORMAT, tables.Tables(layouts, content), path)


def load(path: PathLike) -> Arrays:
    """Read-only views of the file. Raises `FileFormatError`."""
    layouts, content = tables.load(_FORMAT, path)
    return {
        name: np.frombuffer(content[name], kind).reshape(shape)
        for name, (kind, shape) in layouts.items()
    }


def joined(parts: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def rows_of(arrays: Arrays, rows: slice | NDArray[Any]) -> Arrays:
    return {name: column[rows] for name, column in arrays.items()}


def row_count(arrays: Arrays) -> int:
    return len(next(iter(arrays.values())))


def minibatches(sets: Sequence[Arrays], size: int) -> Batches:
    """Every row of these sets, such as the latest rounds, is as likely. They are not copied."""
    counts = np.array([row_count(x) for x in sets])

    def draw(rng: np.random.Generator) -> Arrays:
        shares = zip(sets, counts, rng.multinomial(size, counts / counts.sum()), strict=True)
        return joined([rows_of(x, rng.integers(count, size=n)) for x, count, n in shares if n])

    return draw
