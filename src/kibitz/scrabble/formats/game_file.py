"""What the reader of any format for games gives, before a board is consulted."""

from dataclasses import dataclass, field

from kibitz.scrabble.event import Event


@dataclass
class GameFile:
    players: dict[int, tuple[str, str]] = field(default_factory=dict)  # by seat: nickname and name
    header: list[str] = field(default_factory=list)  # other facts, as GCG's pragmas: "#lexicon X"
    events: list[Event] = field(default_factory=list)  # with their scores as recorded
    warnings: list[tuple[int, str]] = field(default_factory=list)  # by line
