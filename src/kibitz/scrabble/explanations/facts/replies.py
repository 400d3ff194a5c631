"""What the opponent does next, after one move and after the other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from kibitz.scrabble.explanations.facts.spots import Spot, spot_after
from kibitz.scrabble.explanations.geometry import Laid
from kibitz.scrabble.explanations.pair import Pair, is_bingo
from kibitz.scrabble.explanations.results import Fact, Kind
from kibitz.scrabble.explanations.sample import Sample, gap_in
from kibitz.scrabble.explanations.wording import listed, percent, sentence

_LEAST_POINTS, _LEAST_CHANCE = 1.5, 0.025
_THREATS_NAMED, _FEWEST_SIGHTINGS, _LEAST_DAMAGE = 3, 9, 10


def reply_facts(sample: Sample) -> Iterator[Fact]:
    pair, gap = sample.pair, gap_in(sample.reply_scores)
    replies = [sample.replies(0), sample.replies(1)]
    bingos = np.array([[is_bingo(x.play) for x in each] for each in replies]).T
    bingo_gap = gap_in(bingos)
    if gap.is_clear(_LEAST_POINTS):
        side, size = gap.side, abs(gap.mean)
        loose, tight = pair.names[side], pair.names[1 - side]
        if spot := spot_after(pair, replies, side):
            yield _spot_fact(pair, spot, side, size)
        means = sample.reply_scores.mean(axis=0)
        text = f"The opponent's reply averages {means[side]:.1f} after {loose}"
        text = f"{text}, and {means[1 - side]:.1f} after {tight}."
        yield Fact("reply", 1 - side, size, text, side)
        yield from _threats(pair, replies, side)
    if bingo_gap.is_clear(_LEAST_CHANCE):
        side, chances = bingo_gap.side, bingos.mean(axis=0)
        size = abs(bingo_gap.mean) * pair.problem.rules.bingo_bonus
        is_told = gap.is_clear(_LEAST_POINTS) and gap.side == side
        if not is_told and (spot := spot_after(pair, replies, side)) and spot.is_lane:
            yield _spot_fact(pair, spot, side, size)
        text = f"The opponent replies with a bingo {percent(chances[side])} of the time after "
        text += (
            f"{pair.names[side]}, and {percent(chances[1 - side])} after {pair.names[1 - side]}."
        )
        yield Fact(
            "their bingo", 1 - side, min(size, abs(gap.mean)) if is_told else size, text, side
        )


def _spot_fact(pair: Pair, spot: Spot, side: int, points: float) -> Fact:
    loose, tight = pair.names[side], pair.names[1 - side]
    kind: Kind
    if spot.cause == "opened":
        kind, text = "opens", f"{loose} opens {spot.name}:"
    elif spot.cause == "blocked":
        verb = "blocks" if spot.other_chance < spot.chance / 3 else "hinders"
        kind, text = "blocks", f"{tight} {verb} {spot.name}: after {loose}"
    else:
        kind, text = "allows", f"{loose} leaves {spot.name}:"
    text = sentence(f"{text} the opponent plays there {spot.use(tight)}")
    example = (spot.example.shown(True),)
    return Fact(kind, 1 - side, points, text, side, pair.squares(spot.squares), example)


def _threats(pair: Pair, replies: Sequence[Sequence[Laid]], side: int) -> Iterator[Fact]:
    """The replies that do the most harm, beside what the same racks do after the other move."""
    gains: dict[Laid, list[int]] = defaultdict(list)
    for own, other in zip(replies[side], replies[1 - side], strict=True):
        gains[own].append(own.play.score - other.play.score)
    harmful = [
        reply
        for reply, each in gains.items()
        if len(each) >= _FEWEST_SIGHTINGS and sum(each) >= _LEAST_DAMAGE * len(each)
    ]
    harmful.sort(key=lambda x: -sum(gains[x]))
    if chosen := sorted(harmful[:_THREATS_NAMED], key=lambda x: -len(gains[x])):
        shown = [x.shown(True, len(gains[x]) / len(replies[side])) for x in chosen]
        named = listed(f"{x.display} for {x.score} ({percent(x.chance or 0)})" for x in shown)
        lead = "reply" if len(shown) == 1 else "replies"
        verb = "is" if len(shown) == 1 else "are"
        text = f"The likeliest damaging {lead} to {pair.names[side]} {verb} {named}."
        squares = pair.squares({x for each in chosen for x in each.squares})
        yield Fact("threats", 1 - side, 0, text, side, squares, tuple(shown))
