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
from kibitz.scrabble.rules.layout import PREMIUMS

_Key = TypeVar("_Key", bound=Hashable)
_Line = tuple[bool, int]  # whether it is a row, and which
_Gains = list[tuple[Laid, int]]  # plays, each with how much more it scored than on the other board
_LINES_TRIED, _HOOKS_NAMED = 3, 3
_MOSTLY, _OFTEN = 0.6, 0.4  # shares of a spot's points
_LEAST_CHANCE, _LEAST_POINTS = 0.03, 1.2
_TIMES = {2: "double", 3: "triple", 4: "quadruple"}


class Spot(NamedTuple):
    cause: Cause
    name: str  # such as "the triple word at O8"
    squares: list[int]
    points: float  # that it adds, on average over all deals
    plays: list[Laid]  # that were made there
    chance: float
    other_chance: float  # after the other move

    def use(self, other: str) -> str:
        mean = sum(x.play.score for x in self.plays) / len(self.plays)
        use = f"{percent(self.chance)} of the time, for {mean:.0f} on average"
        is_rare = self.other_chance < 0.01
        return use if is_rare else f"{use} ({percent(self.other_chance)} after {other})"

    @property
    def is_lane(self) -> bool:
        return sum(is_bingo(x.play) for x in self.plays) > len(self.plays) / 2

    @property
    def example(self) -> Laid:
        """The commonest of the plays that score at least the median."""
        median = np.median([x.play.score for x in self.plays])
        good = [x for x in self.plays if x.play.score >= median]
        [(play, _)] = Counter(x.play for x in good).most_common(1)
        return next(x for x in good if x.play == play)


def spot_after(pair: Pair, plays: Sequence[Sequence[Laid]], side: int) -> Spot | None:
    """`plays` are by move and deal. The spot is a square in a row or a column."""
    lines: dict[_Line, _Gains] = defaultdict(list)
    for own, other in zip(plays[side], plays[1 - side], strict=True):
        if (gain := own.play.score - other.play.score) and own.play.is_placement:
            lines[_line_of(own.play)].append((own, gain))
    ranked = sorted(lines.values(), key=lambda gains: -sum(x for _, x in gains))
    found = (_spot_in(pair, plays, side, x) for x in ranked[:_LINES_TRIED])
    return max(filter(None, found), key=lambda x: x.points, default=None)


def _spot_in(pair: Pair, plays: Sequence[Sequence[Laid]], side: int, all_: _Gains) -> Spot | None:
    causes: dict[Cause, _Gains] = defaultdict(list)
    for laid, gain in all_:
        if gain > 0:
            causes[pair.cause(laid, side)].append((laid, gain))
    if not causes:
        return None
    cause, gains = max(causes.items(), key=lambda item: sum(x for _, x in item[1]))
    line, covered = _line_of(gains[0][0].play), _shares(gains, lambda x: x.squares)
    key, name = _named(pair, gains, covered, line)

    def is_there(laid: Laid) -> bool:
        return laid.play.is_placement and _line_of(laid.play) == line and key in laid.squares

    there = np.array([list(map(is_there, x)) for x in (plays[side], plays[1 - side])]).T
    points = sum(gain for laid, gain in all_ if key in laid.squares) / len(there)
    if (gap := gap_in(there)).side or not gap.is_clear(_LEAST_CHANCE) or points < _LEAST_POINTS:
        return None
    squares = [x for x, share in covered.items() if share >= _OFTEN or x == key]
    made = [x for x, is_in in zip(plays[side], there[:, 0], strict=True) if is_in]
    return Spot(cause, name, squares, points, made, *there.mean(axis=0).tolist())


def _named(pair: Pair, gains: _Gains, covered: dict[int, float], line: _Line) -> tuple[int, str]:
    """The square that marks a spot, and what a player would call it."""
    kinds = "".join(pair.problem.rules.layout.squares)
    where = f"row {line[1] + 1}" if line[0] else f"column {chr(ord('A') + line[1])}"
    is_lane = _shares(gains, lambda x: [is_bingo(x.play)]).get(True, 0) >= _MOSTLY
    premiums = [x for x, share in covered.items() if share >= _MOSTLY and kinds[x] != "."]
    premium = max(premiums, key=lambda x: PREMIUMS[kinds[x]][::-1], default=None)
    if premium is not None and is_lane and PREMIUMS[kinds[premium]][1] < 3:
        premium = None  # a bingo lane is not known by the small premiums that it crosses
    target = f"the bingo lane in {where}" if is_lane else where
    if premium is not None:
        letter, word = PREMIUMS[kinds[premium]]
        kind = f"{_TIMES[word]} word" if word > 1 else f"{_TIMES[letter]} letter"
        target = f"the {kind} at {pair.square_name(premium)}"
    if (hook := _main(gains, _hooks)) is not None:
        words = _shares(gains, lambda x: [_hooked(x, hook)] if hook in _hooks(x) else [])
        named = [x for x, share in words.items() if share >= 0.05][:_HOOKS_NAMED]
        made = listed(named or list(words)[:1], "or")
        if premium == hook:
            return hook, f"the hook on {target} ({made})"
        name = f"the hook at {pair.square_name(hook)} ({made})"
        if premium is not None:
            return premium, f"{target}, by {name}"
        return hook, f"{name} for bingos in {where}" if is_lane else name
    if through := _main(gains, _through):
        letters = next(x for x, _ in gains if through in _through(x)).spelled(list(through))
        is_one = len(through) == 1
        way = f"through the {letters.upper()}" if is_one else f"by extending {letters}"
        target = f"{target}, {way}"
    return next(iter(covered)) if premium is None else premium, target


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
