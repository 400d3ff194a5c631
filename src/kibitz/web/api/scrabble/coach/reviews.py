"""Reviews of a game, or of a season."""

from contextlib import suppress
from dataclasses import asdict
from time import monotonic
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz.core.errors import InputError, quoted
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.scrabble import Engine, GameRecord, IllegalMoveError
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.explanations.pair import is_same
from kibitz.scrabble.game.record import read_record, setting_for
from kibitz.scrabble.reviews.report import exports, page
from kibitz.scrabble.reviews.results import Review
from kibitz.scrabble.reviews.reviewer import Reviewer, limits
from kibitz.scrabble.simulation.named import checked_move
from kibitz.scrabble.study import Added, Attempt, Puzzle, StudyBox, judge_attempt
from kibitz.scrabble.training.adoption import prepare_kept
from kibitz.web.api.forms import Form, ListName, Note, Short, Upload
from kibitz.web.api.scrabble import laying, pictures
from kibitz.web.api.scrabble.coach import seasons, views
from kibitz.web.api.scrabble.coach.seasons import Growing, KeptSeason
from kibitz.web.server import engines
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using
from kibitz.web.server.store import Listing

router = APIRouter(prefix="/reviews", tags=["Scrabble reviews"])
_WORK_A_SAVE = 20  # times as long as the last save took, as each writes every game again


class Games(Form):
    files: list[Upload] = Field(min_length=1, max_length=1000, description="GCGs, in order of play")
    time: float | None = Field(None, ge=0, le=600, description="The most for a game; 0 is static")
    lexicon: ListName = Field(None, description="By default, the list that each game names")
    after: Short | None = Field(None, description="The id of a review to add these games to")


class Names(Form):
    name: Note = Field(min_length=1)
    others: list[Note] = Field(max_length=2000, description="All of that player's other names")


class Retry(Form):
    turn: int
    move: laying.Attempt


class Lessons(Form):
    game: int | None = Field(None, description="By default, all of them")
    seat: Literal[0, 1] | None = Field(None, description="By default, both")
    player: Note | None = Field(None, description="A name, instead of a seat")


@router.get("")
def list_reviews(using: Using) -> list[Listing]:
    return using.store.latest("review")


@router.post("", **STREAMED)
def review_games(form: Games, using: Using) -> Response:
    """The result is the review's `id`. It is kept as it grows, and a stop leaves those games."""
    choices, (seconds, deals) = engines.choices(form.lexicon), limits(form.time, None)
    if form.after:
        using.store.get("review", form.after)

    def reviewed(task: Task, record: GameRecord, number: int) -> Review:
        def progress(_: str, done: int, total: int) -> None:
            stage = f"Game {number + 1} of {len(form.files)}"
            task.progress(stage, number * total + done, len(form.files) * total)

        setting = setting_for(record, choices)
        prepare_kept(engines.source_of(setting.words.name), task.advance)
        reviewer = Reviewer(record, engines.engine_for(setting), setting, None, 0)
        progress("", 0, 1)
        return reviewer.review(seconds, deals, Task(task.threads, progress, stop=task.stop))

    def work(task: Task) -> dict[str, str]:
        growing, due = Growing(using.store, form.after, len(form.files)), 0.0
        for number, file in enumerate(form.files):
            try:
                record = read_record(file.data, file.label, choices)
                growing.add(record, reviewed(task, record, number))
            except InputError as error:
                growing.fail(f"{file.label}: {str(error).removeprefix(file.label).lstrip(':, ')}")
                continue
            except Stopped:  # while a word list was being prepared
                if not growing.id:
                    raise
                break
            if task.stop():
                growing.remark(f"It was stopped in {file.label}, whose last turns got no search.")
                break
            if (start := monotonic()) >= due and file is not form.files[-1]:
                so_far = {"id": growing.save()}
                due = monotonic() + _WORK_A_SAVE * (monotonic() - start)
                if task.update:
                    task.update(so_far)
        return {"id": growing.save()}

    return using.jobs.start(work)


@router.get("/{id}")
def get_review(id: str, using: Using) -> dict[str, Any]:
    """Its `games`, a `table` of players, and those `players`' progress, mistakes and luck."""
    return views.season_view(_season(using, id))


@router.post("/{id}/names")
def merge_names(id: str, form: Names, using: Using) -> dict[str, Any]:
    """Count other names as one player's. The answer is the review, as it then is."""
    aliases = _season(using, id).merged(form.name, form.others)
    kept = seasons.change(using.store, id, lambda old: old | {"aliases": aliases})
    return views.season_view(KeptSeason(kept))


@router.get("/{id}/games/{number}")
def get_reviewed_game(id: str, number: int, using: Using) -> dict[str, Any]:
    """As `kibitz scrabble review --json` prints it, with an annotated `gcg`, and each turn's
    `position`. They count from 1."""
    return views.game_view(_season(using, id), number)


@router.post("/{id}/games/{number}/attempts")
def try_again(id: str, number: int, form: Retry, using: Using) -> dict[str, Any]:
    """Whether a move is `correct` in place of a mistake, and its costs. Nothing is kept."""
    season = _season(using, id)
    review, record = season.review(number), season.record(number)
    turns = zip(review.turns, views.positions_of(record, review), strict=True)
    if not (found := [x for x in turns if x[0].turn == form.turn and views.can_retry(x[0])]):
        raise InputError(f"turn {form.turn} has no mistake to try again")
    (turn, position), engine = found[0], _engine(record, review)
    problem = pose_playable(position, engine)
    move = checked_move(problem, laying.move_for(form.move, position))
    # A shorter search must not acquit the move that the review found to be a mistake.
    is_repeat = False
    with suppress(IllegalMoveError):  # a record may hold a play that stood against the rules
        is_repeat = is_same(problem, move, checked_move(problem, turn.move))
    if is_repeat:
        costs = turn.win_cost, turn.equity_cost
        attempt = Attempt(move.text, False, turn.reason or "", *costs, turn.phonies)
    else:
        attempt = judge_attempt(Puzzle(position.cgp, turn.best[0].move), move, engine)
    return asdict(attempt) | pictures.drawn(move.text, position) | {"is_repeat": is_repeat}


@router.post("/{id}/study", **STREAMED)
def study_mistakes(id: str, form: Lessons, using: Using) -> Response:
    """Add the words to study, and a puzzle for each clear mistake, to the study box. The result
    says how many were `added`, how many were there `already`, and their `lexicon`."""
    season = _season(using, id)
    numbers = season.numbers if form.game is None else [form.game]
    reviews = {x: season.review(x) for x in numbers}
    seats: dict[int, int | None] = dict.fromkeys(numbers, form.seat)
    if form.player is not None:
        found = ((x, season.seat_of(form.player, reviews[x])) for x in numbers)
        if not (seats := {x: seat for x, seat in found if seat is not None}):
            raise InputError(f"no game has a player called {quoted(form.player)}")

    def work(task: Task) -> dict[str, Any]:
        added = Added()
        for done, (number, seat) in enumerate(seats.items()):
            task.progress(f"Making puzzles from {reviews[number].file}", done, len(seats))
            engine = _engine(record := season.record(number), reviews[number])
            added += StudyBox(engine).add_review(
                record, reviews[number], engine, seat=seat, threads=task.threads, stop=task.stop
            )
            if task.stop():
                break
        return asdict(added) | {"lexicon": engine.lexicon.name}

    return using.jobs.start(work)


@router.get("/{id}/report.{kind}", response_class=Response)
def download_review(id: str, kind: Literal["html", "csv"], using: Using) -> Response:
    season = _season(using, id)
    reviews = [season.review(x) for x in season.numbers]
    if kind == "csv":
        chunks = [exports.CSV_HEAD, *map(exports.csv_rows, reviews)]
    else:
        parts = map(page.game_part, reviews)
        chunks = list(page.chunks(parts, season.players(reviews), season.notes(reviews)))
    headers = {"content-disposition": f'attachment; filename="review.{kind}"'}
    return Response(b"".join(chunks), media_type=f"text/{kind}", headers=headers)


@router.delete("/{id}", status_code=204)
def remove_review(id: str, using: Using) -> None:
    using.store.remove("review", id)


def _season(using: Using, id: str) -> KeptSeason:
    return KeptSeason(using.store.get("review", id))


def _engine(record: GameRecord, review: Review) -> Engine:
    return engines.engine_for(setting_for(record, engines.choices(review.lexicon)))
