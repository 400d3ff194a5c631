"""What a seat can know. Engines, solvers and reviews are given this, and never a guess.

A seat sees more than its rack and the board. A phony that is withdrawn shows tiles of the other
rack, and its own exchange puts tiles where the opponent can get them only by drawing. `Seen`
follows these through a game, and a position carries them as CGP operations:

    shown EIJ;       The opponent holds these tiles.
    returned QV 3;   The mover put these in the bag, and the opponent has drawn three tiles since.
    racksize 6;      The bag is empty and the mover holds six tiles, though fewer are known.
    passesleft 1;    So many more passes end the game, under regulations that count those apart.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from kibitz.core.errors import InputError, quoted
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position import last_move, referee
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.tiles import intersection, joined, union, without
from kibitz.words.alphabet import Codec, codec

_RETURNED = re.compile(r"(.+?)(?:\s+([0-9]{1,3}))?")


class Seen(NamedTuple):
    """Where a tile may be either of two copies, what is known of it is given up."""

    shown: bytes = b""
    returned: bytes = b""
    drawn: int = 0
    just_returned: bytes = b""  # after its own last draw, which so cannot have taken them

    def after_their_phony(self, tiles: bytes) -> Self:
        return self._after_seeing(tiles)._replace(shown=union(self.shown, tiles))

    def after_their_play(self, tiles: bytes) -> Self:
        shown = without(self.shown, tiles)
        return self._after_seeing(tiles)._replace(shown=shown, drawn=self.drawn + len(tiles))

    def after_their_exchange(self, count: int) -> Self:
        return self._replace(shown=b"", drawn=self.drawn + count)

    def after_my_exchange(self, tiles: bytes) -> "Seen":
        return Seen(self.shown, b"" if self.drawn else self.returned, 0, tiles)

    def after_my_draw(self, tiles: bytes | None) -> "Seen":
        """With None, some of the tiles are not known."""
        left = b"" if tiles is None else without(self.returned, tiles)
        return Seen(self.shown, joined(left, self.just_returned), self.drawn)

    def _after_seeing(self, tiles: bytes) -> Self:
        return self._replace(returned=without(self.returned, tiles)) if self.drawn else self


@dataclass(frozen=True)
class Knowledge:
    """The mover's. Tiles are sorted codes."""

    rack: bytes  # as far as it is known
    missing: int  # how many more of the mover's tiles there are
    bag: int
    unseen: bytes  # the bag, the other rack, and the mover's missing tiles
    shown: bytes  # sure to be on the other rack
    returned: bytes  # of the rest, those that the mover put in the bag
    drawn: int  # by the opponent since then
    notes: tuple[str, ...]  # what was not known, or could not be used

    @property
    def opponent_size(self) -> int:
        return len(self.unseen) - self.bag - self.missing

    @property
    def kept(self) -> int:
        """How many of the opponent's hidden tiles cannot be any of the `returned` ones."""
        return max(self.opponent_size - len(self.shown) - self.drawn, 0) if self.returned else 0


def knowledge_of(raw: RawPosition, rules: Rules, opponent: str = "") -> Knowledge:
    """`opponent` is tiles that the user knows to be on the other rack. The position's second rack
    is not the mover's to see. Raises `PositionError`."""
    letters, rack = codec(rules.tiles.alphabet), raw.racks[0]
    unseen, bag = referee.unseen_tiles(raw, rules), referee.bag_size(raw.board, rules)
    missing = rack_size(raw, rules) - len(rack)
    seen, notes = seen_in(raw, rules)
    if lacking := without(seen.shown, unseen):
        notes.append(f"The opponent cannot hold {letters.exact(lacking)}, though it was shown.")
    size = len(unseen) - bag - missing
    shown = union(_stated(opponent, unseen, letters), intersection(seen.shown, unseen))
    if len(shown) > size:
        raise PositionError(
            f"the opponent holds {size} tiles, and not all of {letters.exact(shown)}"
        )
    if size == len(unseen):
        shown = unseen
    returned = intersection(seen.returned, without(unseen, shown))
    if seen.drawn >= size - len(shown) or len(returned) > bag + missing + seen.drawn:
        returned = b""
    is_size_known = bag or "racksize" in cgp.operations(raw.operations)
    if missing and rack:
        held = len(rack) + missing if is_size_known or len(rack) + missing == RACK_SIZE else None
        notes.append(
            f"Only {len(rack)} of the mover's {held or f'{len(rack) + missing} or more'} tiles are "
            "known. Moves that use the rest are left out, and the rest are taken to be any of the "
            "unseen tiles."
        )
    elif not is_size_known and raw.racks[1] and (rest := without(unseen, raw.racks[1])):
        notes.append(f"Neither rack has {letters.exact(rest)}; the opponent is taken to hold that.")
    return Knowledge(rack, missing, bag, unseen, shown, returned, seen.drawn, tuple(notes))


def rack_notes(raw: RawPosition, rules: Rules) -> tuple[str, ...]:
    """The notes on a short rack. Most are whole racks in an endgame, which is quick to see."""
    is_whole = not (raw.operations or raw.racks[1]) and len(raw.racks[0]) == rack_size(raw, rules)
    return () if is_whole else knowledge_of(raw, rules).notes


def rack_size(raw: RawPosition, rules: Rules) -> int:
    """How many tiles the mover holds. With an empty bag, a rack is whole unless it cannot be."""
    stated = cgp.operations(raw.operations).get("racksize", "0")
    if stated not in map(str, range(RACK_SIZE + 1)):
        raise PositionError(f"operation {quoted(f'racksize {stated}')}: expected 0 to {RACK_SIZE}")
    left = referee.tiles_off_the_board(raw.board, rules)
    size = max(len(raw.racks[0]), int(stated)) or left - max(len(raw.racks[1]), 1)
    return max(min(max(size, left - RACK_SIZE), RACK_SIZE, left), 0)


def passes_left(raw: RawPosition, rules: Rules) -> int:
    """How many more passes in a row would end the game."""
    left = rules.scoreless_limit - raw.zeros
    stated = cgp.operations(raw.operations).get("passesleft")
    if stated is not None and not re.fullmatch("[1-9][0-9]{0,3}", stated):
        raise PositionError(f"operation {quoted(f'passesleft {stated}')}: expected 1 or more")
    return min(left, int(stated)) if stated else left


def seen_in(raw: RawPosition, rules: Rules) -> tuple[Seen, list[str]]:
    """What a position's operations say; and notes on an `lm` that cannot be used."""
    if not raw.operations:
        return Seen(), []
    operations, letters = cgp.operations(raw.operations), codec(rules.tiles.alphabet)
    shown = letters.loose_tiles(operations.get("shown", ""), "operation shown", PositionError)
    returned, drawn = b"", 0
    if found := _RETURNED.fullmatch(operations.get("returned", "")):
        returned = letters.loose_tiles(found[1], "operation returned", PositionError)
        drawn = int(found[2] or 0)
    try:
        if thrown_back := last_move.thrown_back(raw, rules):
            returned, drawn = thrown_back, 0
        return Seen(union(shown, last_move.phony_tiles(raw, rules)), returned, drawn), []
    except InputError as error:
        return Seen(shown, returned, drawn), [f"The position's lm is left out: {error}."]


def operations_for(seen: Seen, in_lm: bytes, letters: Codec) -> dict[str, str]:
    """The reverse of `seen_in`. `in_lm` is the tiles that `lm` already shows."""
    found = {}
    if without(seen.shown, in_lm):
        found["shown"] = letters.exact(seen.shown)
    if seen.returned and seen.drawn < RACK_SIZE:
        found["returned"] = f"{letters.exact(seen.returned)} {seen.drawn}"
    return found


def _stated(text: str, unseen: bytes, letters: Codec) -> bytes:
    if not isinstance(text, str):
        raise InputError(f"the opponent's tiles are a string, not {text!r}")
    known = letters.loose_tiles(text, "the opponent's tiles", PositionError)
    place = f"the opponent's tiles {quoted(text)}"
    if len(known) > RACK_SIZE:
        raise PositionError(f"{place}: a rack holds {RACK_SIZE}")
    if lacking := without(known, unseen):
        raise PositionError(f"{place}: the unseen tiles lack {letters.exact(lacking)}")
    return known
