import json
from dataclasses import replace
from itertools import pairwise

import pytest

from kibitz.arena import Arena
from kibitz.core import FileFormatError, InputError
from kibitz.fair import SeededSource, verify
from kibitz.scrabble import Game, Position, Regulations, infer
from kibitz.scrabble.game.saved import SavedGame, read_saved
from kibitz.scrabble.players.champion import Champion
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.players.people import Beginner, Expert
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.solver.states import MoveMaker
from kibitz.words.vocabulary.rarity import rarity
from tests.scrabble.test_simulation import positions
from tests.support import CAT, cgp


@pytest.fixture(scope="module")
def contest():
    return Scrabble("enable")


def choice(bot, contest, view):
    bot.begin(contest, SeededSource(1))
    return str(bot.choose(view))


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    ["scrabble", "scrabble,challenge=double,regulations=spanish", "scrabble,from_bag=4,within=60"],
)
def test_the_champion_plays_whole_games_that_repeat(tmp_path, game):
    players = "scrabble:champion,rollouts=10", "scrabble:club"
    one, other = (
        Arena(tmp_path / f"{n}.db", game, threads=n).match(*players, 4, seed=1) for n in (1, 2)
    )
    assert (
        one.forfeits == other.forfeits == (0, 0) and one.pairs == other.pairs and one.score >= 0.5
    )


def test_the_champion_shares_out_a_clock_and_challenges(contest, engine):
    game = Game(engine, Regulations(clock=120, challenge="single"), position=cgp(racks="AEJKORS/"))
    view = game.view()
    assert 5 < Champion()._seconds(view) < 15 and Champion(time=2)._seconds(view) == 2
    late = replace(view, clocks=(-3, 9))
    assert engine.score(view.position, choice(Champion(), contest, late)).score > 0
    game.play("8G JK")
    assert choice(Champion(), contest, game.view()) == "challenge"
    game.play("challenge")
    assert infer(game.view().position, engine=engine).known == "JK"


def test_bots_ignore_a_rack_that_they_should_not_see(contest, engine):
    view = Game(engine, position=cgp(CAT, "AEIKORU/")).view()
    shown = replace(view, position=Position(cgp(CAT, "AEIKORU/??ESTRA")))
    for bot in Champion(rollouts=50), Expert():
        assert choice(bot, contest, view) == choice(bot, contest, shown)


def test_a_beginner_plays_everyday_words(contest, engine):
    maker, view = MoveMaker(engine.rules), Game(engine).view()
    for position in positions(engine, 4):
        move, top = (
            choice(Beginner(), contest, replace(view, position=position)),
            engine.best(position),
        )
        assert all(rarity(x, engine.lexicon) <= 20 for x in engine.score(position, move).words)
        if top.kind == "play":
            words = maker.words(raw_of(position).board, maker.read(top.text, 0))
            assert sorted(words) == sorted(engine.score(position, top).words)
    assert (
        rarity("HOUSE", engine.lexicon)
        < rarity("OCELOT", engine.lexicon)
        < rarity("ZAREEBA", engine.lexicon)
    )


@pytest.mark.slow
def test_the_ladder_is_in_order(tmp_path):
    names = [f"scrabble:{x}" for x in ("static", "club", "casual", "beginner")]
    arena = Arena(tmp_path / "x.db")
    assert all(arena.match(a, b, 16, seed=1).score > 0.6 for a, b in pairwise(names))


@pytest.mark.parametrize(
    "settings", [{"time": 0}, {"rollouts": 0}, {"plies": 99}, {"error": 0}, {"candidates": 0}]
)
def test_bad_settings(settings):
    with pytest.raises(InputError):
        Champion(**settings)


@pytest.mark.parametrize("seed", [None, "5"])
def test_a_saved_game_is_taken_up_after_every_move(engine, tmp_path, seed):
    facts = {"game": "scrabble", "bot": "x", "names": ["a", "b"], "bot_seat": 1, "seed": seed}
    path, rules = tmp_path / "x.game", Regulations(challenge="5pt")
    game = SavedGame(path, facts | {"moves": [], "deal": None}, engine, rules)
    for turn in range(8):
        view = game.view()
        scripted = {2: f"-{view.position.rack[:2]}", 5: "challenge" if view.challengeable else ""}
        game.play(scripted.get(turn) or engine.best(view.position))
        before, game = game, SavedGame(path, read_saved(path), engine, rules)
        assert (game.events, game.racks, game.bag_size) == (
            before.events,
            before.racks,
            before.bag_size,
        )
    kept = json.loads(path.read_text())
    game.play("resign")
    if seed is None:
        assert verify(game.record(), game.seats[0].receipts())
        with pytest.raises(FileFormatError, match="not those that the deal has signed"):
            SavedGame(path, kept | {"moves": ["-"]}, engine, rules)
        with pytest.raises(FileFormatError, match="not those that the deal has signed"):
            SavedGame(path, kept | {"moves": kept["moves"][:3]}, engine, rules)
