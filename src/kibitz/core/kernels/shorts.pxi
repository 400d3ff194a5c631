# The C side of shorts.py. Cython takes Shorts for an integer, and C supplies its operators.
from libc.stdint cimport int16_t

ctypedef int16_t i16

cdef extern from "shorts.h" nogil:
    ctypedef int Shorts "k_shorts"
    const i32 SHORTS "K_SHORTS"
    Shorts short_spread "k_short_spread"(i64 x)
    Shorts short_load "k_short_load"(const i16 *values, i64 at)
    void short_store "k_short_store"(i16 *values, i64 at, Shorts v)
    Shorts short_above "k_short_above"(Shorts a, Shorts b)
    Shorts short_zero "k_short_zero"(Shorts a)
    Shorts short_choose "k_short_choose"(Shorts mask, Shorts yes, Shorts no)
    Shorts short_larger "k_short_larger"(Shorts a, Shorts b)
    i32 short_largest "k_short_largest"(Shorts v)
    u64 short_bits "k_short_bits"(Shorts mask)
    Shorts low_halves "k_low_halves"(const void *values, i64 at)
    Shorts high_halves "k_high_halves"(const void *values, i64 at)
    Vector widened "k_widened"(const i16 *values, i64 at)
