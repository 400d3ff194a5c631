import itertools
import pickle
import random
from collections import Counter

import pytest

from kibitz.core import InputError
from kibitz.fair import HostKey, Seat, SeededSource, verify
from kibitz.scrabble import (
    Engine,
    Game,
    IllegalMoveError,
    MoveSyntaxError,
    Regulations,
    Rules,
    RulesError,
    TileSet,
    solve,
)
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.players.static import Greedy, Quick, Static
from kibitz.words import Lexicon
from tests.support import CAT, EMPTY, cgp

CHALLENGES = ["void", "single", "double", "5pt", "10pt", "triple"]


@pytest.fixture
def game(engine):
    def start(racks="ACSTXYZ/BDEIORS", board=EMPTY, named="standard", **settings):
        regulations = Regulations.load(named, **settings)
        return Game(engine, regulations, position=cgp(board, racks), source=SeededSource(1))

    return start


def ending(racks, zeros=0, **settings):
    """CAT is on the board, and the set holds nothing but that and the racks."""
    points = {"C": 3, "A": 1, "T": 1, "S": 1, "X": 8, "Q": 10, "V": 4}
    counts = Counter("CAT" + racks.replace("/", ""))
    rules = Rules(TileSet({x: (counts[x], points[x]) for x in sorted(points)}))
    engine = Engine(Lexicon.from_words(["CAT", "CATS", "AX"], alphabet=rules.tiles.alphabet), rules)
    return Game(engine, Regulations(**settings), position=f"{CAT} {racks} 0/0 {zeros}")


def played(game, *moves):
    for move in moves:
        game.play(move)
    return game


def sheet(game):
    return [(event.seat, event.kind, event.score) for event in game.events]


def test_six_passes_end_the_game_and_a_second_game_is_the_same(game):
    for _ in range(2):
        one = played(game("BCDFGHJ/KLMNPQR"), *"-----")
        assert not one.over and one.result is None
        one.play("pass")
        assert (one.over, one.scores, one.result) == (True, (-26, -24), 0)
        with pytest.raises(IllegalMoveError, match="over"):
            one.play("-")


@pytest.mark.parametrize(("way", "scores"), [("double", (22, 0)), ("transfer", (14, -8))])
def test_both_ways_of_going_out(way, scores):
    assert played(ending("S/X", going_out=way), "8G CATS").scores == scores


@pytest.mark.parametrize(
    ("rule", "scores", "mover", "result"),
    [
        ("single", (10, 0), 1, None),
        ("double", (10, 0), 0, None),
        ("5pt", (15, 0), 1, None),
        ("10pt", (20, 0), 1, None),
        ("triple", (10, 0), 1, 1),
    ],
)
def test_challenges(game, rule, scores, mover, result):
    wrong = played(game(challenge=rule), "8G CAT", "challenge")
    assert (wrong.scores, wrong.mover, wrong.result) == (scores, mover, result)
    assert len(wrong.racks[0]) == 7 and not wrong.view().challengeable

    right = played(game(challenge=rule), "8G TAC")
    assert right.view().challengeable == ("TAC",) and not right.view(0).challengeable
    right.play("challenge")
    assert sheet(right)[:2] == [(0, "play", 10), (0, "withdrawn", -10)]
    assert right.view(0).position.cgp == f"{EMPTY} ACSTXYZ/ 0/0 1" and right.bag_size == 86
    assert (right.mover, right.result) == (1, 0 if rule == "triple" else None)

    unnoticed = played(game(challenge=rule), "8G TAC", "8G TACO")
    assert unnoticed.scores == (10, 6) and unnoticed.view().challengeable == ("TACO",)


def test_a_bonus_for_each_word_and_swedens_penalty(game):
    both = played(game("OSAEIUZ/", CAT, challenge="5pt", bonus_per_word=True), "J8 SO", "challenge")
    assert both.scores == (18, 0)
    assert played(game(named="swedish"), "8G CAT", "challenge").scores == (10, -10)


def test_a_play_that_goes_out_can_still_be_challenged():
    phony = played(ending("X/S", challenge="double"), "8G CATX")
    assert not phony.over
    assert played(phony, "challenge", "8G CATS", "challenge").scores == (0, 22) and phony.over
    for reply in "accept", "-", "H8 AX":
        assert played(ending("S/X", challenge="5pt"), "8G CATS", reply).scores == (22, 0)
    assert played(ending("S/X", challenge="5pt"), "8G CATS", "challenge").scores == (27, 0)


def test_a_withdrawn_phony_and_a_lost_turn_are_scoreless():
    assert played(ending("QV/S", 5, challenge="single"), "8G CATV", "challenge").scores == (-14, -1)
    lost = played(ending("SV/Q", challenge="double"), "8G CATS", "challenge", *"----")
    assert not lost.over and played(lost, "-").over


@pytest.mark.parametrize("counts", [False, True])
def test_a_play_of_no_points(game, counts):
    zero = played(game("??ABCDE/", zero_play_is_scoreless=counts), "-", "-", "8G at")
    assert zero.view().position.scoreless_turns == (3 if counts else 0)


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        ("8G TAC", IllegalMoveError, "not in the word list: TAC"),
        ("8G DOG", IllegalMoveError, "lacks"),
        ("-QQ", IllegalMoveError, "lacks"),
        ("challenge", IllegalMoveError, "no play to challenge"),
        ("hello", MoveSyntaxError, "not a move"),
    ],
)
def test_a_refused_move_changes_nothing(game, move, error, cause):
    one = game(clock=60)
    before = one.view()
    with pytest.raises(error, match=cause):
        one.play(move, 5)
    assert one.view() == before


def test_national_variations(game, engine):
    assert played(game(named="spanish"), *"----").over
    spanish = game(named="spanish")
    for turn in range(12):
        assert not spanish.over
        spanish.play("-" + spanish.racks[turn % 2][0] * (turn % 3 == 0))
    assert spanish.over
    with pytest.raises(IllegalMoveError, match="needs 7"):
        ending("QVSSSSS/XXXXXXX").play("-Q")

    polish = game(named="polish")
    for turn in range(6):
        polish.play("-" + polish.racks[turn % 2])
    assert all(x.kind != "exchange" for x in engine.moves(polish.view().position, None))
    with pytest.raises(IllegalMoveError, match="may exchange 3 times"):
        polish.play("-" + polish.racks[0])
    assert not played(polish, *"---").over and played(polish, "-").over


def test_regulations_from_a_file(write):
    path = write("club.toml", '\ufeffchallenge = "5pt"\r\nclock = 1500\r\n')
    assert Regulations.load(path, increment=5) == Regulations(
        challenge="5pt", clock=1500, increment=5
    )
    for content, cause in (
        ("chalenge = 'void'", "did you mean challenge"),
        ("challenge = [5]", "one of void"),
        ("clock = nan", "clock must be"),
        ("pass_limit = 0", "pass_limit"),
        ("clock", "line 1|end of document"),
    ):
        with pytest.raises(RulesError, match=cause):
            Regulations.load(write("bad.toml", content))


@pytest.mark.parametrize(("seconds", "penalty"), [(60, 0), (60.1, -10), (120, -10), (121, -20)])
def test_overtime_costs_ten_for_each_minute_begun(seconds, penalty):
    timed = ending("S/X", clock=60)
    timed.play("8G CATS", seconds)
    assert timed.scores == (22 + penalty, 0)


def test_clocks_run_out(game):
    timed = game(clock=10, increment=2, overtime=5)
    timed.play("8G CAT", 4)
    assert timed.view().clocks == (10, 8) and timed.time_left == 15
    timed.play("8G CATS", 15.5)
    assert (timed.result, timed.events[-1].move, timed.scores) == (1, "ran out of time", (10, 0))
    assert played(game(), "resign").result == 0


def test_a_view_holds_nothing_hidden(game):
    views = [played(game(f"{x}AEIOUU/BDEIORS"), f"-{x}UU").view() for x in "QZ"]
    assert views[0] == views[1]
    assert (views[0].events[0].move, views[0].position.opponent_rack) == ("-3", "")
    assert b"Bag" not in pickle.dumps((views[0].position, views[0].events))


def random_move(rng, game, engine):
    view = game.view()
    if view.challengeable and rng.random() < 0.3:
        return rng.choice(["challenge", "challenge", "accept"])
    move = rng.choice(engine.moves(view.position, 25))
    if move.kind == "play" and view.regulations.challenge != "void" and rng.random() < 0.2:
        start, tiles = move.text.split()
        letters = rng.sample(new := tiles.replace(".", ""), len(new))
        return f"{start} " + "".join(x if x == "." else letters.pop() for x in tiles)
    if rng.random() < 0.1:
        return "-" + view.position.rack[: rng.randrange(8)] * (view.position.bag_size >= 7)
    return move


def snapshot(game):
    return game.view(0), game.view(1), game.events, game.racks, game.bag_size, game.result


@pytest.mark.slow
@pytest.mark.parametrize("challenge", CHALLENGES)
@pytest.mark.parametrize("going_out", ["double", "transfer"])
def test_random_games_conserve_tiles_and_points_and_can_be_undone(engine, challenge, going_out):
    whole = Counter(Game(engine).view().position.with_rack("").unseen)
    for seed in range(5):
        rng, history, moves = random.Random(seed), [], []
        regulations = Regulations(challenge=challenge, going_out=going_out, clock=200)
        game = Game(engine, regulations, source=SeededSource(seed))
        while not game.over:
            history.append(snapshot(game))
            moves.append((random_move(rng, game, engine), rng.uniform(0, 20)))
            game.play(*moves[-1])
            board = [
                "?" if x.islower() else x for row in game.view().position.board for x in row if x
            ]
            bag = ["?ABCDEFGHIJKLMNOPQRSTUVWXYZ"[x] for x in game._supply.bag.counts().elements()]
            assert Counter([*board, *bag, *"".join(game.racks)]) == whole
            for seat in 0, 1:
                assert sum(x.score for x in game.events if x.seat == seat) == game.scores[seat]
        final = snapshot(game)
        for before in reversed(history):
            game.undo()
            assert snapshot(game) == before
        with pytest.raises(InputError, match="no move to undo"):
            game.undo()
        for move in moves:
            game.play(*move)
        assert snapshot(game) == final


@pytest.mark.parametrize("challenge", ["void", "double"])
def test_a_verifiable_game(engine, challenge):
    seats, key, rng = [Seat("ann"), Seat("bob")], HostKey(), random.Random(1)
    game = Game(engine, Regulations(challenge=challenge), seats=seats, key=key)
    for refused in game.record, game.undo:
        with pytest.raises(InputError):
            refused()
    while not game.over:
        game.play(random_move(rng, game, engine))
    result = verify(game.record(), [seat.receipts() for seat in seats], key.public)
    assert result and not result.unchecked and len(result.items) == 100
    assert ["".join(seat.hand) for seat in seats] == list(game.racks)


def test_a_move_whose_link_is_lost_can_only_be_made_again(engine, monkeypatch):
    seats = [Seat("ann"), Seat("bob")]
    game = Game(engine, seats=seats)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(seats[1], "release", lambda _: 1 / 0)
        game.play(f"-{game.racks[0]}")
    with pytest.raises(InputError, match="already fixed"):
        game.play("-")
    game.play(f"-{game.racks[0]}")
    assert len(game.events) == 1 and "".join(seats[0].hand) == game.racks[0]


@pytest.mark.slow
@pytest.mark.sanitized
@pytest.mark.parametrize("settings", [{}, {"exchange_limit": 1}, {"layout": "super"}])
@pytest.mark.parametrize("second", [Greedy, Quick])
def test_the_kernel_plays_the_games_that_the_rules_give(settings, second, monkeypatch):
    monkeypatch.setattr("time.thread_time", itertools.count(100, 6).__next__)
    contest, players = Scrabble(**settings), [Static(leave_weight=1.5), second()]
    for player in players:
        player.begin(contest, None)
    for seats in players, players[::-1]:
        played = contest.play_many(*seats, 9, range(3, 11))
        # The call's CPU time, here always 6 s, is all shared out, and every seat has a part.
        shares = [seconds for quick in played for seconds in quick.cpu]
        assert sum(shares) == pytest.approx(6) and min(shares) > 0 and len(set(shares)) > 2
        for number, quick in enumerate(played, 3):
            game, moves = contest.start(SeededSource(9, number)), []
            while not game.over:
                moves.append(str(seats[game.mover].choose(game.view())))
                game.play(moves[-1])
            assert (quick.result, quick.scores) == (game.result, game.scores)
            assert quick.moves.split("\n") == moves == [x.move for x in game.events[: len(moves)]]


def test_the_solver_knows_when_one_more_pass_ends_the_game():
    for passes, value in (1, -34), (3, -13):
        game = played(ending("S/QV", pass_limit=4), *"-" * passes)
        view = game.view()
        assert solve(view.position, view.engine).value == value
