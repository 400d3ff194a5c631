"""The protocol's messages: their exact shapes, and the bytes that are hashed and signed."""

import hashlib
import hmac
import json
import re
from typing import Any

from kibitz.core.errors import InputError, quoted

VERSION = 1
MOST_ITEMS = 100_000
Message = dict[str, Any]


class ProtocolError(InputError):
    """A message or a move that breaks the dealing protocol. Nothing was changed or released."""


def canonical(value: object) -> bytes:
    """RFC 8785's form of JSON, for values that hold no fractions and only ASCII keys."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode()


def labelled(label: str, value: object) -> bytes:
    """The label keeps a hash or a signature that was made for one purpose from serving another."""
    return canonical([f"kibitz-deal-{VERSION}", label, value])


def digest(label: str, value: object) -> str:
    return hashlib.sha256(labelled(label, value)).hexdigest()


def keyed(key: str, label: str, value: object) -> str:
    return hmac.digest(bytes.fromhex(key), labelled(label, value), "sha256").hex()


def unsigned(message: Message) -> Message:
    return {name: value for name, value in message.items() if name != "signature"}


# A shape is a pattern for a string, `int`, `None`, a tuple of alternatives, `[shape]` for a list,
# or a dictionary of shapes. `object` is anything, for a part that is checked later.
HASH = re.compile(r"[0-9a-f]{64}")
TEXT = re.compile(r"[^\ud800-\udfff]*")
_SIGNATURE = re.compile(r"[0-9a-f]{128}")
_DESCRIPTIONS = {
    HASH: "64 hex digits in lower case",
    _SIGNATURE: "128 hex digits in lower case",
    TEXT: "text",
    int: "a whole number, 0 or more",
    None: "null",
}
HEADER = {
    "game": TEXT,
    "host_key": HASH,
    "commitment": HASH,
    "seats": [{"name": TEXT, "commitment": HASH}],
    "items": [TEXT],
    "signature": _SIGNATURE,
}
RECEIPT = {
    "number": int,
    "previous": HASH,
    "seat": (TEXT, None),
    "note": TEXT,
    "play": [TEXT],
    "discard": int,
    "exchange": int,
    "draw": int,
    "hidden": HASH,
    "signature": _SIGNATURE,
}
HIDDEN = {"salt": HASH, "discard": [TEXT], "exchange": [TEXT]}
SLIP = {"number": int, "receipt": HASH, "items": [TEXT], "signature": _SIGNATURE}
STEP = {"receipt": RECEIPT, "hidden": HIDDEN, "links": ([HASH], None), "drawn": ([TEXT], None)}
ENDING = {"previous": HASH, "drawn": int, "secret": HASH, "signature": _SIGNATURE}


def check_shape(value: Any, shape: Any, name: str) -> None:
    if isinstance(shape, tuple):
        if value is not None:
            check_shape(value, shape[0], name)
    elif isinstance(shape, dict):
        if not isinstance(value, dict):
            raise ProtocolError(f"{name} must be an object")
        for field in value.keys() - shape.keys():
            raise ProtocolError(f"{name} has an unknown field, {quoted(str(field))}")
        for field, inner in shape.items():
            if field not in value:
                raise ProtocolError(f"{name} has no field {field!r}")
            check_shape(value[field], inner, f"{name}.{field}")
    elif isinstance(shape, list):
        if not isinstance(value, list) or len(value) > MOST_ITEMS:
            raise ProtocolError(f"{name} must be a list of at most {MOST_ITEMS:,}")
        for index, item in enumerate(value):
            check_shape(item, shape[0], f"{name}[{index}]")
    elif not _fits(value, shape):
        raise ProtocolError(f"{name} must be {_DESCRIPTIONS[shape]}, not {quoted(str(value))}")


def _fits(value: object, shape: Any) -> bool:
    if shape is int:
        return type(value) is int and 0 <= value < 1 << 53
    return shape is object or (isinstance(value, str) and bool(shape.fullmatch(value)))
