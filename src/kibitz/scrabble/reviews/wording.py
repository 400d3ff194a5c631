"""Reviews as sentences and tables of text, for the terminal, the page, CSV and GCG."""

from collections.abc import Sequence
from pathlib import Path

from kibitz.core.io.sheets import csv_bytes
from kibitz.scrabble.reviews.results import Option, Review, Turn
from kibitz.scrabble.reviews.season import PlayerSeason
from kibitz.scrabble.reviews.season_luck import Amount

Table = tuple[Sequence[str], list[Sequence[str]]]
SUSPICIOUS = 0.01
CSV_COLUMNS = (
    "file", "turn", "player", "rack", "move", "score", "method", "win", "best", "best_score",
    "win_cost", "equity_cost", "mistake", "missed_word", "luck", "notes",
)  # fmt: skip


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
            x.rack,
            move_name(x),
            str(x.score),
            f"{x.win:.0%}",
            *_finding(x),
        )
        for x in review.turns
    ]
    return ("", "Player", "Rack", "Move", "Score", "Win", "Best", "Cost", "Points", ""), rows


def _finding(turn: Turn) -> tuple[str, str, str, str]:
    if not turn.mistake:
        return "", "", "", "" if turn.method else "not judged"
    best = f"{move_name(turn.best[0])} {turn.best[0].score}" if turn.best else ""
    return best, f"{turn.win_cost:.1%}", f"{turn.equity_cost:.1f}", turn.mistake


def split_sentence(review: Review) -> str:
    split, names = review.split, [x.name for x in review.sides]
    parts = [f"{split.start:.0%} at the start"]
    for seat, side in enumerate(review.sides):
        if side.judged:
            parts.append(f"{split.skill[seat]:+.0%} by {names[seat]}'s choices")
        if side.luck:
            parts.append(f"{split.luck[seat]:+.0%} by {names[seat]}'s draws")
    parts.append(f"{split.remainder:+.0%} unexplained")
    return f"{names[0]}'s chance: {', '.join(parts)}; {split.result:.0%} at the end."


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
        return [f"The racks of {player.name} are not recorded, so their luck is not known."]
    verdict = (
        "are unlike those of a fair bag"
        if luck.p_value < SUSPICIOUS
        else "show no favour to either side"
    )
    lines = [f"{luck.sentence} The draws {verdict} (p = {luck.p_value:.2g})."]
    if luck.one_sided:
        lines.append(
            f"In {luck.one_sided:,} of {luck.games:,} games only this side's racks are recorded. "
            "What the opponents were keeping out of the bag is then only estimated."
        )
    return lines


def csv_rows(review: Review | None) -> bytes:
    """With None, the headings."""
    return csv_bytes([_csv_row(review, x) for x in review.turns] if review else [CSV_COLUMNS])


def _csv_row(review: Review, x: Turn) -> list[object]:
    played = review.file, x.turn, review.sides[x.seat].name, x.rack, x.move, x.score
    best = (x.best[0].move, x.best[0].score) if x.best else (None, None)
    judged = x.win_cost, x.equity_cost, x.mistake, x.missed_word, x.luck
    return [*played, x.method, x.win, *best, *judged, " ".join(review.notes)]


def gcg_notes(review: Review) -> dict[int, str]:
    notes = {1: " ".join(["Kibitz:", *review.notes])} if review.notes else {}
    for turn in review.turns:
        words = notes.get(turn.turn, "Kibitz:")
        if turn.mistake:
            cost = f"{turn.win_cost:.1%} and {turn.equity_cost:.1f} points"
            words += f" {turn.mistake.capitalize()}; it cost {cost}."
        if turn.best:
            options = ", ".join(f"{move_name(x)} {x.score} ({x.win:.1%})" for x in turn.best)
            words += f" This wins {turn.win:.1%}. Best by {review.lexicon}: {options}."
        if turn.mistake or turn.best:
            notes[turn.turn] = words
    return notes
