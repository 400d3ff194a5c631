# The C side of lanes.py.
cdef extern from "lanes.h" nogil:
    ctypedef struct Lanes "k_lanes":
        pass
    const i32 LANES "K_LANES"
    Lanes every "k_every"(i32 x)
    Lanes read "k_read"(U8Buffer view, i64 at)
    void write "k_write"(U8Buffer view, i64 at, Lanes v)
    Lanes plus "k_plus"(Lanes a, Lanes b)
    Lanes minus "k_minus"(Lanes a, Lanes b)
    Lanes both "k_both"(Lanes a, Lanes b)
    Lanes either "k_either"(Lanes a, Lanes b)
    Lanes unless "k_unless"(Lanes a, Lanes b)
    Lanes same "k_same"(Lanes a, Lanes b)
    Lanes lesser "k_lesser"(Lanes a, Lanes b)
    bint all_reach "k_all_reach"(Lanes v, i32 floor)
    i32 least "k_least"(Lanes v)
