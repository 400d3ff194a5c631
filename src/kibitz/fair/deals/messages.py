"""The protocol's messages: the bytes that are hashed and signed."""

import hashlib
import hmac
import json
from typing import Any

from kibitz.core.errors import InputError

VERSION = 1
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
