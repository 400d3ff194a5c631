"""The pages, the API, and the one place where errors become responses."""

import mimetypes
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from kibitz import __version__
from kibitz.core.errors import InputError, printable
from kibitz.reports import board
from kibitz.web.api import arena, fair, go, jobs, library, wordle, words
from kibitz.web.api.club import routes as club
from kibitz.web.api.forms import Problem
from kibitz.web.api.scrabble import bag, play, positions
from kibitz.web.api.scrabble.analyses import routes as analyses
from kibitz.web.api.scrabble.coach import reasons, reviews, study
from kibitz.web.server import site
from kibitz.web.server.guard import Guard
from kibitz.web.server.services import Services

_PARTS = (
    club, library, positions, analyses, play, reasons, reviews, study, words,
    go, wordle, fair, bag, arena, jobs,
)  # fmt: skip
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(services: Services, token: str | None, origin: str | None = None) -> Guard:
    app = FastAPI(title="Kibitz", version=__version__, docs_url=None, redoc_url=None)
    app.state.services = services
    refusals: dict[int | str, dict[str, Any]] = {
        "4XX": {"model": Problem, "description": "Refused"}
    }
    for part in _PARTS:
        app.include_router(part.router, prefix="/api", responses=refusals)
    app.include_router(site.router, include_in_schema=False)
    # Windows's registry may call these plain text, and a browser would then refuse them.
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static/board", StaticFiles(directory=board.FOLDER))
    app.mount("/static", StaticFiles(directory=site.FOLDER))

    @app.exception_handler(InputError)
    async def refused(_: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"detail": printable(str(error))}, getattr(error, "status", 400))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:]))[:100] or "the request"
        return JSONResponse({"detail": printable(f"{place}: {first['msg'][:300]}")}, 422)

    return Guard(app, token, lambda *shown: services.club.identify(*shown), origin)
