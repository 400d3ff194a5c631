from tests.web.conftest import browser, client, page

__all__ = ["browser", "client", "page"]
