"""The tests here share one server and one of each browser, so each makes its own games."""

import pytest

from tests.web.browsers import chromium, firefox
from tests.web.browsers.user import DESKTOP, User
from tests.web.support import TOKEN, Server


@pytest.fixture(scope="package")
def server(tmp_path_factory, engine):
    server = Server(tmp_path_factory.mktemp("web"))
    yield server
    server.kill()


@pytest.fixture
def client(server):
    with server.client() as client:
        yield client


@pytest.fixture
def empty_box(server):
    """The server's study box is begun afresh."""
    (server.home / "data" / "study.db").unlink(missing_ok=True)


@pytest.fixture(scope="package")
def networked(tmp_path_factory, engine):
    """A server as a club runs it, with TLS and a token, but on loopback."""
    server = Server(tmp_path_factory.mktemp("club"), "--tls", "--token", TOKEN)
    yield server
    server.kill()


@pytest.fixture(scope="package")  # Playwright holds the thread's event loop, which others need
def browser():
    with chromium.launched() as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox_browser(tmp_path_factory):
    with firefox.launched(tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


@pytest.fixture
def page(browser, server):
    """Playwright's, in Chromium. A test fails if it logs an error that is not in `page.allowed`."""
    context, errors = browser.new_context(base_url=server.url), []
    context.on("console", lambda x: x.type == "error" and errors.append(x.text))
    context.on("weberror", lambda x: errors.append(str(x.error)))
    page = context.new_page()
    page.allowed = []
    yield page
    context.close()
    assert [x for x in errors if not any(map(x.__contains__, page.allowed))] == []


@pytest.fixture(params=["chromium", "firefox"])
def user(request, server):
    """The test runs in each browser, and fails if a script logs an error."""
    if request.param == "chromium":
        page = request.getfixturevalue("page")
        page.allowed.append("Failed to load resource")  # a refusal, which Firefox does not log
        yield User(chromium.Tab(page), server.url)
    else:
        browser = request.getfixturevalue("firefox_browser")
        with browser.tab() as tab:
            tab.resize(*DESKTOP)
            yield User(tab, server.url)
        assert browser.errors == []
