"""The routes of analyses. Each answers with all that the page draws at one place."""

import hashlib
import json
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from kibitz.core.errors import InputError
from kibitz.web.api.forms import At, Key, ListName, Seen, Upload
from kibitz.web.api.scrabble.analyses import intents, sources, view
from kibitz.web.api.scrabble.analyses.analysis import Analysis, Saved
from kibitz.web.api.scrabble.analyses.intents import Change, Intent, Recall, SetUp
from kibitz.web.server import engines
from kibitz.web.server.services import Using
from kibitz.web.server.store import Kept, Store, Way
from kibitz.words import store as lists

router = APIRouter(prefix="/scrabble/analyses", tags=["Scrabble analyses"])
Place = Annotated[int, Field(ge=0, le=10**9, description="A row's id, or 0 for the start")]


class NewAnalysis(At):
    file: Upload | None = Field(None, description="A GCG or a CGP, instead of `cgp`")
    turn: int | None = Field(None, ge=1, description="Of the file: open it before this one")
    usual: ListName = Field(None, description="The word list, if the file names none")
    browser: sources.BrowserTree | None = None
    intent: Annotated[Change, Field(discriminator="do")] | None = Field(None, description="A first")
    key: Key = None
    draft: bool = Field(False, description="Only show it, and keep nothing")
    brief: bool = Field(False, description="Answer with the `id` alone")


class Request(Seen):
    at: Place
    intent: Intent
    draft: bool = Field(False, description="Only show what it would do")


@router.post("", status_code=201)
def begin_analysis(form: NewAnalysis, using: Using) -> dict[str, Any]:
    """Without a `key`, the same game opened again is the same analysis, until that is changed."""
    choices = engines.choices(form.lexicon)
    if form.usual:
        choices = replace(choices, default=engines.source_of(form.usual))
    if form.browser:
        analysis = sources.from_browser(form.browser)
    elif form.file:
        analysis = sources.from_file(form.file, choices, form.turn)
    else:
        analysis = sources.from_position(form.cgp, choices)
    analysis = Analysis(analysis.saved())
    if form.intent:
        analysis = intents.changed(analysis, form.intent)
    if form.draft:
        return _shown(using.store, None, analysis, analysis.at)
    at = analysis.at
    kept = _add(using.store, analysis, form.key, is_repeat=bool(form.key or form.browser))
    if form.brief:
        return {"id": kept.id, "at": at}
    if kept.revision:
        return get_analysis(kept.id, using)
    return _shown(using.store, kept, analysis, at)


@router.get("/{id}")
def get_analysis(
    id: str, using: Using, at: Annotated[int | None, Query(ge=0)] = None
) -> dict[str, Any]:
    """At a place; or without one that the game has, at that of its last edit."""
    kept = using.store.get("analysis", id)
    analysis = _only_to_read(json.dumps(kept.content), lists.stamp())
    place = at if at is not None and analysis.has(at) else analysis.at
    return _shown(using.store, kept, analysis, place)


@router.post("/{id}/intents")
def change_analysis(id: str, form: Request, using: Using) -> dict[str, Any]:
    store, intent = using.store, form.intent
    kept = store.get("analysis", id, form.revision)
    history: Way | Literal["edit"] = "edit"
    if isinstance(intent, Recall):
        analysis, history = _opened(store.recall(id, intent.do)), intent.do
    else:
        before = _opened(kept.content)
        before.at, has_lines = form.at, bool(before.root.variations)
        before.node(form.at)
        analysis = intents.changed(before, intent)
        if isinstance(intent, SetUp) and has_lines and not form.draft:
            return _shown(store, _add(store, analysis, None, is_repeat=False), analysis, 0)
    content = analysis.saved().model_dump(mode="json")
    if not form.draft and (history != "edit" or content | {"at": 0} != kept.content | {"at": 0}):
        if history == "edit":  # an undo returns to the place where the edit was made
            kept = replace(kept, content=kept.content | {"at": form.at})
        title, detail, text = view.listing(analysis)
        kept = store.change(kept, title, content, detail=detail, text=text, history=history)
    return _shown(store, kept, analysis, analysis.at)


@router.get("/{id}/game.gcg", response_class=Response)
def download_analysis(id: str, using: Using, at: Annotated[int, Query(ge=0)] = 0) -> Response:
    """The line that goes through a place, since GCG has no variations."""
    text = view.gcg(_opened(using.store.get("analysis", id).content), at)
    headers = {"content-disposition": 'attachment; filename="game.gcg"'}
    return Response(text, media_type="text/plain", headers=headers)


def _opened(content: dict[str, Any]) -> Analysis:
    if content["version"] != 1:
        raise InputError("this analysis needs a newer Kibitz")
    return Analysis(Saved.model_validate(content))


@lru_cache(8)
def _only_to_read(content: str, stamp: object) -> Analysis:
    """So that a step through a game does not play all of it again."""
    return _opened(json.loads(content))


def _add(store: Store, analysis: Analysis, key: str | None, *, is_repeat: bool) -> Kept:
    """With `is_repeat`, a game that was added in the same way counts even if it has changed."""
    saved = analysis.saved()
    key = key or hashlib.sha256(saved.model_dump_json(exclude={"at"}).encode()).hexdigest()
    (title, detail, text), content = view.listing(analysis), saved.model_dump(mode="json")
    return store.add(
        "analysis", title, content, detail=detail, text=text, key=key, if_untouched=not is_repeat
    )


def _shown(store: Store, kept: Kept | None, analysis: Analysis, at: int) -> dict[str, Any]:
    fields = {"id": kept and kept.id, "revision": kept.revision if kept else 0}
    return view.view(analysis, at) | fields | {"ways": store.ways(kept.id) if kept else []}
