"""GCG's own words, and how Kibitz puts in a file what the format has no line for.

Other programs refuse a line or a pragma that they do not know. So a forfeit, a challenger's penalty
and a challenge that cost nothing are written as notes, and are read back from there.
"""

import re
from collections.abc import Iterable

from kibitz.scrabble.event import Kind

MOST_EVENTS = 2000
UNKNOWN_RACK = "UNKNOWN"  # Quackle's word; it misreads a line that has no rack
ACTIONS: dict[str, Kind] = {
    "-": "pass", "-0": "pass", "--": "withdrawn", "(challenge)": "challenge", "(time)": "time",
}  # fmt: skip

# Notes. The first is Woogles's, on a pass.
LOST_TURN = "#unsuccessful-challenge"
STOOD = "This play was challenged, and stood."
FORFEIT = "{player} {cause}, and so lost."  # for the usual causes, and the next for any other
USUAL_CAUSES = ("resigned", "ran out of time", "played a phony", "challenged a valid play")
OTHER_FORFEIT = "{player} lost by forfeit: {cause}"
PENALTY = "{player} challenged wrongly, and lost {points} points."
FROM_THE_HEADER, FROM_A_PRAGMA = "#note [header pragma] ", "#note [pragma] "


def values(pragmas: Iterable[str], name: str) -> list[str]:
    """What follows `#name`, wherever that stands among some pragmas."""
    parts = (pragma[1:].split(None, 1) or [""] for pragma in pragmas)
    return ["".join(rest).strip() for word, *rest in parts if word.lower() == name]


def is_prose(line: str, nicknames: Iterable[str]) -> bool:
    """Whether a line that starts with ">" only goes on with a note."""
    starts = tuple(f">{nick}:".casefold() for nick in nicknames)
    scored = re.search(r"^>\S.*:.* \+[0-9]+ +-?[0-9]+$", " ".join(line.split()))
    return not scored and not line.casefold().startswith(starts) and len(starts) == 2
