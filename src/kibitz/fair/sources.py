"""Where random choices come from."""

import secrets
from typing import Protocol


class Source(Protocol):
    def below(self, limit: int) -> int:
        """A number in `range(limit)`, each exactly as likely."""


class SystemSource:
    """The operating system's cryptographic generator. It has no seed to guess."""

    def below(self, limit: int) -> int:
        return secrets.randbelow(limit)
