from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import kibitz


def test_no_files_import_each_other(monkeypatch):
    """Imports inside functions and under TYPE_CHECKING count. A `CycleError` names the files."""
    # An editable install gives the package a path that is no folder.
    folder = str(Path(kibitz.__file__).parent)
    monkeypatch.setattr(kibitz.__spec__, "submodule_search_locations", [folder])
    graph = grimp.build_graph("kibitz", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "kibitz.go.board" in imports["kibitz.go.player"]
    TopologicalSorter(imports).prepare()
