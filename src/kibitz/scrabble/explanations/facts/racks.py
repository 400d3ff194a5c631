"""What each move scores and keeps."""

from collections.abc import Iterator

import numpy as np

from kibitz.scrabble.explanations.pair import Pair, is_bingo
from kibitz.scrabble.explanations.results import Fact
from kibitz.scrabble.explanations.sample import Sample, gap_in
from kibitz.scrabble.explanations.wording import percent, points, sentence
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.solve import leave_worth

_LEAST_POINTS, _LONG_LEAVE = 2, 3
_TELLING_TILE = 4.5  # points that one tile adds to a leave, or takes from it
_CLUNKER = 8  # a tile's face value
_OFTEN, _MOSTLY = 0.2, 0.5  # telling chances of keeping a clunker, and of keeping any other tile


def score_facts(pair: Pair) -> Iterator[Fact]:
    side = int(pair.moves[1].score > pair.moves[0].score)
    high, low = pair.moves[side], pair.moves[1 - side]
    name, other = pair.names[side], pair.names[1 - side]
    if not (gap := high.score - low.score):
        return
    text = f"scores {points(gap, 'more')} than {other}, {high.score} to {low.score}"
    if low.kind != "play":
        text = f"scores {high.score}, and {other} scores nothing"
    squares = pair.squares(pair.laid[side].squares)
    if is_bingo(pair.laid[side].play) and not is_bingo(pair.laid[1 - side].play):
        text = f"{name} is a bingo for {high.score}, {points(gap)} more than {other}"
        yield Fact("bingo", side, gap, sentence(text), side, squares)
    else:
        yield Fact("score", side, gap, sentence(f"{name} {text}"), side, squares)


def leave_facts(sample: Sample) -> Iterator[Fact]:
    """The table's value of a leave is stated only as far as the rollouts bear it out."""
    pair, values = sample.pair, sample.leave_values
    side = int(values[1] > values[0])
    usual, here = values[side] - values[1 - side], gap_in(sample.follow_ups + values)
    is_borne_out = here.side == side and here.is_clear(_LEAST_POINTS)
    if usual >= _LEAST_POINTS and is_borne_out and RACK_SIZE not in map(len, pair.leaves):
        is_less = abs(here.mean) < usual / 2
        yield leave_fact(pair, side, abs(here.mean) if is_less else usual, is_less)
    for side in 0, 1:
        yield from _stuck(sample, side)


def leave_fact(pair: Pair, side: int, size: float, is_unusual: bool = False) -> Fact:
    good, bad = (pair.spelled(pair.leaves[x]) for x in (side, 1 - side))
    name, other = pair.names[side], pair.names[1 - side]
    kept = f"keeps {good}" if good else "draws a fresh rack"
    rival = f"the {bad} left by {other}" if bad else f"the fresh rack after {other}"
    more = "more here" if is_unusual else "more"
    text = f"{name} {kept}, worth about {points(size)} {more} than {rival}"
    why = _why(pair, side)
    return Fact("leave", side, size, sentence(f"{text}: {why}" if why else text), side)


def _why(pair: Pair, side: int) -> str:
    """What most sets the better leave apart."""
    worth = leave_worth(pair.problem.engine)
    good, bad = pair.leaves[side], pair.leaves[1 - side]
    found = [(_TELLING_TILE, "")]
    if (fault := _imbalance(pair, bad)) and fault != _imbalance(pair, good):
        found.append((-worth(bad), f"{pair.spelled(bad)} {fault}"))
    for tile in set(without(good, bad)):
        if not tile or worth(bytes([tile])) >= _TELLING_TILE:
            gain = worth(good) - worth(without(good, bytes([tile])))
            found.append(
                (gain, f"it saves {'a second' if tile in bad else 'the'} {pair.tile_name(tile)}")
            )
    for tile in set(without(bad, good)):
        name, loss = pair.tile_name(tile), worth(without(bad, bytes([tile]))) - worth(bad)
        if bad.count(tile) > 1:
            found.append((loss, f"it sheds a duplicate {name}"))
        elif worth(bytes([tile])) < 0 and tile not in good:
            found.append((loss, f"it unloads the {name}"))
    return max(found)[1]


def _imbalance(pair: Pair, leave: bytes) -> str:
    if len(leave) >= _LONG_LEAVE and all(x in pair.vowels for x in leave):
        return "is all vowels"
    if len(leave) >= _LONG_LEAVE and all(x in pair.consonants for x in leave):
        return "has no vowel"
    return ""


def _stuck(sample: Sample, side: int) -> Iterator[Fact]:
    """An awkward tile that only this move keeps, and that the next turn does not get rid of."""
    pair, worth = sample.pair, leave_worth(sample.pair.problem.engine)
    own, face_values = pair.leaves[side], pair.problem.rules.tiles.points
    only = set(own) - set(pair.leaves[1 - side])
    tile = min(only, key=lambda x: worth(bytes([x])), default=None)
    if tile is None or worth(bytes([tile])) > -_TELLING_TILE:
        return
    held = np.where(sample.moved, sample.kept[..., tile] > 0, np.arange(2) == side)
    gap = gap_in(held)
    if gap.side == side and gap.is_clear(_OFTEN if face_values[tile] >= _CLUNKER else _MOSTLY):
        name, often = pair.tile_name(tile), percent(held[:, side].mean())
        text = f"{pair.names[side]} keeps the {name}, and {often} of the time"
        size = 0.0
        if not any(sample.leave_values) and face_values[tile] >= _CLUNKER:
            later = gap_in(sample.rests + sample.follow_ups)
            size = abs(later.mean) if later.side != side and later.is_clear(_LEAST_POINTS) else 0
        text = sentence(f"{text} you do not get rid of it next turn")
        yield Fact("stuck", 1 - side, size, text, side)
