"""The protocol's stored forms: JSON objects that name their format and version."""

import json
from collections.abc import Mapping
from os import PathLike
from typing import Any

from kibitz.core.errors import FileFormatError, quoted
from kibitz.core.io import files, text
from kibitz.fair.deals.messages import VERSION, Message, ProtocolError
from kibitz.fair.deals.schema import Model, check_shape

LARGEST = 50 * files.MEGABYTE
Document = Mapping[str, Any] | files.PathLike


def new(kind: str, **fields: object) -> Message:
    """A document that shares nothing with `fields`."""
    document: Message = json.loads(json.dumps(fields))
    return {"format": f"kibitz-{kind}", "version": VERSION, **document}


def name_of(document: Document, kind: str) -> str:
    return f"the {kind}" if isinstance(document, Mapping) else str(document)


def load(
    document: Document, kind: str, shape: type[Model] | None = None, newest: int = VERSION
) -> Message:
    """A document's fields, less its format and version. It is an object, or the path of one."""
    name = name_of(document, kind)
    found = document if isinstance(document, Mapping) else _read(document, kind)
    stated = found.get("format") if isinstance(found, Mapping) else None
    if stated != f"kibitz-{kind}":
        instead = f"; its format is {quoted(stated)}" if isinstance(stated, str) else ""
        raise FileFormatError(f"{name}: not a kibitz-{kind} file{instead}")
    if found.get("version") not in range(VERSION, newest + 1) or found["version"] is True:
        version = quoted(str(found.get("version")))
        raise FileFormatError(f"{name}: its version is {version}, and this Kibitz reads {newest}")
    fields = {key: value for key, value in found.items() if key not in ("format", "version")}
    try:
        check_shape(fields, shape or object, kind)
    except ProtocolError as error:
        raise FileFormatError(f"{name}: {error}") from None
    return fields


def _read(path: files.PathLike, kind: str) -> Any:
    if str(path).lstrip().startswith('{"') or not isinstance(path, str | PathLike):
        raise FileFormatError(f"the {kind} must be a dictionary, as from json.loads, or a path")
    data = files.read_bytes(path, LARGEST, f"a kibitz-{kind} file")
    return parse(data, str(path))


def parse(data: bytes, path: str) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> Message:
        """Readers differ on which of two fields counts, so they would verify different things."""
        if len(fields := dict(pairs)) < len(pairs):
            raise FileFormatError(f"{path}: an object has the same field twice")
        return fields

    def number(digits: str) -> float:
        """JavaScript cannot tell 2.0 from 2."""
        return int(value) if (value := float(digits)).is_integer() else value

    try:
        content = text.decode_exactly(data, path)
        found = json.loads(content, object_pairs_hook=once_each, parse_float=number)
        return found if isinstance(found, dict) else {}
    except json.JSONDecodeError as error:
        raise FileFormatError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from None
    except FileFormatError:
        raise
    except (RecursionError, ValueError):
        raise FileFormatError(f"{path}: a value is too long, or nested too deeply") from None
