"""The pages. Each is a fragment in one frame, with one script; none holds a user's text."""

import re
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from kibitz.reports.pages import source_hash
from kibitz.reports.templating import template
from kibitz.web.server.roles import Role, Visiting, Visitor

FOLDER = Path(__file__).parents[1] / "client"
PAGES = {
    "/library": "library", "/": "analysis", "/play": "play", "/club": "club",
    "/review": "review", "/study": "study", "/words": "words", "/go": "go", "/wordle": "wordle",
    "/fairness": "fairness", "/arena": "arena",
}  # fmt: skip
router = APIRouter()


def _verifier() -> str:
    return (FOLDER / "verifier.html").read_text("utf-8")


def _page(name: str) -> Callable[[Visitor], HTMLResponse]:
    is_styled = (FOLDER / "pages" / name / "page.css").exists()

    def page(visitor: Visiting) -> HTMLResponse:
        pages = PAGES if visitor.role == Role.HOST else {"/club": "club"}
        values = {"name": name, "pages": pages, "is_styled": is_styled}
        return HTMLResponse(template("web/client/frame.html").render(values))

    return page


for _path, _name in PAGES.items():
    for _address in {_path, f"/{_name}", f"/{_name}/{{id}}"}:  # the last is that of a game
        router.add_api_route(_address, _page(_name), methods=["GET", "HEAD"])


@router.get("/enter")
def enter() -> HTMLResponse:
    """Its script posts the token to this address, and the guard answers that."""
    return HTMLResponse((FOLDER / "enter.html").read_text("utf-8"))


def _inline(tag: str) -> list[str]:
    return re.findall(f"<{tag}>(.*?)</{tag}>", _verifier(), re.DOTALL)


@router.get("/verifier.html")
def verifier() -> HTMLResponse:
    """It stands alone, so its own scripts and style are allowed by their hashes."""
    policy = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'"
    for tag in "script", "style":
        policy += f"; {tag}-src " + " ".join(f"'{source_hash(x)}'" for x in _inline(tag))
    headers = {"content-security-policy": f"{policy}; frame-ancestors 'none'"}
    return HTMLResponse(_verifier(), headers=headers)


@router.get("/protocol.js")
def protocol() -> Response:
    """The verifier's first script, which the Play page shares."""
    names = "body, Chain, checkBrowser, checkHidden, checkSlip, hash, hex, same, verify"
    return Response(
        f"{_inline('script')[0]}\nexport {{ {names} }};\n", media_type="text/javascript"
    )
