"""Reviews of a game, or of a season."""

import codecs
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz.core.errors import InputError, printable, quoted
from kibitz.core.tasks.task import Task
from kibitz.scrabble import GameRecord, Season
from kibitz.scrabble.game.record import read_record, setting_for
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.report import page
from kibitz.scrabble.reviews.results import Review, as_fields, from_fields
from kibitz.scrabble.reviews.reviewer import Reviewer, limits
from kibitz.scrabble.reviews.season import PlayerSeason
from kibitz.scrabble.training.adoption import prepare_kept
from kibitz.web.api.forms import Form, ListName, Upload
from kibitz.web.api.scrabble import laying, pictures
from kibitz.web.server import engines
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using
from kibitz.web.server.store import Kept, Listing, NotFound

router = APIRouter(prefix="/reviews", tags=["Scrabble reviews"])
_IN_DETAIL = 4  # players


class Games(Form):
    files: list[Upload] = Field(min_length=1, max_length=1000, description="GCGs, in order of play")
    time: float | None = Field(None, ge=0, le=600, description="The most for a game; 0 is static")
    lexicon: ListName = Field(None, description="By default, the list that each game names")


@router.get("")
def list_reviews(using: Using) -> list[Listing]:
    return using.store.latest("review")


@router.post("", **STREAMED)
def review_games(form: Games, using: Using) -> Response:
    """The result is the review's `id`. If it is stopped, the games so far are kept."""
    choices, (seconds, deals) = engines.choices(form.lexicon), limits(form.time, None)

    def reviewed(task: Task, record: GameRecord, number: int) -> Review:
        def progress(_: str, done: int, total: int) -> None:
            stage = f"Game {number + 1} of {len(form.files)}"
            task.progress(stage, number * total + done, len(form.files) * total)

        setting = setting_for(record, choices)
        prepare_kept(engines.source_of(setting.words.name), task.advance)
        reviewer = Reviewer(record, engines.engine_for(setting), setting, None, 0)
        return reviewer.review(seconds, deals, Task(task.threads, progress, stop=task.stop))

    def work(task: Task) -> dict[str, str]:
        games, failures = list[dict[str, Any]](), list[str]()
        for number, file in enumerate(form.files):
            try:
                record = read_record(file.data, file.label, choices)
                found = reviewed(task, record, number)
            except InputError as error:
                failures.append(
                    f"{file.label}: {str(error).removeprefix(file.label).lstrip(':, ')}"
                )
                continue
            games.append(
                {"review": as_fields(found), "gcg": record.to_gcg(wording.gcg_notes(found))}
            )
            if task.stop():
                failures.append(f"It was stopped in {file.label}, whose last turns got no search.")
                break
        if not games:
            raise InputError(failures[0])
        title = f"{len(games):,} games" if len(games) > 1 else printable(wording.title(found))
        return {"id": using.store.add("review", title, {"games": games, "failures": failures}).id}

    return using.jobs.start(work)


@router.get("/{id}")
def get_review(id: str, using: Using) -> dict[str, Any]:
    """Its `games`, a `table` of players, and the leading `players`' mistakes and luck."""
    kept = using.store.get("review", id)
    reviews, players = _season(kept)
    return {
        "games": [{"file": x.file, "title": wording.title(x)} for x in reviews],
        "notes": [*kept.content["failures"], *wording.notes_of(reviews)],
        "table": wording.players_table(players),
        "players": [
            {
                "name": x.name,
                "mistakes": wording.mistakes_sentence(x),
                "costliest": wording.costliest_table(x) if x.costliest else None,
                "words": wording.words_sentence(x),
                "luck": wording.luck_table(x) if x.luck else None,
                "fortune": wording.luck_sentences(x),
            }
            for x in players[:_IN_DETAIL]
        ],
    }


@router.get("/{id}/games/{number}")
def get_reviewed_game(id: str, number: int, using: Using) -> dict[str, Any]:
    """As `kibitz scrabble review --json` prints it, with an annotated `gcg`. They count from 1."""
    games = using.store.get("review", id).content["games"]
    if not 1 <= number <= len(games):
        raise NotFound(f"the review has no game {quoted(str(number))}")
    review = from_fields(games[number - 1]["review"])
    fields, gcg = as_fields(review), games[number - 1]["gcg"]
    rules = GameRecord.from_text(gcg).rules
    for turn in fields["turns"]:
        turn["tiles"] = laying.tiles_of(turn["rack"], rules)
        for move in turn, *turn["best"]:
            move["name"] = pictures.move_name(move["display"] or move["move"])
            move["laid"] = laying.laid_by(move["move"] or "-", rules)
    return fields | {"sentence": wording.story_sentence(review), "gcg": gcg}


@router.get("/{id}/report.{kind}", response_class=Response)
def download_review(id: str, kind: Literal["html", "csv"], using: Using) -> Response:
    reviews, players = _season(using.store.get("review", id))
    if kind == "csv":
        chunks = [codecs.BOM_UTF8, *map(wording.csv_rows, [None, *reviews])]
    else:
        chunks = list(page.chunks(map(page.game_part, reviews), players, wording.notes_of(reviews)))
    headers = {"content-disposition": f'attachment; filename="review.{kind}"'}
    return Response(b"".join(chunks), media_type=f"text/{kind}", headers=headers)


@router.delete("/{id}", status_code=204)
def remove_review(id: str, using: Using) -> None:
    using.store.remove("review", id)


def _season(kept: Kept) -> tuple[list[Review], list[PlayerSeason]]:
    reviews, season = [from_fields(game["review"]) for game in kept.content["games"]], Season()
    for review in reviews:
        season.add(review)
    return reviews, season.players()
