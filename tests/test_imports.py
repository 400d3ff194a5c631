from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other():
    """Imports inside functions and under TYPE_CHECKING count. A `CycleError` names the files."""
    graph = grimp.build_graph("kibitz", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "kibitz.go.board" in imports["kibitz.go.player"]
    TopologicalSorter(imports).prepare()
