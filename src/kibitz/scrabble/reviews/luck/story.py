"""A game as a player would tell it. Its figures are those of the table of turns."""

from collections.abc import Iterator, Sequence

from kibitz.scrabble.explanations.wording import listed
from kibitz.scrabble.reviews.luck.ledger import Entry
from kibitz.scrabble.reviews.results import NO_CHALLENGE, Moment, Review, Story, Turn

_MOST_MOMENTS = 3
_LEAST_SWING, _LEAST_SHARE = 0.03, 1 / 3  # of a win; and of the greatest swing
_EVEN_DRAWS, _EVEN_MISTAKES = 0.2, 0.1  # of a win: a smaller total favours neither side


def story_of(review: Review, entries: Sequence[Entry] = ()) -> Story:
    """The `entries` add what the turns lack: endgames that were not judged, and the last tiles."""
    winner = {1.0: 0, 0.0: 1}.get(review.split.result) if review.finished else None
    if not any(x.verdict for x in review.turns):  # it lacks the racks, or the words
        return Story(f"{_ending(review, winner)}.", ())
    by_turn = dict(enumerate(entries, 1))
    found = [x for turn in review.turns for x in _moments(review, turn, by_turn.get(turn.turn))]

    def weight(moment: Moment) -> float:
        if winner is None:
            return abs(moment.swing)
        return moment.swing if moment.seat == winner else -moment.swing

    ranked = sorted(found, key=weight, reverse=True)[:_MOST_MOMENTS]
    least = max([_LEAST_SWING, *(_LEAST_SHARE * weight(x) for x in ranked)])
    moments = [x for x in found if x in ranked and weight(x) >= least]
    text = _ending(review, winner) + _causes(review, winner)
    if moments:
        text += f"; the game turned on {listed([x.text for x in moments])}"
    return Story(f"{text}.", tuple(moments))


def _moments(review: Review, turn: Turn, entry: Entry | None) -> Iterator[Moment]:
    name, other = (review.sides[x].name for x in (turn.seat, 1 - turn.seat))
    if turn.luck:
        tiles = f" of {turn.drawn}" if turn.drawn else ""
        left = f", which left {entry.left} for {other}" if entry and entry.left else ""
        text = f"{name}'s draw{tiles} for turn {turn.turn}{left} ({luck_text(turn.luck)})"
        yield Moment(turn.turn, turn.seat, "draw", turn.luck, text)
    move = {"-": "pass", NO_CHALLENGE: "failure to challenge"}.get(turn.move)
    move = move or (f"exchange {turn.move[1:]}" if turn.move[0] == "-" else turn.display)
    what = f"{name}'s {move or turn.move} at turn {turn.turn}"
    if turn.phonies and not turn.withdrawn:
        return  # it is charged for a challenge that never came
    if turn.mistake:
        kind = "" if turn.move == NO_CHALLENGE else f"{turn.mistake}, "
        text = f"{what} ({kind}costing {turn.win_cost:.1%})"
        yield Moment(turn.turn, turn.seat, "move", -turn.win_cost, text)
    elif entry and entry.in_endgame and entry.choice and entry.choice < 0 and not turn.verdict:
        text = f"{what} (by a quick search, it changed the result)"
        yield Moment(turn.turn, turn.seat, "move", entry.choice, text)


def luck_text(luck: float | None) -> str:
    return "" if luck is None else f"{round(100 * luck):+}%".replace("+0%", "0%")


def _ending(review: Review, winner: int | None) -> str:
    if winner is None:
        return "The game was tied" if review.finished else "The game is unfinished"
    won = f"{review.sides[winner].name} won"
    return f"{won} ({review.forfeit})" if review.forfeit else won


def _causes(review: Review, winner: int | None) -> str:
    """Mistakes are compared only if the racks of both sides are recorded."""
    if winner is None:
        ahead = _draws(review, 0)
        if ahead and all(x.luck for x in review.sides):
            return f", and {review.sides[ahead < 0].name} had the better draws"
        return ""
    own, other = review.sides[winner], review.sides[1 - winner]
    draws, mistakes = _draws(review, winner), 0
    if own.luck and other.luck:
        costs = [sum(x.win_cost for x in review.turns if x.mistake and x.seat == y) for y in (0, 1)]
        mistakes = _sign(costs[1 - winner] - costs[winner], _EVEN_MISTAKES)
        better, worse, even = "with the better draws", "the worse draws", "the draws about even"
    elif own.luck:
        better, worse, even = "with good draws", "poor draws", "ordinary draws"
    elif other.luck:
        better, worse = f"against {other.name}'s poor draws", f"{other.name}'s good draws"
        even = f"ordinary draws for {other.name}"
    else:
        return ""
    helped, hindered = [better] if draws > 0 else [], [worse] if draws < 0 else []
    if mistakes > 0:
        helped.append(
            "the less costly mistakes" if helped else "by making the less costly mistakes"
        )
    elif mistakes < 0:
        hindered.append("the more costly mistakes")
    parts = [
        listed(helped) if helped else "",
        f"despite {listed(hindered)}" if hindered else "",
        "" if draws else f"with {even}",
    ]
    return f" {', '.join(filter(None, parts))}"


def _draws(review: Review, seat: int) -> int:
    """1 if the draws that are known favoured this seat, -1 if the other, and 0 if neither."""
    return _sign((1 - 2 * seat) * sum(review.split.luck), _EVEN_DRAWS)


def _sign(total: float, least: float) -> int:
    return (total >= least) - (total <= -least)
