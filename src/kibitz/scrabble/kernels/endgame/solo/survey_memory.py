"""What a leave scored by building on a play, kept for other boards that are the same around it.

A search meets one play and leave again and again, with the other tiles placed far away. A record
holds the footprint of the squares that were looked at, and their signature. If the board's differs,
that leads to another record, so each play and leave has a small tree of them.
"""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import (
        ConstI32,
        U64Buffer,
        i32,
        i64,
        popcount,
        prefetch,
        u64,
        wrap64,
        zero_fields,
    )
    from kibitz.fair.kernels.stream import scrambled
    from kibitz.scrabble.kernels.board.runs import digested
    from kibitz.scrabble.kernels.endgame.play_list import PlayList
    from kibitz.scrabble.kernels.endgame.solo.footprints import FOOTPRINT_WORDS, Footprints

SURVEY_MEMORY = declare(ConstI32, 1 << 19)  # words
DEEPEST_SURVEY = declare(ConstI32, 6)  # records that are looked at for one play

# A record: one cache line.
SURVEY_KEY = declare(ConstI32, 0)
SURVEY_SIGNATURE = declare(ConstI32, 1)
SURVEY_SCORES = declare(ConstI32, 2)  # as `FollowUps` packs them
SURVEY_LOW = declare(ConstI32, 3)  # up to this, a score of three tiles is only rough
SURVEY_FOOTPRINT = declare(ConstI32, 4)
SURVEY_WORDS = declare(ConstI32, 8)


@cfunc
@inline
@nogil
def survey_key(mine: PlayList, play: u64, leave: i32, size: i32) -> u64:
    """Racks are sorted, so a leave's tiles say in what order its subsets come."""
    return wrap64(digested(mine.hashes[leave], size) + scrambled(play) + mine.undo_log.hashes[0])


@cfunc
@inline
@nogil
def survey_record(key: u64) -> i64:
    return key >> 32 & (SURVEY_MEMORY - SURVEY_WORDS)


@final
@cclass
class SurveyMemory:
    footprints: Footprints
    memory: U64Buffer

    # Of the record last looked for.
    key: u64
    scores: u64
    low: i32

    def __init__(self, footprints: Footprints, memory: U64Buffer) -> None:
        """`memory` is zeroed, and has `SURVEY_MEMORY` words."""
        zero_fields(self)
        self.footprints, self.memory = footprints, memory

    @cfunc
    @inline
    @nogil
    def expect(self, mine: PlayList, play: u64, leave: i32, second: bint) -> void:
        """Ask for the first record of a whole leave's survey; or once that has come, the second."""
        key = survey_key(mine, play, leave, popcount(leave))
        at = survey_record(key)
        if second and self.memory[at + SURVEY_KEY] == key:
            signature = self.signature_for(at, mine.undo_log.made)
            if signature != self.memory[at + SURVEY_SIGNATURE]:
                at = survey_record(digested(key, signature))
        prefetch(self.memory[at])

    @cfunc
    @inline
    @nogil
    def recall(self, mine: PlayList, play: u64, leave: i32, size: i32) -> bint:
        key = survey_key(mine, play, leave, size)
        for _ in range(DEEPEST_SURVEY):
            at = survey_record(key)
            self.key = key
            if self.memory[at + SURVEY_KEY] != key:
                break
            signature = self.signature_for(at, mine.undo_log.made)
            if signature == self.memory[at + SURVEY_SIGNATURE]:
                self.scores = self.memory[at + SURVEY_SCORES]
                self.low = self.memory[at + SURVEY_LOW]
                return True
            key = digested(key, signature)
        return False

    @cfunc
    @inline
    @nogil
    def signature_for(self, at: i64, made: i32) -> u64:
        """The board's, on a record's footprint."""
        for word in range(FOOTPRINT_WORDS):
            self.footprints.seen[word] = self.memory[at + SURVEY_FOOTPRINT + word]
        return self.footprints.signature(made)

    @cfunc
    @inline
    @nogil
    def keep(self, made: i32, scores: u64, low: i32) -> void:
        """In place of the record last looked for, with the footprint that has been gathered."""
        at = survey_record(self.key)
        self.memory[at + SURVEY_KEY] = self.key
        self.memory[at + SURVEY_SIGNATURE] = self.footprints.signature(made)
        self.memory[at + SURVEY_SCORES], self.memory[at + SURVEY_LOW] = scores, max(low, 0)
        for word in range(FOOTPRINT_WORDS):
            self.memory[at + SURVEY_FOOTPRINT + word] = self.footprints.seen[word]
