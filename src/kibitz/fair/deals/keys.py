"""Ed25519 signatures."""

import os
import secrets
from pathlib import Path
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from kibitz.core.io import files
from kibitz.fair.deals import documents, schema
from kibitz.fair.deals.messages import Message, ProtocolError, canonical, labelled, unsigned
from kibitz.fair.deals.schema import check_shape


class _KeyFile(schema.Model):
    secret: schema.Hash


class HostKey:
    """A host's signing key: a new one, or from 64 secret hex digits. Publish `public`."""

    def __init__(self, secret: str | None = None) -> None:
        self._secret = secrets.token_hex(32) if secret is None else secret
        if not isinstance(self._secret, str) or not schema.HASH.fullmatch(self._secret):
            raise ProtocolError("a secret key must be 64 hex digits in lower case")
        self._key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self._secret))
        self.public = self._key.public_key().public_bytes_raw().hex()

    @classmethod
    def open(cls, path: files.PathLike) -> Self:
        """The key in a file. If there is no such file, one is made that only its owner can read."""
        if not os.path.lexists(path):
            content = canonical(documents.new("host-key", secret=secrets.token_hex(32)))
            files.write_atomically(Path(path), [content, b"\n"], private=True, replace=False)
        return cls(documents.load(path, "host-key", _KeyFile)["secret"])

    def __repr__(self) -> str:
        return f"<HostKey {self.public}>"


def secret_of(key: HostKey) -> str:
    return key._secret


def sign(key: HostKey, label: str, message: Message) -> Message:
    return {**message, "signature": key._key.sign(labelled(label, message)).hex()}


def check_signed(
    message: Message, shape: type[schema.Signed], label: str, public: str | None
) -> None:
    """`public` is None for a header, which names its own key."""
    check_shape(message, shape, label)
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public or message["host_key"]))
    try:
        key.verify(bytes.fromhex(message["signature"]), labelled(label, unsigned(message)))
    except InvalidSignature:
        raise ProtocolError(f"the {label} is not what the host signed") from None
