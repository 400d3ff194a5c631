# The C side of vector.py. Cython takes a Vector for an integer, and C supplies its operators.
cdef extern from "vector.h" nogil:
    ctypedef int Vector "k_vector"
    const i32 WIDTH "K_WIDTH"
    Vector spread "k_spread"(i64 x)
    Vector load "k_load"(const void *values, i64 at)
    void store "k_store"(i32 *values, i64 at, Vector v)
    Vector above "k_above"(Vector a, Vector b)
    Vector nonzero "k_nonzero"(Vector a)
    Vector choose "k_choose"(Vector mask, Vector yes, Vector no)
    Vector larger "k_larger"(Vector a, Vector b)
    i32 largest "k_largest"(Vector v)
    u64 bits_of "k_bits_of"(Vector mask)
    u64 bits_above "k_bits_above"(Vector a, Vector b)
    u64 bits_meeting "k_bits_meeting"(Vector a, Vector b)
    Vector named_bits "k_named_bits"(U8View view, i64 at)
    i32 list_bits "k_list_bits"(i32 *out, i32 at, u64 bits, i32 base)
