import ast
import re
from collections import Counter
from pathlib import Path

import pytest

import kibitz
from kibitz.core import InputError
from kibitz.core.native import builds

ROOT = Path(kibitz.__file__).parent


def defined_names(path):
    for node in ast.parse(path.with_suffix(".py").read_text("utf-8")).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign):
            yield node.targets[0].id
        elif isinstance(node, ast.AnnAssign):
            yield node.target.id


@pytest.mark.parametrize("package", ["words", "scrabble", "wordle", "go"])
def test_no_name_is_defined_twice_in_a_unit(package):
    folder = ROOT / package / "kernels"
    included = re.findall(r'include "(.+)"', (folder / "unit.pyx").read_text())
    paths = [(ROOT.parent if "/" in name else folder) / name for name in included]
    names = Counter(name for path in paths for name in defined_names(path))
    assert len(names) > 30
    assert [name for name, count in names.items() if count > 1] == []


def test_an_unknown_build_is_refused(monkeypatch):
    monkeypatch.setenv("KIBITZ_BUILD", "v9")
    with pytest.raises(InputError, match="KIBITZ_BUILD is 'v9'"):
        builds.chosen("scrabble")
