import pytest

from kibitz.arena import Arena
from kibitz.core.errors import InputError
from kibitz.fair import SeededSource
from kibitz.go import RULES, Board, IllegalMoveError, Player
from kibitz.go.contest import Go, GoState
from kibitz.go.points import vertices
from kibitz.go.rules import rules_of, settings_of, spelled, with_settings
from kibitz.go.search.ending import dead_at_the_end, is_in_doubt
from tests.go.plain import after, drawn, random_game

# Each has an eye in the seki at the top, which is two points for White and one for Black.
SEKI = ".X.O..OX XXXOOOOX OOOXXXXX ..OX.... ..OX.... ..OX.... ..OX.... ..OX...."
# Black has 14 points and White 13, with neutral points on the D file.
WALLS = "..X{}O.. ..X{}O.. ..X{}O.. ..X{}O.. ..XXO.. ..XOOO. ..XXO.."


def japanese(picture, mover="black", komi=0.5):
    return drawn(picture, mover, komi).with_rules("japanese")


@pytest.mark.parametrize(
    ("text", "name"),
    [("JP", "japanese"), ("Korean rules", "korean"), ("new_zealand", "new-zealand"),
     ("NZ", "new-zealand"), ("Tromp Taylor", "tromp-taylor"), ("中国规则", "chinese"),
     ("koSIMPLEscoreTERRITORYtaxSEKIsui0", "japanese")],
)  # fmt: skip
def test_names(text, name):
    assert rules_of(text) == RULES[name]


@pytest.mark.parametrize("rules", RULES.values(), ids=list(RULES))
def test_rules_come_back_from_each_way_of_writing_them(rules):
    assert rules == rules_of(rules.title) == rules_of(spelled(rules))
    assert rules == with_settings(RULES["korean"], settings_of(rules))


def test_unknown_rules_are_named(tmp_path):
    with pytest.raises(InputError, match="does not know the rules 'Ing'"):
        Board(rules="Ing")
    with pytest.raises(InputError, match="tax ALL"):
        rules_of("koSIMPLEscoreAREAtaxALLsui0")
    with pytest.raises(InputError, match="'lasker'"):
        Arena(tmp_path / "db", game="go,rules=lasker").match("go:random", "go:random", 2)


def test_territory_and_area_can_name_different_winners():
    board = after(Board(5, 3.5), "C1 D1 C2 D2 C3 D3 C4 D4 C5 D5 A1 pass A3 pass")
    assert (board.score(), board.with_rules("korean").score()) == (1.5, -0.5)


def test_prisoners_and_dead_stones_count_for_territory():
    board = after(japanese("..XO. ..XO. ..XO. ..XO. ..XO."), "E5 E4 pass A3")
    assert board.prisoners == {"black": 0, "white": 1}
    assert board.score(["A3"]) == (10 + 1) - (4 + 1) - 0.5


@pytest.mark.parametrize("seed", range(4))
def test_territory_is_the_plain_count_of_a_game_that_was_played_out(seed):
    *_, board = random_game(6, seed)
    rules = with_settings(RULES["japanese"], {"tax": "NONE"})
    stones = len(board.stones("black")) - len(board.stones("white"))
    taken = {
        colour: sum(x != colour and move != "pass" for x, move in board.moves)
        - len(board.stones(enemy))
        for colour, enemy in (("black", "white"), ("white", "black"))
    }
    assert board.prisoners == taken
    plain = board.score() - stones + taken["black"] - taken["white"]
    assert board.with_rules(rules).score() == plain


def test_eyes_in_seki_are_not_territory():
    board = japanese(SEKI)
    assert {"A8", "B8", "D8", "E8", "F8"} < set(board.seki()) and "D1" not in board.seki()
    assert board.score() == 20 - 10 - 0.5
    assert board.with_rules("chinese").score() == (20 + 1 + 16) - (10 + 2 + 14) - 0.5


def test_open_neutral_points_make_no_seki():
    board = japanese(".X.O. XX.OO .X.O. XX.OO .X.O.")
    assert (board.seki(), board.score()) == ([], -0.5)
    assert japanese(".X... XX... ..... ...OO ...O.").seki() == []


def test_a_gap_in_a_wall_leaves_points_open_but_neutral_points_do_not():
    assert japanese(WALLS.format(*"....")).open_points() == []
    assert len(japanese("..XO. ..XO. ...O. ..XO. ..XO.").open_points()) == 11


@pytest.mark.parametrize(("share", "dead"), [(-0.2, ["A2", "B2"]), (-0.9, [])])
def test_a_group_in_doubt_is_dead_if_the_game_is_otherwise_unfinished(share, dead):
    board = drawn("..XO... ..XO... ..XO... ..XO... ..XO... OOXO... ..XO...")
    ownership = [share if x[0] < "C" and x[1] < "4" else 1 if x < "D" else -1 for x in vertices(7)]
    assert dead_at_the_end(board, ownership) == dead
    assert is_in_doubt(board, ownership) == bool(dead)


def test_empty_points_and_single_stones_raise_no_doubt():
    assert not is_in_doubt(drawn("X.... ..... ..O.. ..... ....."), [0] * 25)


def test_a_point_that_must_be_filled_is_not_territory():
    # Once D1 is filled, by either player, C1 has to be connected at B1.
    board = japanese("..XO. ..XO. .XXO. .XOOO X.X.O")
    assert board.score() == 6 - 3 - 0.5


@pytest.mark.parametrize(
    ("rules", "points"),
    [("chinese", 3), ("aga", 2), ("japanese", 0), ("new-zealand", 0), ("area", 0)],
)
def test_handicap_compensation(rules, points):
    board = Board(9, 0.5, 3, rules)
    assert board.score() == 81 - 3 * board.rules.territory - 0.5 - points


@pytest.mark.sanitized
@pytest.mark.parametrize("name", RULES)
def test_suicide(name):
    board, allowed = drawn(".... OO.. .O.. XO..").with_rules(name), RULES[name].suicide
    assert allowed == (name in ("new-zealand", "tromp-taylor")) == ("A2" in board.legal_moves())
    if allowed:
        emptied = board.play("A2")
        assert (emptied.stones("black"), emptied.prisoners["white"]) == ([], 2)
        assert Player(playouts=20).choose(emptied) in emptied.legal_moves()


def test_each_ko_rule():
    cycle = after(Board(2, rules="japanese"), "A1 B2 B1 A2 A1 B1")
    assert "A1" in cycle.legal_moves()
    with pytest.raises(IllegalMoveError, match="repeats"):
        cycle.with_rules("aga").play("A1")
    # Sending two and returning one repeats the stones, with the other player to move.
    sent = after(drawn("..... ..... ..... OOXX. .X.X."), "A1 C1")
    assert "B1" in sent.with_rules("aga").legal_moves() and "B1" not in sent.legal_moves()
    with pytest.raises(IllegalMoveError, match="retakes"):
        after(japanese(".... .XO. XO.O .XO."), "C2 B2")


@pytest.mark.parametrize("neutral", ["XO..", "X..."])
def test_a_close_game_for_territory_is_finished_without_losing_a_point(neutral):
    board = japanese(WALLS.format(*neutral))
    player = Player(playouts=300, seed=1, resign=0)
    assert board.score() == 0.5
    while not board.over:
        board = board.play(player.choose(board))
        assert board.score() == 0.5, board.moves


@pytest.mark.sanitized
@pytest.mark.no_vectors
def test_the_search_counts_as_the_rules_do():
    board = after(japanese(WALLS.format(*"XOXO")), "A1 pass A3 pass A5 pass")
    player = Player(playouts=200, seed=1)
    for counted in board, board.with_rules("chinese").with_handicap(6), japanese(SEKI):
        found = player.analyze(counted)
        assert found.lead == pytest.approx(counted.score(), abs=1.5)
        assert (found.win > 0.5) == (counted.score() > 0)


def test_a_classic_search_finishes_a_game_for_territory(tmp_path):
    arena = Arena(tmp_path / "db", game="go,size=5,rules=japanese")
    match = arena.match("go:rave,playouts=300", "go:random", 2, seed=1)
    assert (match.score, match.forfeits) == (1, (0, 0))


def test_the_referee_takes_dead_stones_off_only_for_territory():
    board = after(drawn(WALLS.format(*"XOXO"), komi=0.5), "pass A4 pass pass")
    assert [GoState(board.with_rules(x)).result for x in ("japanese", "chinese")] == [1, 0]
    assert Player().dead_stones(board.with_rules("tromp-taylor")) == []
    player = Player()
    player.begin(Go(rules="korean"), SeededSource(1))
    assert not player.cleanup


@pytest.mark.sanitized
@pytest.mark.no_vectors
@pytest.mark.parametrize("turns", [1, 6])
def test_moves_are_avoided_for_so_many_turns(turns):
    avoid = {(colour, "C3"): turns for colour in ("black", "white")}
    player = Player(playouts=300, seed=1)
    assert player.analyze(Board(5)).best == "C3"
    lines = [x.line for x in player.analyze(Board(5), avoid=avoid).candidates]
    assert all("C3" not in line[:turns] for line in lines)
    assert turns > 1 or any("C3" in line for line in lines)
    assert player.analyze(Board(5)).best == "C3"
