import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.support import Server

NO_BROWSER = "the browser tests need Chromium: apt install chromium, or playwright install chromium"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("web"))
    yield server
    server.kill()


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        paths = "chromium", "chromium-browser", playwright.chromium.executable_path
        if not (path := next(filter(None, map(shutil.which, paths)), None)):
            pytest.skip(NO_BROWSER)
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, server):
    """A test fails if its pages log an error, but for the refusals in `page.allowed`."""
    context, errors = browser.new_context(base_url=server.url), []
    context.on("console", lambda x: x.type == "error" and errors.append(x.text))
    context.on("weberror", lambda x: errors.append(str(x.error)))
    page = context.new_page()
    page.allowed = []
    yield page
    context.close()
    assert [x for x in errors if not any(map(x.__contains__, page.allowed))] == []
