"""Kibitz's own binary files: named arrays under a versioned header, and a cache of them.

    "KIBITZ\\r\\n" | CRC-32 of all that follows | header length | JSON header | arrays

Numbers are little-endian and arrays start at multiples of 64 bytes, so that a kernel can use
them where they lie in a memory map.
"""

import json
import mmap
import os
import struct
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple

from kibitz.core.errors import FileFormatError
from kibitz.core.io import stamps
from kibitz.core.io.files import MEGABYTE, PathLike, cache_folder, reason, write_atomically

MAGIC = b"KIBITZ\r\n"
LARGEST_COPY = 64 * MEGABYTE  # a larger file is mapped
_PREFIX = struct.Struct("<8sII")
_ALIGNMENT = 64
_BLOCK = 1 << 16  # bytes


class Format(NamedTuple):
    """A kind of file, and the version of it that this release writes."""

    kind: str
    version: int


class Tables(NamedTuple):
    """A file's content: facts that JSON can hold, and arrays as bytes."""

    facts: dict[str, Any]
    arrays: Mapping[str, memoryview]


def zeros(size: int, *, dense: bool = False) -> memoryview:
    """A writable buffer of zero bytes, whose pages cost nothing until they are touched.

    A `dense` one will be used whole or from its start, and gets huge pages if there are any.
    """
    pages = mmap.mmap(-1, size or 1, access=mmap.ACCESS_COPY)
    if dense and sys.platform == "linux":
        with suppress(OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages)[:size]


def serialise(form: Format, tables: Tables, key: str | None = None) -> list[bytes | memoryview]:
    """The chunks of a file. One in the cache names its `key`."""
    sizes = {name: array.nbytes for name, array in tables.arrays.items()}
    fields = {**form._asdict(), "facts": tables.facts, "arrays": sizes}
    header = json.dumps(fields | {"key": key} if key else fields).encode()
    header += b" " * _padding(_PREFIX.size + len(header))
    chunks: list[bytes | memoryview] = [header]
    for array in tables.arrays.values():
        chunks += [array, bytes(_padding(array.nbytes))]
    return [_PREFIX.pack(MAGIC, _checksum(chunks), len(header)), *chunks]


def parse(form: Format, data: bytes | memoryview, name: str, oldest: int | None = None) -> Tables:
    """Check a file's bytes, and return views of them. Versions from `oldest` on are taken."""
    view = memoryview(data)
    _check(form, name, view[: _PREFIX.size], [view[_PREFIX.size :]])
    return _unpack(form, name, view, oldest)


def save(form: Format, tables: Tables, path: PathLike) -> None:
    write_atomically(path, serialise(form, tables))


def load(form: Format, path: PathLike, oldest: int | None = None) -> Tables:
    """Check a file, and bring it into memory."""
    with _reading(form, path) as file:
        view = _checked(form, file, stamped=False)
    return _unpack(form, str(path), view, oldest)


def cached(form: Format, key: str, build: Callable[[], Tables]) -> Tables:
    """The tables for `key`, built and kept if the cache has no sound copy.

    Processes that race each build the same bytes, and the last rename wins.
    """
    path = cache_folder() / f"{form.kind}-{form.version}-{key}"
    with suppress(FileFormatError):
        return _from_cache(form, key, path)
    tables = build()
    with suppress(FileFormatError):  # without a writable cache, every run builds
        write_atomically(path, serialise(form, tables, key))
        return _from_cache(form, key, path)  # which frees the pages that are not in use
    return tables


def _from_cache(form: Format, key: str, path: Path) -> Tables:
    with _reading(form, path) as file:
        view = _checked(form, file, stamped=True)
    return _unpack(form, str(path), view, key=key)


def _checked(form: Format, file: BufferedReader, *, stamped: bool) -> memoryview:
    """Most files are copied and the copy is checked, so that no later damage can reach a kernel.

    A large one is mapped, so that it costs only the pages that are used.
    """
    if (size := os.fstat(file.fileno()).st_size) <= LARGEST_COPY:
        file.readinto(view := zeros(size, dense=True))
        _check(form, str(file.name), view[: _PREFIX.size], [view[_PREFIX.size :]])
        return view.toreadonly()
    if stamped:
        stamps.check_once(Path(file.name), file.fileno(), partial(_check_file, form, file))
    else:
        _check_file(form, file)
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


@contextmanager
def _reading(form: Format, path: PathLike) -> Iterator[BufferedReader]:
    try:
        with Path(path).open("rb") as file:
            yield file
    except FileFormatError:
        raise
    except (OSError, ValueError) as error:
        raise FileFormatError(f"{path}: cannot read {form.kind}: {reason(error)}") from None


def _check_file(form: Format, file: BufferedReader) -> None:
    """A block at a time, so that it takes no memory."""
    _check(form, str(file.name), file.read(_PREFIX.size), iter(partial(file.read, _BLOCK), b""))


def _check(
    form: Format, name: str, prefix: bytes | memoryview, rest: Iterable[bytes | memoryview]
) -> None:
    if len(prefix) < _PREFIX.size or prefix[: len(MAGIC)] != MAGIC:
        raise FileFormatError(f"{name}: not a Kibitz {form.kind} file")
    if _checksum(rest) != _PREFIX.unpack(prefix)[1]:
        raise _damaged(form, name)


def _checksum(chunks: Iterable[bytes | memoryview]) -> int:
    checksum = 0
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
    return checksum


def _unpack(
    form: Format, name: str, view: memoryview, oldest: int | None = None, key: str | None = None
) -> Tables:
    try:
        end = _PREFIX.size + _PREFIX.unpack_from(view)[2]
        header = json.loads(bytes(view[_PREFIX.size : end]))
        found = Format(header["kind"], header["version"])
        tables = Tables(header["facts"], dict(_views(view[end:], header)))
    except (ValueError, KeyError, TypeError, AttributeError, struct.error):
        raise _damaged(form, name) from None
    if end % _ALIGNMENT or (key and header.get("key") != key):
        raise _damaged(form, name)
    if found.kind != form.kind:
        raise FileFormatError(f"{name}: this is {_a_file_of(found)}, not {_a_file_of(form)}")
    if found.version not in range(oldest or form.version, form.version + 1):
        raise FileFormatError(
            f"{name}: {form.kind} format {found.version} needs a newer Kibitz; "
            f"this one reads format {form.version}"
        )
    return tables


def _damaged(form: Format, name: str) -> FileFormatError:
    return FileFormatError(f"{name}: the {form.kind} file is damaged or cut short")


def _padding(size: int) -> int:
    return -size % _ALIGNMENT


def _views(body: memoryview, header: dict[str, Any]) -> Iterator[tuple[str, memoryview]]:
    start = 0
    for name, size in header["arrays"].items():
        if not 0 <= size <= len(body) - start:
            raise ValueError(name)
        yield name, body[start : start + size]
        start += size + _padding(size)


def _a_file_of(form: Format) -> str:
    return f"{'an' if str(form.kind).startswith(tuple('aeiou')) else 'a'} {form.kind} file"
