"""Write a ranking as a line of JSON. Python would spend far longer on this than the search did.

Tiles are written as `TILE_MARK + tile`, beyond ASCII, for the alphabet to spell out.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, gil, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        U8Buffer,
        U8View,
        i32,
        i64,
        lowest,
        u64,
        zero_fields,
    )
    from kibitz.scrabble.kernels.board.board_text import TILE_MARK
    from kibitz.scrabble.kernels.board.play import (
        DOWN,
        PLACEMENT,
        POINT,
        kind_of,
        line_of,
        rack_tile,
        start_of,
        tile_of,
    )
    from kibitz.scrabble.kernels.movegen.search import Search

LONGEST_ENTRY = declare(ConstI32, 128)


@final
@cclass
class Notation:
    search: Search
    text: U8Buffer
    end: i64
    out_of_memory: bint
    before_count: U8View
    no_count: U8View
    before_moves: U8View
    before_move: U8View
    before_score: U8View
    before_leave: U8View
    before_equity: U8View

    def __init__(self, search: Search) -> None:
        zero_fields(self)
        self.search, self.text = search, bytearray(1)
        self.before_count, self.no_count = b'{"plays": ', b"null"
        self.before_moves = b', "moves": ['
        self.before_move, self.before_score = b'{"move": "', b'", "score": '
        self.before_leave, self.before_equity = b', "leave": "', b'", "equity": '

    def written(self) -> bytearray:
        if self.out_of_memory:
            raise MemoryError
        return bytearray(self.text[: self.end])

    @cfunc
    @nogil
    def put_answer(self, counted: bint) -> void:
        """The moves of the latest search, best first."""
        self.search.ranking.finish()
        if not self.make_room(LONGEST_ENTRY * (self.search.ranking.count + 1)):
            return
        self.put_text(self.before_count)
        if counted:
            self.put_number(self.search.scorer.placements)
        else:
            self.put_text(self.no_count)
        self.put_text(self.before_moves)
        for rank in range(self.search.ranking.count):
            if rank:
                self.put(ord(","))
                self.put(ord(" "))
            self.put_entry(rank)
        self.put(ord("]"))
        self.put(ord("}"))
        self.put(ord("\n"))

    @cfunc
    @nogil
    def make_room(self, more: i64) -> bint:
        self.out_of_memory |= self.search.ranking.out_of_memory
        if self.end + more > len(self.text):
            with gil:
                try:
                    self.text = bytearray(self.text[: self.end]).ljust(2 * self.end + more)
                except MemoryError:
                    self.out_of_memory = True
        return not self.out_of_memory

    @cfunc
    @nogil
    def put_entry(self, rank: i64) -> void:
        play = self.search.ranking.play(rank)
        self.put_text(self.before_move)
        self.put_move(play)
        self.put_text(self.before_score)
        self.put_number(self.search.ranking.score(rank))
        self.put_text(self.before_leave)
        kept = self.search.rack.kept_after(play)
        while kept:
            self.put(TILE_MARK + self.search.rack.tiles[lowest(kept)])
            kept &= kept - 1
        self.put_text(self.before_equity)
        self.put_thousandths(self.search.ranking.equity(rank))
        self.put(ord("}"))

    @cfunc
    @nogil
    def put_move(self, play: u64) -> void:
        if kind_of(play) == PLACEMENT:
            self.put_placement(play)
        else:
            self.put_exchange(play)

    @cfunc
    @nogil
    def put_placement(self, play: u64) -> void:
        line, place = line_of(play), start_of(play)
        if line < DOWN:
            self.put_number(line + 1)
            self.put(ord("A") + place)
        else:
            self.put(ord("A") + line - DOWN)
            self.put_number(place + 1)
        self.put(ord(" "))
        filled: i32 = self.search.spaces.board.occupied[line] >> place
        number: i32 = 0
        while filled & 1 or tile_of(play, number):
            self.put(ord(".") if filled & 1 else TILE_MARK + tile_of(play, number))
            number += 1 - (filled & 1)
            filled >>= 1

    @cfunc
    @nogil
    def put_exchange(self, play: u64) -> void:
        self.put(ord("-"))
        number: i32 = 0
        while tile_of(play, number):
            self.put(TILE_MARK + rack_tile(tile_of(play, number)))
            number += 1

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
    def put_text(self, text: U8View) -> void:
        for i in range(len(text)):
            self.text[self.end + i] = text[i]
        self.end += len(text)

    @cfunc
    @inline
    @nogil
    def put(self, byte: i32) -> void:
        self.text[self.end] = byte
        self.end += 1
