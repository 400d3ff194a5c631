"""Many reviews, added up by player. Of each game, only a few numbers and its words are kept."""

import heapq
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from kibitz.core.errors import expect
from kibitz.scrabble.reviews.luck.fortune import Fortune, Tally
from kibitz.scrabble.reviews.results import Review, Side, Turn

_COSTLIEST, _WORDS = 10, 200
_FEWEST_FOR_A_TREND = 6


@dataclass(frozen=True)
class Blunder:
    file: str
    turn: Turn


@dataclass(frozen=True)
class Trend:
    """The change in accuracy from the first game to the last, on a straight line; 95% interval."""

    change: float
    low: float
    high: float


@dataclass(frozen=True)
class PlayerSeason:
    name: str
    games: int
    wins: float  # of those that were finished
    judged: int  # turns
    accuracy: float | None  # the share of those with no mistake
    accuracies: list[float]  # by game
    trend: Trend | None
    win_cost: float  # these two in all
    equity_cost: float
    mistakes: dict[str, int]
    costliest: list[Blunder]
    missed_words: dict[str, int]  # the commonest, and then the longest
    luck: Fortune | None


@dataclass
class _Totals:
    name: str
    games: int = 0
    wins: float = 0
    judged: int = 0
    sound: int = 0
    win_cost: float = 0
    equity_cost: float = 0
    accuracies: list[float] = field(default_factory=list)
    mistakes: Counter[str] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)
    played: set[str] = field(default_factory=set)  # words, which the player so knows
    costliest: list[Blunder] = field(default_factory=list)
    luck: Tally = field(default_factory=Tally)


class Season:
    """Add reviews in the order of play. A player is known by full name, whatever its case;
    `aliases` maps other names and nicknames to the one to use."""

    def __init__(self, aliases: Mapping[str, str] | None = None) -> None:
        self._aliases = {name_key(alias): name for alias, name in (aliases or {}).items()}
        self._aliases = {name_key(x): x for x in self._aliases.values()} | self._aliases
        self._players: dict[str, _Totals] = {}
        self._draws_seen: set[int] = set()
        self.games = 0

    def add(self, review: Review) -> None:
        """A game that is added twice was still dealt once, so its luck counts once."""
        expect("the review", review, Review, "a Review, such as review(GAME)")
        self.games += 1
        mark = hash(
            tuple((x.name, x.score, *(x.luck.excess if x.luck else ())) for x in review.sides)
        )
        is_new = mark not in self._draws_seen
        self._draws_seen.add(mark)
        names = [known_as(self, x.nickname, x.name) for x in review.sides]
        if name_key(names[0]) == name_key(names[1]):
            names[1] += " (second player)"
        for seat, (name, side) in enumerate(zip(names, review.sides, strict=True)):
            totals = self._players.setdefault(name_key(name), _Totals(name))
            if review.finished:
                totals.wins += abs(seat - review.split.result)
            if is_new:
                totals.luck.add(side.luck, review.sides[1 - seat].luck)
            _add(totals, side, [Blunder(review.file, x) for x in review.turns if x.seat == seat])

    def players(self) -> list[PlayerSeason]:
        """Those with the most games first; and of those, the ones whose racks are recorded."""
        found = map(_season, self._players.values())
        return sorted(found, key=lambda x: (-x.games, not x.luck))


def known_as(season: Season, nickname: str, name: str) -> str:
    return season._aliases.get(name_key(name)) or season._aliases.get(name_key(nickname), name)


def name_key(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def _add(totals: _Totals, side: Side, turns: list[Blunder]) -> None:
    """If a side's racks are not recorded, the few turns that can be judged are no fair sample."""
    totals.games += 1
    blunders = [x for x in turns if x.turn.mistake]
    if side.luck and (judged := [x.turn for x in turns if x.turn.method]):
        totals.judged += len(judged)
        totals.win_cost += sum(x.win_cost for x in judged)
        totals.equity_cost += sum(x.equity_cost for x in judged)
        totals.sound += (sound := sum(not x.mistake for x in judged))
        totals.accuracies.append(sound / len(judged))
    totals.mistakes.update(filter(None, (x.turn.mistake for x in blunders)))
    totals.words.update(filter(None, (x.turn.missed_word for x in blunders)))
    totals.played.update(word for x in turns for word in x.turn.words)
    totals.costliest = heapq.nlargest(
        _COSTLIEST, totals.costliest + blunders, key=lambda x: (x.turn.win_cost, x.turn.equity_cost)
    )


def _season(totals: _Totals) -> PlayerSeason:
    unknown = (x for x in totals.words.items() if x[0] not in totals.played)
    words = heapq.nlargest(_WORDS, unknown, key=lambda x: (x[1], len(x[0])))
    return PlayerSeason(
        totals.name,
        totals.games,
        totals.wins,
        totals.judged,
        totals.sound / totals.judged if totals.judged else None,
        list(totals.accuracies),
        _trend(totals.accuracies),
        totals.win_cost,
        totals.equity_cost,
        dict(totals.mistakes.most_common()),
        totals.costliest,
        dict(words),
        totals.luck.fortune(),
    )


def _trend(accuracies: list[float]) -> Trend | None:
    from scipy.special import stdtrit

    if len(accuracies) < _FEWEST_FOR_A_TREND:
        return None
    when, values = np.linspace(-0.5, 0.5, len(accuracies)), np.array(accuracies)
    change, freedom = float(when @ values / (when @ when)), len(values) - 2
    scatter = ((values - values.mean() - change * when) ** 2).sum() / freedom
    margin = float(stdtrit(freedom, 0.975) * (scatter / (when @ when)) ** 0.5)
    return Trend(change, change - margin, change + margin)
