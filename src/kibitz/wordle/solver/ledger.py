"""What a long search has proved, kept in the cache so that it can go on from there."""

import time
from contextlib import suppress
from typing import Any

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files, tables
from kibitz.core.versions import fingerprint
from kibitz.wordle.solver.leaders import Leader, Leaders

_FORMAT = tables.Format("wordle-search", 1)
_PAUSE = 5  # seconds between saves; a run that is shorter and ends leaves nothing


class Ledger:
    def __init__(self, *subject: object) -> None:
        self._path = files.cache_folder() / "wordle" / fingerprint(*subject)
        self._facts: dict[str, Any] = {"costs": {}, "sets": {}}
        with suppress(FileFormatError):
            self._facts = tables.load(_FORMAT, self._path).facts
        self.costs: dict[str, int] = self._facts["costs"]  # proved, by the opener's colours
        self._followed: dict[str, Leaders] = {}
        self._due = time.monotonic() + _PAUSE

    def follow(self, name: str, leaders: Leaders) -> None:
        """Give a search what is known of its set, and keep what it finds."""
        known = self._facts["sets"].get(name, {"bounds": [], "found": [], "estimates": 0})
        leaders.bounds |= {
            guess: bound for guess, bound in known["bounds"] if guess in leaders.bounds
        }
        leaders.found |= {x[1]: Leader(*x) for x in known["found"]}
        leaders.estimates = max(leaders.estimates, known["estimates"])
        self._followed[name] = leaders

    def has_begun(self, name: str) -> bool:
        return name in self._facts["sets"]

    def save_if_due(self) -> None:
        if time.monotonic() > self._due:
            self.save()

    def save(self) -> None:
        for name, leaders in self._followed.items():
            self._facts["sets"][name] = {
                "bounds": list(leaders.bounds.items()),
                "found": list(leaders.found.values()),
                "estimates": leaders.estimates,
            }
        with suppress(FileFormatError):
            tables.save(_FORMAT, tables.Tables(self._facts, {}), self._path)
        self._due = time.monotonic() + _PAUSE
