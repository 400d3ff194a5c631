"""Word lists, and searches in them."""

from functools import lru_cache
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from kibitz.core.errors import InputError, quoted, suggestion
from kibitz.core.tasks.progress import silent
from kibitz.core.tasks.task import Task
from kibitz.scrabble import TileSet
from kibitz.scrabble.engine.engine import assemble
from kibitz.scrabble.rules.catalogue import TILE_SETS
from kibitz.scrabble.rules.list_tiles import keep_list
from kibitz.scrabble.study.ranking.ranking import Measure, Ranker, Ranking
from kibitz.scrabble.training.adoption import prepare, prepare_kept
from kibitz.web.api.forms import Form, ListName, Short, Upload
from kibitz.web.server import engines
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using
from kibitz.words import Alphabet, Lexicon, sources
from kibitz.words.lexicon import length_for, open_source
from kibitz.words.searches import glosses_of, longest_asked, read_lengths

router = APIRouter(tags=["words"])
_LISTED = 2000


class NewList(Form):
    file: Upload = Field(description="Text, KWG or a Quackle .dawg")
    name: Short
    tiles: Short | None = Field(None, description="By default, what its letters or name imply")
    default: bool = False


class Choice(Form):
    lexicon: ListName = None


class Query(Form):
    text: str = Field(min_length=1, max_length=300)
    lexicon: ListName = None


class Search(Query):
    length: Short | None = Field(None, description="Such as 7, 4-6 or 8+")


class Anagram(Search):
    sub: bool = False


class Order(Choice):
    length: int
    by: Measure = "probability"
    top: int = Field(100, ge=1, le=_LISTED)


def shipped_tiles(name: str) -> TileSet:
    if not (found := TILE_SETS.shipped(name)):
        raise InputError(f"no tile set is {quoted(name)}{suggestion(name, TILE_SETS.names())}")
    return TileSet.load(found)


@router.get("/lexicons")
def list_lexicons() -> dict[str, Any]:
    """The kept `lists`, the `default` one, and the sets of `tiles`."""
    usual = sources.default_name().lower()
    return {"lists": sources.names(), "default": usual, "tiles": TILE_SETS.names()}


@router.post("/lexicons", **STREAMED)
def add_lexicon(form: NewList, using: Using) -> Response:
    """The result is its `name`, how many `words` it has, and `notes` on what was skipped."""
    source = sources.from_bytes(form.file.data, form.file.label)
    tiles = shipped_tiles(form.tiles) if form.tiles else None
    sources.check_free(form.name, source)

    def work(task: Task) -> dict[str, Any]:
        found, used = keep_list(source, form.name, tiles, task.advance, as_default=form.default)
        notes = found.notes + prepare(found, used, task.advance)
        return {"name": form.name.lower(), "words": len(found), "notes": notes}

    return using.jobs.start(work)


@router.post("/lexicons/prepare", **STREAMED)
def prepare_lexicon(form: Choice, using: Using) -> Response:
    """Learn what a list needs for play, if it has not yet. Other requests would do so unseen."""
    source = engines.source_of(form.lexicon)
    return using.jobs.start(lambda task: {"notes": prepare_kept(source, task.advance)})


@router.post("/words/check")
def check_words(form: Query) -> dict[str, Any]:
    """Whether all are `valid`, and the `invalid` ones. Spaces or commas separate them. Here and in
    other searches, any `symbols` and `definitions` that the list has are given by word."""
    if not (given := form.text.replace(",", " ").split()):
        raise InputError("give a word to check")
    lexicon = _lexicon(form, max(map(len, given)))
    words = ["".join(lexicon.alphabet.split(word)) for word in given]
    invalid = [word for word, typed in zip(words, given, strict=True) if typed not in lexicon]
    return {"valid": not invalid, "words": words, "invalid": invalid} | glosses_of(lexicon, words)


@router.post("/words/anagram")
def find_anagrams(form: Anagram) -> dict[str, Any]:
    """The first 2000 `words`, and their `count`."""
    lexicon, length = _for_a_search(form)
    return _listed(lexicon, lexicon.anagram(form.text, sub=form.sub, length=length))


@router.post("/words/match")
def match_pattern(form: Search) -> dict[str, Any]:
    """The first 2000 `words`, and their `count`."""
    lexicon, length = _for_a_search(form)
    return _listed(lexicon, lexicon.match(form.text, length=length))


@router.post("/words/hooks")
def find_hooks(form: Query) -> dict[str, Any]:
    """The letters that go in `front` and at the `back`, and whether the `word` is `valid`."""
    lexicon, text = _lexicon(form, len(form.text)), form.text.strip()
    word = "".join(lexicon.alphabet.split(text))
    fields = {"word": word, "valid": text in lexicon} | glosses_of(lexicon, [word])
    return lexicon.hooks(text)._asdict() | fields


@router.post("/words/rank", **STREAMED)
def rank_alphagrams(form: Order, using: Using) -> Response:
    """The result is as `kibitz words rank --json` prints it."""
    source, is_played = engines.source_of(form.lexicon), form.by == "playability"

    def work(task: Task) -> Ranking:
        if is_played:
            prepare_kept(source, task.advance)
        ranker = Ranker(assemble(source, learn=is_played), form.length, form.by, form.top)
        return ranker.rank(None, 0, task)

    return using.jobs.start(work)


def _listed(lexicon: Lexicon, words: list[str]) -> dict[str, Any]:
    return {"words": words[:_LISTED], "count": len(words)} | glosses_of(lexicon, words[:_LISTED])


def _for_a_search(form: Search) -> tuple[Lexicon, range | None]:
    length = read_lengths(form.length) if form.length else None
    return _lexicon(form, longest_asked(form.text, length)), length


def _lexicon(form: Query, longest: int) -> Lexicon:
    source = engines.source_of(form.lexicon)
    return _opened(source.name, source.digest, source.alphabet, length_for(longest))


@lru_cache(4)
def _opened(name: str, digest: str, alphabet: Alphabet, longest: int) -> Lexicon:
    return open_source(engines.source_of(name), None, longest, silent)
