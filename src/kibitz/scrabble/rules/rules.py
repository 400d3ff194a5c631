"""The rules that the engine needs: the tiles, the board, and what a move may do and scores.

Those that only a referee needs, such as challenges and clocks, are in regulations.py.
"""

from dataclasses import dataclass
from math import prod

from kibitz.core.errors import InputError, whole_number
from kibitz.core.io.files import PathLike
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.rules.drawing import board_html
from kibitz.scrabble.rules.layout import PREMIUMS, Layout, is_super
from kibitz.scrabble.rules.tiles import TileSet

RACK_SIZE = 7
_SPANISH_LETTERS = frozenset({"CH", "LL", "RR", "Ñ"})
_HIGHEST_SCORE = 1_000_000  # keeps an equity in thousandths within 32 bits


@dataclass(frozen=True, init=False)
class Rules:
    """Tiles and a layout, each given as an object, a name or a file, and three settings.

    The tiles are English by default: 200 of them on the "super" board, and 100 on any other.
    `exchange_limit` is the smallest bag that allows an exchange: by default 7, or 1 with Spanish
    tiles. `scoreless_limit` is the number of turns in a row without a play that ends the game.
    Raises `RulesError`.
    """

    tiles: TileSet
    layout: Layout
    bingo_bonus: int
    exchange_limit: int
    scoreless_limit: int

    def __init__(
        self,
        tiles: TileSet | PathLike | None = None,
        layout: Layout | PathLike = "standard",
        *,
        bingo_bonus: int = 50,
        exchange_limit: int | None = None,
        scoreless_limit: int = 6,
    ) -> None:
        if not isinstance(layout, Layout):
            layout = Layout.load(layout)
        if tiles is None:
            tiles = "english_super" if is_super(layout) else "english"
        if not isinstance(tiles, TileSet):
            tiles = TileSet.load(tiles)
        if exchange_limit is None:
            is_spanish = _SPANISH_LETTERS.issubset(tiles.alphabet.letters)
            exchange_limit = 1 if is_spanish else RACK_SIZE
        try:
            vars(self).update(
                tiles=tiles,
                layout=layout,
                bingo_bonus=whole_number("the bingo bonus", bingo_bonus, 0, 10_000),
                exchange_limit=whole_number("the exchange limit", exchange_limit, 0, 100_000),
                scoreless_limit=whole_number("the scoreless limit", scoreless_limit, 1, 1000),
            )
        except InputError as error:
            raise RulesError(str(error)) from None
        if _score_bound(tiles, layout) + bingo_bonus >= _HIGHEST_SCORE:
            raise RulesError(
                f"the tiles {tiles.name} on the layout {layout.name} might score "
                f"{_HIGHEST_SCORE:,} in one play, which is more than the engine can hold"
            )

    def _repr_html_(self) -> str:
        return board_html(self.layout, self.tiles, bytes(self.layout.rows * self.layout.columns))


def enough_for_a_game(rules: Rules) -> None:
    if (count := sum(rules.tiles.counts)) <= 2 * RACK_SIZE:
        raise RulesError(f"a game needs over {2 * RACK_SIZE} tiles; {rules.tiles.name} has {count}")


def _score_bound(tiles: TileSet, layout: Layout) -> int:
    """More than any play can score: every square holds the dearest tile."""
    bound = 0
    for line in (*layout.squares, *zip(*layout.squares, strict=True)):
        letters, words = (
            sorted(x)[-RACK_SIZE:] for x in zip(*map(PREMIUMS.__getitem__, line), strict=True)
        )
        main = prod(words) * (len(line) + sum(letters))
        bound = max(bound, main + sum(words) * (max(layout.rows, layout.columns) + letters[-1]))
    return bound * max(tiles.points)
