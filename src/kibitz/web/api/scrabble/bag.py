"""Whether the bag was fair to a player, from games in the library or from files."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz.core.errors import InputError, quoted, suggestion
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.record import read_record
from kibitz.scrabble.reviews.bag.report import Evidence, examine
from kibitz.web.api.forms import Form, ListName, Short, Upload
from kibitz.web.api.scrabble import play
from kibitz.web.api.scrabble.analyses import view
from kibitz.web.api.scrabble.analyses.analysis import Analysis, Saved
from kibitz.web.api.scrabble.coach.seasons import KeptSeason
from kibitz.web.server import engines
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using
from kibitz.web.server.store import Kept, Kind, Listing, NotFound, Store

router = APIRouter(prefix="/fair/bag", tags=["fairness"])
_KINDS: tuple[Kind, ...] = "scrabble", "club", "analysis", "review"
_NAMES_LISTED = 200


class Complaint(Form):
    player: list[Short] = Field([], max_length=20, description="One person's names")
    library: bool = Field(False, description="Take their games in the library, before the files")
    files: list[Upload] = Field([], max_length=5000, description="GCGs; and .json, for deals")
    receipts: list[dict[str, Any]] = Field([], max_length=5000, description="More of the player's")
    lexicon: ListName = Field(None, description="By default, the list that each game names")


@router.get("/players")
def list_library_players(using: Using) -> list[str]:
    """As the titles of games give them, the commonest first."""
    return _players(using.store)


@router.post("", **STREAMED)
def examine_bag(form: Complaint, using: Using) -> Response:
    """The result is as `kibitz fair bag --json` prints it, with the page as `html`."""
    evidence = Evidence(engines.choices(form.lexicon))

    def work(task: Task) -> dict[str, Any]:
        if form.library:
            add_library(evidence, using.store, form.player, task)
        for file in form.files:
            evidence.read(file.data, file.label)
        evidence.documents += [("A receipt in this browser", x) for x in form.receipts]
        if form.library and not form.player and not evidence.games and not evidence.failures:
            raise InputError("the library has no Scrabble game yet; play some, or drop GCG files")
        if form.library and form.player and not evidence.games:
            others = [name for name in _players(using.store) if name not in form.player]
            hint = suggestion(form.player[0], others)
            raise InputError(f"no finished game has a player called {quoted(form.player[0])}{hint}")
        report = examine(evidence, form.player, engines.engine_for, task)
        return asdict(report) | {"html": report.to_html()}

    return using.jobs.start(work)


def add_library(evidence: Evidence, store: Store, names: Sequence[str], task: Task) -> None:
    """The games that mention any of the names, the oldest first."""
    found = {x.id: x for name in names or [""] for x in _listed(store, name.replace("_", " "))}
    for done, listing in enumerate(sorted(found.values(), key=lambda x: x.changed)):
        if task.stop():
            raise Stopped
        task.progress("Reading the library", done, len(found))
        try:
            with suppress(NotFound):
                _add(evidence, listing, store.get(listing.kind, listing.id))
        except InputError as error:
            evidence.failures.append(f"{listing.title}: {error}")


def _add(evidence: Evidence, listing: Listing, kept: Kept) -> None:
    """A game that is still being played is left out, as its racks are secret."""
    choices, content = evidence.choices, kept.content
    if listing.kind == "review":
        season = KeptSeason(kept)
        evidence.games += map(season.record, season.numbers)
        return
    if listing.kind == "analysis":
        analysis = Analysis(Saved.model_validate(content))
        start = tree.state_at(analysis.root)
        if not analysis.root.variations or any(start.board) or any(start.scores):
            return
        ending: dict[str, Any] = {"gcg": view.gcg(analysis, 0)}
        choices = replace(choices, rules=vars(analysis.rules))
    else:
        ending = play.ending_of(content) if listing.kind == "scrabble" else content
    if "gcg" in ending:
        name = f"{listing.title} ({listing.id[:6]})"
        evidence.games.append(read_record(ending["gcg"].encode(), name, choices))
    if record := ending.get("record"):
        evidence.documents.append((f"The deal of {listing.title}", record))


def _listed(store: Store, text: str) -> list[Listing]:
    return [x for kind in _KINDS for x in store.search(text, kind, count=-1)[0]]


def _players(store: Store) -> list[str]:
    pairs = (x.title.split(" vs ") for x in _listed(store, ""))
    names = Counter(name for pair in pairs if len(pair) == 2 for name in pair)
    return [name for name, _ in names.most_common(_NAMES_LISTED)]
