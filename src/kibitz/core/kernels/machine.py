"""Python twins of machine.pxi, for mypy and for running the kernels uncompiled."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeAlias

u8: TypeAlias = int
i32: TypeAlias = int
u32: TypeAlias = int
i64: TypeAlias = int
u64: TypeAlias = int
f64: TypeAlias = float

# For `declare`: a constant that the C compiler can fold.
ConstI32: TypeAlias = int
ConstU32: TypeAlias = int
ConstI64: TypeAlias = int
ConstU64: TypeAlias = int
ConstF64: TypeAlias = float

# Memory that Python owns: a view is read, a buffer is written too.
U8View: TypeAlias = bytes | bytearray | memoryview
I32View: TypeAlias = Sequence[int]
U32View: TypeAlias = Sequence[int]
I64View: TypeAlias = Sequence[int]
U64View: TypeAlias = Sequence[int]
U8Buffer: TypeAlias = bytearray | memoryview
I32Buffer: TypeAlias = memoryview
U32Buffer: TypeAlias = memoryview
I64Buffer: TypeAlias = memoryview
U64Buffer: TypeAlias = memoryview
F64Buffer: TypeAlias = "memoryview[float]"

# Arrays of 128 inside an object: enough for any tile code, word or subset of a rack.
Ints: TypeAlias = list[int]
Masks: TypeAlias = list[int]


def lowest(x: int) -> int:
    """The place of the lowest set bit."""
    assert x, "undefined in C"
    return (x & -x).bit_length() - 1


def popcount(x: int) -> int:
    return x.bit_count()


def bit(n: int) -> int:
    """`1 << n` in 64 bits; in C the literal has only 32."""
    assert 0 <= n < 64, "undefined in C"
    return 1 << n


def prefetch(element: int) -> None:
    """Start to bring an array's element into the cache, without waiting for it."""


def copy_from(target: list[int], source: list[int], first: int, count: int) -> None:
    """Some elements of one array, to the same places in another."""
    for at in range(first, first + count):
        target[at] = source[at]


def wrap32(x: int) -> int:
    """Overflow as C does."""
    return x & 0xFFFF_FFFF


def wrap64(x: int) -> int:
    return x & 0xFFFF_FFFF_FFFF_FFFF


def whole(x: float) -> int:
    """Drop the fraction."""
    return int(x)


def nanoseconds() -> int:
    """The time of day, which is cheap to read. It can step back."""
    return time.time_ns()


_claiming = threading.Lock()


def claim(view: I32Buffer, at: int, amount: int) -> int:
    """Add to an element that threads share, and return what it was."""
    with _claiming:
        view[at] += amount
        return view[at] - amount


def acquire(view: I32Buffer, at: int) -> int:
    """Read an element. All that a thread wrote before it changed this by `claim` is then seen."""
    return view[at]


def zero_fields(kernel: Any) -> None:
    """Give an object the zeroed numbers and arrays that a compiled one is born with."""
    for cls in type(kernel).__mro__[:-1]:
        for name, kind in cls.__annotations__.items():
            setattr(kernel, name, defaultdict(int) if kind in (Ints, list[float]) else 0)
