"""The state of a game between two events, and what each seat can see of it.

A state holds only what the events have shown, so a rack may be known in part. Tiles are counted
as drawn as soon as a play is made, and so the size of the bag always follows from the board.
"""

from typing import NamedTuple, Self, TypeVar

from kibitz.core.chances import share_of
from kibitz.scrabble.event import Event
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.knowledge import Seen, operations_for, rack_size, seen_in
from kibitz.scrabble.rules.regulations import Regulations
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.tiles import intersection, union, without
from kibitz.words.alphabet import codec

_Value = TypeVar("_Value")


class Ply(NamedTuple):
    """A turn, in codes."""

    before: "State"  # with the mover's rack as the event gave it
    event: Event
    used: bytes | None  # None for an exchange whose tiles were not recorded
    withdrawn: bool = False

    @property
    def rack(self) -> bytes:
        return self.before.racks[self.event.seat]

    @property
    def has_rack(self) -> bool:
        return bool(self.rack) and self.before.is_whole(self.event.seat)


class State(NamedTuple):
    """Pairs are by seat."""

    rules: Rules
    regulations: Regulations
    operations: str  # of the position that the game began from
    board: bytes
    racks: tuple[bytes, bytes]  # as far as they are known
    sizes: tuple[int, int]  # of the racks
    scores: tuple[int, int]
    scoreless: int  # turns in a row
    seen: tuple[Seen, Seen]
    mover: int = 0
    turns: int = 0
    passes: int = 0  # both seats' passes, lost turns and withdrawn phonies, in a row
    exchanges: tuple[int, int] = (0, 0)
    last: Ply | None = None
    counted: bool = False  # whether the last racks have been scored
    went_out: bool = False  # whether that included the bonus for going out
    loser: int | None = None  # by forfeit

    @property
    def bag(self) -> int:
        return referee.bag_size(self.board, self.rules)

    @property
    def is_played_out(self) -> bool:
        """Whether no turn is left, unless the last play is withdrawn."""
        stalled = self.scoreless >= self.rules.scoreless_limit
        return stalled or self.passes == self.regulations.pass_limit or not all(self.sizes)

    @property
    def result(self) -> float | None:
        """Seat 0's share of the win, or None if the game goes on."""
        if self.loser is not None:
            return float(self.loser)
        over = self.counted or self.is_played_out
        return share_of(self.scores[0] - self.scores[1]) if over else None

    def is_whole(self, seat: int) -> bool:
        return len(self.racks[seat]) == self.sizes[seat]

    def with_rack(self, seat: int, rack: bytes) -> Self:
        """Learn some of a seat's tiles. They overrule what was known, where the two clash."""
        known, other, seen = self.racks[seat], self.racks[1 - seat], self.seen[seat]
        if len(rack) < self.sizes[seat] and len(both := union(rack, known)) <= self.sizes[seat]:
            rack = both
        if seen.returned or seen.just_returned:
            is_whole = len(rack) >= self.sizes[seat]
            seen = seen.after_my_draw(without(rack, known) if is_whole else None)
        elif rack == known:
            return self
        if other:
            other = without(other, referee.surplus(rack + other, self.board, self.rules))
        racks = (other, rack) if seat else (rack, other)
        return self._replace(racks=racks, seen=with_seat(self.seen, seat, seen))

    def with_deduced_racks(self) -> Self:
        """Once the bag is empty, one rack gives the other."""
        for seat in 0, 1:
            if self.is_whole(seat) and not self.is_whole(1 - seat) and not self.bag:
                rest = referee.unseen_tiles(
                    RawPosition(self.board, (self.racks[seat], b"")), self.rules
                )
                if len(rest) == self.sizes[1 - seat]:
                    return self.with_rack(1 - seat, rest)
        return self

    def view(self, seat: int) -> RawPosition:
        """A seat's position, with all that it has seen."""
        state, letters = self.with_rack(seat, b""), codec(self.rules.tiles.alphabet)
        rack, scores = state.racks[seat], (self.scores[seat], self.scores[1 - seat])
        if self.last is None and seat == 0:
            stated = dict(cgp.operations(self.operations))
        else:
            last_move, in_lm = self._last_move(seat)
            stated = last_move | cgp.persistent_operations(self.operations)
            if self.bag:
                stated |= operations_for(state.seen[seat], in_lm, letters)
        if not self.bag and self.last:
            stated["racksize"] = str(self.sizes[seat])
        if self.passes and (limit := self.regulations.pass_limit):
            stated["passesleft"] = str(max(limit - self.passes, 1))
        return RawPosition(self.board, (rack, b""), scores, self.scoreless, cgp.joined(stated))

    def _last_move(self, seat: int) -> tuple[dict[str, str], bytes]:
        """The opponent's, with no more than this seat saw; and the tiles that it shows."""
        if self.last is None or self.last.event.seat == seat:
            return {}, b""
        _, event, used, withdrawn = self.last
        if withdrawn:
            word = event.display.replace("(", "").replace(")", "")
            return {"lm": f"phony.{word.replace(' ', '.')}"}, used or b""
        if event.kind == "play":
            return {"laid": event.move.replace(" ", ".")}, b""
        if event.kind == "exchange":
            return {"lm": f"ex.{event.move[1:] if used is None else len(used)}"}, b""
        return {"lm": "pass"}, b""


def state_of(raw: RawPosition, rules: Rules, regulations: Regulations) -> State:
    """The mover of a position is seat 0."""
    size, seen = rack_size(raw, rules), seen_in(raw, rules)[0]
    other_size = min(referee.tiles_off_the_board(raw.board, rules) - size, RACK_SIZE)
    state = State(
        rules,
        regulations,
        raw.operations,
        raw.board,
        raw.racks,
        (size, other_size),
        raw.scores,
        raw.zeros,
        (seen, Seen()),
    )
    shown = intersection(seen.shown, referee.unseen_tiles(raw, rules)) if seen.shown else b""
    return (
        state.with_rack(1, shown) if len(shown) <= other_size and not state.is_whole(1) else state
    )


def with_seat(pair: tuple[_Value, _Value], seat: int, value: _Value) -> tuple[_Value, _Value]:
    return (pair[0], value) if seat else (value, pair[1])
