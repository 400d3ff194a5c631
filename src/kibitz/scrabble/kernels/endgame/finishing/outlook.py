"""What each part of a rack could score in one turn, two or more, if the board stayed as it is.

A play's *gain* is its score and twice its tiles' points, which is what it is worth to a side that
will not be the one to go out.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, Ints, Masks, i32, u64, zero_fields
    from kibitz.scrabble.kernels.endgame.estimates import near
    from kibitz.scrabble.kernels.endgame.play_list import PlayList, score_in, tiles_in

NO_WAY = declare(ConstI32, -(1 << 26))  # the score of what cannot be played; a few can be added
NO_LIMIT = declare(ConstI32, 1 << 26)  # beyond any value
CROWDING = declare(ConstI32, 2)  # points off each further play, as two may want one place


@final
@cclass
class Outlook:
    # All by subset.
    best: Masks  # the facts of its best play
    second: Masks  # and of one elsewhere
    out_in_one: Ints  # the score of playing just these tiles; not set for the whole rack
    out_in_two: Ints
    out_at_last: Ints  # in any number of turns
    gain_in_one: Ints  # the gain of playing any of them
    gain_in_two: Ints
    gain_at_last: Ints
    gainer: Ints  # the tiles that earn `gain_in_one`

    playable: i32  # the tiles that some play uses

    def __init__(self) -> None:
        zero_fields(self)

    @cfunc
    @inline
    @nogil
    def forget(self, rack: i32) -> void:
        for subset in range(rack + 1):
            self.best[subset] = self.second[subset] = 0

    @cfunc
    @inline
    @nogil
    def note(self, facts: u64) -> void:
        """Keep a play if it is its subset's best, or the best away from that one."""
        subset = tiles_in(facts)
        if facts > self.second[subset]:
            low, high = min(facts, self.best[subset]), max(facts, self.best[subset])
            self.best[subset] = high
            if not near(low, high):
                self.second[subset] = low

    @cfunc
    @nogil
    def survey(self, plays: PlayList) -> void:
        """Fill in every subset of the rack, from the smallest up."""
        rack = plays.rack
        self.forget(rack)
        for at in range(plays.start, plays.end, 2):
            self.note(plays.facts_at(at))
        self.playable = 0
        tiles: i32 = 0
        while tiles != rack:
            tiles = (tiles - rack) & rack
            twin = plays.earliest[tiles]
            self.out_in_one[tiles] = NO_WAY
            if self.best[twin] and tiles != rack:
                self.out_in_one[tiles] = score_in(self.best[twin])
                self.playable |= tiles
            if twin == tiles:
                self.split(tiles)
            else:
                self.out_in_two[tiles] = self.out_in_two[twin]
                self.out_at_last[tiles] = self.out_at_last[twin]
            self.find_gains(tiles, twin, 2 * plays.points[tiles])

    @cfunc
    @inline
    @nogil
    def split(self, tiles: i32) -> void:
        """Try each way to share out some tiles between the first one's play and the rest."""
        two: i32 = NO_WAY
        more: i32 = NO_WAY
        others: i32 = tiles & (tiles - 1)
        rest: i32 = others
        while rest:
            score = self.out_in_one[tiles ^ rest]
            two = max(two, score + self.out_in_one[rest])
            more = max(more, score + self.out_at_last[rest])
            rest = (rest - 1) & others
        self.out_in_two[tiles] = two - CROWDING
        self.out_at_last[tiles] = max(more - CROWDING, self.out_in_one[tiles])

    @cfunc
    @inline
    @nogil
    def find_gains(self, tiles: i32, twin: i32, saved: i32) -> void:
        one: i32 = self.out_in_one[tiles] + saved
        two: i32 = max(one, self.out_in_two[tiles] + saved)
        every: i32 = self.out_at_last[tiles] + saved
        gainer: i32 = twin
        each: i32 = tiles
        while each:
            fewer: i32 = tiles ^ (each & -each)
            each &= each - 1
            gainer = self.gainer[fewer] if self.gain_in_one[fewer] > one else gainer
            one, two = max(one, self.gain_in_one[fewer]), max(two, self.gain_in_two[fewer])
            every = max(every, self.gain_at_last[fewer])
        self.gain_in_one[tiles], self.gain_in_two[tiles] = one, two
        self.gain_at_last[tiles], self.gainer[tiles] = every, gainer
