"""Fingerprints of code, so that results from different versions are never taken for one's."""

import hashlib
import json
import sys
from functools import cache
from pathlib import Path

_BUILT = (".pyc", ".so", ".pyd", ".dll", ".dylib")


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


@cache
def package_fingerprint(name: str = "kibitz") -> str:
    """Of an imported package's sources and data. It is the same on every platform."""
    main = Path(str(sys.modules[name].__file__))
    paths = main.parent.rglob("*") if main.stem == "__init__" else [main]
    digests = {}
    for path in paths:
        if path.is_file() and path.suffix not in _BUILT and "__pycache__" not in path.parts:
            content = path.read_bytes().replace(b"\r\n", b"\n")
            digests[path.relative_to(main.parent).as_posix()] = hashlib.sha256(content).hexdigest()
    return fingerprint(digests)
