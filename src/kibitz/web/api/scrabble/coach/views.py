"""What the Review page draws: a season, and one game of it."""

from dataclasses import asdict
from typing import Any

from kibitz.scrabble import GameRecord, Position
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.record import plies_of
from kibitz.scrabble.position.position import position_of
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.luck.story import luck_text, story_of
from kibitz.scrabble.reviews.results import NO_CHALLENGE, Review, Turn, as_fields
from kibitz.scrabble.reviews.season import PlayerSeason, name_key
from kibitz.web.api.scrabble import laying, pictures
from kibitz.web.api.scrabble.coach.seasons import KeptSeason
from kibitz.words import sources


def season_view(season: KeptSeason) -> dict[str, Any]:
    reviews = [season.review(x) for x in season.numbers]
    players, numbers = season.players(reviews), {x.file: n for n, x in enumerate(reviews, 1)}
    pairs = [season.keys_in(x) for x in reviews]
    return {
        "games": [_summary(x) for x in reviews],
        "notes": season.notes(reviews),
        "faults": season.faults,
        "table": wording.players_table(players),
        "players": [
            _player(x)
            | {"also": [other for other, name in season.aliases.items() if name == x.name]}
            | {"others": _never_met(x.name, players, pairs)}
            | {"places": [(numbers[y.file], y.turn.turn, y.turn.seat) for y in x.costliest]}
            for x in players
        ],
    }


def _never_met(name: str, players: list[PlayerSeason], pairs: list[list[str]]) -> list[str]:
    """The players who may be this one under another name."""
    own = name_key(name)
    met = {key for pair in pairs if own in pair for key in pair}
    rest = {key for pair in pairs for key in pair} - met
    return [x.name for x in players if met and name_key(x.name) in rest]


def _summary(review: Review) -> dict[str, Any]:
    mistakes = [x.mistakes if x.luck and x.judged else None for x in review.sides]
    return {"file": review.file, "title": wording.title(review), "mistakes": mistakes}


def _player(player: PlayerSeason) -> dict[str, Any]:
    return {
        "name": player.name,
        "games": player.games,
        "accuracies": player.accuracies,
        "trend": player.trend and asdict(player.trend),
        "mistakes": wording.mistakes_sentence(player),
        "costliest": wording.costliest_table(player) if player.costliest else None,
        "words": wording.words_sentence(player),
        "luck": wording.luck_table(player) if player.luck else None,
        "fortune": wording.luck_sentences(player),
    }


def game_view(season: KeptSeason, number: int) -> dict[str, Any]:
    review, record = season.review(number), season.record(number)
    fields, story = as_fields(review), review.story or story_of(review)
    last: list[laying.Laid] = []
    for turn, shown, position in zip(
        review.turns, fields["turns"], positions_of(record, review), strict=True
    ):
        for move in shown, *(best := [dict(x) for x in shown["best"]]):
            is_move = turn.move != NO_CHALLENGE
            name = pictures.move_name(move["display"] or move["move"])
            move["name"] = name if is_move else name.capitalize()
            move["laid"] = laying.laid_by(move["move"], record.rules) if is_move else []
        shown.update(
            best=best,
            position=pictures.picture(position),
            last=last,
            label=wording.label(turn),
            cost=wording.cost_text(turn) if turn.verdict and turn.best else None,
            reasons=wording.why_sentences(turn),
            luck_text=luck_text(turn.luck),
            can_explain=_is_posed(turn),
            can_retry=can_retry(turn),
        )
        last = last if turn.move == NO_CHALLENGE else [] if turn.withdrawn else shown["laid"]
    return fields | {
        "title": wording.title(review),
        "story": asdict(story),
        "sentence": story.sentence,
        "gcg": season.gcg(number),
        "is_kept": bool(sources.named(review.lexicon)),
    }


def positions_of(record: GameRecord, review: Review) -> list[Position]:
    """What the player saw at each of the review's turns, with any rack that can be deduced."""
    plies = plies_of(record)
    states = (
        tree.in_hindsight(record.node(x.turn))
        if x.move == NO_CHALLENGE
        else plies[x.turn - 1].before
        for x in review.turns
    )
    pairs = zip(states, review.turns, strict=True)
    return [position_of(state.view(turn.seat), record.rules) for state, turn in pairs]


def _is_posed(turn: Turn) -> bool:
    return bool(turn.best) and turn.move != NO_CHALLENGE


def can_retry(turn: Turn) -> bool:
    """Whether it is a mistake that another move would have avoided."""
    return _is_posed(turn) and turn.mistake not in (None, "lost challenge")
