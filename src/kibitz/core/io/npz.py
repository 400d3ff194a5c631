"""Write a NumPy `.npz` file whose arrays grow a few rows at a time, in constant memory."""

import io
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files
from kibitz.core.tasks.progress import Progress, silent

_CHUNK = 1 << 20  # bytes


class GrowingNpz:
    """Until `save`, each array's rows wait in a file with no name, on the disk that `path` is on.

    Raises `FileFormatError` if they cannot be written.
    """

    def __init__(self, path: files.PathLike) -> None:
        self._path, self._stack = path, ExitStack()
        self._folder = None  # a pipe or a device is on no disk
        if not (Path(path).is_char_device() or Path(path).is_fifo()):
            files.check_writable(path)
            self._folder = next(x for x in Path(path).resolve().parents if x.exists())
        self._spools: dict[str, IO[bytes]] = {}
        self._headers: dict[str, dict[str, Any]] = {}
        self._rows = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # rows that did not fit on the disk are no longer wanted
            self._stack.close()

    def append(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Every call has the same names, types and shapes of a row; its arrays are equally long."""
        try:
            for name, rows in arrays.items():
                if name not in self._spools:
                    self._spools[name] = self._new_spool()
                    self._headers[name] = np.lib.format.header_data_from_array_1_0(rows)
                self._spools[name].write(rows.data)
        except OSError as error:
            raise FileFormatError(f"{self._path}: cannot write: {files.reason(error)}") from None
        self._rows += len(rows)

    def save(self, facts: Mapping[str, ArrayLike], progress: Progress = silent) -> None:
        """Atomically, with some more arrays that are small."""
        files.write_atomically(self._path, self._chunks(facts, progress))

    def _new_spool(self) -> IO[bytes]:
        return self._stack.enter_context(tempfile.TemporaryFile(dir=self._folder))

    def _chunks(self, facts: Mapping[str, ArrayLike], progress: Progress) -> Iterator[bytes]:
        outbox, done, total = _Outbox(), 0, sum(x.tell() for x in self._spools.values())
        with zipfile.ZipFile(outbox, "w") as archive:
            for name, spool in self._spools.items():
                header = self._headers[name]
                header = header | {"shape": (self._rows, *header["shape"][1:])}
                with spool, _member(archive, name) as member:
                    np.lib.format.write_array_header_1_0(member, header)
                    spool.seek(0)
                    while chunk := spool.read(_CHUNK):
                        done += member.write(chunk)
                        progress("Writing", done, total)
                        yield from outbox.taken()
            for name, fact in facts.items():
                with _member(archive, name) as member:
                    np.save(member, fact, allow_pickle=False)
        yield from outbox.taken()


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """It has no date, so the same arrays always make the same file."""
    return archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True)


class _Outbox(io.RawIOBase):
    """Holds what an archive writes, until it is taken."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def taken(self) -> list[bytes]:
        chunks, self._chunks = self._chunks, []
        return chunks
