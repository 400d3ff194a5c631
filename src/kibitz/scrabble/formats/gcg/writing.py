"""Write a GCG, in the dialect that Quackle, Macondo and MAGPIE come nearest to sharing."""

import re
from collections.abc import Iterator, Sequence

from kibitz.scrabble.event import TURNS, Event, Kind
from kibitz.scrabble.formats.game_file import GameFile
from kibitz.scrabble.formats.gcg import conventions
from kibitz.words.alphabet import Alphabet, capitals

_ACTIONS: dict[Kind, str] = {kind: action for action, kind in reversed(conventions.ACTIONS.items())}
_ACTIONS |= {"lost turn": "-", "penalty": "(challenge)"}
_LOSSES = ("withdrawn", "rack", "time")
# MAGPIE refuses a word list whose name it cannot place, as it does any pragma but these.
_PLAIN_HEADER = re.compile(
    r"#(?:title|description|id|game-type|board-layout|tile-distribution|lexicon(?! enable$)) .+$",
    re.IGNORECASE,
)


def write(game: GameFile, alphabet: Alphabet) -> str:
    return "".join(f"{line}\n" for line in _lines(game, alphabet))


def _lines(game: GameFile, alphabet: Alphabet) -> Iterator[str]:
    nicks = _nicknames([game.players[seat][0] for seat in (0, 1)])
    names = [
        " ".join(game.players[x][1].split()) or " ".join(game.players[x][0].split()) for x in (0, 1)
    ]
    names = [name or nick for name, nick in zip(names, nicks, strict=True)]
    yield "#character-encoding UTF-8"
    for seat in 0, 1:
        yield f"#player{seat + 1} {nicks[seat]} {names[seat]}"
    has_lines = any(not _as_note(event, names) for event in game.events)
    folded = [x for x in game.header if has_lines and not _PLAIN_HEADER.match(x)]
    yield from (_contained(x, nicks) for x in game.header if x not in folded)
    waiting = [conventions.FROM_THE_HEADER + pragma[1:] for pragma in folded]
    closing = _closing_pragmas(game.events)
    for event in game.events:
        if note := _as_note(event, nicks if names[0] == names[1] else names):
            yield f"#note {note}"
        else:
            yield f">{nicks[event.seat]}: {_without_brackets(_action(event), alphabet)}"
        notes = list(event.notes)
        if event.kind == "lost turn" and not any(conventions.LOST_TURN in x for x in notes):
            notes.insert(0, conventions.LOST_TURN)
        waiting += [f"#note {x}" for x in notes]
        others = (x for x in event.pragmas if event is not game.events[-1] or x not in closing)
        waiting += [conventions.FROM_A_PRAGMA + pragma[1:] for pragma in others]
        yield from (_contained(pragma, nicks) for pragma in waiting)
        waiting = []
    yield from (_contained(pragma, nicks) for pragma in closing)


def _action(event: Event) -> str:
    rack, move = event.rack or conventions.UNKNOWN_RACK, _ACTIONS.get(event.kind, event.move)
    if event.kind in ("out", "rack"):
        rack, move = "" if event.kind == "out" else event.rack or move, f"({move})"
    is_loss = event.score <= 0 and event.kind in _LOSSES
    return f"{rack} {move} {f'-{-event.score}' if is_loss else f'{event.score:+}'} {event.total}"


def _as_note(event: Event, players: Sequence[str]) -> str | None:
    """Macondo reads no challenge that loses points, and takes a time penalty to end the game."""
    player = players[event.seat]
    if event.kind == "forfeit":
        cause = " ".join(event.move.split()) or "resigned"
        wording = (
            conventions.FORFEIT if cause in conventions.USUAL_CAUSES else conventions.OTHER_FORFEIT
        )
        return wording.format(player=player, cause=cause)
    if event.kind in ("challenge", "penalty") and not event.adjustment:
        if event.score < 0:
            return conventions.PENALTY.format(player=player, points=-event.score)
        if not event.score:
            return conventions.STOOD
    return None


def _closing_pragmas(events: Sequence[Event]) -> list[str]:
    """Those that give the rack of the player on turn, which other programs look for at the end."""
    if not events:
        return []
    last = next((event for event in reversed(events) if event.kind in TURNS), events[-1])
    starts = "#incomplete", f"#rack{2 - last.seat} "
    found = ([x for x in events[-1].pragmas if x.lower().startswith(y)][-1:] for y in starts)
    return [pragma for each in found for pragma in each]


def _without_brackets(text: str, alphabet: Alphabet) -> str:
    """Macondo refuses brackets round a tile that cannot be misread, such as Catalan's QU."""

    def written(tile: re.Match[str]) -> str:
        return tile[0] if set(capitals(tile[1])) <= set(alphabet.letters) else tile[1]

    return re.sub(r"\[(.+?)\]", written, text)


def _contained(pragma: str, nicks: Sequence[str]) -> str:
    """A note's further lines must not read as events or pragmas, so those are run on."""
    first, *rest = pragma.splitlines() or [""]
    for line in rest:
        start = line.strip()
        is_record = start.startswith(("#", "```")) and not start.startswith("#-")
        if is_record or (start.startswith(">") and not conventions.is_prose(start, nicks)):
            first = f"{first.rstrip()} {start}"
        else:
            first += f"\n{line}"
    return first


def _nicknames(names: Sequence[str]) -> tuple[str, str]:
    """Two different ones, that any reader takes."""
    first, second = (re.sub(r"[\s:]+", "_", name.strip()) or "Player" for name in names)
    return first, f"{second}_2" if first == second else second
