import shutil
import sys

import pytest

from kibitz.arena import Arena
from kibitz.arena.ladder.rungs import GNU_GO_OPTIONS
from kibitz.core.errors import InputError
from kibitz.go import Board, Player, review
from tests.go.plain import drawn

# The big group lives or dies on B1. The rest is settled, and the game hangs on it.
NAKADE = ".X.XO.O X.XXOO. XXXXO.O XXXXOOO OOOOXXX OOOOX.X ...OXX."


@pytest.mark.parametrize("mover", ["black", "white"])
@pytest.mark.parametrize("search", ["guided", "rave"])
def test_the_vital_point(mover, search):
    board = drawn(NAKADE, mover)
    playouts, seeds = (3000, [1]) if search == "rave" else (250, range(6))
    assert {Player(search=search, playouts=playouts, seed=x).choose(board) for x in seeds} == {"B1"}


def test_a_seed_repeats_and_the_budget_is_kept():
    board = Board(7).play("D4")
    first, second = (Player(playouts=500, seed=1).analyze(board) for _ in range(2))
    assert (first.candidates, first.ownership) == (second.candidates, second.ownership)
    assert sum(x.visits for x in first.candidates) == first.playouts == 500
    assert Player(search="flat", per_legal_move=3).analyze(board).playouts == 3 * 48


@pytest.mark.parametrize("reuse", [True, False])
def test_the_tree_is_kept_for_the_next_move(reuse):
    player, board = Player(playouts=400, seed=1, reuse=reuse), Board(7)
    later = player.analyze(board.play(player.analyze(board).best))
    assert (sum(x.visits for x in later.candidates) > 400) == reuse
    elsewhere = player.analyze(board.play("A1").play("B1").play("C1"))
    assert sum(x.visits for x in elsewhere.candidates) == 400


@pytest.mark.sanitized
def test_threads_share_one_tree():
    found = Player(playouts=3000, threads=3).analyze(drawn(NAKADE))
    assert (found.best, found.playouts) == ("B1", 3000)
    assert found.candidates[0].visits > 1500


@pytest.mark.slow
@pytest.mark.parametrize(
    "size", [*(pytest.param(x, marks=pytest.mark.sanitized) for x in (2, 3, 4)), 6]
)
def test_games_are_played_to_their_end(size):
    player, board = Player(playouts=300, seed=1, resign=0, cleanup=True), Board(size, 0.5)
    while not board.over:
        board = board.play(player.choose(board))
        assert len(board.moves) < 20 * size * size
    assert size < 6 or not player.dead_stones(board)


def test_a_seki_is_left_alone():
    board = drawn(".XXX.OX OOOOOOX XXXXXXX .X.XOOO XXXXO.O XXXXOOO .X.XO.O", komi=-10)
    player = Player(playouts=1000, seed=1)
    assert (player.dead_stones(board), player.choose(board)) == ([], "pass")


@pytest.mark.parametrize(
    ("top", "dead"),
    [
        ("..O.XO. ..O.XOO OOO.XO.", ["A5", "B5", "C5", "C6", "C7"]),  # the square four
        (".O.X.XO OOOXXXO XXXOOOO", []),  # a seki, with an eye each
    ],
)
@pytest.mark.parametrize("asks_the_network", [False, True])
def test_life_and_death_at_the_end(top, dead, asks_the_network, monkeypatch):
    monkeypatch.setattr("kibitz.go.player.is_in_doubt", lambda *_: asks_the_network)
    rest = "....XOO XXXXXO. .X.XXOO XXXXXO." if dead else "X.XO.OO XXXOOO. .XXXXOO XXXXXO."
    board, player = drawn(f"{top} {rest}", komi=-10), Player(playouts=1000, seed=1)
    assert player.dead_stones(board) == dead
    assert dead or player.choose(board, cleanup=True) == "pass"


def test_white_plays_against_any_handicap():
    assert Player(playouts=300, seed=1).choose(Board(9, 0.5, 9)) not in ("pass", "resign")


def test_a_lost_game_is_resigned_but_not_early():
    player, board = Player(playouts=120, seed=1), Board(7, komi=60)
    moves = []
    while (move := player.choose(board)) != "resign":
        moves.append(move)
        board = board.play(move)
        board = board.play(player.analyze(board).best)
    assert 5 < len(moves) < 20


def test_a_review_finds_the_move_that_lost():
    board = drawn(NAKADE).play("pass").play("B1")
    first, second = review(board, Player(playouts=1000, seed=1))
    assert (first.best, second.best, second.loss) == ("B1", "B1", 0)
    assert first.loss > 0.6 and first.is_mistake and first.line[0] == "B1"
    assert first.points_lost == pytest.approx(first.best_lead - first.lead)
    assert first.points_lost > 20 and second.points_lost == 0


def test_a_review_sees_points_lost_in_a_game_that_is_won_anyway():
    board = drawn(NAKADE, komi=-60).with_rules("japanese").play("pass").play("B1")
    first, _ = review(board, Player(playouts=300, seed=1))
    assert first.loss < 0.1 and first.win > 0.9 and first.points_lost > 15 and first.is_mistake


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"search": "rav"}, "did you mean rave"),
        ({"playouts": 0}, "playouts must be"),
        ({"time": float("nan")}, "time must be"),
        ({"exploration": float("inf")}, "exploration must be"),
        ({"weights": __file__}, "go-weights"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        Player(**options)


@pytest.mark.slow
def test_the_default_beats_rave_on_a_tenth_of_its_playouts(tmp_path):
    arena = Arena(tmp_path / "db", game="go,size=7,komi=9")
    match = arena.match("go:default,playouts=50", "go:rave,playouts=500", 10, seed=1)
    assert match.score >= 0.7 and match.forfeits == (0, 0)


@pytest.mark.slow
def test_games_against_gnu_go(tmp_path):
    if not (gnugo := shutil.which("gnugo") or shutil.which("/usr/games/gnugo")):
        pytest.skip("GNU Go is not installed")
    ours = f"gtp:{sys.executable} -m kibitz go gtp --playouts 100 --seed 1"
    theirs = f"gtp:{gnugo} {GNU_GO_OPTIONS.replace('10', '1')}"
    match = Arena(tmp_path / "db", game="go,size=7,handicap=2,rules=chinese").match(
        ours, theirs, 2, seed=1
    )
    assert match.wins and match.forfeits == (0, 0) and min(match.cpu) > 0


def test_a_player_who_is_behind_does_not_pass_in_an_open_game():
    """White leads as the stones stand, and Black has a dead one."""
    board = Board(9)
    for move in "E5 G4 E4 F6 G3 D7 C6 C7 E6 E7 H4 B6 B5 C5 C4 D6 G7 F7 H6 G5 H5".split():  # noqa: SIM905
        board = board.play(move)
    assert board.score() < 0
    players = [Player(playouts=250, seed=x, cleanup=True, resign=0) for x in range(3)]
    assert "pass" not in [x.choose(board) for x in players]
