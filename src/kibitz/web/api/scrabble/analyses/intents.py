"""What a page may ask to have done to an analysis. Each intent acts at the place `analysis.at`,
and leaves that at the place to show next."""

from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field

from kibitz.core.errors import InputError, quoted
from kibitz.scrabble import Node, Position
from kibitz.scrabble.event import TURNS, Kind
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.record import USUAL_NAMES, with_lexicon
from kibitz.scrabble.position.position import position_of, raw_of
from kibitz.scrabble.rules.setting import UserChoices, resolve
from kibitz.scrabble.rules.tiles import without
from kibitz.web.api.forms import Form, Note, Score, Short
from kibitz.web.api.scrabble import laying
from kibitz.web.api.scrabble.analyses.analysis import Analysis, Saved, facts_of
from kibitz.web.api.scrabble.laying import Attempt, Index
from kibitz.web.server import engines

Recorded = Annotated[Score | None, Field(description="By default, what the rules give")]


class Edit(Form):
    def apply(self, analysis: Analysis) -> None:
        raise NotImplementedError


# Moves and racks


class Play(Edit):
    """The mover's move. One that the game has here already is only visited, and keeps its score
    unless another is given. Any other starts a variation, if the game goes on."""

    do: Literal["play"]
    move: Attempt
    score: Recorded = None

    def apply(self, analysis: Analysis) -> None:
        move = laying.move_for(self.move, analysis.position(analysis.at))
        _take_turn(analysis, move, None, self.score)


class PlayOut(Edit):
    """Moves in turn, and then the bonus for going out if it is due."""

    do: Literal["line"]
    moves: list[Short] = Field(min_length=1, max_length=100)

    def apply(self, analysis: Analysis) -> None:
        for move in self.moves:
            _take_turn(analysis, move, None, None)
        end = analysis.node(analysis.at)
        if not end.variations and not tree.state_at(end).sizes[end.event.seat]:
            analysis.at = analysis.id_of(end.add(kind="out"))


class SetRack(Edit):
    """The mover's rack. If a later turn shows another, this is a what-if, unless it is `real`."""

    do: Literal["rack"]
    rack: Short
    real: bool = False

    def apply(self, analysis: Analysis) -> None:
        place, node = analysis.at, analysis.node(analysis.at)
        position = analysis.position(analysis.id_of(node)).with_rack(self.rack)
        if place in analysis.what_ifs and (self.real or not analysis.branches(place)):
            del analysis.what_ifs[place]
        analysis.at = analysis.id_of(node)
        turn = next((x for x in node.main_line() if x.event.kind in TURNS), None)
        if not node.parent and not node.variations:
            analysis.facts.start = analysis.start.with_rack(self.rack).cgp
            tree.state_racks(node, (b"", b""))
        elif not turn:
            node.set_rack(self.rack)
        elif position.rack == node.position.rack or not position.rack:
            return
        elif self.real or not without(raw_of(node.position).racks[0], raw_of(position).racks[0]):
            turn.replace(rack=position.rack)
        else:
            analysis.at = analysis.suppose(node, position.rack)


def _take_turn(analysis: Analysis, move: str, kind: Kind | None, score: int | None) -> None:
    place, node = analysis.at, analysis.node(analysis.at)
    is_given = place in analysis.what_ifs or tree.stated_racks(node)[node.mover]
    is_whole = tree.in_hindsight(node).is_whole(node.mover)
    rack = analysis.position(place).rack if is_given or is_whole else ""
    earlier = [analysis.node(x) for x in analysis.branches(place) if x not in analysis.what_ifs]
    if twin := next((x for x in earlier if not kind and x.event.move == move), None):
        new = twin  # even if it broke a rule, since it stood
    else:
        new = node.add(move, kind=kind, seat=node.mover, rack=rack, score=score)
        gist = new.event.kind, new.event.move
        if twin := next((x for x in earlier if (x.event.kind, x.event.move) == gist), None):
            tree.detach(new)
    if twin and score not in (None, twin.event.score):
        twin.replace(score=score)
    analysis.at = analysis.id_of(twin or new)


# The score sheet


class Insert(Edit):
    """A line after this place, and before whatever followed it."""

    do: Literal["insert"]
    kind: Kind = "play"
    seat: Literal[0, 1] | None = None
    rack: Short = ""
    move: Short = Field("", description="Or the tiles that are left, or a forfeit's cause")
    score: Recorded = None

    def apply(self, analysis: Analysis) -> None:
        node, move = analysis.node(analysis.at), self.move.strip()
        if self.kind == "play":
            move = laying.move_for(move, node.position.with_rack(self.rack))
        if analysis.at in analysis.what_ifs:
            raise InputError("a what-if has no line to insert after; play a move from it first")
        new = node.insert(move, kind=self.kind, seat=self.seat, rack=self.rack, score=self.score)
        _move_what_ifs(analysis, node, new)
        analysis.at = analysis.id_of(new)


class Challenge(Edit):
    """The play at this place comes off, earns a bonus, or costs the challenger a turn. If the rest
    of the game would not fit that, it is a variation."""

    do: Literal["challenge"]
    outcome: Literal["withdrawn", "challenge", "lost turn"]

    def apply(self, analysis: Analysis) -> None:
        node = analysis.node(analysis.at)
        if self.outcome == "lost turn":
            return _take_turn(analysis, "-", "lost turn", None)
        new = next((x for x in node.variations if x.event.kind == self.outcome), None)
        if not new:
            with suppress(InputError):
                _move_what_ifs(analysis, node, new := node.insert(kind=self.outcome))
        analysis.at = analysis.id_of(new or node.add(kind=self.outcome))


class Replace(Edit):
    """Correct this line. The later ones stay, and their scores and totals follow."""

    do: Literal["replace"]
    rack: Short | None = None
    move: Short | None = None
    score: Recorded = None
    notes: list[Note] | None = Field(None, max_length=100)

    def apply(self, analysis: Analysis) -> None:
        node = _line_at(analysis, analysis.at)
        assert node.parent
        old, score = node.event, self.score
        rack = None if self.rack == old.rack else self.rack
        move = None if self.move in (old.move, old.display) else self.move
        if move is not None and old.kind in TURNS:
            held = node.parent.position.with_rack(old.rack if rack is None else rack)
            move = laying.move_for(move, held)
        if move is None and score is None and "score" in self.model_fields_set:
            score = old.computed
        if move is None and score == old.score:
            score = None  # so that the later totals stay as they were written down
        node.replace(move, rack=rack, score=score, notes=self.notes)


class Delete(Edit):
    """This `line`, and the later ones close up; or the `rest` from here; or its `variation`."""

    do: Literal["delete"]
    what: Literal["line", "rest", "variation"] = "line"

    def apply(self, analysis: Analysis) -> None:
        place = analysis.at
        while self.what == "variation" and place not in analysis.what_ifs:
            if not (node := analysis.node(place)).parent:
                raise InputError("this is the main line, and not a variation")
            before = analysis.before(node)
            if analysis.branches(before)[0] != place:
                break
            place = before
        node = analysis.node(place)
        if place in analysis.what_ifs:
            for tried in analysis.branches(place):
                analysis.node(tried).cut()
            del analysis.what_ifs[place]
            analysis.at = analysis.id_of(node)
            return
        analysis.at = analysis.before(_line_at(analysis, place))
        if self.what == "line":
            node.delete()
            _move_what_ifs(analysis, node, analysis.node(analysis.at))
        else:
            node.cut()


class Promote(Edit):
    """Make the line through this place the main line."""

    do: Literal["promote"]

    def apply(self, analysis: Analysis) -> None:
        if analysis.at in analysis.what_ifs:
            if not (tried := analysis.branches(analysis.at)):
                raise InputError("this what-if has no move yet")
            analysis.at = tried[0]
        node = analysis.node(analysis.at)
        while node.parent:
            if node.parent.variations[0] is not node:
                analysis.what_ifs.pop(analysis.before(node), None)
                node.promote()
            node = node.parent


def _line_at(analysis: Analysis, place: int) -> Node:
    node = analysis.node(place)
    if not node.parent or place in analysis.what_ifs:
        raise InputError("choose a line of the score sheet first")
    return node


def _move_what_ifs(analysis: Analysis, old: Node, new: Node) -> None:
    """They stay with the turn that they are about."""
    for id, what_if in analysis.what_ifs.items():
        if what_if.node is old:
            analysis.what_ifs[id] = what_if._replace(node=new)


# The game as a whole


class Describe(Edit):
    do: Literal["describe"]
    title: Short | None = None
    names: tuple[Short, Short] | None = None

    def apply(self, analysis: Analysis) -> None:
        facts = analysis.facts
        if self.title is not None:
            facts.title = self.title.strip()
        if self.names:
            names = self.names[0].strip() or USUAL_NAMES[0], self.names[1].strip() or USUAL_NAMES[1]
            if names != facts.names:
                facts.names, facts.nicknames = names, None


class ChooseList(Edit):
    """The tiles become the list's own, unless a file recorded the scores with others."""

    do: Literal["lexicon"]
    lexicon: Short

    def apply(self, analysis: Analysis) -> None:
        facts, words = analysis.facts, engines.source_of(self.lexicon)
        tiles = resolve(UserChoices(words, {"layout": analysis.rules.layout})).rules.tiles
        if facts.file and tiles != analysis.rules.tiles:
            used = analysis.rules.tiles.name
            raise InputError(f"{quoted(words.name)} is not for this game's tiles, which are {used}")
        *fields, operations = cgp.split(facts.start)
        stated = {x: y for x, y in cgp.operations(operations).items() if x not in ("lex", "ld")}
        facts.start = " ".join([*fields, cgp.joined(stated)]).strip()
        facts.lexicon, facts.tiles = words.name, (str(tiles), tiles.name)
        facts.header = with_lexicon(facts.header, words.name)


class SetUp(Form):
    """Change the board or the scores, outside any turn. A game that has lines is left as it is,
    and the answer is a new analysis that starts from the changed position."""

    do: Literal["set up"]
    place: Attempt | None = None
    lift: list[tuple[Index, Index]] = Field([], max_length=500, description="Rows and columns")
    scores: tuple[Score, Score] | None = Field(None, description="By seat")

    def result(self, analysis: Analysis) -> Analysis:
        facts, has_lines = analysis.facts, bool(analysis.root.variations)
        position = analysis.position(analysis.at)
        if not has_lines:  # the start may have both racks
            position = analysis.start.with_rack(position.rack)
        order = -1 if analysis.node(analysis.at).mover else 1
        position = self._changed(position, order)
        if has_lines:
            raw = raw_of(position)
            operations = cgp.joined(cgp.persistent_operations(raw.operations))
            position = position_of(raw._replace(operations=operations), position.rules)
            facts = facts_of(position, facts.lexicon, names=facts.names[::order])
        return Analysis(Saved(facts=facts.model_copy(update={"start": position.cgp})))

    def _changed(self, position: Position, order: int) -> Position:
        if self.lift:
            position = laying.lifted(position, self.lift)
        if self.place is not None:
            position = laying.placed(position, self.place)
        if self.scores:
            first, second = self.scores[::order]
            position = laying.with_scores(position, (first, second))
        return position


class Recall(Form):
    do: Literal["undo", "redo"]


Change = (
    Play | PlayOut | SetRack | Insert | Challenge | Replace | Delete | Promote | Describe
    | ChooseList | SetUp
)  # fmt: skip
Intent = Annotated[Change | Recall, Field(discriminator="do")]


def changed(analysis: Analysis, change: Edit | SetUp) -> Analysis:
    """Read back from its stored form, so that nothing is ever stored that would not open."""
    if isinstance(change, SetUp):
        return change.result(analysis)
    change.apply(analysis)
    return Analysis(analysis.saved())
