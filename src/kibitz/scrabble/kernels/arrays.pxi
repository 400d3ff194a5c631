# The C side of arrays.py.
ctypedef i32 SquareInts[1408]
ctypedef i16 SquareShorts[1408]
ctypedef u32 SquareBits[1408]
ctypedef u64 SquareMasks[1408]
# Not a power of two, so that one place in several arrays does not compete for a line of the cache.
ctypedef i32 SlotInts[1104]
ctypedef i16 SlotShorts[1104]
ctypedef u32 SlotBits[1104]
ctypedef u64 SlotMasks[1104]
ctypedef i32 SpaceInts[10752]
ctypedef i16 SpaceShorts[10752]
ctypedef f64 Reals[64]
ctypedef f32 TableFloats[512]
ctypedef const char* Ascii
cdef extern from "string.h" nogil:
    i32 length_of_text "strlen"(Ascii text)
cdef extern from "Python.h":
    int set_field "PyObject_GenericSetAttr"(object target, object name, object value) except -1
