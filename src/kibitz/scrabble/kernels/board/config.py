"""The rules and the chosen techniques, as flat numbers. They are checked before they get here."""

from operator import mul

from cython import bint, cclass, compiled, final

if not compiled:
    from kibitz.core.kernels.machine import Ints, bit, i32, u64, zero_fields
    from kibitz.scrabble.kernels.arrays import SquareInts, SquareMasks
    from kibitz.scrabble.kernels.board.play import AS_BLANK, BLANK, DOWN, STRIDE, transposed


@final
@cclass
class GameConfig:
    rows: i32
    columns: i32
    length: Ints  # by line; 0 if the board has no such line
    letter_premium: SquareInts
    word_premium: SquareInts
    usable: SquareMasks  # every letter, or none on a brick
    exposure: SquareInts  # the equity that an opening play loses by a vowel here
    start_line: i32
    start_place: i32
    opens_down: bint  # False if the board mirrors each opening down with one across

    alphabet: u64
    vowels: u64
    values: Ints  # by tile, `AS_BLANK` ones too
    tile_count: i32
    points: i32  # of all the tiles
    bingo_bonus: i32
    exchange_limit: i32
    scoreless_limit: i32

    use_affixes: bint
    use_virtual_filling: bint
    use_ceilings: bint
    use_updates: bint
    blanks_for_graph: i32  # a rack with this many goes to the graph filler

    def __init__(self) -> None:
        zero_fields(self)

    def set_tiles(self, counts: list[int], values: list[int], vowels: u64) -> None:
        self.tile_count, self.points = sum(counts), sum(map(mul, counts, values))
        self.alphabet, self.vowels = sum([bit(x) for x in range(1, len(values))]), vowels
        for tile, value in enumerate(values):
            self.values[tile], self.values[AS_BLANK | tile] = value, values[BLANK]

    def set_board(
        self, squares: list[list[tuple[int, ...]]], start: tuple[int, int], opens_down: bint
    ) -> None:
        """A square is its letter and word premiums, then its exposure across and down.

        A brick's letter premium is 0.
        """
        self.opens_down = opens_down
        self.rows, self.columns = len(squares), len(squares[0])
        self.start_line, self.start_place = start
        for row, line in enumerate(squares):
            for column, (letter, word, across, down) in enumerate(line):
                self.length[row], self.length[DOWN + column] = self.columns, self.rows
                for square, exposure in (
                    (row * STRIDE + column, across),
                    (transposed(row, column), down),
                ):
                    self.letter_premium[square] = letter or 1
                    self.word_premium[square] = word
                    self.usable[square] = self.alphabet if letter else 0
                    self.exposure[square] = exposure

    def set_limits(self, bingo_bonus: i32, exchange: i32, scoreless: i32) -> None:
        self.bingo_bonus = bingo_bonus
        self.exchange_limit, self.scoreless_limit = exchange, scoreless

    def set_techniques(
        self, affixes: bint, virtual_filling: bint, ceilings: bint, updates: bint, blanks: i32
    ) -> None:
        self.use_affixes, self.use_virtual_filling = affixes, virtual_filling
        self.use_ceilings, self.use_updates, self.blanks_for_graph = ceilings, updates, blanks
