"""The pages. Each is a fragment in one frame, with one script; none holds a user's text."""

import base64
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

FOLDER = Path(__file__).parent
PAGES = {
    "/": "analysis", "/play": "play", "/review": "review", "/words": "words", "/go": "go",
    "/wordle": "wordle", "/fairness": "fairness", "/arena": "arena",
}  # fmt: skip
router = APIRouter()


def _text(name: str) -> str:
    return (FOLDER / "pages" / f"{name}.html").read_text("utf-8")


def _page(name: str) -> Callable[[], HTMLResponse]:
    links = "".join(
        f'<a href="{path}"' + ' aria-current="page"' * (page == name) + f">{page.title()}</a>"
        for path, page in PAGES.items()
    )
    return lambda: HTMLResponse(
        _text("frame").format(name=name, title=name.title(), links=links, content=_text(name))
    )


for _path, _name in PAGES.items():
    router.add_api_route(_path, _page(_name), methods=["GET", "HEAD"])


def _inline(tag: str) -> list[str]:
    return re.findall(f"<{tag}>(.*?)</{tag}>", _text("verifier"), re.DOTALL)


@router.get("/verifier.html")
def verifier() -> HTMLResponse:
    """It stands alone, so its own scripts and style are allowed by their hashes."""
    policy = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'"
    for tag in "script", "style":
        digests = (base64.b64encode(hashlib.sha256(x.encode()).digest()) for x in _inline(tag))
        policy += f"; {tag}-src " + " ".join(f"'sha256-{x.decode()}'" for x in digests)
    headers = {"content-security-policy": f"{policy}; frame-ancestors 'none'"}
    return HTMLResponse(_text("verifier"), headers=headers)


@router.get("/protocol.js")
def protocol() -> Response:
    """The verifier's first script, which the Play page shares."""
    names = "body, Chain, checkHidden, checkSlip, hash, hex, same, verify"
    return Response(
        f"{_inline('script')[0]}\nexport {{ {names} }};\n", media_type="text/javascript"
    )
