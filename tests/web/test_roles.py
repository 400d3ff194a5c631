"""Every route against every role. roles.txt has a row for each route."""

import re
from pathlib import Path

from fastapi.routing import iter_route_contexts

from kibitz.web.app import create_app
from kibitz.web.server.site import PAGES
from tests.web.support import TOKEN


def table():
    rows = {}
    for line in Path(__file__).with_name("roles.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            method, path, *roles = line.split()
            if method == "PAGE":
                paths = {f"/{path}", f"/{path}/{{id}}", *(x for x in PAGES if PAGES[x] == path)}
                rows |= {("GET", x): roles for x in paths}
            else:
                rows[method, path] = roles
    return rows


def test_every_route_has_a_row():
    routes = {
        (method, route.path)
        for route in iter_route_contexts(create_app(None, None).app.routes)
        for method in (route.methods or {"GET"}) - {"HEAD"}
    }
    lacking = [f"{method} {path} host" for method, path in sorted(routes - table().keys())]
    assert not lacking, "add to tests/web/roles.txt:\n" + "\n".join(lacking)
    assert not table().keys() - routes


def test_each_role_gets_only_its_routes(networked):
    secrets = {"host": TOKEN, "stranger": None, "guesser": "x" * 43}
    wrong = []
    for role, secret in secrets.items():
        with networked.client(secret) as client:
            for (method, path), roles in table().items():
                address = re.sub(r"\{.*?\}", "0", path) + "/x" * path.startswith("/static")
                # The body is malformed, so that a route which is reached does nothing.
                headers = {"content-type": "application/json"}
                answer = client.request(method, address, content=b"{", headers=headers)
                if (answer.status_code not in (401, 403)) != bool({role, "anyone"} & {*roles}):
                    wrong.append((role, method, path, answer.status_code))
    assert wrong == []
