# The C side of machine.py: same names, same meaning.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

ctypedef uint8_t u8
ctypedef int32_t i32
ctypedef uint32_t u32
ctypedef int64_t i64
ctypedef uint64_t u64
ctypedef double f64

ctypedef const i32 ConstI32
ctypedef const u32 ConstU32
ctypedef const i64 ConstI64
ctypedef const u64 ConstU64
ctypedef const f64 ConstF64

ctypedef const u8[::1] U8View
ctypedef const i32[::1] I32View
ctypedef const u32[::1] U32View
ctypedef const i64[::1] I64View
ctypedef const u64[::1] U64View
ctypedef u8[::1] U8Buffer
ctypedef i32[::1] I32Buffer
ctypedef u32[::1] U32Buffer
ctypedef i64[::1] I64Buffer
ctypedef u64[::1] U64Buffer
ctypedef f64[::1] F64Buffer

ctypedef i32 Ints[128]
ctypedef u64 Masks[128]

cdef extern from "machine.h" nogil:
    i32 lowest "k_lowest"(u64 x)
    i32 popcount "k_popcount"(u64 x)
    u64 bit "k_bit"(i32 n)
    void prefetch "k_prefetch"(u64 element)
    void copy_from "k_copy_from"(void* target, const void* source, i32 first, i32 count)
    u32 wrap32 "(uint32_t)"(u64 x)
    u64 wrap64 "(uint64_t)"(u64 x)
    i64 whole "(int64_t)"(f64 x)
    i64 nanoseconds "k_nanoseconds"()
    i32 claim "k_claim"(I32Buffer view, i64 at, i32 amount)
    i32 acquire "k_acquire"(I32Buffer view, i64 at)

cdef inline void zero_fields(object kernel) noexcept:
    pass
