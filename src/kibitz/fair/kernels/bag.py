"""An engine's bag. A draw is one step of a Fisher-Yates shuffle, and is not told who draws."""

from cython import cclass, cfunc, compiled, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import U8Buffer, U8View, i32, u64
    from kibitz.fair.kernels.stream import Stream


@final
@cclass
class Bag:
    stream: Stream
    full: U8View
    items: U8Buffer
    size: i32

    def __init__(self, items: bytes, key: tuple[int, ...]) -> None:
        self.stream = Stream(key)
        self.full = items
        self.items = bytearray(items)
        self.size = len(items)

    @cfunc
    @nogil
    def refill(self, stream: u64) -> void:
        """Put every item back, and start the numbered stream."""
        self.stream.start(stream)
        self.size = len(self.full)
        for i in range(self.size):
            self.items[i] = self.full[i]

    @cfunc
    @inline
    @nogil
    def draw(self) -> i32:
        chosen = self.stream.below(self.size)
        item: i32 = self.items[chosen]
        self.size -= 1
        self.items[chosen] = self.items[self.size]
        return item

    @cfunc
    @inline
    @nogil
    def put_back(self, item: i32) -> void:
        self.items[self.size] = item
        self.size += 1

    def deal(self, stream: u64) -> bytes:
        """Every item, in the order that a stream draws them."""
        self.refill(stream)
        return bytes([self.draw() for _ in range(len(self.full))])
