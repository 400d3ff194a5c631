"""Positions, moves and events in the form that a page draws, so that it needs no rules."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from kibitz.scrabble import Event, Position, Rules
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.game.view import View
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.solver.results import Endgame
from kibitz.web.api.scrabble.laying import laid_by, names_of


def picture(position: Position) -> dict[str, Any]:
    rules, raw = position.rules, raw_of(position)
    tiles, unseen = rules.tiles, names_of(referee.unseen_tiles(raw, rules), rules)
    return {
        "cgp": (text := position.cgp),
        "exact": _with_laid(text, position),
        "board": position.board,
        "rack": position.rack,
        "tiles": names_of(raw.racks[0], rules),
        "scores": position.scores,
        "bag": position.bag_size,
        "unseen": position.unseen,
        "pool": list(Counter(unseen).items()),
        "layout": rules.layout.squares,
        "start": rules.layout.start,
        "points": dict(zip(("?", *tiles.alphabet.letters), tiles.points, strict=True)),
        "vowels": list(tiles.vowels),
    }


def _with_laid(text: str, position: Position) -> str:
    """A CGP leaves out `laid` where a reader would guess it, but a search then says it guessed."""
    laid = cgp.operations(raw_of(position).operations).get("laid")
    return f"{text} laid {laid};" if laid and " laid " not in text else text


def table_of(view: View) -> dict[str, Any]:
    """A game in play, as one seat sees it."""
    last = next((x for x in view.events[::-1] if x.kind in ("play", "withdrawn")), None)
    return {
        "position": picture(view.position),
        "last": last_laid(last, view.position.rules),
        "rows": list(map(row_of, view.events)),
        "challengeable": view.challengeable,
    }


def choices(view: View) -> list[str]:
    """What the player on turn may do."""
    position = view.position
    if view.challengeable and not position.unseen:  # the opponent has gone out
        return ["challenge", "accept", "resign"]
    found = ["play", "pass", "resign", *(["challenge"] if view.challengeable else [])]
    if position.bag_size >= max(position.rules.exchange_limit, 1):
        found.append("exchange")
    return found


def drawn(move: str, position: Position) -> dict[str, Any]:
    """A move's `name`, and the tiles that it has `laid`."""
    return {"name": move_name(position.display(move)), "laid": laid_by(move, position.rules)}


def with_drawn_moves(found: Any, position: Position) -> dict[str, Any]:
    """What a search has found, with each move `drawn`; and for an endgame, its line's `steps`."""
    fields = asdict(found)
    fields["moves"] = [x | drawn(x["move"], position) for x in fields["moves"]]
    return fields | _steps(found, position) if isinstance(found, Endgame) else fields


def _steps(endgame: Endgame, position: Position) -> dict[str, Any]:
    """Each step has the `position` after it. `side` is 0 for the first mover, and 1 for the other.
    The `ending` is what the tiles that are left do to the spread."""
    steps: list[dict[str, Any]] = []
    for number, (move, score) in enumerate(zip(endgame.line, endgame.line_scores, strict=True)):
        step = drawn(move, position) | {"move": move, "score": abs(score), "side": number % 2}
        position = position.after(move)
        steps.append(step | {"position": picture(position)})
    bonus = endgame.end_bonus
    if steps and not position.unseen:
        ending = {"name": f"Out, against {position.rack}", "side": steps[-1]["side"]}
    else:
        ending = {"name": "Lighter rack at the end", "side": int(bonus < 0)}
    return {"steps": steps, "ending": ending | {"score": abs(bonus)}}


def row_of(event: Event) -> dict[str, Any]:
    """A line of a score sheet."""
    fields = {x: getattr(event, x) for x in ("kind", "seat", "turn", "rack", "score", "total")}
    move = event.display or event.move
    names = {
        "withdrawn": "Challenged off",
        "challenge": "Challenged, and stood",
        "lost turn": "Lost a turn",
        "penalty": "Wrong challenge",
        "out": f"Out, against {move}",
        "rack": f"Left with {move}",
        "time": "Over time",
        "forfeit": move.capitalize() or "Resigned",
    }
    name = names.get(event.kind) or move_name(move)
    return fields | {"name": name, "move": move, "computed": event.computed, "notes": event.notes}


def last_laid(event: Event | None, rules: Rules) -> list[tuple[int, int, str]]:
    return laid_by(event.move, rules) if event and event.kind == "play" else []


def move_name(display: str) -> str:
    if not display.startswith("-"):
        return display
    return f"Exchange {display[1:]}" if display[1:] else "Pass"
