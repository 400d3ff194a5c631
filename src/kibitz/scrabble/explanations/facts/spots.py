"""Find the place on the board where one move's rollouts score and the other's do not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from kibitz.scrabble.explanations.geometry import Cause, Laid
from kibitz.scrabble.explanations.pair import Pair, is_bingo
from kibitz.scrabble.explanations.sample import gap_in
from kibitz.scrabble.explanations.wording import listed, percent
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.position.referee import tiles_in_use
from kibitz.scrabble.rules.layout import PREMIUMS

_Key = TypeVar("_Key", bound=Hashable)
_Line = tuple[bool, int]  # whether it is a row, and which
_Gains = list[tuple[Laid, int]]  # plays, each with how much more it scored than on the other board
_LINES_TRIED, _HOOKS_NAMED = 3, 3
_MOSTLY, _OFTEN, _RARE = 0.6, 0.4, 0.05  # shares of a spot's points
_LEAST_CHANCE, _LEAST_POINTS, _MUCH = 0.02, 1.2, 0.3
_TIMES = {2: "double", 3: "triple", 4: "quadruple"}


class Place(NamedTuple):
    """A square in a row or a column. In a bingo lane, only bingos count."""

    name: str  # such as "the triple word at O8"
    line: _Line
    square: int
    hook: int | None
    is_lane: bool

    def holds(self, laid: Laid) -> bool:
        if not laid.play.is_placement or _line_of(laid.play) != self.line:
            return False
        return self.square in laid.squares and (is_bingo(laid.play) or not self.is_lane)


class Spot(NamedTuple):
    place: Place
    cause: Cause
    squares: list[int]
    points: float  # that it adds, on average over all deals
    plays: list[Laid]  # that were made there
    chance: float
    other_chance: float  # after the other move

    @property
    def verb(self) -> str:
        return "bingo" if self.place.is_lane else "play"

    def use(self, other: str) -> str:
        mean = sum(x.play.score for x in self.plays) / len(self.plays)
        rival = "" if self.other_chance < 0.01 else f" ({percent(self.other_chance)} after {other})"
        return f"{percent(self.chance)} of the time{rival}, for {mean:.0f} on average"

    @property
    def example(self) -> Laid:
        """The commonest of the plays that score at least the median."""
        median = np.median([x.play.score for x in self.plays])
        good = [x for x in self.plays if x.play.score >= median]
        [(play, _)] = Counter(x.play for x in good).most_common(1)
        return next(x for x in good if x.play == play)

    def needs(self, tile: int) -> bool:
        """Whether this tile of the rack is the one that mostly goes on the hook or the square."""
        keys = {self.place.hook, None if self.place.is_lane else self.place.square}
        placed = (bytes([x.after[y] for y in x.squares if y in keys]) for x in self.plays)
        return sum(tile in tiles_in_use(x) for x in placed) >= _MOSTLY * len(self.plays)


def spot_after(pair: Pair, plays: Sequence[Sequence[Laid]], side: int, part: float) -> Spot | None:
    """`plays` are by move and deal. A spot must account for much of a `part`, in points."""
    lines: dict[_Line, _Gains] = defaultdict(list)
    for own, other in zip(plays[side], plays[1 - side], strict=True):
        if (gain := own.play.score - other.play.score) and own.play.is_placement:
            lines[_line_of(own.play)].append((own, gain))
    ranked = sorted(lines.values(), key=lambda gains: -sum(x for _, x in gains))
    found = (_spot_in(pair, plays, side, x) for x in ranked[:_LINES_TRIED])
    large = (x for x in found if x and x.points >= max(_LEAST_POINTS, _MUCH * part))
    return max(large, key=lambda x: x.points, default=None)


def _spot_in(pair: Pair, plays: Sequence[Sequence[Laid]], side: int, all_: _Gains) -> Spot | None:
    causes: dict[Cause, _Gains] = defaultdict(list)
    for laid, gain in all_:
        if gain > 0:
            causes[pair.cause(laid, side)].append((laid, gain))
    if not causes:
        return None
    cause, gains = max(causes.items(), key=lambda item: sum(x for _, x in item[1]))
    line, covered = _line_of(gains[0][0].play), _shares(gains, lambda x: x.squares)
    place = _place(pair, gains, covered, line)
    there = np.array([list(map(place.holds, x)) for x in (plays[side], plays[1 - side])]).T
    points = sum(gain for laid, gain in all_ if place.holds(laid)) / len(there)
    if (gap := gap_in(there)).side or not gap.is_clear(_LEAST_CHANCE):
        return None
    squares = [x for x, share in covered.items() if share >= _OFTEN or x == place.square]
    made = [x for x, is_in in zip(plays[side], there[:, 0], strict=True) if is_in]
    return Spot(place, cause, squares, points, made, *there.mean(axis=0).tolist())


def _place(pair: Pair, gains: _Gains, covered: dict[int, float], line: _Line) -> Place:
    """As a player would call it."""
    premiums = [PREMIUMS[x] for x in "".join(pair.problem.rules.layout.squares)]
    usual = [x for x, share in covered.items() if share >= _MOSTLY and premiums[x] != (1, 1)]
    premium = max(usual, key=lambda x: premiums[x][::-1], default=None)
    is_lane = _shares(gains, lambda x: [is_bingo(x.play)]).get(True, 0) >= _MOSTLY
    is_lane = is_lane and (premium is None or premiums[premium][1] < 3)
    hook, through = _main(gains, _hooks), _main(gains, _through)
    square = next(iter(covered)) if hook is None else hook
    name = f"row {line[1] + 1}" if line[0] else f"column {chr(ord('A') + line[1])}"
    if is_lane:
        name = f"the bingo lane in {name}"
    elif premium is not None:
        square, (letter, word) = premium, premiums[premium]
        kind = f"{_TIMES[word]} word" if word > 1 else f"{_TIMES[letter]} letter"
        name = f"the {kind} at {pair.square_name(premium)}"
        if word > 1 and len(twins := sorted(x for x in usual if premiums[x][1] == word)) == 2:
            first, last = map(pair.square_name, twins)
            name = f"the {_TIMES[word]}-{_TIMES[word]} from {first} to {last}"
    if hook is not None:
        words = _shares(gains, lambda x: [_hooked(x, hook)] if hook in _hooks(x) else [])
        named = [x for x, share in words.items() if share >= _RARE][:_HOOKS_NAMED]
        made = listed(named or list(words)[:1], "or")
        own = f"the hook at {pair.square_name(hook)} ({made})"
        if is_lane or square != hook:
            name = f"{name}, from {own}"
        else:
            name = own if premium is None else f"the hook on {name} ({made})"
    elif through:
        letters = next(x for x, _ in gains if through in _through(x)).spelled(list(through))
        name += f", through the {letters}" if len(through) == 1 else f", by extending {letters}"
    return Place(name, line, square, hook, is_lane)


def _line_of(play: Play) -> _Line:
    row, column, across = play.start
    return across, row if across else column


def _shares(gains: _Gains, keys: Callable[[Laid], Iterable[_Key]]) -> dict[_Key, float]:
    """Of the points, the largest first."""
    totals, whole = Counter[_Key](), sum(gain for _, gain in gains)
    for laid, gain in gains:
        for key in keys(laid):
            totals[key] += gain
    return {key: total / whole for key, total in totals.most_common()}


def _main(gains: _Gains, keys: Callable[[Laid], Iterable[_Key]]) -> _Key | None:
    return next((x for x, share in _shares(gains, keys).items() if share >= _MOSTLY), None)


def _hooks(laid: Laid) -> list[int]:
    """Where it adds a letter to either end of a word."""
    return [x for x, word in laid.cross_words.items() if len(word) > 2 and x in (word[0], word[-1])]


def _hooked(laid: Laid, square: int) -> str:
    return laid.spelled(laid.cross_words[square]).upper()


def _through(laid: Laid) -> list[tuple[int, ...]]:
    """The tiles that it plays through, if they lie together."""
    old = tuple(x for x in laid.word if laid.board[x])
    return [old] if old and old[-1] - old[0] == laid.word.step * (len(old) - 1) else []
