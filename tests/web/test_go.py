from tests.web.support import upload

TWO = "(;SZ[9])(;SZ[5]RU[Korean]KM[6.5]XY[kept];B[cc]C[Centre](;W[aa])(;W[bb];B[dd]))"


def test_a_file_is_walked_and_saved_whole(client):
    line = client.post("/api/go/sgf", json={"file": upload(TWO), "game": 2, "variation": 2}).json()
    assert (line["rules"], line["games"], line["comments"]) == ("Korean", 2, {"1": "Centre"})
    assert line["branches"] == [{"variation": 1, "number": 2, "move": "A5"}]
    place = {key: line[key] for key in ("revision", "game", "variation")} | {"move": 3}
    path = f"/api/go/games/{line['id']}/variations"
    tried = client.post(path, json=place | {"play": "E1"}).json()
    assert (tried["variation"], tried["variations"], tried["moves"][2][1]) == (3, 3, "E1")
    assert all(x in tried["sgf"] for x in ("(;SZ[9])", "XY[kept]", "W[aa]", "B[dd]"))


def test_a_files_rules_and_komi_can_be_corrected(client):
    line = client.post("/api/go/sgf", json={"file": upload(f"{TWO}\n")}).json()
    form = {"revision": 0, "game": 2, "variation": 2, "rules": "aga", "komi": 0.5}
    line = client.post(f"/api/go/games/{line['id']}/terms", json=form).json()
    assert [line[x] for x in ("rules", "komi", "variation", "variations")] == ["AGA", 0.5, 2, 2]
    assert line["moves"][1] == ["white", "B4"] and "(;SZ[9])" in line["sgf"]
    form = {"revision": 1, "rules": "korean", "komi": 7.5}  # as was assumed, for other rules
    line = client.post(f"/api/go/games/{line['id']}/terms", json=form).json()
    assert (line["rules"], line["komi"], line["notes"]) == ("Korean", 7.5, [])


def test_a_game_keeps_its_rules(client):
    game = client.post("/api/go/games", json={"rules": "new-zealand"}).json()
    again = client.get(f"/api/go/games/{game['id']}").json()
    assert (again["rules"], again["komi"]) == ("NZ", 7)
    refused = client.post("/api/go/games", json={"rules": "ing"})
    assert refused.status_code == 400 and "'ing'" in refused.text
