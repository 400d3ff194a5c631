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

_LEAST_POINTS, _LEAST_CHANCE = 1.5, 0.035
_THREATS_NAMED, _FEWEST_SIGHTINGS, _RAREST, _LEAST_DAMAGE = 3, 9, 0.008, 10


def reply_facts(sample: Sample) -> Iterator[Fact]:
    pair, gap, replies = sample.pair, gap_in(sample.reply_scores), sample.replies
    bingos = np.array([[is_bingo(x.play) for x in each] for each in replies]).T
    if is_clear := gap.is_clear(_LEAST_POINTS):
        side, size, means = gap.side, abs(gap.mean), sample.reply_scores.mean(axis=0)
        spots = list(_spot_facts(pair, spot_after(pair, replies, side, size), side, size))
        yield from spots
        text = f"The opponent's reply averages {pair.contrast(side, means, '{:.1f}'.format)}."
        yield Fact("reply", 1 - side, size, text, side)
        named = [[x.move for x in fact.plays] for fact in spots]
        threats = _threats(pair, replies, side, means[side], size)
        yield from (fact for fact in threats if [x.move for x in fact.plays] not in named)
    if (chance := gap_in(bingos)).is_clear(_LEAST_CHANCE):
        side, size = chance.side, abs(chance.mean) * pair.problem.rules.bingo_bonus
        if is_clear and gap.side == side:
            size = abs(gap.mean)
        elif (spot := spot_after(pair, replies, side, size)) and spot.place.is_lane:
            yield from _spot_facts(pair, spot, side, size)
        text = f"The opponent replies with a bingo {pair.how_often(side, bingos)}."
        yield Fact("their bingo", 1 - side, size, text, side)


def _spot_facts(pair: Pair, spot: Spot | None, side: int, points: float) -> Iterator[Fact]:
    """A spot that is on both boards explains nothing."""
    if not spot or spot.cause == "common":
        return
    loose, tight, name = pair.names[side], pair.names[1 - side], spot.place.name
    kind: Kind
    if spot.cause == "opened":
        kind, text = "opens", f"{loose} opens {name}:"
    else:
        verb = "blocks" if spot.other_chance < spot.chance / 3 else "hinders"
        kind, text = "blocks", f"{tight} {verb} {name}: after {loose}"
    example = spot.example.shown(True)
    text += f" the opponent {spot.verb}s there {spot.use(tight)}"
    text = sentence(f"{text}, as with {example.display} for {example.score}")
    yield Fact(kind, 1 - side, points, text, side, pair.squares(spot.squares), (example,))


def _threats(
    pair: Pair, replies: Sequence[Sequence[Laid]], side: int, usual: float, points: float
) -> Iterator[Fact]:
    """The replies that do the most harm, beside what the same racks do after the other move."""
    gains: dict[Laid, list[int]] = defaultdict(list)
    for own, other in zip(replies[side], replies[1 - side], strict=True):
        if own.play.score >= usual:
            gains[own].append(own.play.score - other.play.score)
    fewest = max(_FEWEST_SIGHTINGS, _RAREST * len(replies[side]))
    harmful = [x for x, y in gains.items() if len(y) >= fewest and sum(y) >= _LEAST_DAMAGE * len(y)]
    harmful.sort(key=lambda x: -sum(gains[x]))
    if chosen := sorted(harmful[:_THREATS_NAMED], key=lambda x: -len(gains[x])):
        shown = [x.shown(True, len(gains[x]) / len(replies[side])) for x in chosen]
        named = listed(f"{x.display} for {x.score} ({percent(x.chance or 0)})" for x in shown)
        noun, verb = ("reply", "is") if len(shown) == 1 else ("replies", "are")
        text = f"The likeliest damaging {noun} to {pair.names[side]} {verb} {named}."
        squares = pair.squares({x for each in chosen for x in each.squares})
        yield Fact("threats", 1 - side, points, text, side, squares, tuple(shown))
