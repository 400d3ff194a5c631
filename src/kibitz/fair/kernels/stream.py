"""The compiled form of `SeededSource`: xoshiro256** with unbiased ranges."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstU64,
        Masks,
        i32,
        u32,
        u64,
        wrap32,
        wrap64,
        zero_fields,
    )

GOLDEN = declare(ConstU64, 0x9E3779B97F4A7C15)
SCRAMBLE_FIRST = declare(ConstU64, 0xBF58476D1CE4E5B9)
SCRAMBLE_SECOND = declare(ConstU64, 0x94D049BB133111EB)


@cfunc
@inline
@nogil
def rotated(x: u64, places: i32) -> u64:
    return wrap64(x << places) | x >> (64 - places)


@cfunc
@inline
@nogil
def scrambled(x: u64) -> u64:
    """SplitMix64's output function."""
    x = wrap64((x ^ x >> 30) * SCRAMBLE_FIRST)
    x = wrap64((x ^ x >> 27) * SCRAMBLE_SECOND)
    return x ^ x >> 31


@final
@cclass
class Stream:
    key: Masks
    state: Masks

    def __init__(self, key: tuple[int, ...]) -> None:
        zero_fields(self)
        for i in range(4):
            self.key[i] = key[i]
        self.start(0)

    @cfunc
    @nogil
    def start(self, stream: u64) -> void:
        for i in range(4):
            self.state[i] = scrambled(wrap64(self.key[i] + stream * GOLDEN))

    @cfunc
    @inline
    @nogil
    def next64(self) -> u64:
        a, b, c, d = self.state[0], self.state[1], self.state[2], self.state[3]
        self.state[0] = a ^ d ^ b
        self.state[1] = b ^ c ^ a
        self.state[2] = c ^ a ^ wrap64(b << 17)
        self.state[3] = rotated(d ^ b, 45)
        return wrap64(rotated(wrap64(b * 5), 7) * 9)

    @cfunc
    @inline
    @nogil
    def below(self, limit: u32) -> u32:
        product: u64 = (self.next64() >> 32) * limit
        while wrap32(product) < limit and wrap32(product) < wrap32(0 - limit) % limit:
            product = (self.next64() >> 32) * limit
        return product >> 32

    def sample(self, stream: u64, limit: u32, count: i32) -> list[int]:
        """The first numbers of a stream."""
        self.start(stream)
        return [self.below(limit) for _ in range(count)]
