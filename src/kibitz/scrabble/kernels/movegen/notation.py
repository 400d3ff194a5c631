"""Unpack moves for people and files: as a `Move`, as GCG's text, or as JSON.

This is a kernel because Python would spend far longer on a long list than the search did. Tiles
are written as `TILE_MARK + tile`, beyond ASCII, for the alphabet to spell out.
"""

from typing import Any

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64View,
        Ints,
        U8Buffer,
        i32,
        i64,
        lowest,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.arrays import Ascii, SquareInts, length_of_text, set_field
    from kibitz.scrabble.kernels.board.board_text import TILE_MARK
    from kibitz.scrabble.kernels.board.play import (
        DOWN,
        PLACEMENT,
        POINT,
        STRIDE,
        kind_of,
        line_of,
        rack_tile,
        start_of,
        tile_of,
        transposed,
    )
    from kibitz.scrabble.kernels.movegen.move_list import (
        MOVE_EQUITY,
        MOVE_FIELDS,
        MOVE_PLAY,
        MOVE_SCORE,
    )

LONGEST_ENTRY = declare(ConstI32, 128)  # bytes; more than is ever written for one move


@final
@cclass
class Notation:
    """Writes moves for one position."""

    squares: SquareInts  # the board's tiles, laid out as `Board.letter` is
    rack: Ints
    rack_size: i32
    held_at: Ints  # by tile: where the rack has it, as bits

    memory: bytearray
    text: U8Buffer  # the same memory
    end: i64
    room: i64
    out_of_memory: bint

    def __init__(self, board: bytes, columns: i32, rack: bytes) -> None:
        """The board is given row by row, and the rack is sorted."""
        zero_fields(self)
        for row in range(len(board) // columns):
            for column in range(columns):
                tile: i32 = board[row * columns + column]
                self.squares[row * STRIDE + column] = self.squares[transposed(row, column)] = tile
        self.rack_size = len(rack)
        for i in range(self.rack_size):
            self.rack[i] = rack[i]
            self.held_at[self.rack[i]] |= 1 << i

    def unpack(self, moves: I64View, kind: Any, unmark: Any, spellings: list[str]) -> list[Any]:
        """An object of the class `kind`, which is `Move`, for each record of a `MoveList`.

        `unmark` spells out marked text, and `spellings` has each tile's text by its code.
        """
        count: i64 = len(moves) // MOVE_FIELDS
        self.start(count)
        for number in range(count):
            play: u64 = moves[number * MOVE_FIELDS + MOVE_PLAY]
            self.put_move(play, self.squares, True)
            self.put(ord("\n"))
            self.put_leave(play)
            self.put(ord("\n"))
            self.put_move(play, self.squares, False)
            self.put(ord("\n"))
        texts = iter(unmark(self.written()).split("\n"))
        unpacked, new = [], object.__new__
        for number in range(count):
            at: i64 = number * MOVE_FIELDS
            play, move = moves[at + MOVE_PLAY], new(kind)
            set_field(move, "text", next(texts))
            set_field(move, "leave", next(texts))
            set_field(move, "display", next(texts))
            set_field(move, "score", moves[at + MOVE_SCORE])
            set_field(move, "equity", float(moves[at + MOVE_EQUITY]) / POINT)
            row, column, across = self.start_of_word(play)
            set_field(move, "row", row)
            set_field(move, "column", column)
            set_field(move, "across", across)
            set_field(move, "tiles", self.tiles_of(play, spellings))
            unpacked.append(move)
        return unpacked

    def json(self, moves: I64View, placements: i64) -> bytearray:
        """The records of a `MoveList`, as marked JSON. `placements` is -1 if it is not known."""
        count: i64 = len(moves) // MOVE_FIELDS
        self.start(count)
        self.put_text(b'{"plays": ')
        if placements < 0:
            self.put_text(b"null")
        else:
            self.put_number(placements)
        self.put_text(b', "moves": [')
        for number in range(count):
            at: i64 = number * MOVE_FIELDS
            if number:
                self.put_text(b", ")
            self.put_text(b'{"move": "')
            self.put_move(moves[at + MOVE_PLAY], self.squares, True)
            self.put_text(b'", "score": ')
            self.put_number(moves[at + MOVE_SCORE])
            self.put_text(b', "leave": "')
            self.put_leave(moves[at + MOVE_PLAY])
            self.put_text(b'", "equity": ')
            self.put_thousandths(moves[at + MOVE_EQUITY])
            self.put(ord("}"))
        self.put_text(b"]}")
        return self.written()

    def written(self) -> bytearray:
        if self.out_of_memory:
            raise MemoryError
        return self.memory[: self.end] if self.room else bytearray()

    def start(self, moves: i64) -> None:
        """Begin a new text, with room for some moves."""
        self.end = 0
        if not self.make_room(LONGEST_ENTRY * (moves + 1)):
            raise MemoryError

    @cfunc
    def start_of_word(self, play: u64) -> tuple[Any, ...]:
        """The row, the column and whether it runs across; or None for each."""
        if kind_of(play) != PLACEMENT:
            return None, None, None
        if line_of(play) < DOWN:
            return line_of(play), start_of(play), True
        return start_of(play), line_of(play) - DOWN, False

    @cfunc
    def tiles_of(self, play: u64, spellings: list[str]) -> tuple[str, ...]:
        tiles: list[str] = []
        while tile_of(play, len(tiles)):
            tile = tile_of(play, len(tiles))
            tiles.append(spellings[tile if kind_of(play) == PLACEMENT else rack_tile(tile)])
        return tuple(tiles)

    @cfunc
    @nogil
    def make_room(self, more: i64) -> bint:
        if self.end + more > self.room:
            with gil:
                try:
                    extra = bytearray(self.room + more)
                    self.memory = self.memory + extra if self.room else extra
                    self.text, self.room = self.memory, len(self.memory)
                except MemoryError:
                    self.out_of_memory = True
        return not self.out_of_memory

    @cfunc
    @nogil
    def put_move(self, play: u64, squares: SquareInts, dots: bint) -> void:
        """Tiles that are played through are written as `dots`, or else in brackets."""
        if kind_of(play) != PLACEMENT:
            self.put_exchange(play)
            return
        line, place = line_of(play), start_of(play)
        if line < DOWN:
            self.put_number(line + 1)
            self.put(ord("A") + place)
        else:
            self.put(ord("A") + line - DOWN)
            self.put_number(place + 1)
        self.put(ord(" "))
        square: i32 = line * STRIDE + place
        number: i32 = 0
        while squares[square] or tile_of(play, number):
            if not squares[square]:
                self.put(TILE_MARK + tile_of(play, number))
                number += 1
                square += 1
            elif dots:
                self.put(ord("."))
                square += 1
            else:
                self.put(ord("("))
                while squares[square]:
                    self.put(TILE_MARK + squares[square])
                    square += 1
                self.put(ord(")"))

    @cfunc
    @nogil
    def put_exchange(self, play: u64) -> void:
        self.put(ord("-"))
        number: i32 = 0
        while tile_of(play, number):
            self.put(TILE_MARK + rack_tile(tile_of(play, number)))
            number += 1

    @cfunc
    @nogil
    def put_leave(self, play: u64) -> void:
        kept: i32 = (1 << self.rack_size) - 1
        number: i32 = 0
        while tile_of(play, number):
            matching: i32 = kept & self.held_at[rack_tile(tile_of(play, number))]
            kept ^= matching & -matching
            number += 1
        while kept:
            self.put(TILE_MARK + self.rack[lowest(kept)])
            kept &= kept - 1

    @cfunc
    @inline
    @nogil
    def put_thousandths(self, value: i32) -> void:
        if value < 0:
            self.put(ord("-"))
            value = -value
        self.put_number(value // POINT)
        self.put(ord("."))
        self.put(ord("0") + value // 100 % 10)
        self.put(ord("0") + value // 10 % 10)
        self.put(ord("0") + value % 10)

    @cfunc
    @nogil
    def put_number(self, number: i64) -> void:
        if number >= 10:
            self.put_number(number // 10)
        self.put(ord("0") + number % 10)

    @cfunc
    @inline
    @nogil
    def put_text(self, text: Ascii) -> void:
        end, length = self.end, length_of_text(text)
        for i in range(length):
            self.text[end + i] = text[i]
        self.end = end + length

    @cfunc
    @inline
    @nogil
    def put(self, byte: i32) -> void:
        self.text[self.end] = byte
        self.end += 1
