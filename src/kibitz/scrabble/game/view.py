"""What a game tells its players."""

from dataclasses import dataclass, replace

from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.event import Event
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.words.alphabet import Codec


@dataclass(frozen=True, slots=True)
class View:
    """All that one player may know. It has no way to the bag or the other rack."""

    seat: int
    position: Position  # with this player's rack and score first, and all that it has seen
    events: tuple[Event, ...]  # without the opponent's racks; its exchanges are counts, as in "-4"
    challengeable: tuple[str, ...]  # the words of the opponent's play, while it can be challenged
    clocks: tuple[float, float] | None  # seconds left, this player's first; below 0 in overtime
    regulations: Regulations
    engine: Engine  # the game's word list and rules


def disguised(event: Event, letters: Codec) -> Event:
    """An event as the other seat sees it."""
    if event.kind != "exchange":
        return replace(event, rack="")
    count = f"-{len(letters.loose_tiles(event.move[1:], 'exchange'))}"
    return replace(event, rack="", move=count, display=count)
