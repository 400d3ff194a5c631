"""The study box, which `kibitz study` shares: alphagrams and puzzles."""

import codecs
from dataclasses import asdict
from functools import lru_cache
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from kibitz.core.tasks.task import Task
from kibitz.scrabble import Engine
from kibitz.scrabble.engine import usual_leaves
from kibitz.scrabble.engine.engine import engine_and_position, engine_for_choices
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.scrabble.study import Added, StudyBox, puzzles_from_self_play
from kibitz.scrabble.study.box.card_files import read_cards
from kibitz.scrabble.training.adoption import prepare_kept
from kibitz.web.api.forms import Form, ListName, Short, Upload
from kibitz.web.api.scrabble import laying, pictures
from kibitz.web.server import engines
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using
from kibitz.words import store as lists

router = APIRouter(prefix="/study", tags=["study"])
Skipped = Annotated[list[int] | None, Query(max_length=1000, description="Cards' ids")]


class NewCards(Form):
    words: list[Short] = Field([], max_length=100_000, description="Or their letters in any order")
    file: Upload | None = Field(None, description="Of words, or of puzzles as JSON lines")
    source: str = Field("", max_length=400)
    lexicon: ListName = None


class Guesses(Form):
    text: str = Field(max_length=5000, description="Every guess so far, with spaces between")
    hooks: bool = Field(False, description="Whether each must have its hooks, as in S:CARE:DRSTX")
    final: bool = Field(False, description="Mark it now, even if words are missing")
    lexicon: ListName = None


class Solving(Form):
    move: laying.Attempt | None = Field(description="Null gives up")


class SelfPlay(Form):
    count: int = Field(5, ge=1, le=100)
    seed: int | None = None
    lexicon: ListName = None


@router.post("/cards")
def add_cards(form: NewCards) -> Added:
    box, added = _for_words(form.lexicon), Added()
    if form.file:
        words, puzzles = read_cards(form.file.data, form.file.label, box.engine.lexicon.alphabet)
        added = box.add_words(words, form.file.label) + _for_puzzles().add_puzzles(puzzles)
    return added + box.add_words(form.words, form.source)


@router.delete("/cards/{id}", status_code=204)
def remove_card(id: int) -> None:
    """With the progress that was made on it."""
    _for_words(None).remove([id])


@router.get("/words")
def next_alphagram(lexicon: ListName = None, skip: Skipped = None) -> dict[str, Any]:
    """The `status` of the alphagrams, and the `card` to ask now, if any, with its `tiles`."""
    box = _for_words(lexicon)
    card, rules = box.next(skip or (), kind="alphagram"), box.engine.rules
    shown = card and asdict(card) | {"tiles": laying.tiles_of(card.question, rules)}
    return {"status": box.status(kind="alphagram"), "card": shown}


@router.post("/words/{id}/attempts")
def guess_words(id: int, form: Guesses) -> dict[str, Any]:
    """The words that are `found`, and the `phonies`. Once all are found, or the attempt is `final`,
    it is recorded, and its `marking` has the answer."""
    box = _for_words(form.lexicon)
    so_far = box.mark(id, form.text, hooks=form.hooks)
    found = [x.word for x in so_far.solutions if x.found]
    is_over = form.final or len(found) == len(so_far.solutions)
    marking = box.answer(id, form.text, hooks=form.hooks) if is_over else None
    return {"found": found, "phonies": so_far.phonies, "marking": marking}


@router.get("/puzzles")
def next_puzzle(skip: Skipped = None) -> dict[str, Any]:
    """The `status` of the puzzles, and the `card` to ask now, if any, with its `position`."""
    box, shown = _for_puzzles(), None
    if card := box.next(skip or (), kind="puzzle"):
        engine, position = engine_and_position(box.engine, card.question)
        shown = asdict(card) | {"position": pictures.picture(position)}
        shown["lexicon"] = engine.lexicon.name
    return {"status": box.status(kind="puzzle"), "card": shown}


@router.post("/puzzles/{id}/attempts")
def solve_puzzle(id: int, form: Solving) -> dict[str, Any]:
    """It is recorded. The reply has the `attempt`, the `answer`, and when it is next `due`."""
    box = _for_puzzles()
    puzzle = box.puzzle(id)
    _, position = engine_and_position(box.engine, puzzle.cgp)
    marking = box.answer(id, laying.move_for(form.move, position) if form.move else "")
    assert marking.attempt
    tried = marking.attempt.move
    return {
        "attempt": asdict(marking.attempt) | (pictures.drawn(tried, position) if tried else {}),
        "answer": {"move": puzzle.answer} | pictures.drawn(puzzle.answer, position),
        "tags": puzzle.tags,
        "source": puzzle.source,
        "due": marking.due,
    }


@router.post("/puzzles", **STREAMED)
def make_puzzles(form: SelfPlay, using: Using) -> Response:
    """From self-play. Each is added as it is made, and the result says how many were `added`."""
    source = engines.source_of(form.lexicon)

    def work(task: Task) -> Added:
        prepare_kept(source, task.advance)
        engine, added = engines.read_position(None, source.name)[0], Added()
        task.progress("Making puzzles", 0, form.count)
        limits: dict[str, Any] = {"seed": form.seed, "threads": task.threads, "stop": task.stop}
        for done, puzzle in enumerate(puzzles_from_self_play(form.count, engine, **limits), 1):
            added += StudyBox(engine).add_puzzles([puzzle])
            task.progress("Making puzzles", done, form.count)
            if task.update:
                task.update(added)
        return added

    return using.jobs.start(work)


@router.get("/{table}.csv", response_class=Response)
def export(table: Literal["progress", "history"], lexicon: ListName = None) -> Response:
    """A row for each card, or for each answer."""
    content = codecs.BOM_UTF8 + _for_words(lexicon).to_csv(history=table == "history")
    headers = {"content-disposition": f'attachment; filename="{table}.csv"'}
    return Response(content, media_type="text/csv", headers=headers)


def _for_words(lexicon: str | None) -> StudyBox:
    return StudyBox(_engine(engines.source_of(lexicon).name, False, lists.stamp(), None))


def _for_puzzles() -> StudyBox:
    return StudyBox(
        _engine(engines.source_of(None).name, True, lists.stamp(), usual_leaves.stamp())
    )


@lru_cache(4)
def _engine(name: str, learn: bool, *stamps: object) -> Engine:
    """Under it, a puzzle has the word list that it names."""
    return engine_for_choices(UserChoices(default=engines.source_of(name), learn=learn))
