"""A position as every search takes it: checked, with its engine and the mover's knowledge."""

from dataclasses import dataclass
from functools import partial

from kibitz.scrabble.engine.engine import Engine, engine_and_position, setting_of
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position.knowledge import Knowledge, knowledge_of, passes_left
from kibitz.scrabble.position.last_move import LastMove, last_move
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position, position_of, raw_of
from kibitz.scrabble.rules.rules import Rules
from kibitz.scrabble.rules.tiles import without
from kibitz.words.lexicon import holds


@dataclass(frozen=True)
class Problem:
    engine: Engine
    position: Position
    raw: RawPosition
    rules: Rules
    knowledge: Knowledge
    last: LastMove | None  # if one was given beside the position
    notes: tuple[str, ...]  # that belong with any result

    @property
    def passes_left(self) -> int:
        return passes_left(self.raw, self.rules)

    @property
    def spread(self) -> int:
        """The mover's lead."""
        return self.raw.scores[0] - self.raw.scores[1]


def pose(
    position: Position | str,
    engine: Engine | None,
    opponent: str = "",
    last: Move | str | None = None,
) -> Problem:
    """`opponent` is tiles known to be on the other rack. The `last` move is put on the board, if
    it is not there yet. Raises `InputError`, or one of its kinds."""
    engine, position = engine_and_position(engine or Engine(), position)
    raw, rules, seen = raw_of(position), position.rules, None
    notes = setting_of(engine, position).notes
    if last is not None:
        seen = last_move(raw, rules, str(last), partial(holds, engine.lexicon))
        raw = _after(raw, seen)
    knowledge = knowledge_of(raw, rules, opponent)
    if seen and without(knowledge.shown, without(knowledge.unseen, seen.thrown_back)):
        raise PositionError("the opponent cannot hold a tile that it has just put back")
    notes += knowledge.notes
    raw = raw._replace(racks=(knowledge.rack, b""))  # the second is not the mover's to see
    return Problem(engine, position_of(raw, rules), raw, rules, knowledge, seen, notes)


def pose_playable(
    position: Position | str,
    engine: Engine | None,
    opponent: str = "",
    last: Move | str | None = None,
) -> Problem:
    """`pose`, for a search that needs a move to be made."""
    problem = pose(position, engine, opponent, last)
    raw, knowledge = problem.raw, problem.knowledge
    if not knowledge.rack:
        raise PositionError("the mover's rack is empty")
    if not knowledge.opponent_size:
        raise PositionError("no tile is left for the opponent, so the game is over")
    if problem.passes_left < 1:
        raise PositionError(f"after {raw.zeros} scoreless turns the game is over")
    return problem


def _after(raw: RawPosition, last: LastMove) -> RawPosition:
    """What the position says of its own last move no longer holds; nor, after a new one, the rest
    of what it had seen."""
    stated = cgp.persistent_operations(raw.operations)
    if last.after.board == raw.board:
        others = cgp.operations(raw.operations).items()
        stated = {x: y for x, y in others if x not in ("lm", "laid")}
    if last.exchange:
        stated["lm"] = last.text
    return last.after._replace(operations=cgp.joined(stated))
