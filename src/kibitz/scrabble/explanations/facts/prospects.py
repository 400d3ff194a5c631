"""The mover's own next turn, and what comes after it."""

from collections.abc import Iterator

import numpy as np

from kibitz.scrabble.explanations.facts.spots import Spot, spot_after
from kibitz.scrabble.explanations.pair import Pair, is_bingo
from kibitz.scrabble.explanations.results import Fact, Kind
from kibitz.scrabble.explanations.sample import Sample, gap_in
from kibitz.scrabble.explanations.wording import percent, points, sentence
from kibitz.scrabble.rules.rules import RACK_SIZE

_LEAST_POINTS, _LEAST_LATER = 2.5, 4
_LEAST_CHANCE, _TELLING_CHANCE = 0.05, 0.1
_QUIETER, _SWINGS_A_POINT = 0.93, 3  # a ratio of standard deviations; and their gap's weight
_SCARCE = 0.8  # of the usual share of the unseen tiles
_AHEAD = 0.6  # a chance of winning


def next_turn_facts(sample: Sample) -> Iterator[Fact]:
    pair, gap, scores = sample.pair, gap_in(sample.follow_ups), gap_in(sample.next_scores)
    side, size = gap.side, abs(gap.mean) if gap.is_clear(_LEAST_POINTS) else 0
    scores_more = size and scores.side == side and scores.is_clear(_LEAST_POINTS)
    bingos = np.array([[is_bingo(x.play) for x in each] for each in sample.next_moves]).T
    chance, later = gap_in(bingos), gap_in(sample.rests)
    is_telling = chance.side == side == later.side and chance.is_clear(_TELLING_CHANCE)
    if size and is_telling and sample.is_late:
        size += abs(later.mean)  # a late bingo also ends the game
    if scores_more and (spot := spot_after(pair, sample.next_moves, side, abs(gap.mean))):
        yield from _spot_facts(sample, spot, side, size)
    if chance.is_clear(_LEAST_CHANCE):
        text = f"You bingo next turn {pair.how_often(chance.side, bingos)}."
        yield Fact(
            "bingo chance", chance.side, size if chance.side == side else 0, text, chance.side
        )
    worth = gap_in(sample.follow_ups + sample.leave_values)
    if size and sample.moved.all():
        yield from _rack_facts(sample, side, size)
    if scores_more:
        means = pair.contrast(side, sample.next_scores.mean(axis=0), "{:.0f}".format)
        yield Fact("next turn", side, size, f"Your next turn averages {means}.", side)
    elif size and worth.side == side and worth.is_clear(_LEAST_POINTS):
        text = f"Your next turn is worth {points(worth.mean, 'more')} after {pair.names[side]}, "
        yield Fact("next turn", side, size, f"{text}counting what it scores and keeps.", side)


def _spot_facts(sample: Sample, spot: Spot, side: int, size: float) -> Iterator[Fact]:
    pair, place = sample.pair, spot.place.name
    name, other = pair.names[side], pair.names[1 - side]
    key = next((x for x in pair.leaves[side] if spot.needs(x)), None)
    kind: Kind = "spot"
    if spot.cause == "blocked":
        text = f"{other} spoils {place}: after {name}"
    elif spot.cause == "common":
        if key is None or key in pair.leaves[1 - side]:
            return
        text = f"{name} keeps the {pair.tile_name(key)} for {place}: next turn"
    elif key is not None:
        kind = "setup"
        text = f"{name} sets up {place}, and keeps the {pair.tile_name(key)} for it: next turn"
    elif np.mean(list(map(spot.place.holds, sample.replies[side]))) < spot.chance:
        kind, text = "setup", f"{name} sets up {place}: next turn"
    else:
        text = f"{name} gives you a shot at {place}: next turn"
    text = sentence(f"{text} you {spot.verb} there {spot.use(other)}")
    example = (spot.example.shown(False),)
    yield Fact(kind, side, size, text, side, pair.squares(spot.squares), example)


def _rack_facts(sample: Sample, side: int, size: float) -> Iterator[Fact]:
    """What the unseen tiles do to the next rack."""
    pair, unseen = sample.pair, sample.pair.problem.knowledge.unseen
    vowels, consonants = (sample.racks[..., x].sum(axis=2) for x in (pair.vowels, pair.consonants))
    counts_in_set = pair.problem.rules.tiles.counts
    is_whole = vowels + consonants == RACK_SIZE
    for kind, counts, tiles, fewest in (
        ("vowel", vowels, pair.vowels, 1),
        ("consonant", consonants, pair.consonants, 2),
    ):
        short = is_whole & (counts <= fewest)
        if (gap := gap_in(short)).side != side and gap.is_clear(2 * _TELLING_CHANCE):
            text = f"next rack is short of {kind}s {pair.how_often(gap.side, short)}."
            left, whole = sum(map(unseen.count, tiles)), sum(counts_in_set[x] for x in tiles)
            if left / len(unseen) < _SCARCE * whole / sum(counts_in_set):
                text = f"With {kind}s only {left} of the {len(unseen)} unseen tiles, your {text}"
            else:
                text = f"Your {text}"
            yield Fact("balance", side, size, text, gap.side)
    blanks = [x.count(0) for x in pair.leaves]
    gap = gap_in(drawn := sample.racks[..., 0] > blanks)
    if blanks[0] == blanks[1] and gap.side == side and gap.is_clear(_TELLING_CHANCE):
        own, other = (percent(drawn[:, x].mean()) for x in (side, 1 - side))
        text = f"{pair.names[side]} turns over more tiles, and draws a blank {own} of the time"
        yield Fact("blank", side, size, sentence(f"{text}, against {other}"), side)


def later_facts(sample: Sample, better: int | None) -> Iterator[Fact]:
    """`better` is the move that the rollouts favour, if they decide it."""
    pair, gap = sample.pair, gap_in(sample.rests)
    size = abs(gap.mean) if gap.is_clear(_LEAST_LATER) else 0
    outs = sample.over & sample.moved & ~sample.kept.any(axis=2)
    if (chance := gap_in(outs)).is_clear(_TELLING_CHANCE):
        text = f"You go out next turn {pair.how_often(chance.side, outs)}."
        yield Fact("out", chance.side, size if chance.side == gap.side else 0, text, chance.side)
    # A gain in the last turns says little, however large. An emptied bag may account for it.
    weight = _LEAST_POINTS if size and sample.is_late else 0
    if better is not None:
        yield from _bag_facts(pair, better, weight if gap.side == better else 0)
    if weight:
        yield Fact("later", gap.side, weight, pair.late_gain(gap.side, size), gap.side)
    if better is not None:
        yield from _swing_facts(sample, better)


def _bag_facts(pair: Pair, better: int, weight: float) -> Iterator[Fact]:
    knowledge = pair.problem.knowledge
    left = [knowledge.bag - len(x.squares) for x in pair.laid]
    if left[better] > 0 >= left[1 - better] and not knowledge.missing:
        text = f"{pair.names[1 - better]} empties the bag, so the opponent knows your rack and "
        text += f"moves first in the endgame; {pair.names[better]} leaves {left[better]} in it"
        yield Fact("bag", better, weight, sentence(text), 1 - better)


def _swing_facts(sample: Sample, better: int) -> Iterator[Fact]:
    """Where points do not account for the better chance, the size of the swings may."""
    equities, names = sample.equities, sample.pair.names
    if (gap := gap_in(equities)).side == better and gap.is_clear(_LEAST_POINTS):
        return
    swings, win = equities.std(axis=0), sample.wins[:, better].mean()
    variances = gap_in((equities - equities.mean(axis=0)) ** 2)
    if not variances.is_clear(0) or swings.min() >= _QUIETER * swings.max():
        return
    if variances.side != better and win > _AHEAD:
        text = f"You are the favourite, and {names[better]} makes for a quieter game"
    elif variances.side == better and win < 1 - _AHEAD:
        text = f"You need a swing, and {names[better]} makes for a wilder game"
    else:
        return
    text += f": the spread varies by about {swings[better]:.0f} either way, against "
    text += f"{swings[1 - better]:.0f} after {names[1 - better]}."
    yield Fact("swing", better, float(np.ptp(swings)) / _SWINGS_A_POINT, text, better)
