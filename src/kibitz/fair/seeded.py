"""A seeded random stream, for simulation. Anyone who sees its output can predict it."""

import hashlib
import secrets
import struct

from kibitz.core.errors import InputError, whole_number

_MASK = (1 << 64) - 1
_GOLDEN = 0x9E3779B97F4A7C15


def fresh_seed() -> int:
    """A seed from the system, small enough for JSON readers to keep exactly."""
    return secrets.randbits(53)


def checked_seed(seed: int) -> int:
    if not isinstance(seed, int):
        raise InputError(f"the seed must be a whole number, not {seed!r}")
    return seed


def seed_key(seed: int) -> tuple[int, ...]:
    """Four 64-bit words that depend on every bit of the seed."""
    return struct.unpack("<4Q", hashlib.sha256(f"{checked_seed(seed):x}".encode()).digest())


class SeededSource:
    """Stream number `stream` of a seed: xoshiro256**, as the engines' kernels run it.

    Game `n` of a seeded run uses stream `n`, so results do not depend on the threads used.
    Never deal a real game from this.
    """

    def __init__(self, seed: int, stream: int = 0) -> None:
        step = whole_number("stream", stream, 0, _MASK) * _GOLDEN
        self._state = [_scramble((word + step) & _MASK) for word in seed_key(seed)]

    def below(self, limit: int) -> int:
        """A number in `range(limit)`, each exactly as likely. `limit` is at most 2**32."""
        whole_number("limit", limit, 1, 1 << 32)
        while True:
            number, remainder = divmod((self._next() >> 32) * limit, 1 << 32)
            if remainder >= (1 << 32) % limit:  # the rest would favour some numbers
                return number

    def _next(self) -> int:
        a, b, c, d = self._state
        self._state = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17 & _MASK), _rotate(d ^ b, 45)]
        return _rotate(b * 5 & _MASK, 7) * 9 & _MASK


def _rotate(x: int, places: int) -> int:
    return (x << places | x >> (64 - places)) & _MASK


def _scramble(x: int) -> int:
    """SplitMix64's output function."""
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & _MASK
    return x ^ x >> 31
