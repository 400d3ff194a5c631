# The C side of arrays.py.
ctypedef i32 SquareInts[1408]
ctypedef u32 SquareBits[1408]
ctypedef u64 SquareMasks[1408]
ctypedef i32 SlotInts[1024]
ctypedef u32 SlotBits[1024]
ctypedef u64 SlotMasks[1024]
ctypedef i64 SlotMerits[1024]
ctypedef i32 SpaceInts[10752]
