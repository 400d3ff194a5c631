"""Scrabble against a bot. A game's `next` says what it waits for: link, player, bot or over."""

import time
from inspect import signature
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from kibitz.arena.players.catalogue import summary
from kibitz.core.errors import InputError, quoted, suggestion
from kibitz.fair import SystemSource
from kibitz.scrabble import Regulations
from kibitz.scrabble.game.hosted import HostedGame
from kibitz.scrabble.game.setting_copies import make_copies
from kibitz.scrabble.players.bots import BOTS
from kibitz.scrabble.players.contest import Scrabble
from kibitz.web.api.forms import Challenge, Form, Hash, Key, ListName, Move, Seen, Short
from kibitz.web.api.scrabble import pictures
from kibitz.web.server import engines
from kibitz.web.server.services import Services, Using
from kibitz.web.server.store import Kept, Listing

router = APIRouter(prefix="/scrabble", tags=["Scrabble games"])
_LONGEST_THOUGHT = 2.0  # seconds


class NewGame(Form):
    commitment: Hash = Field(description="The end of the player's chain of 1000 links")
    bot: Short = Field("club", description="A name, with no options")
    name: Short = "Player"
    first: bool = True
    challenge: Challenge = "void"
    minutes: float | None = Field(None, gt=0, le=600, description="On each clock")
    lexicon: ListName = None
    key: Key = None


class Link(Seen):
    link: Hash


@router.get("/bots")
def list_bots() -> dict[str, str]:
    """Each one's description, by its name."""
    return {name: summary(bot) for name, bot in BOTS.items()}


@router.get("/games")
def list_scrabble_games(using: Using) -> list[Listing]:
    return using.store.latest("scrabble")


@router.post("/games", status_code=201)
def begin_scrabble_game(form: NewGame, using: Using) -> dict[str, Any]:
    if form.bot not in BOTS:
        raise InputError(f"no bot is {quoted(form.bot)}{suggestion(form.bot, BOTS)}")
    content = {
        "names": [form.name.strip() or "Player", form.bot.title()][:: 1 if form.first else -1],
        "bot": form.bot,
        "lexicon": engines.source_of(form.lexicon).name,
        "regulations": {"challenge": form.challenge, "clock": form.minutes and 60 * form.minutes},
    }
    contest, regulations = _rules(content)
    hosted = HostedGame.begin(form.commitment, 0 if form.first else 1, contest.engine, regulations)
    content["game"] = hosted.state()
    title, detail, text = _listing(content, hosted)
    kept = using.store.add("scrabble", title, content, detail=detail, text=text, key=form.key)
    return get_scrabble_game(kept.id, using)


@router.get("/games/{id}")
def get_scrabble_game(id: str, using: Using) -> dict[str, Any]:
    """What the player may see. The `record` and the `gcg` come only when it is over."""
    return _shown(using, *_open(using, id, None, None))


@router.delete("/games/{id}", status_code=204)
def remove_scrabble_game(id: str, using: Using) -> None:
    using.store.remove("scrabble", id)


@router.post("/games/{id}/moves")
def make_scrabble_move(id: str, form: Move, using: Using) -> dict[str, Any]:
    """A play, an exchange, the pass, challenge, accept or resign."""
    kept, hosted = _open(using, id, form.revision, "player")
    hosted.play(form.move, _thought(using, kept))
    return _saved(using, kept, hosted)


@router.post("/games/{id}/flag")
def flag_scrabble_game(id: str, form: Seen, using: Using) -> dict[str, Any]:
    """End the game if the player's time has run out. Otherwise nothing changes."""
    kept, hosted = _open(using, id, form.revision, "player")
    assert hosted.game
    left, thought = hosted.game.time_left, _thought(using, kept)
    if left is None or thought <= left:
        return _shown(using, kept, hosted)
    hosted.play("-", thought)  # any move that comes too late loses on time
    return _saved(using, kept, hosted)


@router.post("/games/{id}/links")
def release_link(id: str, form: Link, using: Using) -> dict[str, Any]:
    """For the game's `offer`."""
    kept, hosted = _open(using, id, form.revision, "link")
    hosted.release(form.link)
    return _saved(using, kept, hosted)


@router.post("/games/{id}/bot")
def let_scrabble_bot_move(id: str, form: Seen, using: Using) -> dict[str, Any]:
    kept, hosted = _open(using, id, form.revision, "bot")
    assert hosted.game
    name, began = kept.content["bot"], time.monotonic()
    kind = BOTS[name]
    bot = kind(time=_LONGEST_THOUGHT) if "time" in signature(kind).parameters else kind()
    bot.begin(_rules(kept.content)[0], SystemSource())
    hosted.play(str(bot.choose(hosted.game.view())), time.monotonic() - began)
    return _saved(using, kept, hosted)


def ending_of(content: dict[str, Any]) -> dict[str, Any]:
    """A stored game's `gcg` and `record`; or nothing, until it is over."""
    contest, regulations = _rules(content)
    game = HostedGame(content["game"], contest.engine, regulations).game
    if not game or not game.over:
        return {}
    return {"gcg": game.to_gcg(content["names"]), "record": game.record()}


def _rules(content: dict[str, Any]) -> tuple[Scrabble, Regulations]:
    if "copies" not in content:  # a new game, or one from before games had them
        content["copies"] = make_copies({"lexicon": engines.source_of(content["lexicon"]).name})
    contest = engines.contest_for(content["lexicon"], content["copies"])
    return contest, Regulations(**content["regulations"])


def _open(
    using: Services, id: str, revision: int | None, due: str | None
) -> tuple[Kept, HostedGame]:
    kept = using.store.get("scrabble", id, revision)
    contest, regulations = _rules(kept.content)
    hosted = HostedGame(kept.content["game"], contest.engine, regulations)
    if due not in (None, hosted.next):
        over = hosted.next == "over"
        raise InputError("the game is over" if over else f"the game waits for the {hosted.next}")
    return kept, hosted


def _saved(using: Services, kept: Kept, hosted: HostedGame) -> dict[str, Any]:
    content = kept.content | {"game": hosted.state()}
    title, detail, text = _listing(content, hosted)
    kept = using.store.change(kept, title, content, detail=detail, text=text)
    return _shown(using, kept, hosted)


def _thought(using: Services, kept: Kept) -> float:
    """The seconds since the last change, but for any in which no server ran."""
    return max(0, using.store.clock() - kept.clock)


def _listing(content: dict[str, Any], hosted: HostedGame) -> tuple[str, str, str]:
    game = hosted.game
    score = "{} to {}".format(*(game.scores if game else (0, 0)))
    state = "finished" if hosted.next == "over" else "unfinished"
    words = " ".join(word for event in (game.events if game else ()) for word in event.words)
    return " vs ".join(content["names"]), f"{score} · {state} · {content['lexicon']}", words


def _shown(using: Services, kept: Kept, hosted: HostedGame) -> dict[str, Any]:
    fields = {name: kept.content[name] for name in ("names", "bot", "lexicon", "regulations")}
    fields |= {"id": kept.id, "revision": kept.revision, "next": hosted.next, "seat": hosted.seat}
    fields |= {"header": hosted.header, "offer": hosted.offer(hosted.seat)}
    fields["slips"] = hosted.slips(hosted.seat)
    if game := hosted.game:
        view = game.view(hosted.seat)
        thought = _thought(using, kept) if view.clocks and hosted.next == "player" else 0.0
        fields |= pictures.table_of(view) | {
            "events": view.events,
            "choices": pictures.choices(view) if hosted.next == "player" else [],
            "clocks": view.clocks and [view.clocks[0] - thought, view.clocks[1]],
            "overtime": view.regulations.overtime,
        }
        if hosted.next == "over":
            gcg = game.to_gcg(kept.content["names"])
            fields |= {"result": game.result, "record": game.record(), "gcg": gcg}
    return fields
