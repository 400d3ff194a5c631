"""A game's events as GCG."""

from collections.abc import Sequence
from pathlib import Path

from kibitz.scrabble.formats import gcg
from kibitz.scrabble.game.view import Event
from kibitz.scrabble.records.record import rule_pragmas
from kibitz.scrabble.rules.rules import Rules

_KINDS: dict[str, gcg.Kind] = {
    "play": "play", "exchange": "exchange", "pass": "pass", "lost turn": "pass",
    "withdrawn": "withdrawn", "challenge": "challenge", "penalty": "challenge",
    "out": "out", "rack": "rack", "time": "time",
}  # fmt: skip


def transcript(events: Sequence[Event], names: tuple[str, str], rules: Rules, lexicon: str) -> str:
    """GCG has no forfeit, and no challenge that costs nothing, so those are notes."""
    names = " ".join(names[0].split()), " ".join(names[1].split())
    nicks, list_name = gcg.nicknames(names), "_".join(Path(lexicon).stem.split())
    players = {seat: (nicks[seat], names[seat]) for seat in (0, 1)}
    sheet = gcg.Sheet(players, [f"#lexicon {list_name}", *rule_pragmas(rules, [])])
    for event in events:
        pragmas = sheet.lines[-1].pragmas if sheet.lines else sheet.header
        if event.kind == "forfeit":
            pragmas.append(gcg.note(f"{names[event.seat]} {event.move}, and so lost."))
        elif event.kind == "challenge" and not event.score:
            pragmas.append(gcg.note(gcg.STOOD))
        else:
            kind, nick = _KINDS[event.kind], nicks[event.seat]
            sheet.lines.append(
                gcg.Line(nick, kind, event.rack, event.move, event.score, event.total)
            )
            if event.kind == "lost turn":
                sheet.lines[-1].pragmas.append(gcg.note(gcg.LOST_CHALLENGE))
    return gcg.write(sheet)
