"""Go: games against the player, and any SGF. Each is kept whole, with the moves that were tried."""

import hashlib
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from kibitz.core.errors import InputError
from kibitz.core.tasks.task import Task
from kibitz.go import RULES, Analysis, Board, GameRecord, Player, reviews
from kibitz.go.board import prisoners_by_step, steps_of
from kibitz.go.human_game import HumanGame
from kibitz.go.points import Colour, other
from kibitz.go.record import LARGEST_FILE
from kibitz.web.api.forms import Form, Key, Move, Seen, Short, Upload
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Services, Using
from kibitz.web.server.store import Kept, Listing

router = APIRouter(prefix="/go", tags=["Go"])
Number = Annotated[int, Query(ge=1, le=10**7)]
_MEMORY = 64  # MB
_LISTED = 8
_HANDICAP_KOMI = 0.5
_SIGNS = bytes.maketrans(b"\0\1\2", b".XO")


class NewGame(Form):
    size: int = Field(9, ge=2, le=19)
    rules: Short = Field("area", description=", ".join(RULES))
    komi: float | None = Field(
        None, ge=-1000, le=1000, description="By default, the rules' own, or 0.5 with a handicap"
    )
    handicap: int = Field(0, ge=0, le=9)
    colour: Literal["black", "white", "both"] = Field("black", description="With both, no bot")
    playouts: int = Field(4000, ge=1, le=100_000, description="For each of the bot's moves")
    key: Key = None


class Line(Form):
    game: int = Field(1, ge=1, le=10**7, description="Of a collection")
    variation: int = Field(1, ge=1, le=10**7, description="The first is the main line")


class Place(Line):
    move: int | None = Field(None, description="The position before this one; by default, the last")


class SgfFile(Line):
    file: Upload


class Search(Place):
    sgf: str = Field(max_length=LARGEST_FILE)
    time: float = Field(10, gt=0, le=600)


class Variation(Place, Seen):
    play: Short


class Terms(Line, Seen):
    rules: Short
    komi: float = Field(ge=-1000, le=1000)


class Saved(BaseModel):
    sgf: str
    colour: Colour | None = None  # the person's, in a game against the bot
    playouts: int = 0
    dead: tuple[str, ...] = ()
    file: str | None = None  # that it was read from

    def record(self, game: int = 1, variation: int = 1) -> GameRecord:
        name = self.file or "the game"
        return GameRecord.from_text(self.sgf, name=name, game=game, variation=variation)

    def game(self) -> HumanGame:
        """A move that is undone is forgotten, unless the game has variations to keep."""
        if not self.colour:
            raise InputError("this is not a game against Kibitz")
        record = self.record()
        source = record if record.variations > 1 else None
        return HumanGame(record.board, self.colour, record.result, self.dead, source)

    def after(self, game: HumanGame) -> "Saved":
        return self.model_copy(update={"sgf": game.record().to_sgf(), "dead": game.dead})


@router.get("/rules")
def list_go_rules() -> dict[str, dict[str, Any]]:
    return {name: asdict(rules) for name, rules in RULES.items()}


@router.post("/sgf", status_code=201)
def open_sgf(form: SgfFile, using: Using) -> dict[str, Any]:
    """It joins the library. The same file opened again is the same game, until that is changed."""
    data, name = form.file.data, form.file.label
    record = GameRecord.from_text(data, name=name, game=form.game, variation=form.variation)
    saved, key = Saved(sgf=record.to_sgf(), file=name), hashlib.sha256(data).hexdigest()
    kept = using.store.add("go", **_listing(saved), key=key, if_untouched=True)
    return _shown(kept, record)


@router.post("/analyze", **STREAMED)
def analyze_go_position(form: Search, using: Using) -> Response:
    """Results have `candidates`, `ownership`, Black's `lead`, and an `outlook` in words."""
    board = Saved(sgf=form.sgf).record(form.game, form.variation).position(form.move)

    def brief(found: Analysis) -> dict[str, Any]:
        return vars(found) | {"candidates": found.candidates[:_LISTED], "outlook": _outlook(found)}

    def work(task: Task) -> dict[str, Any]:
        player = Player(time=form.time, threads=task.threads, memory=_MEMORY)
        return brief(player.analyze(board, stop=task.stop, update=task.converting(brief).update))

    return using.jobs.start(work)


@router.get("/games")
def list_go_games(using: Using) -> list[Listing]:
    return using.store.latest("go")


@router.post("/games", status_code=201)
def begin_go_game(form: NewGame, using: Using) -> dict[str, Any]:
    komi = _HANDICAP_KOMI if form.komi is None and form.handicap else form.komi
    board = Board(form.size, komi, form.handicap, form.rules)
    if form.colour == "both":
        saved = Saved(sgf=GameRecord.from_board(board).to_sgf())
    else:
        sgf = HumanGame(board, form.colour).record().to_sgf()
        saved = Saved(sgf=sgf, colour=form.colour, playouts=form.playouts)
    return _shown(using.store.add("go", **_listing(saved), key=form.key))


@router.get("/games/{id}")
def get_go_game(id: str, using: Using, game: Number = 1, variation: Number = 1) -> dict[str, Any]:
    """A line: its `moves`, its `positions` from A1 along each row and up, the `branches` that
    leave it, and the whole file as `sgf`. Against the bot, `next` is player, bot or over."""
    kept, saved = _open(using, id, None)
    return _shown(kept, saved.record(game, variation))


@router.delete("/games/{id}", status_code=204)
def remove_go_game(id: str, using: Using) -> None:
    using.store.remove("go", id)


@router.post("/games/{id}/moves")
def make_go_move(id: str, form: Move, using: Using) -> dict[str, Any]:
    """A point or pass; or at any time, resign or undo."""
    kept, saved = _open(using, id, form.revision)
    (game := saved.game()).play(form.move)
    return _shown(using.store.change(kept, **_listing(saved.after(game))))


@router.post("/games/{id}/variations")
def try_go_move(id: str, form: Variation, using: Using) -> dict[str, Any]:
    """The line with another move, which the game keeps as a variation."""
    kept, saved = _open(using, id, form.revision)
    before = saved.record(form.game, form.variation)
    record = before.play(form.play, form.move)
    if saved.colour and record.variation == 1 and len(record.board.moves) > len(before.board.moves):
        raise InputError("to try another move in this game, step back first")
    saved.sgf = record.to_sgf()
    return _shown(using.store.change(kept, **_listing(saved)), record)


@router.post("/games/{id}/terms")
def set_go_terms(id: str, form: Terms, using: Using) -> dict[str, Any]:
    """Correct the rules and the komi, which many files leave out."""
    kept, saved = _open(using, id, form.revision)
    if saved.colour:
        raise InputError("a game against Kibitz keeps the rules and the komi that it began with")
    record = saved.record(form.game, form.variation)
    record.board = record.board.with_rules(form.rules).with_komi(form.komi)
    saved.sgf = record.to_sgf()
    record = saved.record(form.game, form.variation)
    return _shown(using.store.change(kept, **_listing(saved)), record)


@router.post("/games/{id}/review", **STREAMED)
def review_go_game(id: str, form: Line, using: Using) -> Response:
    """The result has what each of a line's `moves` cost; or if it is stopped, the first ones."""
    board = _open(using, id, None)[1].record(form.game, form.variation).board
    if not board.moves:
        raise InputError("there is no move to review")

    def work(task: Task) -> dict[str, Any]:
        player = Player(threads=task.threads, memory=_MEMORY)
        moves = reviews.review(board, player, progress=task.progress, stop=task.stop)
        return {
            "moves": [asdict(x) | {"is_mistake": x.is_mistake} for x in moves],
            "note": f"A mistake costs {reviews.MISTAKE} points, or {reviews.SLIP} point and "
            f"{reviews.SWING:.0%} of the chance to win. These are estimates.",
        }

    return using.jobs.start(work)


@router.post("/games/{id}/bot", **STREAMED)
def let_go_bot_move(id: str, form: Seen, using: Using) -> Response:
    """The result is the game. After two passes, this counts it. Stopping it makes no move."""
    kept, saved = _open(using, id, form.revision)
    if (game := saved.game()).result or game.is_persons_turn:
        raise InputError("it is not the bot's turn")

    def work(task: Task) -> dict[str, Any] | None:
        game.reply(Player(playouts=saved.playouts, threads=task.threads, memory=_MEMORY), task.stop)
        if task.stop():
            return None
        return _shown(using.store.change(kept, **_listing(saved.after(game))))

    return using.jobs.start(work)


def _open(using: Services, id: str, revision: int | None) -> tuple[Kept, Saved]:
    kept = using.store.get("go", id, revision)
    return kept, Saved.model_validate(kept.content)


def _outlook(found: Analysis) -> str:
    """The chance and the lead are both those of the best move's search."""
    if not found.candidates:
        return ""
    win, lead = found.win, abs(found.lead)
    if round(100 * win) == 50:
        return "The game is even."
    colour, chance = (found.mover, win) if win > 0.5 else (other(found.mover), 1 - win)
    odds = "over 99%" if chance > 0.99 else f"{chance:.0%}"
    margin = "under a point" if lead < 1 else f"about {lead:.1f} points"
    return f"{colour.title()} leads by {margin}, with a chance of {odds} to win."


def _listing(saved: Saved) -> dict[str, Any]:
    record = saved.record()
    board, (black, white) = record.board, record.names
    title = f"{black or 'Black'} vs {white or 'White'}" if black or white else saved.file
    parts = [f"{board.size}x{board.size}", f"move {len(board.moves)}"]
    parts += [record.result or ("unfinished" if saved.colour else ""), saved.file or ""]
    return {
        "title": title or "A Go board",
        "content": saved.model_dump(),
        "detail": " · ".join(filter(None, parts)),
        "text": " ".join(record.comments.values()),
    }


def _shown(kept: Kept, record: GameRecord | None = None) -> dict[str, Any]:
    saved = Saved.model_validate(kept.content)
    record = record or saved.record()
    fields = {"id": kept.id, "revision": kept.revision, "colour": saved.colour, "next": None}
    shown: dict[str, Any] = _line(record) | fields | {"sgf": saved.sgf, "dead": [], "count": None}
    if saved.colour and record.variation == 1:
        board, game = record.board, HumanGame(record.board, saved.colour, record.result)
        shown["next"] = "over" if game.result else "player" if game.is_persons_turn else "bot"
        if game.result and board.over and not game.result.endswith("R"):
            count = {"points": board.count(saved.dead), "territory": board.territory(saved.dead)}
            shown |= {"dead": saved.dead, "count": count}
    return shown


def _line(record: GameRecord) -> dict[str, Any]:
    """Position n is the one after n moves, and `taken` has the prisoners by then."""
    board, steps = record.board, steps_of(record.board)
    shown = [n for n, step in enumerate(steps[1:]) if step.move] + [-1]
    taken = prisoners_by_step(board)
    return {
        "size": board.size,
        "komi": board.komi,
        "rules": board.rules.title,
        "assumes_rules": record.assumes_rules,
        "prisoners": taken[-1],
        "taken": [taken[n] for n in shown],
        "game": record.game,
        "games": record.games,
        "variation": record.variation,
        "variations": record.variations,
        "branches": [branch._asdict() for branch in record.branches],
        "comments": record.comments,
        "names": record.names,
        "result": record.result if record.variation == 1 else "",
        "moves": board.moves,
        "mover": board.mover,
        "positions": [steps[n].stones.translate(_SIGNS).decode() for n in shown],
        "warnings": record.warnings,
        "notes": record.notes,
    }
