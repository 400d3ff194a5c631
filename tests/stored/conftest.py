from tests.cli.conftest import kibitz
from tests.web.conftest import browser, client, page

__all__ = ["browser", "client", "kibitz", "page"]
