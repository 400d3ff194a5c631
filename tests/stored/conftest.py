import pytest

from tests.web.browsers import chromium
from tests.web.conftest import client, page

__all__ = ["client", "page"]


@pytest.fixture(scope="module")
def browser():
    with chromium.launched() as browser:
        yield browser
