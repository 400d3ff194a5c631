"""Rank the moves of best equity again, by a small network that sees the board after each.

Its inputs are what that board offers each side, and some facts of the leave, the bag and the score.
Its output is points to add to the equity. No word is looked for beyond the move itself.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        F64Buffer,
        Ints,
        Masks,
        U8View,
        bit,
        f64,
        i32,
        lowest,
        popcount,
        u32,
        u64,
        whole,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import Reals
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import (
        BLANK,
        LINES,
        PLACEMENT,
        POINT,
        RACK_SIZE,
        kind_of,
    )
    from kibitz.scrabble.kernels.evaluation.openness import KINDS_OF_TILE, Openness
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.lister import TASK_BOARD, TASK_RACK, TASK_RACK_SIZE
    from kibitz.scrabble.kernels.movegen.move_list import MoveList
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, Search
    from kibitz.words.kernels.index import IS_WORD

MOST_RANKED = declare(ConstI32, 16)  # moves
WIDEST_GAP = declare(ConstI32, 20)  # points of equity behind the best
INPUTS = declare(ConstI32, 92)  # to the network
HIDDEN = declare(ConstI32, 32)  # units, in its one hidden layer
LARGEST_CHANGE = declare(ConstI32, 200)  # points; only a move that goes out and wins gets them all

# Where each group of inputs begins. Their order and scales are part of the stored format.
THEIR_OPENNESS = declare(ConstI32, 0)
MY_OPENNESS = declare(ConstI32, 30)
OTHER_INPUTS = declare(ConstI32, 60)  # of the game, the leave and the draw


@final
@cclass
class Evaluator:
    search: Search
    board: Board
    before: Board
    leaves: LeaveTable
    weights: F64Buffer  # rows of `HIDDEN`: one for each input, the biases, and the output's
    mine: Openness
    theirs: Openness

    unseen: Ints  # these three are counts by tile
    kept: Ints
    nothing: Ints
    pool: i32
    bag: i32
    lead: f64

    inputs: F64Buffer
    written: i32
    hidden: Reals
    plays: Masks  # these three by rank
    scores: Ints
    values: Ints

    def __init__(self, search: Search, leaves: LeaveTable, weights: F64Buffer) -> None:
        zero_fields(self)
        self.search, self.leaves, self.weights = search, leaves, weights
        self.board = search.spaces.board
        self.before = Board(self.board.config, self.board.runs)
        self.mine, self.theirs = Openness(search.spaces), Openness(search.spaces)
        self.inputs = memoryview(bytearray(8 * INPUTS)).cast("d")

    def answer(self, task: U8View, unseen: U8View, lead: f64) -> list[tuple[int, bytes]]:
        """As a `Lister`'s, with the evaluation in the place of the equity."""
        moves = MoveList()
        with nogil:
            self.take(task, unseen)
            self.rank(lead)
            moves.append(self.search.ranking, 0)
        return moves.searches()

    def describe(self, task: U8View, unseen: U8View, lead: f64) -> list[bytes]:
        """The inputs of each move that would be ranked, in the order of equity."""
        self.take(task, unseen)
        rows = []
        for rank in range(self.find_moves(lead)):
            self.fill_inputs(rank)
            rows.append(bytes(self.inputs))
        return rows

    @cfunc
    @nogil
    def take(self, task: U8View, unseen: U8View) -> void:
        self.board.load(task, TASK_BOARD)
        self.search.rack.size = task[TASK_RACK_SIZE]
        for i in range(self.search.rack.size):
            self.search.rack.tiles[i] = task[TASK_RACK + i]
        self.forget_unseen()
        for at in range(len(unseen)):
            self.unseen[unseen[at]] += 1

    @cfunc
    @nogil
    def forget_unseen(self) -> void:
        for tile in range(KINDS_OF_TILE):
            self.unseen[tile] = 0

    @cfunc
    @nogil
    def rank(self, lead: f64) -> void:
        """Given the search's rack and `unseen`, leave the moves in its ranking."""
        count = self.find_moves(lead)
        for rank in range(count):
            self.fill_inputs(rank)
            self.plays[rank] = self.search.ranking.play(rank)
            self.scores[rank] = self.search.ranking.score(rank)
            equity = self.search.ranking.equity(rank)
            out: bint = not self.bag and not self.search.rack.kept_after(self.plays[rank])
            won: bint = out and lead * POINT + equity > 0
            self.values[rank] = equity + whole(
                POINT * (LARGEST_CHANGE if won else self.forward_pass())
            )
        self.search.ranking.start(count, True)
        for rank in range(count):
            self.search.ranking.offer(self.plays[rank], self.scores[rank], self.values[rank])

    @cfunc
    @nogil
    def find_moves(self, lead: f64) -> i32:
        points: i32 = 0
        self.pool = 0
        for tile in range(KINDS_OF_TILE):
            self.pool += self.unseen[tile]
            points += self.unseen[tile] * self.board.config.values[tile]
        self.lead, self.bag = lead, max(self.pool - RACK_SIZE, 0)
        self.search.spaces.refresh()
        self.search.ranking.start(MOST_RANKED, True)
        self.search.counting, self.search.lengths = False, EVERY_LENGTH
        self.search.run(self.leaves, self.bag, points)
        self.before.restore(self.board, bit(LINES) - 1)
        self.theirs.expect(self.nothing, self.unseen, self.pool - self.bag)
        count: i32 = self.search.ranking.count
        least: i32 = self.search.ranking.equity(0) - WIDEST_GAP * POINT
        while self.search.ranking.equity(count - 1) < least:
            count -= 1
        return count

    @cfunc
    @nogil
    def forward_pass(self) -> f64:
        for unit in range(HIDDEN):
            self.hidden[unit] = self.weights[INPUTS * HIDDEN + unit]
        for row in range(INPUTS):
            given = self.inputs[row]
            for unit in range(HIDDEN):
                self.hidden[unit] += given * self.weights[row * HIDDEN + unit]
        total: f64 = 0
        for unit in range(HIDDEN):
            total += max(self.hidden[unit], 0.0) * self.weights[(INPUTS + 1) * HIDDEN + unit]
        return min(total, LARGEST_CHANGE / 2.0) if total > -LARGEST_CHANGE else -LARGEST_CHANGE

    @cfunc
    @nogil
    def fill_inputs(self, rank: i32) -> void:
        play = self.search.ranking.play(rank)
        leave = self.search.rack.kept_after(play)
        draws: i32 = min(self.search.rack.size - popcount(leave), self.bag)
        for tile in range(KINDS_OF_TILE):
            self.kept[tile] = 0
        for i in range(self.search.rack.size):
            self.kept[self.search.rack.tiles[i]] += leave >> i & 1
        self.mine.expect(self.kept, self.unseen, draws)
        self.add_board_inputs(play)
        self.written = OTHER_INPUTS
        self.add_game_inputs(rank, draws)
        self.add_leave_inputs(leave)
        self.add_draw_inputs(draws)

    @cfunc
    @inline
    @nogil
    def add_board_inputs(self, play: u64) -> void:
        stale = self.board.changed
        self.board.changed = 0
        if kind_of(play) == PLACEMENT:
            self.board.make(play)
        differing = self.board.changed
        self.board.changed = differing | stale
        self.search.spaces.refresh()
        self.theirs.survey(self.inputs, THEIR_OPENNESS)
        self.mine.survey(self.inputs, MY_OPENNESS)
        self.board.restore(self.before, differing)

    @cfunc
    @inline
    @nogil
    def add_game_inputs(self, rank: i32, draws: i32) -> void:
        placed: bint = kind_of(self.search.ranking.play(rank)) == PLACEMENT
        bag: f64 = self.bag - draws * placed
        lead: f64 = self.lead + self.search.ranking.equity(rank) * 0.001 - 20
        lead /= 30 + 0.6 * bag
        self.add_input(lead / (1 + max(lead, -lead) / 3))
        self.add_input(1 / (1 + lead * lead))
        self.add_input(min(self.search.ranking.score(rank), 100))
        self.add_input(placed)
        self.add_input(draws)
        self.add_input(self.bag == 0)
        self.add_input(self.bag == 0 and self.mine.size == 0)
        self.add_input(self.mine.size)
        self.add_input(self.theirs.size)
        self.add_input(min(bag, 100.0))
        for limit in range(4):
            self.add_input(max(0.0, (1 << limit) - bag))
        self.add_input(max(0.0, 14 - bag))
        self.add_input(max(0.0, 25 - bag))

    @cfunc
    @inline
    @nogil
    def add_leave_inputs(self, leave: i32) -> void:
        self.add_input(self.search.rack.kept[leave] * 0.001 if self.bag else 0.0)
        self.add_input(self.search.rack.face[leave] * 0.001)
        self.add_input(popcount(leave))
        self.add_input(self.kept[BLANK])
        spellings: u32 = self.search.rack.spellings(leave, popcount(leave)) if leave else 0
        self.add_input(spellings & IS_WORD)
        self.add_input(popcount(spellings))
        completing: f64 = 0
        spellings &= ~IS_WORD
        while spellings:
            completing += self.theirs.copies[lowest(spellings)]
            spellings &= spellings - 1
        self.add_input(completing)
        self.add_input(completing if popcount(leave) == RACK_SIZE - 1 else 0.0)

    @cfunc
    @inline
    @nogil
    def add_draw_inputs(self, draws: i32) -> void:
        vowels: f64 = 0
        their_vowels: f64 = 0
        their_points: f64 = 0
        their_worth: f64 = 0
        duplicates: f64 = 0
        worst: f64 = 0
        for tile in range(KINDS_OF_TILE):
            if self.kept[tile] | self.unseen[tile]:
                theirs, alone = self.theirs.copies[tile], self.leaves.single(tile) * 0.001
                vowel: i32 = self.board.config.vowels >> tile & 1
                vowels += vowel * self.mine.copies[tile]
                their_vowels += vowel * theirs
                their_points += theirs * self.board.config.values[tile]
                their_worth += theirs * alone
                duplicates += theirs * self.kept[tile]
                worst = min(worst, alone * min(self.kept[tile], 1))
        self.add_input(vowels)
        self.add_input((vowels - 0.4 * self.mine.size) * (vowels - 0.4 * self.mine.size))
        self.add_input(their_vowels)
        self.add_input(their_points)
        self.add_input(their_worth)
        self.add_input(their_worth * draws)
        self.add_input(duplicates * draws)
        self.add_input(worst)

    @cfunc
    @inline
    @nogil
    def add_input(self, value: f64) -> void:
        self.inputs[self.written] = value
        self.written += 1
