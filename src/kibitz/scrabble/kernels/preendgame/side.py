"""What is kept for one player from one endgame to the next: its killers, and its list of plays."""

from cython import bint, cclass, cfunc, compiled, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import i32, u64, zero_fields
    from kibitz.scrabble.kernels.endgame.play_list import NO_LIST, PlayList
    from kibitz.scrabble.kernels.endgame.undo_log import UndoLog
    from kibitz.scrabble.kernels.preendgame.killers import Killers
    from kibitz.scrabble.kernels.preendgame.packed_rack import packed_subset, unpack_rack


@final
@cclass
class Side:
    undo_log: UndoLog
    killers: Killers
    plays: PlayList
    rack: u64  # for which the list was begun
    listed_on: u64  # the hash of the board on which it was made

    def __init__(self, plays: PlayList) -> None:
        zero_fields(self)
        self.plays, self.undo_log, self.killers = plays, plays.undo_log, Killers(plays.board)

    @cfunc
    @inline
    @nogil
    def has_list(self, rack: u64) -> bint:
        """Whether its list was made on the way to this board, for these tiles or more."""
        if not self.rack or self.plays.made == NO_LIST or self.plays.made > self.undo_log.made:
            return False
        on_the_way: bint = self.undo_log.hashes[self.plays.made] == self.listed_on
        return on_the_way and packed_subset(rack, self.rack) >= 0

    @cfunc
    @nogil
    def hold(self, rack: u64) -> void:
        if self.has_list(rack):
            self.plays.rack = packed_subset(rack, self.rack)
        else:
            self.begin(rack)

    @cfunc
    @nogil
    def list_plays(self, rack: u64) -> i32:
        """Bring the list up to this board, and say how many plays it has."""
        if rack != self.rack or not self.has_list(rack):
            self.begin(rack)
        self.plays.rack = packed_subset(rack, rack)
        self.plays.refresh()
        self.listed_on = self.undo_log.hashes[self.undo_log.made]
        return (self.plays.end - self.plays.start) // 2

    @cfunc
    @nogil
    def begin(self, rack: u64) -> void:
        self.rack = rack
        unpack_rack(rack, self.plays.search.rack)
        self.plays.begin()
