"""Put each of a rack's moves on the board in turn, and ask the value network about it.

The network knows nothing of endgames, so with an empty bag the choice is a `Finisher`'s.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import F32Buffer
    from kibitz.core.kernels.machine import (
        ConstF64,
        ConstI32,
        F64Buffer,
        I64View,
        Ints,
        U8View,
        bit,
        f64,
        i32,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import (
        BLANK,
        LINES,
        PLACEMENT,
        POINT,
        RACK_SIZE,
        kind_of,
    )
    from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher
    from kibitz.scrabble.kernels.evaluation.afterstate import INPUTS, Afterstate, count_tile
    from kibitz.scrabble.kernels.evaluation.network import ValueNetwork
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.lister import TASK_BOARD, TASK_RACK, TASK_RACK_SIZE
    from kibitz.scrabble.kernels.movegen.move_list import (
        MOVE_EQUITY,
        MOVE_FIELDS,
        MOVE_PLAY,
        MOVE_SCORE,
    )
    from kibitz.scrabble.kernels.movegen.search import EVERY_LENGTH, WITHOUT_TILES, Search

# What `choose` looks at.
MOST_APPRAISED = declare(ConstI32, 24)  # moves
WIDEST_GAP = declare(ConstI32, 20)  # points of equity behind the best, and
LATE_GAP = declare(ConstI32, 40)  # with few tiles in the bag
LATE_BAG = declare(ConstI32, 14)
WORTH_OF_A_WIN = declare(ConstF64, 5000.0)  # in points, which so count in a decided game

# A move's row in an appraisal.
APPRAISED_WIN = declare(ConstI32, 0)
APPRAISED_SPREAD = declare(ConstI32, 1)
APPRAISED_STANDING = declare(ConstI32, 2)
APPRAISED_BAG = declare(ConstI32, 3)
APPRAISED_ROW = declare(ConstI32, 4)


@final
@cclass
class Appraiser:
    search: Search
    board: Board
    before: Board
    leaves: LeaveTable
    network: ValueNetwork
    afterstate: Afterstate
    finisher: Finisher

    unseen: Ints  # counts by tile
    racks: Ints  # in an endgame: the mover's, and then the other
    bag: i32
    lead: f64

    def __init__(
        self, search: Search, finisher: Finisher, leaves: LeaveTable, network: ValueNetwork
    ) -> None:
        """They must all share one board."""
        zero_fields(self)
        self.search, self.finisher, self.leaves, self.network = search, finisher, leaves, network
        self.board, self.afterstate = search.spaces.board, network.afterstate
        self.before = Board(self.board.config, self.board.runs)

    def take(self, task: U8View, unseen: U8View, lead: f64) -> None:
        """A position, as a `Lister` takes it."""
        self.board.load(task, TASK_BOARD)
        self.search.rack.size = task[TASK_RACK_SIZE]
        for i in range(self.search.rack.size):
            self.search.rack.tiles[i] = task[TASK_RACK + i]
        self.forget_unseen()
        for at in range(len(unseen)):
            self.unseen[unseen[at]] += 1
        self.begin(lead)
        self.search.rack.value_by(self.leaves)

    def reveal(self, their_leave: U8View, value: f64) -> None:
        """Some of the unseen tiles are what the opponent last kept."""
        self.afterstate.knows_their_leave, self.afterstate.their_leave_value = True, value
        for at in range(len(their_leave)):
            self.afterstate.their_leave[their_leave[at]] += 1
            self.afterstate.pool[their_leave[at]] -= 1

    def best(self, scoreless: i32) -> tuple[int, int]:
        """The move that `choose` makes, and its score."""
        with nogil:
            self.choose(scoreless)
        return self.search.ranking.play(0), self.search.ranking.score(0)

    def appraise(self, moves: I64View, out: F64Buffer, inputs: F32Buffer) -> None:
        """For each record of a `MoveList`, write a row and the network's inputs."""
        with nogil:
            for number in range(len(moves) // MOVE_FIELDS):
                at: i32 = number * MOVE_FIELDS
                self.try_move(
                    moves[at + MOVE_PLAY], moves[at + MOVE_SCORE], moves[at + MOVE_EQUITY]
                )
                row: i32 = number * APPRAISED_ROW
                out[row + APPRAISED_WIN] = self.network.win
                out[row + APPRAISED_SPREAD] = self.network.spread
                out[row + APPRAISED_STANDING] = self.afterstate.standing
                out[row + APPRAISED_BAG] = self.afterstate.bag
                for i in range(INPUTS):
                    inputs[number * INPUTS + i] = self.afterstate.inputs[i]

    @cfunc
    @nogil
    def forget_unseen(self) -> void:
        for tile in range(self.afterstate.kinds):
            self.unseen[tile] = 0

    @cfunc
    @nogil
    def begin(self, lead: f64) -> void:
        """Given the board, the search's rack and `unseen`."""
        self.afterstate.clear()
        self.lead, self.bag = lead, -RACK_SIZE
        for tile in range(self.afterstate.kinds):
            self.afterstate.pool[tile] = self.unseen[tile]
            self.bag += self.unseen[tile]
        self.bag = max(self.bag, 0)
        self.before.restore(self.board, bit(LINES) - 1)

    @cfunc
    @nogil
    def choose(self, scoreless: i32) -> void:
        """Leave the best move first in the search's ranking."""
        if not self.bag:
            self.choose_in_the_endgame(scoreless)
        elif scoreless + 1 != self.board.config.scoreless_limit:
            self.choose_by_network(EVERY_LENGTH)
        elif self.wins_by_passing():
            self.settle_on(0, 0)
        else:
            self.choose_by_network(EVERY_LENGTH ^ WITHOUT_TILES)

    @cfunc
    @nogil
    def wins_by_passing(self) -> bint:
        """If that ends the game, and each of the opponent's letters is worth one point."""
        lead: f64 = self.lead
        for i in range(self.search.rack.size):
            lead -= self.board.config.values[self.search.rack.tiles[i]]
        return lead + RACK_SIZE - self.unseen[BLANK] > 0

    @cfunc
    @nogil
    def choose_in_the_endgame(self, scoreless: i32) -> void:
        size: i32 = self.search.rack.size
        end: i32 = size
        for i in range(size):
            self.racks[i] = self.search.rack.tiles[i]
        for tile in range(self.afterstate.kinds):
            for _ in range(self.unseen[tile]):
                self.racks[end] = tile
                end += 1
        if 0 < size < end and scoreless < self.board.config.scoreless_limit:
            self.finisher.choose(self.racks, 0, size, size, end - size, scoreless)
            self.settle_on(self.finisher.play, self.finisher.score)
        else:
            self.settle_on(0, 0)

    @cfunc
    @nogil
    def choose_by_network(self, lengths: i32) -> void:
        self.search.spaces.refresh()
        self.search.ranking.start(MOST_APPRAISED, True)
        self.search.counting, self.search.lengths = False, lengths
        self.search.run(self.leaves, self.bag, 0)
        if not self.search.ranking.count:
            self.settle_on(0, 0)
            return
        gap: i32 = LATE_GAP if self.bag <= LATE_BAG else WIDEST_GAP
        count: i32 = self.search.ranking.count
        while self.search.ranking.equity(count - 1) < self.search.ranking.equity(0) - gap * POINT:
            count -= 1
        best: i32 = 0
        highest: f64 = 0
        for rank in range(count if count > 1 else 0):
            play, score = self.search.ranking.play(rank), self.search.ranking.score(rank)
            self.try_move(play, score, self.search.ranking.equity(rank))
            worth: f64 = WORTH_OF_A_WIN * self.network.win + self.network.spread
            if not rank or worth > highest:
                best, highest = rank, worth
        self.settle_on(self.search.ranking.play(best), self.search.ranking.score(best))

    @cfunc
    @inline
    @nogil
    def settle_on(self, play: u64, score: i32) -> void:
        self.search.ranking.start(1, True)
        self.search.ranking.offer(play, score, 0)

    @cfunc
    @nogil
    def try_move(self, play: u64, score: i32, equity: i32) -> void:
        self.describe_move(play, score, equity)
        stale = self.board.changed
        self.board.changed = 0
        if kind_of(play) == PLACEMENT:
            self.board.make(play)
        differing = self.board.changed
        self.board.changed = differing | stale
        self.search.spaces.refresh()
        self.network.appraise()
        self.board.restore(self.before, differing)

    @cfunc
    @inline
    @nogil
    def describe_move(self, play: u64, score: i32, equity: i32) -> void:
        leave = self.search.rack.kept_after(play)
        placed: bint = kind_of(play) == PLACEMENT
        returned: i32 = 0 if placed else self.search.rack.size - popcount(leave)
        for tile in range(self.afterstate.kinds):
            self.afterstate.leave[tile] = 0
        for i in range(self.search.rack.size):
            count_tile(self.afterstate.leave, self.search.rack.tiles[i], leave >> i & 1)
        point: f64 = POINT
        value: f64 = self.search.rack.kept[leave] / point
        self.afterstate.score, self.afterstate.placed = score, placed
        self.afterstate.leave_value = value
        # An opening's equity also counts the premiums that it exposes.
        self.afterstate.lead = self.lead + (equity / point - value if placed else 0.0)
        self.afterstate.draws = min(RACK_SIZE - popcount(leave), self.bag)
        self.afterstate.bag = self.bag - self.afterstate.draws + returned
