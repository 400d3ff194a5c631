"""What the server and the pages assume of the system and of the browser."""

import asyncio
import mimetypes
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from kibitz.web.app import create_app
from tests.web.support import DOCS

HOSTILE = "</script><img/src=x/onerror=alert(1)>{{7*7}}"
NO_ED25519 = """for (const name of ["generateKey", "importKey"]) {
  const real = crypto.subtle[name].bind(crypto.subtle);
  crypto.subtle[name] = async (...given) => {
    if (given.includes("Ed25519")) throw new DOMException("Unrecognized name", "NotSupportedError");
    return real(...given);
  };
}"""


@pytest.mark.parametrize(
    ("name", "media_type"),
    [
        ("lib/dom.js", "text/javascript"),
        ("styles/site.css", "text/css"),
        ("icon.svg", "image/svg+xml"),
    ],
)
def test_files_have_their_types_whatever_the_registry_says(name, media_type):
    mimetypes.add_type("text/plain", name[name.index(".") :])  # as Python takes it from Windows
    client = httpx.AsyncClient(transport=httpx.ASGITransport(create_app(None, None)))
    with ThreadPoolExecutor() as pool:  # the browser's driver may have this thread's event loop
        answer = pool.submit(asyncio.run, client.get(f"http://localhost/static/{name}")).result()
    assert answer.headers["content-type"].split(";")[0] == media_type


def test_a_browser_without_ed25519_is_told_what_it_needs(page, client):
    games = client.get("/api/scrabble/games").json()
    page.add_init_script(NO_ED25519)
    page.goto("/play")
    expect(page.locator("#about")).not_to_be_empty()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert")).to_contain_text("Edge 137, Firefox 129, Safari 17.5")
    assert client.get("/api/scrabble/games").json() == games
    page.goto("/verifier.html")
    page.set_input_files("#record", DOCS / "vectors" / "record.json")
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#verdict")).to_contain_text("No verdict: this browser cannot check")


def test_a_reviews_page_runs_its_own_script_and_shows_names_as_text(page, kibitz, write):
    lines = (DOCS / "sample.gcg").read_text().splitlines()
    first = next(n for n, x in enumerate(lines) if x.startswith("#player1"))
    lines[first] = f"#player1 {lines[first].split()[1]} {HOSTILE}"
    game = write("game.gcg", "\n".join(lines))
    kibitz("scrabble", "review", game, "--static", "--report", report := game.with_suffix(".html"))
    page.goto(report.as_uri())
    expect(page.locator("#who")).to_contain_text(HOSTILE)
    expect(page.get_by_role("heading", name=HOSTILE, exact=True)).to_be_visible()
    assert page.locator("img[src^=x]").count() == 0
