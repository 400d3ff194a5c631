"""GCG, a game's score sheet: its lines, read and written. records/ holds them against a board."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from kibitz.core.errors import FileFormatError, quoted
from kibitz.core.io import text
from kibitz.scrabble.formats.move_text import read_start
from kibitz.words.alphabet import Alphabet, codec

Kind = Literal["play", "exchange", "pass", "withdrawn", "challenge", "out", "rack", "time"]
LOST_CHALLENGE = "#unsuccessful-challenge"  # these two are notes: on the pass, and on the play
STOOD = "This play was challenged, and stood."
TURNS = ("play", "exchange", "pass")
MOST_EVENTS = 2000
_NUMBER = re.compile(r"(?:\+-|-\+|[-+])?[0-9]{1,7}")
_PLAYER = re.compile(r"#player([0-9]{1,3})\b\s*(\S*)\s*(.*)", re.IGNORECASE)
_ENCODING = re.compile(rb"#character-encoding[ \t]+([\w.:-]{1,30})")
_LOOKS_LIKE = re.compile(r"^\s*(?:#player[12]\s|>[^\n]*:)", re.MULTILINE)
_ACTIONS: dict[str, Kind] = {
    "-": "pass", "-0": "pass", "--": "withdrawn", "(challenge)": "challenge", "(time)": "time",
}  # fmt: skip
_WRITTEN = {kind: action for action, kind in reversed(_ACTIONS.items())}
_LOSSES = ("withdrawn", "rack", "time")
# MAGPIE refuses a pragma that it does not know, and a word list whose name it cannot place. So
# those are written inside notes, and read back from there.
_PLAIN_HEADER = re.compile(
    r"#(?:title|description|id|game-type|board-layout|tile-distribution|lexicon(?! enable$)) .+$",
    re.IGNORECASE,
)
_FROM_THE_HEADER, _IN_A_NOTE = "#note [header pragma] ", "#note [pragma] "
_PLAIN_SIGNS = str.maketrans("\u2212\u2013", "--")


@dataclass
class Line:
    """An event. `move` is a play, an exchange, or the tiles that are counted at the end."""

    nick: str
    kind: Kind
    rack: str
    move: str
    score: int
    total: int
    number: int = 0
    pragmas: list[str] = field(default_factory=list)  # that follow it, each with its further lines


@dataclass
class Sheet:
    players: dict[int, tuple[str, str]] = field(default_factory=dict)  # by seat: nickname and name
    header: list[str] = field(default_factory=list)  # the other pragmas before the first event
    lines: list[Line] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)


def looks_like_gcg(content: str) -> bool:
    return bool(_LOOKS_LIKE.search(content))


def values(pragmas: list[str], name: str) -> list[str]:
    """What follows `#name`, wherever that stands among some pragmas."""
    parts = (pragma[1:].split(None, 1) or [""] for pragma in pragmas)
    return ["".join(rest).strip() for word, *rest in parts if word.lower() == name]


def decode(data: bytes, name: str, alphabet: Alphabet | None = None) -> str:
    """`alphabet` is that of the game's tiles, if they are known."""
    letters, named = codec(alphabet or Alphabet()), _ENCODING.search(data)
    declared = named[1].decode() if named else None
    pages = [x for x in letters.code_pages if x.startswith(("cp125", "iso"))]  # not Mac or DOS
    return text.decode_with_doubt(
        data, name, pages, letters.characters, declared=declared, mixed=True
    ).text


def read(content: str, name: str) -> Sheet:
    sheet, open_pragma = Sheet(), False
    one_game = len(re.findall(r"^\s*#player[12]", content, re.MULTILINE)) < 4
    for number, raw in enumerate(content.rstrip().split("\n"), 1):
        line, pragmas = raw.strip(), sheet.lines[-1].pragmas if sheet.lines else sheet.header
        place = f"{name}, line {number}"
        if line.startswith(">") and not (open_pragma and _is_prose(line, sheet)):
            if len(sheet.lines) == MOST_EVENTS:
                raise FileFormatError(f"{place}: a game has at most {MOST_EVENTS:,} events")
            sheet.lines.append(_event(line, number, place))
            open_pragma = False
        elif (player := _PLAYER.match(line)) and not (open_pragma and sheet.lines and one_game):
            _seat(sheet, player, place)
            open_pragma = False
        elif line.lower().startswith("#character-encoding"):
            open_pragma = False
        elif line.startswith("#") and not (open_pragma and (player or line.startswith("#-"))):
            pragmas.append(line)
            open_pragma = True
        elif open_pragma and not line.startswith("```"):
            pragmas[-1] += "\n" + raw.rstrip()
        elif line:
            sheet.warnings.append((number, f"skipped {quoted(line)}, which is no event or pragma"))
    if not sheet.players and not sheet.lines:
        raise FileFormatError(f"{name}: not a GCG file: it has no #player line and no event")
    for pragmas in sheet.header, *(line.pragmas for line in sheet.lines):
        found, pragmas[:] = list(map(str.rstrip, pragmas)), []
        for pragma in found:
            home = sheet.header if pragma.startswith(_FROM_THE_HEADER) else pragmas
            home.append(re.sub(r"^#note \[(header )?pragma\] ", "#", pragma))
    return sheet


def _is_prose(line: str, sheet: Sheet) -> bool:
    """Whether a line that starts with ">" only goes on with a note."""
    nicks = (f">{nick}:".casefold() for nick, _ in sheet.players.values())
    scored = re.search(r"^>\S.*:.* \+[0-9]+ +-?[0-9]+$", " ".join(line.split()))
    return not scored and not line.casefold().startswith(tuple(nicks)) and len(sheet.players) == 2


def _seat(sheet: Sheet, player: re.Match[str], place: str) -> None:
    seat, names = int(player[1]) - 1, (player[2], " ".join(player[3].split()))
    if seat not in (0, 1):
        raise FileFormatError(f"{place}: Kibitz reads games of two players")
    if seat in sheet.players and sheet.lines:
        raise FileFormatError(f"{place}: a second game starts here; keep each in its own file")
    if names[0]:
        sheet.players[seat] = names


def _event(line: str, number: int, place: str) -> Line:
    nick, colon, rest = line[1:].translate(_PLAIN_SIGNS).rpartition(":")
    nick, fields = line[1 : 1 + len(nick)].strip(), rest.split()
    while fields and not _NUMBER.fullmatch(fields[-1]):  # old files list the cross words here
        fields.pop()
    if not colon or len(fields) < 3 or not _NUMBER.fullmatch(fields[-2]):
        raise FileFormatError(
            f"{place}: {quoted(line)} is cut short or damaged; "
            "an event is '>nick: RACK move +score total'"
        )
    score, total = (int(x.replace("+", "")) for x in fields[-2:])
    *before, action = fields[:-2]
    move, kind = action, _ACTIONS.get(action.lower())
    if kind:
        move = ""
    elif before and read_start(before[-1]):
        kind, move = "play", f"{before.pop()} {action}"
    elif action[0] == "-":
        kind = "exchange"
    elif action[0] + action[-1] == "()":
        kind, move = "rack" if "-" in fields[-2] else "out", action[1:-1]
    if not kind or len(before) > 1:
        raise FileFormatError(f"{place}: {quoted(' '.join(fields[:-2]))} is not a rack and a move")
    rack = "" if before == ["UNKNOWN"] else "".join(before)
    return Line(nick, kind, rack, move, score, total, number)


def write(sheet: Sheet) -> str:
    return "\n".join(_written(sheet)) + "\n"


def _written(sheet: Sheet) -> Iterator[str]:
    yield "#character-encoding UTF-8"
    for seat, (nick, name) in sorted(sheet.players.items()):
        yield f"#player{seat + 1} {nick} {name or nick}"
    folded = [x for x in sheet.header if sheet.lines and not _PLAIN_HEADER.match(x)]
    yield from (pragma for pragma in sheet.header if pragma not in folded)
    for line in sheet.lines:
        action = (
            f"({line.move})" if line.kind in ("out", "rack") else _WRITTEN.get(line.kind, line.move)
        )
        score = f"-{-line.score}" if line.score <= 0 and line.kind in _LOSSES else f"{line.score:+}"
        yield f">{line.nick}: {line.rack} {action} {score} {line.total}"
        yield from (_FROM_THE_HEADER + pragma[1:] for pragma in folded)
        folded, last = [], []
        if line is sheet.lines[-1]:  # one rack may end the file: that of the player on turn
            wanted = f"#rack{1 + (line.nick == sheet.players[0][0])} "
            last = [pragma for pragma in line.pragmas if pragma.startswith(wanted)][-1:]
        for pragma in (x for x in line.pragmas if x not in last):
            yield pragma if pragma.startswith("#note ") else _IN_A_NOTE + pragma[1:]
        yield from last


def nicknames(names: tuple[str, str]) -> tuple[str, str]:
    """Two different ones, that any reader takes."""
    first, second = (re.sub(r"[\s:]+", "_", name) or "Player" for name in names)
    return first, second + "_2" * (first == second)


def note(words: str) -> str:
    """A pragma on one line, so that nothing in it can be read as an event."""
    return f"#note {' '.join(words.split())}"
