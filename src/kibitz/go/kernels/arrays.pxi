# The C side of arrays.py.
ctypedef i32 PointInts[432]
ctypedef u64 ChainMasks[3024]
ctypedef i32 MoveInts[2048]
