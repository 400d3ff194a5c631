"""Read a GCG's text, in any of the dialects that real files have."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kibitz.core.errors import FileFormatError, quoted
from kibitz.core.io import text
from kibitz.scrabble.event import TURNS, Event
from kibitz.scrabble.formats.game_file import GameFile
from kibitz.scrabble.formats.gcg import conventions
from kibitz.scrabble.formats.move_text import read_start
from kibitz.words.alphabet import Alphabet, codec

_NUMBER = re.compile(r"(?:\+-|-\+|[-+])?[0-9]{1,7}")
_PLAYER = re.compile(r"#player([0-9]{1,3})\b\s*(.*)", re.IGNORECASE)
_ENCODING = re.compile(rb"#character-encoding[ \t]+([\w.:-]{1,30})")
_LOOKS_LIKE = re.compile(r"^\s*(?:#player[12]\s|>[^\n]*:)", re.MULTILINE)
_NOTE = re.compile(r"#note(?:\s+|$)", re.IGNORECASE)
_FORFEIT = re.compile(
    conventions.FORFEIT.format(player="", cause=f"({'|'.join(conventions.USUAL_CAUSES)})")
)
_OTHER_FORFEIT = re.compile(conventions.OTHER_FORFEIT.format(player="", cause="(.+)"))
_PENALTY = re.compile(conventions.PENALTY.format(player="", points="([0-9]{1,7})"))
_PLAIN_SIGNS = str.maketrans("\u2212\u2013", "--")
_Line = tuple[str, Event, list[str]]  # the nickname, the event, and the pragmas that follow it


def recognises(data: bytes, name: str) -> bool:
    return bool(_LOOKS_LIKE.search(_decoded(data, name, None).text))


def read(data: bytes, name: str, alphabet: Alphabet | None) -> GameFile:
    """The events' racks and moves are as they were written, and their scores as recorded."""
    content, doubt = _decoded(data, name, alphabet)
    game = _parsed(content, name)
    return replace(game, warnings=[(1, doubt), *game.warnings]) if doubt else game


def _decoded(data: bytes, name: str, alphabet: Alphabet | None) -> text.Decoded:
    letters, named = codec(alphabet or Alphabet()), _ENCODING.search(data)
    declared = named[1].decode() if named else None
    pages = [x for x in letters.code_pages if x.startswith(("cp125", "iso"))]  # not Mac or DOS
    return text.decode_with_doubt(
        data, name, pages, letters.characters, declared=declared, mixed=True
    )


def _parsed(content: str, name: str) -> GameFile:
    game, lines = _split(content, name)
    if not game.players and not lines:
        raise FileFormatError(f"{name}: not a GCG file: it has no #player line and no event")
    for pragmas in game.header, *(line[2] for line in lines):
        found, pragmas[:] = list(map(str.rstrip, pragmas)), []
        for pragma in found:
            home = game.header if pragma.startswith(conventions.FROM_THE_HEADER) else pragmas
            home.append(re.sub(r"^#note \[(header )?pragma\] ", "#", pragma))
    seats = list(_seats(game, lines, name))
    for seat in 0, 1:
        game.players.setdefault(seat, (f"Player_{seat + 1}", ""))
    if not lines:
        game.header = _take_notes(game, game.header, True)
    for seat, (_, event, pragmas) in zip(seats, lines, strict=True):
        game.events.append(_settled(game, event, seat))
        _take_notes(game, pragmas, event is lines[-1][1])
    return game


def _split(content: str, name: str) -> tuple[GameFile, list[_Line]]:
    game, lines, open_pragma = GameFile(), list[_Line](), False
    one_game = len(re.findall(r"^\s*#player[12]", content, re.MULTILINE)) < 4
    used = {" ".join(x.split()) for x in re.findall(r"^\s*>([^:\n]+):", content, re.MULTILINE)}
    for number, raw in enumerate(content.rstrip().split("\n"), 1):
        line, pragmas = raw.strip(), lines[-1][2] if lines else game.header
        place, nicks = f"{name}, line {number}", (nick for nick, _ in game.players.values())
        if line.startswith(">") and not (open_pragma and conventions.is_prose(line, nicks)):
            if len(lines) == conventions.MOST_EVENTS:
                raise FileFormatError(
                    f"{place}: a game has at most {conventions.MOST_EVENTS:,} events"
                )
            lines.append((*_event(line, number, place), []))
            open_pragma = False
        elif (player := _PLAYER.match(line)) and not (open_pragma and lines and one_game):
            if (seat := int(player[1]) - 1) not in (0, 1):
                raise FileFormatError(f"{place}: Kibitz reads games of two players")
            if seat in game.players and lines:
                raise FileFormatError(
                    f"{place}: a second game starts here; keep each in its own file"
                )
            if words := player[2].split():
                game.players[seat] = _nickname_and_name(words, used)
            open_pragma = False
        elif line.lower().startswith("#character-encoding"):
            open_pragma = False
        elif line.startswith("#") and not (open_pragma and (player or line.startswith("#-"))):
            pragmas.append(line)
            open_pragma = True
        elif open_pragma and not line.startswith("```"):
            pragmas[-1] += "\n" + raw.rstrip()
        elif line:
            game.warnings.append((number, f"skipped {quoted(line)}, which is no event or pragma"))
    return game, lines


def _nickname_and_name(words: list[str], used: set[str]) -> tuple[str, str]:
    """A nickname may have spaces, if the events use it so, or the name repeats it."""
    half = len(words) // 2
    usual = half if half and words[:half] == words[half:] else 1
    counts = (n for n in range(min(len(words), 10), 0, -1) if " ".join(words[:n]) in used)
    count = next(counts, usual)
    return " ".join(words[:count]), " ".join(words[count:])


def _event(line: str, number: int, place: str) -> tuple[str, Event]:
    nick, colon, rest = line[1:].translate(_PLAIN_SIGNS).rpartition(":")
    nick, fields = " ".join(line[1 : 1 + len(nick)].split()), rest.split()
    while fields and not _NUMBER.fullmatch(fields[-1]):  # old files list the cross words here
        fields.pop()
    if not colon or len(fields) < 3 or not _NUMBER.fullmatch(fields[-2]):
        raise FileFormatError(
            f"{place}: {quoted(line)} is cut short or damaged; "
            "an event is '>nick: RACK move +score total'"
        )
    score, total = (int(x.replace("+", "")) for x in fields[-2:])
    *before, action = fields[:-2]
    move, kind = action, conventions.ACTIONS.get(action.lower())
    if kind:
        move, kind = "", "penalty" if kind == "challenge" and score < 0 else kind
    elif before and read_start(before[-1]):
        kind, move = "play", f"{before.pop()} {action}"
    elif action[0] == "-":
        kind = "exchange"
    elif action[0] + action[-1] == "()":
        kind, move = "rack" if "-" in fields[-2] else "out", action[1:-1]
    if not kind or len(before) > 1:
        raise FileFormatError(f"{place}: {quoted(' '.join(fields[:-2]))} is not a rack and a move")
    rack = "" if before == [conventions.UNKNOWN_RACK] else "".join(before)
    return nick, Event(0, kind, rack, move, score, total, computed=None, line=number)


def _seats(game: GameFile, lines: list[_Line], name: str) -> Iterator[int]:
    """Whose each line is. A player that the header lacks is added to it."""
    totals, mover = [0, 0], 1
    for nick, event, _ in lines:
        fitting = _called(game, nick)
        if not fitting:
            if not (fitting := [x for x in (0, 1) if x not in game.players][:1]):
                known = " and ".join(quoted(x) for x, _ in game.players.values())
                raise FileFormatError(
                    f"{name}, line {event.line}: {quoted(nick)} is neither of {known}"
                )
            game.players[fitting[0]] = nick, ""
        if len(fitting) > 1:  # twins: go by the order of turns, and at the end by the totals
            fitting = [1 - mover if event.kind in TURNS else mover]
            if event.kind in ("rack", "time", "penalty"):
                fitting = [x for x in (0, 1) if totals[x] + event.score == event.total] or fitting
        yield (seat := fitting[0])
        totals[seat], mover = event.total, seat if event.kind in TURNS else mover


def _called(game: GameFile, nick: str) -> list[int]:
    players = sorted(game.players.items())
    loosely = [
        seat
        for seat, (short, full) in players
        if nick.casefold() in (short.casefold(), full.casefold(), f"{short} {full}".casefold())
    ]
    return [seat for seat, (short, _) in players if short == nick] or loosely


def _settled(game: GameFile, event: Event, seat: int) -> Event:
    """With its total accounted for. A withdrawal always takes back its play's score."""
    score, last = event.score, _last_turn(game)
    if event.kind == "withdrawn" and last and last.kind == "play" and score != -last.score:
        problem = f"the withdrawal is recorded as {score}, and comes to {-last.score}"
        game.warnings.append((event.line, problem))
        score = -last.score
    adjustment = event.total - _total(game, seat) - score
    return replace(event, seat=seat, score=score, adjustment=adjustment)


def _take_notes(game: GameFile, pragmas: list[str], at_the_end: bool) -> list[str]:
    """Give pragmas to the last event, or make events of them. The rest came before any event."""
    left = []
    for pragma in pragmas:
        note = pragma[start.end() :].strip() if (start := _NOTE.match(pragma)) else None
        event = _noted_event(game, note) if note else None
        if event and (at_the_end or event.kind != "forfeit"):
            game.events.append(replace(event, total=_total(game, event.seat) + event.score))
        elif not game.events:
            left.append(pragma)
        else:
            game.events[-1] = _annotated(game.events[-1], pragma, note)
    return left


def _annotated(event: Event, pragma: str, note: str | None) -> Event:
    if note is None:
        return replace(event, pragmas=(*event.pragmas, pragma))
    if event.kind == "pass" and conventions.LOST_TURN in note:
        event = replace(event, kind="lost turn")
    return event if note == conventions.LOST_TURN else replace(event, notes=(*event.notes, note))


def _noted_event(game: GameFile, note: str) -> Event | None:
    last = _last_turn(game)
    mover = 1 - last.seat if last else 0
    if note == conventions.STOOD and last:
        return Event(last.seat, "challenge", computed=None)
    # Between players of one name, it is the mover who resigns or challenges.
    likelier = 1 - mover if "played a phony" in note else mover
    called = [(x, seat) for seat in (likelier, 1 - likelier) for x in game.players[seat] if x]
    for player, seat in sorted(called, key=lambda pair: -len(pair[0])):
        rest = note.removeprefix(player) if note.startswith(player) else ""
        if penalty := _PENALTY.fullmatch(rest):
            return Event(seat, "penalty", score=-int(penalty[1]), computed=None)
        if forfeit := _FORFEIT.fullmatch(rest) or _OTHER_FORFEIT.fullmatch(rest):
            return Event(seat, "forfeit", move=forfeit[1], computed=None)
    return None


def _last_turn(game: GameFile) -> Event | None:
    return next((event for event in reversed(game.events) if event.kind in TURNS), None)


def _total(game: GameFile, seat: int) -> int:
    return next((event.total for event in reversed(game.events) if event.seat == seat), 0)
