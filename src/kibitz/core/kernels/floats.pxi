# The C side of floats.py. Cython takes Floats for one float, and C supplies its operators.
ctypedef float f32
ctypedef f32[::1] F32Buffer

cdef extern from "floats.h" nogil:
    ctypedef float Floats "k_floats"
    const i32 FLOATS "K_FLOATS"
    Floats alike "k_alike"(f32 x)
    Floats floats_at "k_floats_at"(F32Buffer view, i64 at)
    void put_floats "k_put_floats"(F32Buffer view, i64 at, Floats v)
    Floats at_least "k_at_least"(Floats a, Floats b)
    Floats roots "k_roots"(Floats a)
    Floats floats_of "k_floats_of"(Vector v)
    Floats masked "k_masked"(Floats v, Vector mask)
    Vector exceeding "k_exceeding"(Floats a, Floats b)
    f32 greatest "k_greatest"(Floats v)
    f64 sqrt(f64 x)
    f64 exp(f64 x)
    f64 log(f64 x)

def new_floats(count):
    return memoryview(bytearray(4 * count)).cast("f")
