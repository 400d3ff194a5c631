"""Whole games in which both seats make the move of best equity."""

from cython import bint, cclass, cfunc, compiled, declare, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, i32, lowest, u64, wrap64, zero_fields
    from kibitz.fair.kernels.bag import Bag
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.scrabble.kernels.board.board import Board
    from kibitz.scrabble.kernels.board.play import EXCHANGE, PLACEMENT, RACK_SIZE, kind_of
    from kibitz.scrabble.kernels.movegen.leave_table import LeaveTable
    from kibitz.scrabble.kernels.movegen.search import Search

SEAT = declare(ConstI32, 8)  # the room for one seat's rack


@cclass
class SelfPlay:
    search: Search
    board: Board
    bag: Bag
    first_leaves: LeaveTable
    second_leaves: LeaveTable

    racks: Ints
    held: Ints  # these two by seat
    scores: Ints
    turns: i32
    scoreless: i32  # turns in a row
    signature: u64  # depends on every move of the game

    def __init__(self, search: Search, bag: Bag, first: LeaveTable, second: LeaveTable) -> None:
        zero_fields(self)
        self.search, self.board, self.bag = search, search.spaces.board, bag
        self.first_leaves, self.second_leaves = first, second

    def play(self, start: u64, stop: u64) -> list[tuple[int, int, int, int]]:
        """Play the games with these numbers. Each gives both scores, its turns and a signature."""
        results = []
        for game in range(start, stop):
            with nogil:
                self.play_game(game)
            results.append((self.scores[0], self.scores[1], self.turns, self.signature))
        return results

    @cfunc
    @nogil
    def before_turn(self) -> void:
        """Subclasses may study the board here."""

    @cfunc
    @nogil
    def play_game(self, game: u64) -> void:
        self.bag.refill(game)
        self.board.clear()
        self.turns = self.signature = 0
        for seat in range(2):
            self.held[seat] = self.scores[seat] = 0
            self.draw_up(seat)
        self.scoreless = 0
        while self.scoreless < self.search.config.scoreless_limit:
            seat = self.turns & 1
            self.scoreless = 0 if self.take_turn(seat) else self.scoreless + 1
            if not self.held[seat]:
                self.scores[seat] += 2 * self.rack_points(1 - seat)
                return
        for seat in range(2):
            self.scores[seat] -= self.rack_points(seat)

    @cfunc
    @nogil
    def take_turn(self, seat: i32) -> bint:
        """Make the best move, and say whether it put tiles on the board."""
        self.search.spaces.refresh()
        self.before_turn()
        self.search.rack.take(self.racks, seat * SEAT, self.held[seat])
        self.choose(seat, 0 if self.bag.size else self.rack_points(1 - seat))
        play = self.search.ranking.play(0)
        self.scores[seat] += self.search.ranking.score(0)
        self.signature = scrambled(wrap64(self.signature + play + 1))
        self.turns += 1

        kept = self.search.rack.kept_after(play)
        given_up: i32 = kept ^ ((1 << self.held[seat]) - 1)
        self.held[seat] = 0
        while kept:
            self.hold(seat, self.search.rack.tiles[lowest(kept)])
            kept &= kept - 1
        self.draw_up(seat)
        if kind_of(play) == PLACEMENT:
            self.board.make(play)
        while kind_of(play) == EXCHANGE and given_up:
            self.bag.put_back(self.search.rack.tiles[lowest(given_up)])
            given_up &= given_up - 1
        return kind_of(play) == PLACEMENT

    @cfunc
    @nogil
    def choose(self, seat: i32, other_rack: i32) -> void:
        if seat == 0:
            self.search.find_best(self.first_leaves, self.bag.size, other_rack)
        else:
            self.search.find_best(self.second_leaves, self.bag.size, other_rack)

    @cfunc
    @nogil
    def draw_up(self, seat: i32) -> void:
        while self.held[seat] < RACK_SIZE and self.bag.size:
            self.hold(seat, self.bag.draw())

    @cfunc
    @nogil
    def hold(self, seat: i32, tile: i32) -> void:
        self.racks[seat * SEAT + self.held[seat]] = tile
        self.held[seat] += 1

    @cfunc
    @nogil
    def rack_points(self, seat: i32) -> i32:
        points: i32 = 0
        for i in range(self.held[seat]):
            points += self.search.config.values[self.racks[seat * SEAT + i]]
        return points
