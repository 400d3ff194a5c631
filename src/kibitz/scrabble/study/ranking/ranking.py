"""Rank the alphagrams of one length."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from kibitz.core.errors import InputError, whole_number
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import checked_seed
from kibitz.scrabble.engine.engine import Engine, engine_or_usual
from kibitz.scrabble.engine.self_play import MOST_GAMES
from kibitz.scrabble.study.ranking.probability import ways_to_draw
from kibitz.words.alphabet import codec
from kibitz.words.lexicon import words_of

Measure = Literal["probability", "playability"]
ENOUGH_PLAYS = 20  # for a playability to rest mostly on the alphagram's own plays
_USUAL_GAMES = {2: 5000, 3: 10_000, 4: 20_000}  # by length
_GAMES_FOR_LONG_WORDS = 30_000
_PER_GAMES = 1000  # of one player, which a playability is the points for


@dataclass(frozen=True)
class RankedAlphagram:
    """`value` is the ways to draw it, or the points that it earns a player in 1,000 games."""

    alphagram: str
    words: tuple[str, ...]
    value: float
    plays: int | None = None  # in self-play
    measured: bool = True  # or else it was played too seldom, and its value is an estimate


@dataclass(frozen=True)
class Ranking:
    ranked: tuple[RankedAlphagram, ...]
    games: int  # of self-play
    notes: tuple[str, ...]


def rank_words(
    length: int,
    engine: Engine | None = None,
    *,
    by: Measure = "probability",
    top: int | None = None,
    games: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
) -> Ranking:
    """The alphagrams of the engine's words of a length, best first.

    Playability takes `games` of self-play, once: the result is cached. A seed gives the same
    ranking on any number of threads.
    """
    ranker = Ranker(engine_or_usual(engine), length, by, top)
    return Task(thread_count(threads), progress).run(lambda task: ranker.rank(games, seed, task))


class Ranker:
    def __init__(self, engine: Engine, length: int, by: Measure, top: int | None) -> None:
        if by not in ("probability", "playability"):
            raise InputError(f"words are ranked by 'probability' or 'playability', not {by!r}")
        self._engine, self._by = engine, by
        self._length = whole_number("length", length, 2, engine.lexicon.max_length)
        self._top = None if top is None else whole_number("top", top, 1)
        self._words = defaultdict[bytes, list[bytes]](list)
        for word in words_of(engine.lexicon, length):
            self._words[bytes(sorted(word))].append(word)
        self._alphagrams = sorted(self._words)
        self._ways = [ways_to_draw(x, engine.rules.tiles) for x in self._alphagrams]

    def rank(self, games: int | None, seed: int, task: Task) -> Ranking:
        """If the task is stopped, the ranking is from the games so far."""
        if not self._words:
            note = f"{self._engine.lexicon.name} has no words of {self._length} letters."
            return Ranking((), 0, (note,))
        if self._by == "probability":
            if games is not None:
                raise InputError("probability takes no games; they are for playability")
            return Ranking(self._best(list(self._ways), None), 0, ())
        if games is None:
            games = _USUAL_GAMES.get(self._length, _GAMES_FOR_LONG_WORDS)
        games = whole_number("games", games, 1, MOST_GAMES)
        return self._by_playability(games, checked_seed(seed), task)

    def _by_playability(self, games: int, seed: int, task: Task) -> Ranking:
        import numpy as np

        from kibitz.scrabble.study.ranking.playability import earnings
        from kibitz.scrabble.study.ranking.shrinkage import expected_points

        letters = np.frombuffer(b"".join(self._alphagrams), np.uint8).reshape(-1, self._length)
        earned = earnings(self._engine, letters, games, seed, task)
        words = np.array([len(self._words[x]) for x in self._alphagrams])
        points = expected_points(earned, letters, np.array(self._ways, float), words)
        values = points * _PER_GAMES / (2 * earned.games)
        ranked, notes = self._best(values.tolist(), earned.plays.astype(int).tolist()), []
        if earned.games < games:
            notes.append(f"It was stopped after {earned.games:,} of {games:,} games.")
        if not points.any():
            notes.append(
                f"No word of {self._length} letters earned anything in {earned.games:,} games, "
                "so these are in the order of probability."
            )
        elif rare := sum(not x.measured for x in ranked):
            notes.append(
                f"Too rare to measure: {rare:,} of these {len(ranked):,} had under {ENOUGH_PLAYS} "
                f"plays in {earned.games:,} games, so their values are mostly estimates from words "
                "with similar letters. More games measure more of them."
            )
        return Ranking(ranked, earned.games, (*notes, *self._engine.notes))

    def _best(self, values: list[float], plays: list[int] | None) -> tuple[RankedAlphagram, ...]:
        """Ties are in the order of probability, and then of the alphabet."""
        spell = codec(self._engine.lexicon.alphabet)
        order = sorted(range(len(values)), key=lambda x: (-values[x], -self._ways[x]))
        return tuple(
            RankedAlphagram(
                spell.exact(self._alphagrams[x]),
                tuple(map(spell.plain, sorted(self._words[self._alphagrams[x]]))),
                values[x],
                plays[x] if plays else None,
                not plays or plays[x] >= ENOUGH_PLAYS,
            )
            for x in order[: self._top]
        )
