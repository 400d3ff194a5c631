"""Play a score sheet out under some rules. What is odd gets a warning; only a play that cannot be
put on the board is an error."""

from dataclasses import dataclass, field
from itertools import takewhile

from kibitz.core.errors import FileFormatError, InputError, quoted
from kibitz.scrabble.formats import gcg
from kibitz.scrabble.formats.cgp import Record
from kibitz.scrabble.position import referee
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.tiles import without
from kibitz.words.alphabet import codec


@dataclass(frozen=True)
class RecordedEvent:
    """A line of a GCG. `score` and `total` are as recorded."""

    line: int
    turn: int | None  # counts plays, exchanges and passes, from 1
    seat: int
    kind: gcg.Kind
    rack: str  # as much of it as was recorded
    move: str
    score: int
    computed: int | None  # what the rules give, where they say
    total: int
    words: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass
class Step:
    """A turn, in codes."""

    event: RecordedEvent
    before: Record  # the mover's view
    held: tuple[int, int]  # how many tiles the mover had, and the opponent
    bag: int
    used: bytes | None  # None for an exchange whose tiles were not recorded
    board: bytes  # with the play on it
    withdrawn: bool = False
    upheld: bool = False  # against a challenge

    @property
    def lost_challenge(self) -> bool:
        return self.event.kind == "pass" and any(gcg.LOST_CHALLENGE in x for x in self.event.notes)

    @property
    def has_rack(self) -> bool:
        return 0 < len(self.before.racks[0]) == self.held[0]


@dataclass
class Replay:
    sheet: gcg.Sheet
    rules: Rules
    name: str
    seats: list[int]  # of each line

    events: list[RecordedEvent] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    totals: list[int] = field(default_factory=lambda: [0, 0])
    zeros: int = 0
    misfits: int = 0  # signs that these are not the game's rules
    error: str | None = None  # why it could not go on

    def __post_init__(self) -> None:
        self._codec = codec(self.rules.tiles.alphabet)
        self.board = bytes(self.rules.layout.rows * self.rules.layout.columns)
        self.held = [RACK_SIZE, RACK_SIZE]
        self.bag = max(sum(self.rules.tiles.counts) - 2 * RACK_SIZE, 0)
        self._bare = not any("[" in x.rack + x.move for x in self.sheet.lines)
        for line, seat in zip(self.sheet.lines, self.seats, strict=True):
            try:
                self._take(line, seat)
            except InputError as error:
                self.error = f"{self.name}, line {line.number}: {error}"
                return
        self._deduce_last_racks()

    def view(self, seat: int, rack: bytes) -> Record:
        scores = self.totals[seat], self.totals[1 - seat]
        return Record(self.board, (rack, b""), scores, self.zeros)

    def tiles(self, text: str) -> bytes:
        """In a file with no brackets, C before H is one tile."""
        text = text.replace("_", "")
        return bytes(sorted(self._codec.word(text, "tiles", "?", loose=not self._bare)))

    def _take(self, line: gcg.Line, seat: int) -> None:
        self._line, rack, is_turn = line, self.tiles(line.rack), line.kind in gcg.TURNS
        board, used, words, move = self.board, b"", list[bytes](), "-" * (line.kind == "pass")
        computed: int | None = 0
        counted = line.kind == "exchange" and (line.move[1:].isdecimal() or "_" in line.move)
        if line.kind == "play":
            outcome, faults = referee.place(line.move, self.board, self.rules)
            board, _, computed, words, used, move = outcome
            for fault in faults:
                self._misfit(fault)
        elif counted:
            move = line.move if line.move[1:].isdecimal() else f"-{len(line.move) - 1}"
        elif line.kind == "exchange":
            move = f"-{self._codec.exact(used := self.tiles(line.move[1:]))}"
        elif line.kind == "withdrawn":
            computed, move = self._withdraw(seat)
        elif line.kind in ("out", "rack"):
            computed, move = self._count_tiles(line), self._codec.exact(self.tiles(line.move))
        elif not is_turn:
            computed = None
        rack = self._sound_rack(rack, used, is_turn)
        self._check_numbers(seat, computed)
        event = RecordedEvent(
            line.number,
            len(self.steps) + 1 if is_turn else None,
            seat,
            line.kind,
            self._codec.exact(rack),
            move,
            line.score,
            computed,
            line.total,
            tuple(map(self._codec.exact, words)),
            tuple(gcg.values(line.pragmas, "note")),
        )
        self.events.append(event)
        if is_turn:
            held = self.held[seat], self.held[1 - seat]
            before = self.view(seat, rack)
            self.steps.append(Step(event, before, held, self.bag, None if counted else used, board))
            self.board, self.zeros = board, 0 if line.kind == "play" else self.zeros + 1
        self._note_challenge(event)
        if line.kind == "play":
            drawn = min(len(used), self.bag)
            self.held[seat] = max(self.held[seat] - len(used) + drawn, 0)
            self.bag -= drawn
        self.totals[seat] = line.total

    def _note_challenge(self, event: RecordedEvent) -> None:
        lost = event.kind == "pass" and self.steps[-1].lost_challenge
        if event.kind == "challenge" or lost or gcg.STOOD in event.notes:
            for step in self.steps[-2:-1] if lost else self.steps[-1:]:
                step.upheld = not step.withdrawn

    def _deduce_last_racks(self) -> None:
        """Once the bag is empty, a rack is what its player goes on to play or is left with."""
        for out in (x for x in self.events if x.kind == "out"):
            racks = {out.seat: b"", 1 - out.seat: self.tiles(out.move)}
            for step in takewhile(lambda x: not x.bag, reversed(self.steps)):
                seat, recorded = step.event.seat, step.before.racks[0]
                racks[seat] = bytes(sorted(racks[seat] + (step.used or b"") * (not step.withdrawn)))
                if len(racks[seat]) == step.held[0] and not without(recorded, racks[seat]):
                    step.before = step.before._replace(racks=(racks[seat], b""))

    def _withdraw(self, seat: int) -> tuple[int | None, str]:
        last = self.steps[-1] if self.steps else None
        if not last or last.event.kind != "play" or last.event.seat != seat or last.withdrawn:
            raise InputError("this withdraws a play, but the last turn was no play by this player")
        last.withdrawn = True
        self.board, self.zeros, self.bag = last.before.board, last.before.zeros + 1, last.bag
        self.held[seat] = last.held[0]
        return -last.event.score, last.event.move

    def _count_tiles(self, line: gcg.Line) -> int:
        """Going out earns the other rack once or twice."""
        points = sum(self.rules.tiles.points[x] for x in self.tiles(line.move))
        return -points if line.kind == "rack" else points if line.score == points else 2 * points

    def _sound_rack(self, rack: bytes, used: bytes, is_turn: bool) -> bytes:
        """A rack that cannot be right is cut to the tiles that were used."""
        if not is_turn:
            return rack
        text, spell = self._line.rack, self._codec.exact
        apart = self._codec.loose_tiles(text.replace("_", ""), "tiles")
        if len(apart) <= RACK_SIZE and not without(used, apart):
            rack = apart if len(apart) == RACK_SIZE or without(used, rack) else rack
        if len(rack) > RACK_SIZE:
            self._misfit(f"the rack {quoted(text)} has over {RACK_SIZE} tiles")
            rack = used
        elif lacking := without(used, rack):
            if rack and "_" not in text:
                self._warn(f"the rack {quoted(text)} lacks {spell(lacking)}")
            rack = bytes(sorted(rack + lacking)) if len(rack + lacking) < RACK_SIZE else used
        seen, counts = referee.tiles_in_use(self.board) + rack, self.rules.tiles.counts
        if extra := bytes(x for x in sorted(set(rack)) if seen.count(x) > counts[x]):
            self._misfit(f"with this rack there are more of {spell(extra)} than the tile set has")
            rack = used
        return rack

    def _check_numbers(self, seat: int, computed: int | None) -> None:
        line, before = self._line, self.totals[seat]
        if computed not in (None, line.score):
            what = quoted(line.move) if line.kind == "play" else _WHAT[line.kind]
            self.misfits += line.kind == "play"
            self._warn(f"{what} is recorded as {line.score}, and comes to {computed}")
        if line.total - before not in (line.score, computed):
            self._warn(f"the total is recorded as {line.total}, and comes to {before + line.score}")

    def _warn(self, words: str) -> None:
        self.warnings.append((self._line.number, words))

    def _misfit(self, words: str) -> None:
        self.misfits += 1
        self._warn(words)


_WHAT = {
    "exchange": "the exchange",
    "pass": "the pass",
    "withdrawn": "the withdrawal",
    "out": "going out",
    "rack": "the rack's penalty",
}


def seat_lines(sheet: gcg.Sheet, name: str) -> list[int]:
    """Whose each line is. A player that the header lacks is added to it."""
    seats, totals, mover = [], [0, 0], 1
    for line in sheet.lines:
        fitting = _called(sheet, line.nick)
        if not fitting:
            if not (fitting := [x for x in (0, 1) if x not in sheet.players][:1]):
                known = " and ".join(quoted(nick) for nick, _ in sheet.players.values())
                raise FileFormatError(
                    f"{name}, line {line.number}: {quoted(line.nick)} is neither of {known}"
                )
            sheet.players[fitting[0]] = line.nick, ""
        if len(fitting) > 1:  # twins: go by the order of turns, and at the end by the totals
            fitting = [1 - mover if line.kind in gcg.TURNS else mover]
            if line.kind in ("rack", "time"):
                fitting = [x for x in (0, 1) if totals[x] + line.score == line.total] or fitting
        seats.append(seat := fitting[0])
        totals[seat], mover = line.total, seat if line.kind in gcg.TURNS else mover
    for seat in 0, 1:
        sheet.players.setdefault(seat, (f"Player_{seat + 1}", ""))
    return seats


def _called(sheet: gcg.Sheet, nick: str) -> list[int]:
    players = sorted(sheet.players.items())
    loosely = [
        seat
        for seat, (short, full) in players
        if nick.casefold() in (short.casefold(), full.casefold(), f"{short} {full}".casefold())
    ]
    return [seat for seat, (short, _) in players if short == nick] or loosely
