"""The figures in plain words, which claim no more than they show."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kibitz.scrabble.reviews.bag.crowd import SIZE, Standing
from kibitz.scrabble.reviews.bag.deals import Status
from kibitz.scrabble.reviews.bag.redraws import FLOOD
from kibitz.scrabble.reviews.bag.results import CheckedGame, Measure, Verdict

FEWEST_GAMES = 5
_UNUSUAL, _UNLUCKY = 0.01, 0.1
_MEASURES = {
    "points": (
        "Racks as a whole",
        "The points that a rack was worth, on average: its best move, and what that would keep.",
    ),
    "blanks": ("Blanks", "Those that you drew, beside players who drew as many tiles."),
    "esses": ("S's", "Those that you drew, beside players who drew as many tiles."),
    "bingos": (
        "Bingo racks",
        "Racks that spelled a seven-letter word in the list {lists}, with or without room for it.",
    ),
    "floods": ("Vowel floods", f"Racks with {FLOOD} vowels or more."),
    "poor_run": (
        "The longest run of poor draws",
        "A draw is poor if it is in the worse half of those that you might have had.",
    ),
    "losing_run": (
        "The longest run of losses",
        "Beside players with as many losses, in any order. It says nothing about the bag.",
    ),
}
HEADLINES: dict[Verdict, str] = {
    "ordinary": "These draws look like those of a fair bag.",
    "unlucky": "You were unlucky, but no more than a fair bag often makes someone.",
    "unusual": "These draws were worse than a fair bag is likely to give.",
    "too few": "These games are too few to judge a bag by.",
    "no racks": "These games do not record your racks, so your draws cannot be judged.",
    "failed": "A deal does not match its record.",
}
STATUSES: dict[Status, str] = {
    "verified": "Verified against your receipts.",
    "consistent": "Its record is sound, and matches the game.",
    "failed": "FAILED: {cause}.",
    "none": "It has no record.",
}


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def measure(name: str, found: Standing, lists: Sequence[str]) -> Measure:
    (title, meaning), digits = _MEASURES[name], int(name == "points")
    worse, up_to = round(100 * found.worse), round(100 * (found.worse + found.same))
    hundred = worse, up_to - worse, 100 - up_to
    actual, low, high = (f"{x:,.{digits}f}" for x in (found.actual, found.low, found.high))
    usual = f"{low} to {high}" if low != high else low
    figures = (
        f"You had {actual}. Honest players average {found.expected:,.1f}, and 95 in 100 have "
        f"{usual}."
    )
    fewer = "fewer than 1" if found.worse and not worse else worse or "none"
    same = f", and {hundred[1]} the same" if hundred[1] else ""
    sentence = f"Of 100 honest players, {fewer} would have fared worse{same}."
    meaning = meaning.format(lists=" or ".join(lists))
    return Measure(name, title, meaning, *found, hundred, figures, sentence)


def verdict(p_value: float | None, games: Sequence[CheckedGame]) -> Verdict:
    if any(x.status == "failed" for x in games):
        return "failed"
    if p_value is None:
        return "no racks"
    if sum(bool(x.draws) for x in games) < FEWEST_GAMES:
        return "too few"
    return "unusual" if p_value < _UNUSUAL else "unlucky" if p_value < _UNLUCKY else "ordinary"


def summary(p_value: float, measures: Sequence[Measure], games: Sequence[CheckedGame]) -> list[str]:
    """`measures` are those of the bag."""
    draws, count = sum(x.draws for x in games), sum(bool(x.draws) for x in games)
    worst = min(measures, key=lambda x: x.worse + x.same)
    if p_value >= _UNUSUAL:
        share = f"{100 * p_value:.0f} in 100 honest players have"
    else:  # near the crowd's own size, the share is only a bound
        rarity = f"{float(f'{1 / p_value:.1g}'):,.0f}"
        start = "at most about" if p_value <= 2 * len(measures) / SIZE else "about"
        share = f"{start} 1 honest player in {rarity} has"
    found = [
        f"This is from {_counted(draws, 'draw')} in {_counted(count, 'game')}. "
        f"{measures[0].sentence.removesuffix('.')}, going by the racks as a whole.",
        f"Of {len(measures)} measures, one will often look bad by chance. Your worst is "
        f'"{worst.title}", and {share} a measure that is at least as bad.',
    ]
    if count < FEWEST_GAMES:
        found.append(
            f"With under {FEWEST_GAMES} games the figures are rough, and even a rigged bag would "
            "seldom show. A game that was picked for its bad luck will look unlucky, from any bag."
        )
    elif p_value < _UNUSUAL:
        found.append(
            "That is no proof of rigging. Among many players someone is this unlucky, and games "
            "that were picked for their bad luck will look so. See whether new games bear it out."
        )
    else:
        found.append(
            "That does not prove the bag fair: a small bias would need more games to show."
        )
    return found


def deals(games: Sequence[CheckedGame]) -> Iterator[str]:
    counts, whole = Counter(x.status for x in games), _counted(len(games), "deal")
    meanings: dict[Status, str] = {
        "failed": "Failed: {}. The game, its record or the receipts have been changed.",
        "verified": "Verified: {}. The record agrees with the game and with your receipts, so the "
        "host could not choose your tiles. It did see both racks.",
        "consistent": "Sound, but not verified: {}. The record agrees with the game. Only your own "
        "receipts can show that the host did not make it up afterwards.",
        "none": "Without a record: {}. Nothing shows how those tiles were drawn.",
    }
    for status, meaning in meanings.items():
        if counts[status]:
            yield meaning.format(f"{counts[status]:,} of {whole}")


def notes(
    games: Sequence[CheckedGame], names: Sequence[str], estimated: int, repeats: int
) -> Iterator[str]:
    if len(names) > 1:
        yield f"These names are taken to be one person's: {', '.join(names)}."
    if any(x.draws for x in games):
        yield (
            f"Each of {SIZE - 1:,} simulated honest players kept the tiles that you kept, on your "
            "boards, and made each draw again from the bag as it really stood. So your choices "
            "count neither for the bag nor against it. For blanks and S's, each took as many tiles "
            "as you did from the whole set. Runs follow the order of the list of games. Your "
            "opponents' racks are not judged."
        )
        if blind := sum(not x.draws for x in games):
            yield f"No draw is taken from {_counted(blind, 'game')} without a record of your racks."
    if estimated:
        yield (
            f"For {_counted(estimated, 'draw')}, the opponent's rack is not recorded. What it kept "
            "out of the bag is estimated from self-play, so those figures are approximate."
        )
    if repeats:
        yield f"A game counts once, so {_counted(repeats, 'repeat')} went unused."
