"""A heap in part of an array, with the least on top."""

from cython import cfunc, compiled, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import I64Buffer, i32, i64


@cfunc
@inline
@nogil
def sift_down(items: I64Buffer, first: i64, count: i32, at: i32) -> void:
    item = items[first + at]
    while 2 * at + 1 < count:
        child: i32 = 2 * at + 1
        if child + 1 < count:
            child += items[first + child + 1] < items[first + child]
        if items[first + child] >= item:
            break
        items[first + at] = items[first + child]
        at = child
    items[first + at] = item


@cfunc
@nogil
def make_heap(items: I64Buffer, first: i64, count: i32) -> void:
    for at in range(count // 2 - 1, -1, -1):
        sift_down(items, first, count, at)


@cfunc
@inline
@nogil
def pop_least(items: I64Buffer, first: i64, count: i32) -> i64:
    """`count` is the heap's size before."""
    top = items[first]
    items[first] = items[first + count - 1]
    sift_down(items, first, count - 1, 0)
    return top
