import pytest

from kibitz.core.errors import InputError
from kibitz.go import Board, IllegalMoveError
from kibitz.go.points import star_points, vertices
from tests.go.plain import after, drawn, liberties, random_game


def test_a_board_draws_itself_and_never_changes():
    first = after(Board(3), "A1 B1")
    second = after(first, "pass a2")
    assert str(second) == "   A B C\n 3 . . . 3\n 2(O). . 2\n 1 . O . 1\n   A B C"
    assert (first["A1"], second["A1"], second.mover) == ("black", None, "black")
    assert second.undo().undo() == first


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("B1", "already has a stone"),
        ("A1", "suicide"),
        ("E1", "off the 4x4 board"),
        ("I1", "no column I"),
        ("", "not a point"),
    ],
)
def test_illegal_moves_say_why(move, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        drawn(".... .... O... .O..").play(move)


def test_a_ko_is_retaken_only_after_the_board_has_changed():
    taken = drawn(".... .XO. XO.O .XO.").play("C2")
    with pytest.raises(IllegalMoveError, match="retakes the ko"):
        taken.play("B2")
    with pytest.raises(IllegalMoveError, match="repeats"):
        after(taken, "pass pass B2")
    assert after(taken, "D4 A4 B2")["C2"] is None


def test_superko_forbids_a_longer_cycle():
    board = after(Board(2), "A1 B2 B1 A2 A1 B1")
    assert board.legal_moves() == ["pass"]
    assert board.play("A1", superko=False).stones("black") == ["A1"]


@pytest.mark.parametrize("size", [2, 3, 5])
def test_every_chain_keeps_a_liberty(size):
    for board in random_game(size, 1):
        assert all(liberties(board, x) for x in vertices(size) if board[x])


def test_area_scoring():
    board = drawn(".X.O. XX.OO .X.O. XXXO. O.XO.", komi=0.5)
    assert board.score() == 10 - 11 - 0.5
    assert board.score(dead=["A1"]) == 12 - 10 - 0.5
    assert Board(9).score() == -7.5


def test_handicaps_are_where_gtp_puts_them():
    assert set(star_points(19, 3)) == {"D4", "Q16", "D16"}
    assert set(star_points(19, 7)) == {"D4", "Q16", "D16", "Q4", "D10", "Q10", "K10"}
    assert set(Board(9, handicap=5).stones("black")) == {"C3", "G7", "C7", "G3", "E5"}
    assert Board(9, handicap=2).mover == "white"


@pytest.mark.parametrize(
    "arguments", [(1,), (20,), ("9",), (9, float("nan")), (8, 0, 5), (5, 0, 2)]
)
def test_boards_that_cannot_be(arguments):
    with pytest.raises(InputError):
        Board(*arguments)
