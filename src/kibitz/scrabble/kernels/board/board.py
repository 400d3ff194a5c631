"""The tiles on a board, and its anchors: the free squares beside them.

A run of tiles leaves two marks. In its own line it limits the letters and the words that can
reach it. In each line that crosses a square at its ends, it sets that square's cross-check and
cross score. A play changes only the runs that it joins, and `changed` gathers the lines whose
spaces must then be found again.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        Ints,
        Masks,
        U8View,
        bit,
        copy_from,
        i32,
        i64,
        lowest,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import (
        SlotBits,
        SlotInts,
        SlotMasks,
        SquareInts,
        SquareMasks,
    )
    from kibitz.scrabble.kernels.board.config import GameConfig
    from kibitz.scrabble.kernels.board.play import (
        AS_BLANK,
        LINES,
        STRIDE,
        crossing_line,
        crossing_place,
        line_of,
        start_of,
        tile_of,
        transposed,
    )
    from kibitz.scrabble.kernels.board.runs import (
        AFFIXES,
        ANY_AFFIX,
        BACK_HOOKS,
        FRONT_HOOKS,
        LETTERS_AFTER,
        LETTERS_BEFORE,
        Runs,
        digested,
    )

NO_CROSS_WORD = declare(ConstI32, -1)  # in `cross_points`
HALF_LINE = declare(ConstI32, 16)  # squares; a fixed length is copied by a few vectors
ABOVE_TILES = declare(ConstI32, 128)  # keeps an anchor's points apart from tiles, in a digest


@final
@cclass
class Board:
    config: GameConfig
    runs: Runs
    tile_count: i32
    points: i32  # of all its tiles
    changed: u64  # a bit for each line
    occupied: Ints  # by line, a bit for each square
    digest: Masks  # by line, of all that was done to it: lines with the same one are alike
    letter: SquareInts  # 0 on a free square
    cross_letters: SquareMasks  # on a filled square, its own letter
    cross_points: SquareInts
    face: SquareInts  # the points of the tile here
    affixes: SquareInts  # of the run that ends just before this square
    after_run: SquareMasks  # the letters that may follow that run
    before_run: SquareMasks  # the letters that may come before the run that starts just after

    # The runs that are to be marked.
    run_square: SlotBits  # the first
    run_digest: SlotMasks
    run_points: SlotInts

    def __init__(self, config: GameConfig, runs: Runs) -> None:
        zero_fields(self)
        self.config, self.runs = config, runs
        self.clear()

    @cfunc
    @nogil
    def load(self, tasks: U8View, at: i64) -> void:
        """Set up the board that is given row by row from `at`."""
        self.clear()
        for row in range(self.config.rows):
            first: i64 = at + row * self.config.columns
            filled: i32 = 0
            for column in range(self.config.columns):
                filled |= min(tasks[first + column], 1) << column
            while filled:
                self.put(row, lowest(filled), tasks[first + lowest(filled)])
                filled &= filled - 1
        self.mark_every_run()

    @cfunc
    @nogil
    def clear(self) -> void:
        self.tile_count = self.points = 0
        self.changed = bit(LINES) - 1
        for line in range(LINES):
            self.occupied[line], self.digest[line] = 0, digested(1, 2 * line)
            end: i32 = line * STRIDE + self.config.length[line]
            for square in range(line * STRIDE, end + 1 if self.config.length[line] else end):
                self.letter[square] = self.face[square] = 0
                self.cross_letters[square] = self.config.usable[square]
                self.cross_points[square] = NO_CROSS_WORD
                self.affixes[square] = ANY_AFFIX
                self.after_run[square] = self.before_run[square] = self.config.alphabet

    @cfunc
    @nogil
    def restore(self, earlier: "Board", lines: u64) -> void:
        """Become a board that differs from this one only in some lines."""
        self.tile_count, self.points = earlier.tile_count, earlier.points
        self.changed |= lines
        played_in: u64 = 0
        while lines:
            line = lowest(lines)
            lines &= lines - 1
            played_in |= bit(line) * (self.occupied[line] != earlier.occupied[line])
            self.occupied[line], self.digest[line] = earlier.occupied[line], earlier.digest[line]
            for half in range(self.config.length[line] // HALF_LINE + 1):
                first: i64 = line * STRIDE + half * HALF_LINE
                copy_from(self.cross_letters, earlier.cross_letters, first, HALF_LINE)
                copy_from(self.cross_points, earlier.cross_points, first, HALF_LINE)
        while played_in:
            line = lowest(played_in)
            played_in &= played_in - 1
            for half in range(self.config.length[line] // HALF_LINE + 1):
                first = line * STRIDE + half * HALF_LINE
                copy_from(self.letter, earlier.letter, first, HALF_LINE)
                copy_from(self.face, earlier.face, first, HALF_LINE)
                copy_from(self.affixes, earlier.affixes, first, HALF_LINE)
                copy_from(self.after_run, earlier.after_run, first, HALF_LINE)
                copy_from(self.before_run, earlier.before_run, first, HALF_LINE)

    @cfunc
    @nogil
    def make(self, play: u64) -> void:
        line = line_of(play)
        place = start_of(play)
        if not self.tile_count:
            self.changed = bit(LINES) - 1
        placed: i32 = 0
        number: i32 = 0
        while tile_of(play, number):
            place += lowest(~self.occupied[line] >> place)
            self.put(line, place, tile_of(play, number))
            placed |= 1 << place
            number += 1
        if not self.config.use_updates:
            self.mark_every_run()
            return
        self.note_run(0, line, start_of(play))
        for run in range(1, number + 1):
            crossing = crossing_line(line, lowest(placed))
            placed &= placed - 1
            self.note_run(run, crossing, self.run_start(crossing, crossing_place(line)))
        for run in range(number, -1, -1):
            self.mark_run(run, True)

    @cfunc
    @inline
    @nogil
    def put(self, line: i32, place: i32, tile: i32) -> void:
        self.fill_square(line * STRIDE + place, tile)
        self.fill_square(transposed(line, place), tile)
        self.points += self.config.values[tile]
        self.occupied[line] |= 1 << place
        self.occupied[crossing_line(line, place)] |= 1 << crossing_place(line)
        self.tile_count += 1

    @cfunc
    @inline
    @nogil
    def fill_square(self, square: i32, tile: i32) -> void:
        self.letter[square], self.face[square] = tile & ~AS_BLANK, self.config.values[tile]
        self.add_to_digest(square, tile, 0)
        self.cross_letters[square] = bit(tile & ~AS_BLANK)
        self.after_run[square] = self.before_run[square] = self.config.alphabet

    @cfunc
    @inline
    @nogil
    def run_start(self, line: i32, place: i32) -> i32:
        """Where the tiles just before `place` begin."""
        while self.occupied[line] << 1 >> place & 1:
            place -= 1
        return place

    @cfunc
    @inline
    @nogil
    def run_end(self, line: i32, place: i32) -> i32:
        """The first free square from `place` on."""
        return place + lowest(~self.occupied[line] >> place)

    @cfunc
    @nogil
    def mark_every_run(self) -> void:
        self.changed = bit(LINES) - 1
        count: i32 = 0
        for line in range(LINES):
            starts: i32 = self.occupied[line] & ~(self.occupied[line] << 1)
            while starts:
                self.note_run(count, line, lowest(starts))
                count += 1
                starts &= starts - 1
        for run in range(count):
            self.mark_run(run, False)

    @cfunc
    @inline
    @nogil
    def note_run(self, run: i64, line: i32, start: i32) -> void:
        """Runs are noted before any is marked, so that they wait for memory together."""
        digest: u64 = 1
        points: i32 = 0
        for square in range(line * STRIDE + start, line * STRIDE + self.run_end(line, start)):
            digest = self.runs.extended(digest, self.letter[square])
            points += self.face[square]
        self.runs.ask_ahead(digest)
        self.run_square[run], self.run_digest[run] = line * STRIDE + start, digest
        self.run_points[run] = points

    @cfunc
    @nogil
    def mark_run(self, run: i64, alone: bint) -> void:
        """Unless the run is marked `alone`, the one before it has seen to a gap between them."""
        line: i32 = self.run_square[run] // STRIDE
        start: i32 = self.run_square[run] % STRIDE
        end, points = self.run_end(line, start), self.run_points[run]
        if not self.runs.recall(self.run_digest[run]):
            self.copy_letters(line, start, end, 1)
            self.runs.learn(end - start)
        if self.config.use_affixes:
            self.affixes[line * STRIDE + end] = self.runs.fact(AFFIXES)
            self.after_run[line * STRIDE + end] = self.runs.fact(LETTERS_AFTER)
            if start:
                self.before_run[line * STRIDE + start - 1] = self.runs.fact(LETTERS_BEFORE)
        self.changed |= bit(line)
        if self.occupied[line] << 2 >> start & 1:
            if alone:
                self.mark_gap(line, start - 1, self.runs.fact(LETTERS_BEFORE))
        elif start:
            self.mark_anchor(line, start - 1, self.runs.fact(FRONT_HOOKS), points)
        if self.occupied[line] >> (end + 1) & 1:
            self.mark_gap(line, end, self.runs.fact(LETTERS_AFTER))
        elif end < self.config.length[line]:
            self.mark_anchor(line, end, self.runs.fact(BACK_HOOKS), points)

    @cfunc
    @nogil
    def mark_gap(self, line: i32, gap: i32, candidates: u64) -> void:
        """A anchor between two runs."""
        start = self.run_start(line, gap)
        end = self.run_end(line, gap + 1)
        points = self.copy_letters(line, start, gap, 0)
        points += self.copy_letters(line, gap + 1, end, gap + 1 - start)
        letters: u64 = candidates and self.runs.recall_gap(end - start, gap - start, candidates)
        self.mark_anchor(line, gap, letters, points)

    @cfunc
    @inline
    @nogil
    def mark_anchor(self, line: i32, place: i32, letters: u64, points: i32) -> void:
        square = transposed(line, place)
        self.cross_letters[square] = letters & self.config.usable[square]
        self.cross_points[square] = points
        self.changed |= bit(crossing_line(line, place))
        self.add_to_digest(square, ABOVE_TILES + points, letters)

    @cfunc
    @inline
    @nogil
    def add_to_digest(self, square: u64, number: u64, letters: u64) -> void:
        """Mix a change to a square into its line's digest."""
        digest = digested(self.digest[square // STRIDE], number << 16 | square)
        self.digest[square // STRIDE] = digested(digest, letters)

    @cfunc
    @inline
    @nogil
    def copy_letters(self, line: i32, start: i32, end: i32, to: i32) -> i32:
        """Hand some tiles' letters to `runs`, and return their points."""
        points: i32 = 0
        for place in range(start, end):
            self.runs.word[to + place - start] = self.letter[line * STRIDE + place]
            points += self.face[line * STRIDE + place]
        return points
