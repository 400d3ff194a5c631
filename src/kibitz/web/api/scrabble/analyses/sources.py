"""The ways in which an analysis begins: from a position, a file, or version 0.1.0's browser."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from kibitz.core.errors import InputError
from kibitz.core.io import text
from kibitz.scrabble import Event
from kibitz.scrabble.event import Kind
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.formats.games import format_of
from kibitz.scrabble.game import record as records
from kibitz.scrabble.game import tree
from kibitz.scrabble.position.position import position_of
from kibitz.scrabble.position.reader import Reader
from kibitz.scrabble.rules.setting import Setting, UserChoices
from kibitz.web.api.forms import Cgp, Note, Score, Short, Upload
from kibitz.web.api.scrabble.analyses.analysis import MOST_PLACES, Analysis, Saved, facts_of
from kibitz.words import sources

_LONGEST_POSITION = 5000  # bytes
_MOST_WARNINGS = 20


def from_position(position: str | None, choices: UserChoices) -> Analysis:
    """A CGP or a grid. None is the empty board."""
    if position and "/" in position.strip().partition("\n")[0]:
        position = " ".join(position.split())  # a CGP, which a mail may have wrapped
    setting, raw = Reader(choices).read(position or None)
    return Analysis(Saved(facts=facts_of(position_of(raw, setting.rules), _list_of(setting))))


def from_file(file: Upload, choices: UserChoices, turn: int | None) -> Analysis:
    """A game, at the position before a `turn`; or a position."""
    data = file.data
    if not format_of(data, file.label) and len(data) <= _LONGEST_POSITION:
        if not (position := text.decode(data, file.label)).strip():
            raise InputError(f"{file.label} is empty")
        try:
            return from_position(position, choices)
        except InputError as error:
            if not file.name:
                raise
            raise InputError(f"{file.label} is not a GCG, and as a position, {error}") from None
    record = records.read_record(data, file.label, choices)
    state = tree.state_at(record.root)
    raw = RawPosition(state.board, state.racks, state.scores, state.scoreless, state.operations)
    facts = facts_of(
        position_of(raw, record.rules),
        _list_of(records.setting_for(record, choices)),
        state.regulations,
        names=record.names,
        nicknames=record.players,
        header=records.header_of(record),
        file=file.label if file.name else "pasted",
        warnings=records.file_warnings(record)[:_MOST_WARNINGS],
    )
    analysis = Analysis(Saved(facts=facts))
    analysis.adopt(record.root)
    if turn:
        analysis.at = analysis.id_of(record.node(turn).parent or record.root)
    return analysis


def _list_of(setting: Setting) -> str | None:
    return None if setting.named and setting.words_from == "default" else setting.words.name


class _BrowserLine(BaseModel):
    kind: Kind
    seat: Literal[0, 1]
    rack: Short = ""
    move: Short = ""
    score: Score
    adjustment: Score = 0
    notes: tuple[Note, ...] = ()
    pragmas: tuple[Annotated[Note, Field(pattern="^#")], ...] = ()


class _BrowserNode(BaseModel):
    parent: int | None
    cgp: Cgp
    mover: Literal[0, 1]
    line: _BrowserLine | None = None


class BrowserTree(BaseModel):
    """What the Analysis page of version 0.1.0 kept in the browser."""

    nodes: list[_BrowserNode] = Field(min_length=1, max_length=MOST_PLACES)
    at: int = Field(0, ge=0)
    names: tuple[Short, Short] = records.USUAL_NAMES
    lexicon: Short | None = None
    played_with: Short | None = None


def from_browser(kept: BrowserTree) -> Analysis:
    first, *rest = kept.nodes
    choices = UserChoices(sources.named(kept.lexicon) if kept.lexicon else None)
    analysis = from_position(first.cgp, choices)
    if first.mover:
        analysis = from_position(analysis.start.with_rack("").cgp, choices)
    analysis.facts.names = kept.names
    if kept.played_with:
        analysis.facts.header = [records.lexicon_pragma(kept.played_with)]
    nodes = [analysis.root]
    for old in rest:
        if old.line is None or old.parent not in range(len(nodes)):
            raise InputError(f"line {len(nodes)} of the browser's analysis follows no other")
        event = Event(**old.line.model_dump(), computed=None)
        nodes.append(tree.attach(nodes[old.parent or 0], event, strict=False))
    places = [analysis.id_of(node) for node in nodes]
    for number, (old, node) in enumerate(zip(kept.nodes, nodes, strict=True)):
        # It had the mover's rack only in each position, where a what-if may have replaced it.
        rack = cgp.split(old.cgp)[1].partition("/")[0]
        if rack and node.parent and not node.variations:
            node.set_rack(rack)
        elif Counter(rack) - Counter(node.position.rack):
            places[number] = analysis.suppose(node, node.position.with_rack(rack).rack)
    analysis.at = places[min(kept.at, len(places) - 1)]
    return analysis
