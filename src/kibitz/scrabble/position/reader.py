"""Read a position's text under its setting, and check it."""

from dataclasses import replace
from functools import lru_cache

from kibitz.core.errors import quoted
from kibitz.core.native import builds
from kibitz.scrabble.errors import PositionError, RulesError
from kibitz.scrabble.formats import cgp, grid
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position import referee
from kibitz.scrabble.rules.layout import BRICK, square_name
from kibitz.scrabble.rules.rules import RACK_SIZE, Rules
from kibitz.scrabble.rules.setting import Setting, UserChoices, not_rules, resolve
from kibitz.words import store
from kibitz.words.alphabet import codec


class Reader:
    """It remembers the settings that it has resolved, so that a long file is read quickly."""

    def __init__(self, choices: UserChoices) -> None:
        self.choices = choices
        self.setting = lru_cache(maxsize=256)(self._setting)
        self.setting_under = lru_cache(maxsize=256)(self._setting_under)

    def read(self, text: str | None, rack: str | None = None) -> tuple[Setting, RawPosition]:
        """`text` is a CGP or a grid; None is the empty board."""
        if not isinstance(text, str | None) or not isinstance(rack, str | None):
            raise PositionError(f"a position and a rack are strings, not {text!r} and {rack!r}")
        if text is None:
            layout = (setting := self.setting("", 0)).rules.layout
            raw = RawPosition(bytes(layout.rows * layout.columns), (b"", b""))
        elif "\n" in text.strip():
            rules = (setting := self.setting("", grid.side(text))).rules
            board = grid.read(text, rules.layout, codec(rules.tiles.alphabet))
            held, scores = grid.caption(text) or (None, (0, 0))
            raw, rack = RawPosition(board, (b"", b""), scores), held if rack is None else rack
        else:
            bare = rack is not None and len(text.split()) == 1
            fields = cgp.split(f"{text} / 0/0 0" if bare else text)
            operations = cgp.of_the_setting(fields[4])
            rules = (setting := self.setting(operations, fields[0].count("/") + 1)).rules
            raw = cgp.read(fields, rules.layout, codec(rules.tiles.alphabet))
            if raw.racks[1] and len(raw.racks[0]) < RACK_SIZE and rack is None:
                raw = _with_deduced_rack(checked(raw, rules), rules)
        if rack is not None:
            raw = with_rack(raw, setting.rules, rack)
        return setting, checked(raw, setting.rules)

    def _setting(self, operations: str, rows: int) -> Setting:
        try:
            return resolve(self.choices, cgp.stated(operations, rows, self.choices.rules))
        except RulesError as error:
            if not operations:
                raise
            raise PositionError(f"operations {quoted(operations)}: {error}") from None

    def _setting_under(self, rules: Rules, operations: str) -> Setting:
        """For a position that has its rules already."""
        choices = replace(self.choices, rules=vars(rules), regulations=None)
        return resolve(choices, cgp.stated(operations, chosen=choices.rules))


def usual_reader(rules: Rules | None) -> Reader:
    """For a position that has no engine. It is shared until the user's lists change."""
    if not isinstance(rules, Rules | None):
        raise not_rules(rules)
    names = rules and (rules.tiles.name, rules.layout.name)  # which equal rules need not share
    return _shared_reader(rules, names, store.stamp())


@lru_cache(maxsize=16)
def _shared_reader(rules: Rules | None, *key: object) -> Reader:
    return Reader(UserChoices().with_rules(rules))


def with_rack(raw: RawPosition, rules: Rules, rack: str) -> RawPosition:
    tiles = cgp.read_rack(rack, codec(rules.tiles.alphabet))
    return raw._replace(racks=(tiles, raw.racks[1]))


def checked(raw: RawPosition, rules: Rules) -> RawPosition:
    counts = rules.tiles.counts
    racks = b"".join(raw.racks)
    if not builds.load("scrabble").set_holds(bytes(counts), raw.board, racks):
        used = referee.tiles_in_use(raw.board) + racks
        raise _too_many(raw, rules, next(x for x in used if used.count(x) > counts[x]))
    if BRICK in (squares := "".join(rules.layout.squares)):
        for index, tile in enumerate(raw.board):
            if tile and squares[index] == BRICK:
                square = square_name(*divmod(index, rules.layout.columns))
                raise PositionError(f"{square} takes no tile on this layout")
    return raw


def _with_deduced_rack(raw: RawPosition, rules: Rules) -> RawPosition:
    """Once the bag is empty, the opponent's rack gives the mover's: if it is full, or is the only
    one that is given."""
    mine, theirs = raw.racks
    if referee.bag_size(raw.board, rules) or (mine and len(theirs) < RACK_SIZE):
        return raw
    rest = referee.unseen_tiles(raw._replace(racks=(theirs, mine)), rules)
    return raw._replace(racks=(rest, theirs)) if len(rest) <= RACK_SIZE else raw


def _too_many(raw: RawPosition, rules: Rules, tile: int) -> PositionError:
    places = [
        square_name(*divmod(index, rules.layout.columns))
        for index in range(len(raw.board))
        if tile in referee.tiles_in_use(raw.board[index : index + 1])
    ]
    on_racks = b"".join(raw.racks).count(tile)
    where = [f"on {', '.join(places)}"] if places else []
    if on_racks:
        where.append(f"{on_racks} on the racks")
    name = rules.tiles.alphabet.letters[tile - 1] if tile else "the blank"
    return PositionError(
        f"the position has {len(places) + on_racks} of {name} ({'; '.join(where)}), "
        f"but the tile set {rules.tiles.name} has {rules.tiles.counts[tile]}"
    )
