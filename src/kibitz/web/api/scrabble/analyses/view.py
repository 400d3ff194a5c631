"""What the Analysis page draws, and what the library lists."""

from contextlib import suppress
from typing import Any

from kibitz.core.errors import InputError, quoted
from kibitz.scrabble import Event, Node, PositionError
from kibitz.scrabble.game import record as records
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.reading import lexicon_in
from kibitz.scrabble.position.position import position_of
from kibitz.scrabble.position.step import misplaced, step
from kibitz.scrabble.solver.solve import FULLEST_BAG
from kibitz.web.api.scrabble import pictures
from kibitz.web.api.scrabble.analyses.analysis import Analysis
from kibitz.web.api.scrabble.positions import best_plays
from kibitz.web.server import engines

_LISTED = 15
_CHALLENGES = {
    "withdrawn": "Challenged off",
    "challenge": "Stood, +5",
    "lost turn": "Turn lost",
}


def view(analysis: Analysis, at: int) -> dict[str, Any]:
    facts, node = analysis.facts, analysis.node(at)
    state = tree.state_at(node)
    last = state.last.event if state.last and not state.last.withdrawn else None
    return _searched(analysis, at) | {
        "at": at,
        "title": facts.title,
        "heading": title(analysis),
        "names": facts.names,
        "lexicon": analysis.setting.words.name,
        "warnings": facts.warnings,
        "scores": node.scores,
        "mover": node.mover,
        "over": state.result is not None,
        "last": pictures.last_laid(last, analysis.rules),
        "offers": [] if at in analysis.what_ifs else _offers(node),
        "rows": _rows(analysis),
        "is_game": not any(analysis.start.scores) and not any(map(any, analysis.start.board)),
    }


def _searched(analysis: Analysis, at: int) -> dict[str, Any]:
    """The position and its best plays. One that no engine takes is still drawn."""
    node, wanted = analysis.node(at), analysis.facts.lexicon
    found: dict[str, Any] = {"moves": [], "notes": []}
    try:
        position = analysis.position(at)
    except PositionError as error:
        position = position_of(tree.in_hindsight(node).view(node.mover), analysis.rules)
        found["notes"] = [f"There are no best plays here, since {error}."]
    else:
        try:
            count = _LISTED if tree.state_at(node).result is None else 0
            found = best_plays(position, engines.engine_for(analysis.setting), count)
        except InputError as error:
            found["notes"] = [f"There are no best plays here, since {error}."]
    used = analysis.setting.words.name
    if wanted and analysis.setting.words_from != "choice":
        found["notes"].append(f"The word list {quoted(wanted)} is no longer kept; using {used}.")
    elif not _played_with(analysis):
        found["notes"].append(f"The game names no word list; using {used}.")
    search = "simulate" if position.bag_size > FULLEST_BAG else "solve"
    return found | {"position": pictures.picture(position), "search": search}


def _offers(node: Node) -> list[dict[str, Any]]:
    """The lines that are likely to come next, each with the intent that adds it."""
    state, offers = tree.state_at(node), list[dict[str, Any]]()
    following = node.variations[0].event.kind if node.variations else None
    if node.parent and not following and not state.counted and not all(state.sizes):
        with suppress(InputError):
            out = Event(state.sizes.index(0), "out")
            bonus = step(tree.in_hindsight(node), out, strict=True).event.score
            intent = {"do": "insert", "kind": "out", "seat": out.seat}
            offers.append({"label": f"Went out, +{bonus}", "intent": intent})
    if node.parent and node.event.kind == "play" and following not in _CHALLENGES:
        offers += [
            {"label": label, "intent": {"do": "challenge", "outcome": outcome}}
            for outcome, label in _CHALLENGES.items()
            if outcome != "lost turn" or all(state.sizes)
        ]
    return offers


def _rows(analysis: Analysis) -> list[dict[str, Any]]:
    """As a score sheet shows them: each variation under the line that it is instead of.

    A row has the place before it as its `parent`. If it `begins` a variation, it is not the place
    that follows that one.
    """
    rows: list[dict[str, Any]] = []
    waiting = [(0, 0, 0, False, list[int]())]
    while waiting:
        place, parent, depth, begins, others = waiting.pop()
        if place:
            where = {"id": place, "parent": parent, "depth": depth, "begins": begins}
            rows.append(_row(analysis, place) | where)
        branches = analysis.branches(place)
        if branches and branches[0] not in analysis.what_ifs:
            waiting.append((branches[0], place, depth, False, branches[1:]))
        else:
            waiting += [(x, place, depth + 1, True, []) for x in reversed(branches)]
        waiting += [(x, parent, depth + 1, True, []) for x in reversed(others)]
    return rows


def _row(analysis: Analysis, place: int) -> dict[str, Any]:
    node = analysis.node(place)
    if what_if := analysis.what_ifs.get(place):
        return {"kind": "what if", "seat": node.mover, "name": f"What if {what_if.rack}"}
    assert node.parent
    own_name = f"{quoted(node.event.move)} is "  # which the row shows already
    faults = [x.removeprefix(own_name) for x in records.problems_of(node)]
    if problem := misplaced(tree.state_at(node.parent), node.event):
        faults.append(problem)
    return pictures.row_of(node.event) | {"faults": faults}


def title(analysis: Analysis) -> str:
    facts = analysis.facts
    if facts.title or facts.names != records.USUAL_NAMES:
        return facts.title or " vs ".join(facts.names)
    if words := [x.event.words[0] for x in analysis.root.main_line() if x.event.words]:
        return ", ".join(words[:3]) + ("…" if words[3:] else "")
    return f"Position with {analysis.start.rack}" if analysis.start.rack else "Position"


def listing(analysis: Analysis) -> tuple[str, str, str]:
    """For the library: its title, its detail, and the further text that a search looks in."""
    facts, end = analysis.facts, analysis.end_of(0)
    turns = tree.state_at(end).turns
    parts = [
        "{} to {}".format(*end.scores),
        f"{turns} turn{'' if turns == 1 else 's'}",
        _played_with(analysis),
        facts.file,
    ]
    text = [*facts.names, *(facts.nicknames or ()), *(x.partition(" ")[2] for x in facts.header)]
    for node in analysis.walk():
        if node.parent:
            text += [*node.event.words, *node.event.notes]
    return title(analysis), " · ".join(filter(None, parts)), " ".join(dict.fromkeys(text))


def gcg(analysis: Analysis, at: int) -> str:
    facts = analysis.facts
    players = dict(enumerate(zip(facts.nicknames or facts.names, facts.names, strict=True)))
    header = facts.header
    if not lexicon_in(header) and (name := _played_with(analysis)):
        header = records.with_lexicon(header, name)
    return records.gcg_of(analysis.end_of(at), players, header, {})


def _played_with(analysis: Analysis) -> str | None:
    """None if it is from a file that names no word list: the one in use is then only a guess."""
    facts, setting = analysis.facts, analysis.setting
    return lexicon_in(facts.header) or setting.named or (None if facts.file else setting.words.name)
