"""Score sheets and their variations. The page keeps the lines, and a game tree plays them."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import Field

from kibitz.core.errors import InputError
from kibitz.scrabble import Event, GameRecord, Node
from kibitz.scrabble.event import Kind
from kibitz.scrabble.game import record as records
from kibitz.scrabble.game import tree
from kibitz.web.api.forms import At, Form, ListName, Score, Short, Upload
from kibitz.web.server import engines
from kibitz.words.alphabet import codec

router = APIRouter(prefix="/scrabble", tags=["Scrabble analysis"])
Note = Annotated[str, Field(max_length=100_000)]
Pragma = Annotated[Note, Field(pattern="^#")]
_MOST_LINES = 4000
_EVENT_FIELDS = {"kind", "seat", "rack", "move", "adjustment", "notes", "pragmas"}


class NewEvent(Form):
    after: int | None = Field(
        None, ge=0, description="The row that it follows, from 1, or 0; by default, the one before"
    )
    kind: Kind = "play"
    seat: Literal[0, 1]
    rack: Short = ""
    move: Short = ""
    score: Score | None = Field(None, description="As recorded; by default, what the rules give")
    adjustment: Score = Field(0, description="How far the recorded total is from the sum")
    stood: bool = Field(False, description="Whether it is kept even if it broke a rule")
    notes: tuple[Note, ...] = ()
    pragmas: tuple[Pragma, ...] = ()
    next_rack: Short = Field("", description="The mover's after it, if no turn follows")


class ScoreSheet(At):
    mover: Literal[0, 1] = Field(0, description="Whose the first position is")
    names: tuple[Short, Short] = records.USUAL_NAMES
    players: tuple[Short, Short] | None = Field(None, description="Nicknames, for the GCG")
    header: list[Pragma] = Field([], max_length=100, description="The GCG's first pragmas")
    played_with: Short | None = Field(None, description="The GCG's word list, if it is not kept")
    lines: list[NewEvent] = Field(max_length=_MOST_LINES)
    end: int | None = Field(None, ge=0, description="The last row of the GCG; by default, the last")


class GameFile(Form):
    file: Upload
    lexicon: ListName = None


@router.post("/sheet")
def play_sheet(form: ScoreSheet) -> dict[str, Any]:
    """The `rows` that some lines make from a position, and their `gcg` if the board began empty."""
    engine, start, _ = engines.read_position(form.cgp, form.lexicon)
    nodes = [GameRecord.new(start.with_rack("") if form.mover else start).root]
    for line in form.lines:
        event = Event(**line.model_dump(include=_EVENT_FIELDS))
        if line.score is not None:
            event = Event(**line.model_dump(include={*_EVENT_FIELDS, "score"}), computed=None)
        nodes.append(tree.attach(_row(nodes, line.after), event, strict=not line.stood))
    for line, node in zip(form.lines, nodes[1:], strict=True):
        if line.next_rack and not node.variations:
            node.set_rack(line.next_rack)
    gcg = None
    if not any(start.scores) and not any(map(any, start.board)):
        players = dict(enumerate(zip(form.players or form.names, form.names, strict=True)))
        header = records.with_lexicon(form.header, form.played_with or engine.lexicon.name)
        gcg = records.gcg_of(_row(nodes, form.end), players, header, {})
    return {"rows": list(map(_shown, nodes[1:])), "gcg": gcg}


@router.post("/gcg")
def read_gcg(form: GameFile) -> dict[str, Any]:
    """A game's first `cgp` and `mover`, its `rows`, and all else that `/sheet` needs to save it."""
    choices = engines.choices(form.lexicon)
    record = records.read_record(form.file.data, form.file.label, choices)
    setting = records.setting_for(record, engines.choices(None))
    is_kept = setting.words_from == "file"
    lacking = setting.named[:100] if setting.named and not is_kept else None
    warnings = [f"the word list {lacking} is not kept here"] if lacking else []
    return {
        "cgp": record.root.position.cgp,
        "mover": record.root.mover,
        "rows": list(map(_shown, record.root.main_line())),
        "names": [name[:100] for name in record.names],
        "players": [nickname[:100] for nickname in record.players],
        "header": records.header_of(record)[:100],
        "lexicon": setting.words.name if is_kept else None,
        "played_with": lacking,
        "warnings": warnings + record.warnings,
    }


def _row(nodes: list[Node], number: int | None) -> Node:
    if number is not None and number >= len(nodes):
        raise InputError(f"the score sheet has no row {number} before that place")
    return nodes[-1 if number is None else number]


def _shown(node: Node) -> dict[str, Any]:
    event, position = node.event, node.position
    line = {name: getattr(event, name) for name in (*_EVENT_FIELDS, "score")}
    rack = codec(position.rules.tiles.alphabet).exact(tree.stated_racks(node)[node.mover])
    line |= {"stood": True, "next_rack": rack}
    size = tree.state_at(node).sizes[node.mover]
    return {
        "line": line,
        "total": event.total,
        "mover": node.mover,
        "cgp": position.cgp,
        "size": size,
    }
