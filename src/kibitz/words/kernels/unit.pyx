# One translation unit, so that calls inline across the files. They share one namespace.
include "kibitz/core/kernels/machine.pxi"
include "graph.py"
include "graph_builder.py"
include "index.py"
include "index_builder.py"
include "walk.py"
include "finder.py"
