"""Kibitz's own binary files: named arrays under a versioned header, and a cache of them.

    "KIBITZ\\r\\n" | CRC-32 of all that follows | header length | JSON header | arrays

Numbers are little-endian and arrays start at multiples of 64 bytes, so that a kernel can use
them where they lie in a memory map.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kibitz.core.errors import FileFormatError
from kibitz.core.io.files import PathLike, cache_folder, reason, write_atomically

MAGIC = b"KIBITZ\r\n"
_PREFIX = struct.Struct("<8sII")
_ALIGNMENT = 64


class Format(NamedTuple):
    """A kind of file, and the version of it that this release writes."""

    kind: str
    version: int


class Tables(NamedTuple):
    """A file's content: facts that JSON can hold, and arrays as bytes."""

    facts: dict[str, Any]
    arrays: Mapping[str, memoryview]


def zeros(size: int) -> memoryview:
    """A writable buffer of zero bytes, whose pages cost nothing until they are touched."""
    return memoryview(mmap.mmap(-1, size or 1))[:size]


def serialise(form: Format, tables: Tables) -> list[bytes | memoryview]:
    """The chunks of a file."""
    sizes = {name: array.nbytes for name, array in tables.arrays.items()}
    header = json.dumps({**form._asdict(), "facts": tables.facts, "arrays": sizes}).encode()
    header += b" " * _padding(_PREFIX.size + len(header))
    chunks: list[bytes | memoryview] = [header]
    for array in tables.arrays.values():
        chunks += [array, bytes(_padding(array.nbytes))]
    checksum = 0
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
    return [_PREFIX.pack(MAGIC, checksum, len(header)), *chunks]


def parse(
    form: Format, data: bytes | memoryview | mmap.mmap, name: str, oldest: int | None = None
) -> Tables:
    """Check a file's bytes, and return views of them. Versions from `oldest` on are taken."""
    view = memoryview(data)
    if len(view) < _PREFIX.size or view[: len(MAGIC)] != MAGIC:
        raise FileFormatError(f"{name}: not a Kibitz {form.kind} file")
    _, checksum, length = _PREFIX.unpack_from(view)
    damaged = FileFormatError(f"{name}: the {form.kind} file is damaged or cut short")
    if zlib.crc32(view[_PREFIX.size :]) != checksum:
        raise damaged
    try:
        header = json.loads(bytes(view[_PREFIX.size : _PREFIX.size + length]))
        found = Format(header["kind"], header["version"])
        tables = Tables(header["facts"], dict(_views(view[_PREFIX.size + length :], header)))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise damaged from None
    if found.kind != form.kind:
        raise FileFormatError(f"{name}: this is {_a_file_of(found)}, not {_a_file_of(form)}")
    if found.version not in range(oldest or form.version, form.version + 1):
        raise FileFormatError(
            f"{name}: {form.kind} format {found.version} needs a newer Kibitz; "
            f"this one reads format {form.version}"
        )
    return tables


def save(form: Format, tables: Tables, path: PathLike) -> None:
    write_atomically(path, serialise(form, tables))


def load(form: Format, path: PathLike, oldest: int | None = None) -> Tables:
    """Map a file into memory, and check it."""
    try:
        with Path(path).open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        raise FileFormatError(f"{path}: cannot read {form.kind}: {reason(error)}") from None
    return parse(form, data, str(path), oldest)


def cached(form: Format, key: str, build: Callable[[], Tables]) -> Tables:
    """The tables for `key`, built and kept if the cache has no sound copy.

    Processes that race each build the same bytes, and the last rename wins.
    """
    path = cache_folder() / f"{form.kind}-{form.version}-{key}"
    with suppress(FileFormatError):
        return load(form, path)
    tables = build()
    with suppress(FileFormatError):  # without a writable cache, every run builds
        save(form, tables, path)
    return tables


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
