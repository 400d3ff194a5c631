"""Reviews as sentences and tables of text, for the terminal and for reports."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kibitz.scrabble.reviews.judging.findings import WIN_LINE
from kibitz.scrabble.reviews.luck.fortune import Amount
from kibitz.scrabble.reviews.luck.story import luck_text, story_of
from kibitz.scrabble.reviews.results import NO_RACK, Interval, Option, Review, Turn
from kibitz.scrabble.reviews.season import PlayerSeason
from kibitz.scrabble.simulation.named import risk_sentence

Table = tuple[Sequence[str], list[Sequence[str]]]


def move_name(made: Turn | Option) -> str:
    return "pass" if made.move == "-" else made.display or made.move


def title(review: Review) -> str:
    first, second = review.sides
    score = f"{first.name} {first.score}, {second.name} {second.score}"
    ending = review.forfeit if review.finished else "unfinished"
    return f"{score} ({ending})" if ending else score


def turns_table(review: Review) -> Table:
    rows: list[Sequence[str]] = [
        (
            str(x.turn),
            review.sides[x.seat].nickname,
            f"{x.rack}*" if x.rack_deduced else x.rack,
            move_name(x),
            str(x.score),
            f"{x.win:.0%}",
            luck_text(x.luck),
            *_finding(x),
        )
        for x in review.turns
    ]
    made = "", "Player", "Rack", "Move", "Score", "Win", "Luck"
    return (*made, "Best", "Cost", "Points", ""), rows


def _finding(turn: Turn) -> tuple[str, str, str, str]:
    if turn.verdict not in ("mistake", "unsure"):
        return "", "", "", label(turn)
    best = turn.best[0] if turn.best else None
    name = " ".join(filter(None, [move_name(best), str(best.score or "")])) if best else ""
    points = _points_cost(turn) or ""
    # To keep the table narrow, points have their interval only where they decide the verdict.
    return (
        name,
        _win_cost(turn),
        points if turn.win_cost < WIN_LINE else points.partition(" ")[0],
        label(turn),
    )


def _win_cost(turn: Turn) -> str:
    return f"{turn.win_cost:.1%}{_between(turn.win_cost_interval, 100, '.1f')}"


def _points_cost(turn: Turn) -> str | None:
    """The solvers do not always find it, or bound it."""
    if turn.method == "preendgame" and not turn.equity_cost:
        return None
    if turn.method == "endgame" and not turn.equity_cost_interval:
        return f"~{turn.equity_cost:.0f}"
    return f"{turn.equity_cost:.0f}{_between(turn.equity_cost_interval, 1, '.0f')}"


def _between(interval: Interval | None, scale: int, form: str) -> str:
    low, high = (f"{scale * x:{form}}" for x in interval or (0, 0))
    return "" if low == high else f" ({low}-{high})"


def label(turn: Turn) -> str:
    """Its verdict, in a few words."""
    verdict = turn.mistake or turn.verdict or f"not judged: {turn.not_judged}"
    if not turn.phonies:
        return verdict
    words = ", ".join(turn.phonies)
    return f"{verdict}: {words}" if verdict == "phony played" else f"{verdict}; phony: {words}"


def cost_text(turn: Turn) -> str:
    points = _points_cost(turn)
    return f"{_win_cost(turn)} of a win" + (f" and {points} points" if points else "")


def verdict_sentences(turn: Turn) -> str:
    text, cost = label(turn), cost_text(turn)
    if turn.verdict == "mistake":
        text += f". It cost {cost}"
    elif turn.verdict == "unsure" and turn.method == "endgame":
        text += f". It seems to cost {cost}, but the search ended before a proof"
    elif turn.verdict == "unsure":
        text += f". It cost {cost}, which is too near the line to call"
    return " ".join([f"{text[0].upper()}{text[1:]}.", *why_sentences(turn)])


def why_sentences(turn: Turn) -> list[str]:
    return [*filter(None, [turn.reason]), *_phony_sentences(turn)]


def _phony_sentences(turn: Turn) -> list[str]:
    stands, off = turn.win_if_it_stands, turn.win_if_challenged
    if stands is None or off is None or not turn.best or f"{stands:.0%}" == f"{off:.0%}":
        return []
    return [
        f"{move_name(turn)} wins {stands:.0%} if it stands, and {off:.0%} if it is challenged off.",
        risk_sentence(stands, off, turn.best[0].win, move_name(turn.best[0])),
    ]


def footnotes(review: Review) -> list[str]:
    """To the table of turns."""
    lines = ["* This rack is deduced."] if any(x.rack_deduced for x in review.turns) else []
    whys = ((x.turn, why_sentences(x)) for x in review.turns)
    return lines + [f"Turn {turn}: {' '.join(text)}" for turn, text in whys if text]


def judging_notes(turns: Sequence[Turn], is_static: bool) -> list[str]:
    if not turns:
        return ["The game has no moves to review."]
    notes, lacking = [], [x.seat for x in turns if x.not_judged == NO_RACK]
    if min(lacking.count(0), lacking.count(1)) > len(turns) / 4:
        notes.append(
            f"The file lacks the rack for {len(lacking)} of its {len(turns)} turns, and a move "
            "cannot be judged without one. Write your whole rack before each of your moves, as in "
            "`>Ann: ADEGNTU 8D GAUNT +16 16`, and review the game again."
        )
    hurried = [str(x.turn) for x in turns if x.method == "static" and x.rack and not is_static]
    if hurried:
        notes.append(f"These turns were judged only by static equity: {', '.join(hurried)}.")
    return notes


def named_notes(files_by_note: Mapping[str, Iterable[str]]) -> list[str]:
    """Each note once, after the games that it is about."""
    return [f"{', '.join(files)}: {note}" for note, files in files_by_note.items()]


def notes_of(reviews: Iterable[Review]) -> list[str]:
    files: dict[str, list[str]] = {}
    for review in reviews:
        for note in review.notes:
            files.setdefault(note, []).append(review.file)
    return named_notes(files)


def story_sentence(review: Review) -> str:
    return (review.story or story_of(review)).sentence


def players_table(players: Sequence[PlayerSeason]) -> Table:
    rows: list[Sequence[str]] = [
        (
            *(x.name, f"{x.games:,}", f"{x.wins:,g}", f"{x.judged:,}"),
            "" if x.accuracy is None else f"{x.accuracy:.0%}",
            f"{x.trend.change:+.0%} ({x.trend.low:+.0%} to {x.trend.high:+.0%})" if x.trend else "",
            *(
                (f"{x.win_cost / x.judged:.1%}", f"{x.equity_cost / x.judged:.1f}")
                if x.judged
                else ("", "")
            ),
        )
        for x in players
    ]
    return (
        "Player",
        "Games",
        "Won",
        "Turns judged",
        "Accuracy",
        "Trend",
        "Cost a turn",
        "Points a turn",
    ), rows


def costliest_table(player: PlayerSeason) -> Table:
    rows: list[Sequence[str]] = [
        (
            Path(x.file).name,
            str(x.turn.turn),
            x.turn.rack,
            move_name(x.turn),
            *_finding(x.turn),
        )
        for x in player.costliest
    ]
    return ("Game", "Turn", "Rack", "Move", "Best", "Cost", "Points", ""), rows


def mistakes_sentence(player: PlayerSeason) -> str:
    return (
        f"Mistakes: {', '.join(f'{kind} {n:,}' for kind, n in player.mistakes.items()) or 'none'}."
    )


def words_sentence(player: PlayerSeason, most: int | None = None) -> str:
    counted = list(player.missed_words.items())[:most]
    words = [f"{word} ({times})" if times > 1 else word for word, times in counted]
    return f"Words to study: {', '.join(words) or 'none'}."


def luck_table(player: PlayerSeason) -> Table:
    def row(name: str, amount: Amount, form: str) -> Sequence[str]:
        expected = f"{amount.expected:,.1f}" if amount.expected else "0"
        low = max(amount.low, 0) if amount.expected else amount.low
        return name, f"{amount.actual:{form}}", expected, f"{low:{form}} to {amount.high:{form}}"

    luck = player.luck
    assert luck
    rows = [
        row("Blanks", luck.blanks, ",.0f"),
        row("S's", luck.esses, ",.0f"),
        row("Luck in points", luck.equity, "+,.0f"),
        row("Luck in games won", luck.wins, "+,.2f"),
    ]
    if luck.one_sided < luck.games:
        rows.append(row("The same, less the opponents' luck", luck.net, "+,.2f"))
    return (f"In {luck.draws:,} draws", "Had", "Expected", "95% of fair bags"), rows


def luck_sentences(player: PlayerSeason) -> list[str]:
    if not (luck := player.luck):
        return [f"The games show too few of {player.name}'s draws to measure their luck."]
    return [luck.sentence, *luck.notes]
