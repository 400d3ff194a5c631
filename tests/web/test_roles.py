"""Every route against every role. roles.txt has a row for each route."""

import re
import time
from pathlib import Path

from fastapi.routing import iter_route_contexts

from kibitz.web.app import create_app
from kibitz.web.server.site import PAGES
from tests.web.club.players import Player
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


def status(client, method, address):
    """The body is malformed, so that a route which is reached does nothing."""
    headers = {"content-type": "application/json"}
    while True:
        with client.stream(method, address, content=b"{", headers=headers) as answer:
            if not address.endswith("/events"):
                answer.read()
            if answer.status_code != 429:
                return answer.status_code
        time.sleep(0.2)


def test_each_role_gets_only_its_routes(networked):
    with networked.client(TOKEN) as host:
        ann, other = Player(host, "Ann").begin(), Player(host, "Cy").begin()
        secrets = {
            **{"member": host.get("/api/club").json()["members"], "invited": ann.invitation},
            **{"seat": ann.secret, "watcher": ann.look()["watch"], "stranger": None},
            **{"seat of another game": other.secret, "host": TOKEN},
        }
    wrong = []
    for role, secret in secrets.items():
        with networked.client(secret) as client:
            for (method, path), roles in table().items():
                id = ann.id if role != "host" or "/club/" in path else "0"  # or it deletes the game
                address = re.sub(r"\{.*?\}", id, path + ("/x" if "/static" in path else ""))
                found = status(client, method, address)
                if found >= 500 or (found not in (401, 403)) != bool({role, "anyone"} & {*roles}):
                    wrong.append((role, method, path, found))
    assert wrong == []
