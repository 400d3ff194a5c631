"""The mover's own next turn, and what comes after it."""

from collections.abc import Iterator

import numpy as np

from kibitz.scrabble.explanations.facts.spots import Spot, spot_after
from kibitz.scrabble.explanations.pair import Pair, is_bingo
from kibitz.scrabble.explanations.results import Fact, Kind
from kibitz.scrabble.explanations.sample import Sample, gap_in
from kibitz.scrabble.explanations.wording import percent, points, sentence
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without

_LEAST_POINTS, _LEAST_CHANCE, _LEAST_LATER = 2.5, 0.05, 4
_NEEDED = 0.75  # the share of a spot's plays that use a tile, if it is to be named
_QUIETER = 0.93  # a ratio of standard deviations
_AHEAD = 0.6  # a chance of winning


def next_turn_facts(sample: Sample) -> Iterator[Fact]:
    pair, gap, scores = sample.pair, gap_in(sample.follow_ups), gap_in(sample.next_scores)
    plays = [sample.next_moves(0), sample.next_moves(1)]
    size = abs(gap.mean) if gap.is_clear(_LEAST_POINTS) else 0
    bingos = np.array([[is_bingo(x.play) for x in each] for each in plays]).T
    is_told = False
    scores_more = size and scores.side == gap.side and scores.is_clear(_LEAST_POINTS)
    if scores_more and (spot := spot_after(pair, plays, gap.side)):
        yield from _spot_facts(pair, spot, gap.side, size)
    if (chance := gap_in(bingos)).is_clear(_LEAST_CHANCE):
        side, (high, low) = chance.side, sorted(bingos.mean(axis=0), reverse=True)
        text = f"You bingo next turn {percent(high)} of the time after {pair.names[side]}, "
        text += f"and {percent(low)} after {pair.names[1 - side]}."
        is_told = side == gap.side
        yield Fact("bingo chance", side, size if is_told else 0, text, side)
    if scores_more:
        side, (high, low) = gap.side, sorted(sample.next_scores.mean(axis=0), reverse=True)
        text = f"Your next turn averages {high:.0f} after {pair.names[side]}, "
        yield Fact(
            "next turn", side, size, f"{text}and {low:.0f} after {pair.names[1 - side]}.", side
        )
    if size and pair.leaves[0].count(0) == pair.leaves[1].count(0):
        yield from _blank_facts(sample, gap.side)


def _spot_facts(pair: Pair, spot: Spot, side: int, size: float) -> Iterator[Fact]:
    name, other = pair.names[side], pair.names[1 - side]
    leave, face_values = pair.leaves[side], pair.problem.rules.tiles.points
    own = leave if spot.cause == "opened" else without(leave, pair.leaves[1 - side])
    needed = [
        tile
        for tile in set(own)
        if sum(tile in x.play.used for x in spot.plays) >= _NEEDED * len(spot.plays)
    ]
    key = None if spot.is_lane else max(needed, key=face_values.__getitem__, default=None)
    kind: Kind = "spot"
    if spot.cause == "opened":
        kept = "" if key is None else f", keeping the {pair.tile_name(key)} for it"
        kind, text = "setup", f"{name} sets up {spot.name}{kept}: next turn"
    elif spot.cause == "blocked":
        text = f"{other} spoils {spot.name}: after {name}"
    elif key is not None:
        text = f"{name} keeps the {pair.tile_name(key)} for {spot.name}: next turn"
    else:
        return
    text = sentence(f"{text} you play there {spot.use(other)}")
    example = (spot.example.shown(False),)
    yield Fact(kind, side, size, text, side, pair.squares(spot.squares), example)


def _blank_facts(sample: Sample, side: int) -> Iterator[Fact]:
    pair = sample.pair
    drawn = sample.moved & (sample.racks[..., 0] > pair.leaves[0].count(0))
    gap = gap_in(drawn)
    if sample.moved.all() and gap.side == side and gap.is_clear(2 * _LEAST_CHANCE):
        high, low = sorted(drawn.mean(axis=0), reverse=True)
        text = f"{pair.names[side]} turns over more tiles, and draws a blank {percent(high)} "
        text += f"of the time, against {percent(low)} for {pair.names[1 - side]}"
        yield Fact("blank", side, 0, sentence(text), side)


def later_facts(sample: Sample, better: int | None) -> Iterator[Fact]:
    pair, gap = sample.pair, gap_in(sample.rests)
    size = abs(gap.mean) if gap.is_clear(_LEAST_LATER) else 0
    mine = sample.over & sample.moved & ~sample.kept.any(axis=2)
    theirs = sample.over & ~sample.moved & [bool(x.squares) for x in pair.laid]
    for outs, is_good, who in (
        (mine, True, "You go out next turn"),
        (theirs, False, "The opponent goes out at once"),
    ):
        if (chance := gap_in(outs)).is_clear(2 * _LEAST_CHANCE):
            side, (high, low) = chance.side, sorted(outs.mean(axis=0), reverse=True)
            favoured = side if is_good else 1 - side
            text = f"{who} {percent(high)} of the time after {pair.names[side]}, "
            text += f"and {percent(low)} after {pair.names[1 - side]}."
            yield Fact("out", favoured, size if favoured == gap.side else 0, text, side)
    if size and sample.ended.mean() > 0.5:
        side = gap.side
        text = f"From the opponent's second turn to the end of the game, {pair.names[side]} gains "
        text = f"{text}{points(size)} on {pair.names[1 - side]}."
        yield Fact("later", side, size, text, side)
    if better is not None:
        yield from _bag_facts(pair, better)
        yield from _swing_facts(sample, better)


def _bag_facts(pair: Pair, better: int) -> Iterator[Fact]:
    bag = pair.problem.knowledge.bag
    left = [max(bag - len(x.squares), 0) for x in pair.laid]
    if bag <= RACK_SIZE and left.count(0) == 1 and not pair.problem.knowledge.missing:
        side = left.index(0)
        text = f"{pair.names[side]} empties the bag, so the opponent knows your rack and moves "
        text += f"first in the endgame; {pair.names[1 - side]} leaves {left[1 - side]} in it"
        if side != better:
            yield Fact("bag", better, 0, sentence(text), side)


def _swing_facts(sample: Sample, better: int) -> Iterator[Fact]:
    """Where points do not account for the better chance, the size of the swings may."""
    equities, names = sample.equities, sample.pair.names
    if (gap := gap_in(equities)).side == better and gap.is_clear(_LEAST_POINTS):
        return
    swings, win = equities.std(axis=0), sample.wins[:, better].mean()
    variances = gap_in((equities - equities.mean(axis=0)) ** 2)
    if not variances.is_clear(0) or swings.min() > _QUIETER * swings.max():
        return
    if variances.side != better and win > _AHEAD:
        text = f"You are ahead, and {names[better]} makes for a quieter game"
    elif variances.side == better and win < 1 - _AHEAD:
        text = f"You are behind, and {names[better]} makes for a wilder game"
    else:
        return
    text += f": the spread swings by about {swings[better]:.0f} either way, against "
    text += f"{swings[1 - better]:.0f} after {names[1 - better]}."
    yield Fact("swing", better, swings.max() - swings.min(), text, better)
