"""Whether a search for one player is worth trying, and what the opponent should do in it.

It pays if it succeeds, and if the opponent could not make a shorter proof by going out. These are
only guesses: no proof depends on them.
"""

from cython import cfunc, compiled, declare, nogil

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, i32, popcount
    from kibitz.scrabble.kernels.board.play import RACK_SIZE
    from kibitz.scrabble.kernels.endgame.play_list import PlayList, score_in, tiles_in
    from kibitz.scrabble.kernels.endgame.solo.leave_bounds import LeaveBounds

# The plans, other than the place of a play that the opponent makes first.
NO_PLAN = declare(ConstI32, -2)
ONLY_PASS = declare(ConstI32, -1)

# They were tuned for the least time, on endgames from self-play.
MOST_ALONE = declare(ConstI32, 5)  # tiles, unless the opponent is stuck; a blank counts as two

# For each tile after the first, the points that are added to a guess at the mover's gain.
IF_NO_PLAY = declare(ConstI32, -4)  # the opponent has none, so there is little to lose by trying
IF_PASSING = declare(ConstI32, 3)
IF_REPLYING = declare(ConstI32, -2)


@cfunc
@nogil
def passive_plan(mine: PlayList, theirs: PlayList, bounds: LeaveBounds, goal: i32) -> i32:
    """A whole rack has none, as its first plays are what threads share."""
    size = popcount(mine.rack)
    if size == RACK_SIZE:
        return NO_PLAN
    reply: i32 = NO_PLAN
    relief: i32 = -1  # what the reply saves the opponent
    for at in range(theirs.start, theirs.end, 2):
        facts = theirs.facts_at(at)
        if tiles_in(facts) == theirs.rack:
            return NO_PLAN
        saved: i32 = score_in(facts) + 2 * theirs.points[tiles_in(facts)]
        if saved > relief:
            reply, relief = at, saved
    size += popcount(mine.rack & mine.search.rack.blanks)
    if size > MOST_ALONE and not theirs.is_stuck():
        return NO_PLAN

    bounds.guess(mine)
    gain: i32 = bounds.likely[mine.rack] - mine.points[mine.rack] + theirs.points[theirs.rack]
    if reply == NO_PLAN:
        return ONLY_PASS if gain + IF_NO_PLAY * (size - 1) < goal else NO_PLAN
    gain += theirs.points[theirs.rack]
    if gain + IF_PASSING * (size - 1) < goal:
        return ONLY_PASS
    return reply if size > 1 and gain - relief + IF_REPLYING * (size - 1) < goal else NO_PLAN
