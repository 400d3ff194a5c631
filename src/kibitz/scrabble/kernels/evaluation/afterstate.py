"""The value network's inputs: a game just after a move, before its player draws.

They are from that player's side, and name no letter and no square. The opponent's last leave is
among them where it is known, as it is at the end of a rollout. Their order and their scales are
part of the stored format.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import F32Buffer, new_floats
    from kibitz.core.kernels.machine import (
        ConstF64,
        ConstI32,
        Ints,
        f64,
        i32,
        lowest,
        popcount,
        u32,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import BLANK, RACK_SIZE, STRIDE, transposed
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.evaluation.hot_spots import HotSpots
    from kibitz.scrabble.kernels.evaluation.letter_odds import LetterOdds
    from kibitz.scrabble.kernels.evaluation.openness import GROUPS, Openness
    from kibitz.scrabble.kernels.evaluation.prospects import Prospects
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.words.kernels.index import IS_WORD, folded

INPUTS = declare(ConstI32, 142)
PRIZED = declare(ConstF64, 5.0)  # a letter that is worth more than this alone, as the S is
BURDEN = declare(ConstF64, -8.0)  # and less than this, as the Q is
VOWEL_SHARE = declare(ConstF64, 0.4)  # of a balanced rack


@cfunc
@inline
@nogil
def count_tile(counts: Ints, tile: i32, copies: i32) -> void:
    counts[tile] += copies


@final
@cclass
class Afterstate:
    spaces: Spaces
    board: Board
    config: GameConfig
    mine: Openness
    theirs: Openness
    prospects: Prospects
    hot_spots: HotSpots
    kinds: i32

    # What the caller sets, after `clear`. The first three are counts by tile.
    leave: Ints
    their_leave: Ints
    pool: Ints  # the rest of what the player could not see
    knows_their_leave: bint
    leave_value: f64  # these two in points
    their_leave_value: f64
    lead: f64  # with the move's score
    score: i32
    placed: bint
    draws: i32
    bag: i32  # once the move is over

    standing: f64  # the lead, with both leaves' values
    inputs: F32Buffer
    written: i32

    def __init__(self, spaces: Spaces, leaves: LeaveTable, odds: LetterOdds) -> None:
        zero_fields(self)
        self.spaces, self.board, self.config = spaces, spaces.board, spaces.config
        self.mine, self.theirs = Openness(spaces), Openness(spaces)
        self.kinds = self.mine.kinds
        self.prospects = Prospects(spaces.index, leaves, self.kinds)
        self.hot_spots = HotSpots(self.theirs, self.prospects, odds)
        self.inputs = new_floats(INPUTS)

    @cfunc
    @nogil
    def clear(self) -> void:
        for tile in range(self.kinds):
            self.leave[tile] = self.their_leave[tile] = self.pool[tile] = 0
        self.knows_their_leave, self.their_leave_value = False, 0

    @cfunc
    @nogil
    def describe(self) -> void:
        """Fill `inputs`. The move must be on the board, and every line laid out."""
        their_draws: i32 = RACK_SIZE
        for tile in range(self.kinds):
            their_draws -= self.their_leave[tile]
        self.prospects.draw_from(self.pool)
        their_draws = min(their_draws, self.prospects.size)
        self.theirs.expect(self.their_leave, self.pool, their_draws)
        self.mine.expect(self.leave, self.pool, self.draws)
        self.theirs.survey(self.inputs, 0)
        self.mine.survey(self.inputs, 2 * GROUPS)
        self.written = 4 * GROUPS
        self.standing = self.lead + self.leave_value - self.their_leave_value
        self.add_lead(self.lead + self.leave_value)
        self.add_move()
        self.add_leave()
        self.add_draw()
        self.add_input(self.prospects.sevens)
        self.add_input(self.prospects.eights)
        self.add_input(max(self.add_lead(self.standing), 0.0))
        for bag in range(2, 14):
            self.add_input(self.bag == bag)
        self.add_their_leave(their_draws)
        self.add_pool(their_draws)
        self.add_board_letters()
        self.hot_spots.survey(self.inputs, self.written)

    @cfunc
    @inline
    @nogil
    def add_lead(self, points: f64) -> f64:
        lead: f64 = (points - 20) / (30 + 0.6 * self.bag)
        squashed: f64 = lead / (1 + max(lead, -lead) / 3)
        self.add_input(squashed)
        self.add_input(1 / (1 + lead * lead))
        return squashed

    @cfunc
    @inline
    @nogil
    def add_move(self) -> void:
        self.add_input(min(self.score, 100))
        self.add_input(self.placed)
        self.add_input(self.draws)
        self.add_input(self.mine.size)
        self.add_input(min(self.bag, 100))
        for limit in range(4):
            self.add_input(max(0, (1 << limit) - self.bag))
        self.add_input(max(0, 14 - self.bag))
        self.add_input(max(0, 25 - self.bag))

    @cfunc
    @inline
    @nogil
    def add_leave(self) -> void:
        size: i32 = self.mine.size - self.draws
        blanks: i32 = self.leave[BLANK]
        face: i32 = 0
        key: u64 = 0
        for tile in range(self.kinds):
            face += self.leave[tile] * self.config.values[tile]
            key = wrap64(key + self.leave[tile] * self.spaces.index.keys[tile])
        spellings: u32 = self.spellings(key, size, blanks) if size else 0
        completing: f64 = RACK_SIZE * self.prospects.share_of(spellings)
        self.add_input(self.leave_value)
        self.add_input(face)
        self.add_input(size)
        self.add_input(blanks)
        self.add_input(spellings & IS_WORD)
        self.add_input(popcount(spellings))
        self.add_input(completing)
        self.add_input(completing if size == RACK_SIZE - 1 else 0.0)
        fishing: bint = not blanks and self.mine.size == RACK_SIZE
        self.prospects.find_bingos(key, size if fishing else 0, self.mine.through_letters)

    @cfunc
    @inline
    @nogil
    def spellings(self, key: u64, size: i32, blanks: i32) -> u32:
        """The letters that make a word with the leave, and `IS_WORD` if it is one."""
        if not blanks:
            return self.spaces.index.completions(key, size)
        anything: u32 = folded(self.config.alphabet)
        if blanks > 1:
            return anything | IS_WORD
        return anything | (self.spaces.index.completions(key, size - 1) & anything != 0)

    @cfunc
    @inline
    @nogil
    def add_draw(self) -> void:
        """Of the rack to come, and of seven tiles from the pool."""
        vowels: f64 = 0
        pool_vowels: f64 = 0
        pool_points: f64 = 0
        pool_value: f64 = 0
        duplicates: f64 = 0
        worst: f64 = 0
        for tile in range(self.kinds):
            copies: f64 = RACK_SIZE * self.prospects.share[tile]
            vowel: i32 = self.config.vowels >> tile & 1
            vowels += vowel * self.mine.copies[tile]
            pool_vowels += vowel * copies
            pool_points += copies * self.config.values[tile]
            pool_value += copies * self.prospects.alone[tile]
            duplicates += copies * self.leave[tile]
            worst = min(worst, self.prospects.alone[tile] * min(self.leave[tile], 1))
        imbalance: f64 = vowels - VOWEL_SHARE * self.mine.size
        self.add_input(vowels)
        self.add_input(imbalance * imbalance)
        self.add_input(pool_vowels)
        self.add_input(pool_points)
        self.add_input(pool_value)
        self.add_input(pool_value * self.draws)
        self.add_input(duplicates * self.draws)
        self.add_input(worst)

    @cfunc
    @inline
    @nogil
    def add_their_leave(self, draws: i32) -> void:
        face: i32 = 0
        vowels: f64 = 0
        value: f64 = 0
        for tile in range(self.kinds):
            face += self.their_leave[tile] * self.config.values[tile]
            vowels += (self.config.vowels >> tile & 1) * self.theirs.copies[tile]
            value += self.prospects.share[tile] * self.prospects.alone[tile]
        imbalance: f64 = vowels - VOWEL_SHARE * self.theirs.size
        self.add_input(self.knows_their_leave)
        self.add_input(self.their_leave_value)
        self.add_input(self.theirs.size - draws)
        self.add_input(self.their_leave[BLANK])
        self.add_input(face)
        self.add_input(imbalance * imbalance)
        self.add_input(value * draws)

    @cfunc
    @inline
    @nogil
    def add_pool(self, their_draws: i32) -> void:
        """How its tiles suit each leave and each other, and its best and worst."""
        with_mine: f64 = 0
        with_theirs: f64 = 0
        with_itself: f64 = 0
        prized: f64 = 0
        burdens: f64 = 0
        prized_kept: i32 = 0
        for tile in range(self.kinds):
            synergy: f64 = self.prospects.synergy[tile]
            share: f64 = self.prospects.share[tile]
            is_prized: i32 = (tile != BLANK) & (self.prospects.alone[tile] > PRIZED)
            with_mine += self.leave[tile] * synergy
            with_theirs += self.their_leave[tile] * synergy
            with_itself += share * synergy
            prized += share * is_prized
            burdens += share * (self.prospects.alone[tile] < BURDEN)
            prized_kept += self.leave[tile] * is_prized
        self.add_input(with_mine * self.draws)
        self.add_input(with_theirs * their_draws)
        self.add_input(with_itself * self.draws * (self.draws - 1))
        self.add_input(with_itself * their_draws * (their_draws - 1))
        self.add_input(self.pool[BLANK])
        self.add_input(self.prospects.share[BLANK])
        self.add_input(self.prospects.share[BLANK] * self.draws)
        self.add_input(prized)
        self.add_input(burdens)
        self.add_input(burdens * self.draws)
        self.add_input(prized_kept)

    @cfunc
    @inline
    @nogil
    def add_board_letters(self) -> void:
        """The letters open to bingos, and the tiles that cannot be played alone."""
        through: u32 = self.theirs.through_letters & ~IS_WORD
        friendliness: f64 = 0
        while through:
            friendliness += max(self.prospects.alone[lowest(through)] + 4, 0.0)
            through &= through - 1
        self.add_input(friendliness)
        playable: u64 = self.playable_letters()
        stuck: f64 = 0
        their_stuck: f64 = 0
        for tile in range(1, self.kinds):
            points: i32 = 0 if playable >> tile & 1 else self.config.values[tile]
            stuck += points * self.mine.copies[tile]
            their_stuck += points * self.theirs.copies[tile]
        self.add_input(stuck)
        self.add_input(their_stuck)
        self.add_input((stuck - their_stuck) * 8 / (8 + self.bag))

    @cfunc
    @inline
    @nogil
    def playable_letters(self) -> u64:
        letters: u64 = 0 if self.board.tile_count else self.config.alphabet
        for row in range(self.config.rows):
            free: i32 = ~self.board.occupied[row] & ((1 << self.config.columns) - 1)
            anchors: i32 = self.spaces.anchors(row) & free
            while anchors:
                column = lowest(anchors)
                anchors &= anchors - 1
                down: u64 = self.board.cross_letters[row * STRIDE + column]
                letters |= down & self.board.cross_letters[transposed(row, column)]
        return letters

    @cfunc
    @inline
    @nogil
    def add_input(self, value: f64) -> void:
        self.inputs[self.written] = value
        self.written += 1
