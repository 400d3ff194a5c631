"""The files of the release open whole, through the commands and the documented library."""

import io
import json
from pathlib import Path

import pytest

from kibitz.fair import Dealer, HostKey, Seat, verify
from kibitz.scrabble import Engine, GameRecord, Network, Position, WinModel
from kibitz.scrabble.engine.appraisal import appraise, appraising, records_in
from kibitz.words import Lexicon
from tests.stored.support import ANSWERS, known_part, restore


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch, engine):
    home = restore(tmp_path / "home")
    monkeypatch.setenv("KIBITZ_HOME", str(home))
    monkeypatch.chdir(home / "files")
    return home


@pytest.fixture
def typed(kibitz, monkeypatch):
    def run(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        return kibitz(*arguments, "--json")[-1]

    return run


@pytest.mark.parametrize(("name", "known"), ANSWERS["lists"].items(), ids=ANSWERS["lists"])
def test_a_kept_list_has_its_words_and_its_tiles(name, known):
    for _ in "before", "and after any migration":
        assert list(Lexicon(name, max_length=21)) == known["words"].split()
        tiles = Engine(name).rules.tiles
        assert list(tiles.alphabet.letters) == known["letters"].split()
        assert (list(tiles.counts), list(tiles.points)) == (known["counts"], known["points"])


def test_the_usual_list_is_still_the_usual_one(kibitz):
    [listed] = kibitz("words", "list", "--json")
    assert (set(listed["lists"]), listed["default"]) == ({"enable", *ANSWERS["lists"]}, "pl")
    kibitz("words", "check", "żółw")


@pytest.mark.parametrize(("file", "values"), ANSWERS["leaves"].items(), ids=ANSWERS["leaves"])
def test_leaves_keep_their_values(kibitz, file, values):
    given = [] if file == "kept" else ["--leaves", file]
    [found] = kibitz("scrabble", "leaves", *values, "--lexicon", "abc", *given, "--json")
    assert found["values"] == values


def test_a_win_model_keeps_its_chances():
    for lead, unseen, chance in ANSWERS["wins"]:
        assert WinModel("mine.wins").chance(lead, unseen) == pytest.approx(chance)


def test_training_goes_on_from_its_checkpoint(kibitz):
    values = ANSWERS["leaves"]["mine.leaves"]
    learned = Engine("abc").train(100, checkpoint="mine.leaves.training")
    assert {leave: learned[leave] for leave in values} == values
    train = ["scrabble", "train", "--lexicon", "abc", "--threads", 1, "--json"]
    [result] = kibitz(*train, "--games", 110, "--output", "mine.leaves")
    assert (result["games"], result["seed"]) == (110, 1)


def test_an_evaluation_gives_what_it_gave_in_the_release(tmp_path):
    engine = Engine("enable")
    position = Position("15/15/15/15/15/15/15/6CAT6/15/15/15/15/15/15/15 AEJKORS/ 0/10 0")
    known = {"J6 JOE": 53.568, "G6 JO.K": 48.475, "F8 SOJA": 43.033, "J4 RAJES": 37.023}
    Network("mine.evaluation").save(tmp_path / "again.evaluation")
    moves, network = engine.moves(position, 16), Network(tmp_path / "again.evaluation")
    with appraising(engine, network, position) as appraiser:
        found = dict(
            zip(map(str, moves), appraise(appraiser, records_in(moves)).spread, strict=True)
        )
    assert {x: found[x] + 10 for x in known} == pytest.approx(known, abs=0.003)


def test_trained_networks_play(kibitz):
    players = "scrabble:quick,weights=mine.evaluation", "scrabble:greedy"
    match = ["arena", "match", *players, "--lexicon", "enable", "--games", 2, "--threads", 1]
    [result] = kibitz(*match, "--json")
    assert (result["games"], result["forfeits"]) == (2, [0, 0])
    player = ["--player", "go:default,weights=go.weights", "--playouts", 50, "--seed", 1]
    [found] = kibitz("go", "analyze", "go.sgf", "--move", 0, *player, "--json")
    assert found["candidates"]


@pytest.mark.parametrize(("file", "known"), ANSWERS["games"].items(), ids=ANSWERS["games"])
def test_a_saved_game_has_every_turn(kibitz, typed, file, known):
    Path("whole.gcg").unlink()
    if not known["over"]:
        assert not typed("quit\n", "scrabble", "play", "--resume", file)["over"]
        assert known["rack"] in kibitz.err
    result = typed("resign\n", "scrabble", "play", "--resume", file)
    result["players"] = [x.replace(str(Path.cwd()), "{folder}") for x in result["players"]]
    assert known_part(result, known["result"]) == known["result"]
    [game] = kibitz("scrabble", "replay", result["gcg"], "--tiles", known["tiles"], "--json")
    fields = "seat", "kind", "rack", "move", "score", "total"
    events = [" ".join(str(x[name]) for name in fields) for x in game["moves"]]
    assert events[: len(known["events"])] == known["events"]


def test_the_latest_game_is_found_and_a_finished_one_keeps_its_files(typed):
    assert typed("resign\n", "scrabble", "play", "--resume")["scores"] == ANSWERS["latest"]
    Path("whole.gcg").write_bytes(annotated := Path("annotated.gcg").read_bytes())
    assert typed("", "scrabble", "play", "--resume", "whole.game")["over"]
    assert Path("whole.gcg").read_bytes() == annotated


@pytest.mark.parametrize("file", ["whole.gcg", "annotated.gcg"])
def test_a_written_game_reads_back(file):
    record, known = GameRecord(file), ANSWERS["games"]["whole.game"]
    assert (list(record.scores), list(record.warnings)) == (known["result"]["scores"], [])
    assert len(record.events) == len(known["events"]) and record.finished
    assert any(x.notes for x in record.events) == (file == "annotated.gcg")


def test_a_key_and_a_deals_record(kibitz):
    assert kibitz("fair", "key", "host.key").strip() == ANSWERS["key"]
    given = ["--receipts", "receipts.json", "--host-key", ANSWERS["key"]]
    [result] = kibitz("fair", "verify", "record.json", *given, "--json")
    assert (result["verdict"], result["steps"]) == ("pass", 3)


def test_a_deal_goes_on_from_its_states():
    key = HostKey.open("host.key")
    dealer = Dealer.restore(json.loads(Path("dealer.json").read_bytes()), key)
    seats = {x: Seat.restore(json.loads(Path(f"{x}.json").read_bytes())) for x in ("ann", "bob")}
    assert {name: list(seat.hand) for name, seat in seats.items()} == ANSWERS["hands"]
    messages = dealer.fix("bob", draw=1)
    seats["bob"].take(dealer.draw({x: seats[x].release(y) for x, y in messages.items()}))
    result = verify(dealer.finish(), seats["bob"].receipts(), key.public)
    assert (result.verdict, result.steps) == ("pass", 4)


def test_a_game_of_go_goes_on_in_its_own_file(kibitz, typed):
    [found] = kibitz("go", "replay", "go.sgf", "--json")
    assert known_part(found, ANSWERS["go"]) == ANSWERS["go"]
    result = typed("resign\n", "go", "play", "--resume", "go.sgf", "--playouts", 10)
    assert (result["sgf"], result["result"][0]) == ("go.sgf", "W")


def test_a_wordle_search_that_was_stopped_ends_right(kibitz):
    lists = ["--answers", "answers.txt", "--guesses", "answers.txt"]
    [result] = kibitz("wordle", "solve", *lists, "--tries", 12, "--threads", 1, "--json")
    assert (result["total"], result["proved"]) == (ANSWERS["wordle"], True)


def test_the_arenas_games_are_shown_rated_and_exported(kibitz):
    for number, known in ANSWERS["arena"].items():
        [game] = kibitz("arena", "show", *number.split(), "--json")
        assert game["shown"], f"game {number} cannot be played again"
        assert known_part(game | {"moves": len(game["moves"])}, known) == known
    [report] = kibitz("arena", "report", "--json")
    assert [x["games"] for section in report["sections"] for x in section["matches"]] == [2] * 5
    kibitz("arena", "export", "games.csv", "--gcg", "games")
    assert len(Path("games.csv").read_bytes().splitlines()) == 11
    assert len(list(Path("games").iterdir())) == 6
