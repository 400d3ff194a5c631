"""Deal a game again from its moves, under the plain regulations, and record its draws."""

from cython import bint, cclass, cfunc, compiled, declare, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I32View,
        I64Buffer,
        Ints,
        Masks,
        U8Buffer,
        i32,
        popcount,
        u64,
        zero_fields,
    )
    from kibitz.fair.kernels.bag import Bag
    from kibitz.scrabble.kernels.arrays import SquareInts
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import (
        DOWN,
        RACK_SIZE,
        STRIDE,
        crossing_line,
        crossing_place,
        rack_tile,
        transposed,
    )
    from kibitz.scrabble.kernels.luck.dealt import (
        DEALT_DRAWN,
        DEALT_KEPT,
        DEALT_LEAD,
        DEALT_RETURNED,
        DEALT_ROW,
        DEALT_SCORELESS,
        DEALT_SEAT,
        first_in_group,
        group_size,
        group_with,
        group_without,
    )
    from kibitz.scrabble.kernels.movegen.search import Search

# A move as it was written. The next follows its last tile.
WRITTEN_ROW = declare(ConstI32, 0)
WRITTEN_COLUMN = declare(ConstI32, 1)
WRITTEN_ACROSS = declare(ConstI32, 2)  # 1 or 0; or -1 for an exchange or the pass
WRITTEN_COUNT = declare(ConstI32, 3)
WRITTEN_TILES = declare(ConstI32, 4)  # in a play, 0 is a dot


@final
@cclass
class Replay:
    config: GameConfig
    bag: Bag
    moves: I32View
    boards: U8Buffer
    draws: I64Buffer
    recorded: i32

    squares: SquareInts  # laid out as `Board.letter` is, but with `AS_BLANK`
    scoreless: i32
    scores: Ints  # the rest are by seat
    rack: Masks
    kept: Masks
    returned: Masks
    drawn: Masks  # 0 if it drew nothing, or had to draw all that there was

    def __init__(self, search: Search, bag: Bag) -> None:
        """It serves for one game."""
        zero_fields(self)
        self.config, self.bag = search.config, bag

    def record(
        self, stream: u64, moves: I32View, boards: U8Buffer, draws: I64Buffer
    ) -> tuple[int, int, int]:
        """The number of draws, or -1 if a move does not fit; and the scores. There must be room
        for one more draw than there are moves."""
        self.moves, self.boards, self.draws = moves, boards, draws
        with nogil:
            if not self.replay(stream):
                self.recorded = -1
        return self.recorded, self.scores[0], self.scores[1]

    @cfunc
    @nogil
    def replay(self, stream: u64) -> bint:
        self.bag.refill(stream)
        self.draw_up(0)
        self.draw_up(1)
        seat: i32 = 0
        at: i32 = 0
        while self.rack[1 - seat] and self.scoreless < self.config.scoreless_limit:
            self.write_draw(seat)
            if at == len(self.moves):  # a forfeit
                return True
            if not self.take_turn(seat, at):
                return False
            at += WRITTEN_TILES + self.moves[at + WRITTEN_COUNT]
            seat = 1 - seat
        if self.rack[1 - seat]:
            self.scores[0] -= self.points_held(0)
            self.scores[1] -= self.points_held(1)
        else:
            self.scores[1 - seat] += 2 * self.points_held(seat)
        return at == len(self.moves)

    @cfunc
    @nogil
    def write_draw(self, seat: i32) -> void:
        if not self.drawn[seat]:
            return
        at: i32 = self.recorded * DEALT_ROW
        self.draws[at + DEALT_SEAT], self.draws[at + DEALT_DRAWN] = seat, self.drawn[seat]
        self.draws[at + DEALT_LEAD] = self.scores[0] - self.scores[1]
        self.draws[at + DEALT_SCORELESS] = self.scoreless
        for side in range(2):
            self.draws[at + DEALT_KEPT + side] = self.kept[side]
            self.draws[at + DEALT_RETURNED + side] = self.returned[side]
        for row in range(self.config.rows):
            first: i32 = (self.recorded * self.config.rows + row) * self.config.columns
            for column in range(self.config.columns):
                self.boards[first + column] = self.squares[row * STRIDE + column]
        self.recorded += 1

    @cfunc
    @nogil
    def take_turn(self, seat: i32, at: i32) -> bint:
        self.returned[seat] = 0
        if self.moves[at + WRITTEN_ACROSS] >= 0:
            if not self.place(seat, at):
                return False
            self.scoreless = 0
        else:
            if self.moves[at + WRITTEN_COUNT] > self.bag.size:
                return False
            for i in range(self.moves[at + WRITTEN_COUNT]):
                tile: i32 = self.moves[at + WRITTEN_TILES + i]
                if not self.give_up(seat, tile):
                    return False
                self.returned[seat] = group_with(self.returned[seat], tile)
            self.scoreless += 1
        self.draw_up(seat)
        returned: u64 = self.returned[seat]
        while returned:
            self.bag.put_back(first_in_group(returned))
            returned >>= 8
        return True

    @cfunc
    @nogil
    def place(self, seat: i32, at: i32) -> bint:
        row: i32 = self.moves[at + WRITTEN_ROW]
        column: i32 = self.moves[at + WRITTEN_COLUMN]
        if not (0 <= row < self.config.rows and 0 <= column < self.config.columns):
            return False
        line: i32 = row if self.moves[at + WRITTEN_ACROSS] else DOWN + column
        start: i32 = column if self.moves[at + WRITTEN_ACROSS] else row
        if start + self.moves[at + WRITTEN_COUNT] > self.config.length[line]:
            return False
        new: i32 = 0
        for i in range(self.moves[at + WRITTEN_COUNT]):
            place: i32 = start + i
            if not self.squares[line * STRIDE + place]:
                tile: i32 = self.moves[at + WRITTEN_TILES + i]
                if not tile or not self.give_up(seat, rack_tile(tile)):
                    return False
                self.squares[line * STRIDE + place] = self.squares[transposed(line, place)] = tile
                new |= 1 << place
                crossed: i32 = crossing_place(line)
                self.scores[seat] += self.score(crossing_line(line, place), crossed, 1 << crossed)
        self.scores[seat] += self.score(line, start, new)
        if popcount(new) == RACK_SIZE:
            self.scores[seat] += self.config.bingo_bonus
        return True

    @cfunc
    @nogil
    def score(self, line: i32, place: i32, new: i32) -> i32:
        """Of the word through a place. `new` has a bit for each tile that was just put down."""
        while place and self.squares[line * STRIDE + place - 1]:
            place -= 1
        first: i32 = place
        points: i32 = 0
        premium: i32 = 1
        while self.squares[line * STRIDE + place]:
            square: i32 = line * STRIDE + place
            face: i32 = self.config.values[self.squares[square]]
            if new >> place & 1:
                face *= self.config.letter_premium[square]
                premium *= self.config.word_premium[square]
            points += face
            place += 1
        return points * premium if place > first + 1 else 0

    @cfunc
    @nogil
    def give_up(self, seat: i32, tile: i32) -> bint:
        """Whether the rack had it."""
        before: u64 = self.rack[seat]
        self.rack[seat] = group_without(before, tile)
        return self.rack[seat] != before

    @cfunc
    @nogil
    def draw_up(self, seat: i32) -> void:
        self.kept[seat], self.drawn[seat] = self.rack[seat], 0
        for _ in range(min(RACK_SIZE - group_size(self.rack[seat]), self.bag.size)):
            tile = self.bag.draw()
            self.rack[seat] = group_with(self.rack[seat], tile)
            self.drawn[seat] = group_with(self.drawn[seat], tile)
        if not self.bag.size:
            self.drawn[seat] = 0

    @cfunc
    @nogil
    def points_held(self, seat: i32) -> i32:
        points: i32 = 0
        for i in range(group_size(self.rack[seat])):
            points += self.config.values[first_in_group(self.rack[seat] >> 8 * i)]
        return points
