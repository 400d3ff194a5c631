import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import sgf, sgf_grammar, sgf_moves

from kibitz.core.errors import FileFormatError, InputError
from kibitz.go import RULES, Board, GameRecord
from kibitz.go.points import vertices
from tests.go.plain import after, random_game
from tests.support import SHARED, needs_shared


def counts(record):
    board = record.board
    return board.size, len(board.moves), len(board.stones("black")), len(board.stones("white"))


@needs_shared
def test_real_files():
    folder = SHARED / "sgf"
    for name, facts in json.loads((folder / "expected.json").read_text()).items():
        record = GameRecord(folder / name)
        keys = "size", "main_line_moves", "final_black", "final_white"
        assert counts(record) == tuple(facts[key] for key in keys), name
        assert facts["komi"] in (None, record.board.komi)
        assert GameRecord.from_text(record.to_sgf()).board == record.board
        assert record.games == facts["games_in_file"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"(;SZ[9]C[x\\];B[cc];W[gg])", (9, 2, 1, 1)),
        (r"(;SZ[9]C[x\];B[cc];W[gg])", (9, 1, 0, 1)),
        ("(;SZ[9]HA[3]AB[cc]AB[gg]AB[cg];W[ee])", (9, 1, 3, 1)),
        ("From (Ann[3d]):\n(;SZ[9]KM[];b[ee]) and more (", (9, 1, 1, 0)),
        ("(SZ[5:5]AB[aa:bc];AE[bb];W[tt];B[])", (5, 2, 5, 0)),
        ("(;(;B[aa](;W[bb])(;W[aa]))(;B[cc]))(;SZ[9])", (19, 2, 1, 1)),
        ("(;SiZe[9];Black[aa];Black[bb];White[cc])", (9, 3, 2, 1)),
        ("(;SZ[9]" + "(;B[]" * 2000 + ")" * 2001, (9, 2000, 0, 0)),
    ],
    ids=range(8),
)
def test_tolerance(text, expected):
    assert counts(GameRecord.from_text(text)) == expected


@pytest.mark.parametrize(
    ("root", "komi", "warns"),
    [
        ("KM[6,5]", 6.5, False),
        ("KM[375]", 7.5, False),
        ("KM[3.75]", 7.5, False),
        ("KM[0]", 0, False),
        ("KM[]", 7.5, True),
        ("KM[nan]", 7.5, True),
        ("RU[Japanese]", 6.5, True),
        ("KO[5.5]", 5.5, False),
        ("KO[黒5目半]", 5.5, False),
        ("AP[GNU Go]AP[foxwq]KM[50]HA[1]", 0.5, False),
        ("AP[foxwq]KM[250]", 2.5, False),
        ("AP[foxwq]KM[350]RU[Chinese]", 7, False),
        ("AP[foxwq]KM[0]HA[0]RU[Chinese]", 7.5, True),
        ("AP[foxwq]KM[0]HA[1]", 0, False),
        ("AP[YuanYu]KM[0]HA[0]RU[Japanese]RE[B+R]", 6.5, True),
        ("KM[0]RU[Japanese]RE[W+0.5]", 6.5, True),
        ("KM[0]RU[Japanese]RE[W+2]", 0, False),
    ],
)
def test_komi(root, komi, warns):
    record = GameRecord.from_text(f"(;{root})")
    assert (record.board.komi, bool(record.warnings)) == (komi, warns)


@pytest.mark.parametrize(
    ("text", "black", "warns"),
    [
        ("HA[4];W[ee]", 4, True),
        ("HD[3];W[ee];B[aa]", 4, True),
        ("HA[2];B[aa];B[bb];W[ee]", 2, False),
        ("HA[2];AB[aa][bb];W[ee]", 2, False),
        ("HA[12];W[ee]", 0, True),
    ],
)
def test_a_handicap_is_placed_if_the_file_leaves_it_out(text, black, warns):
    record = GameRecord.from_text(f"(;SZ[9]KM[0.5]{text})")
    assert (len(record.board.stones("black")), bool(record.warnings)) == (black, warns)


@pytest.mark.parametrize(
    ("name", "encoding", "named"),
    [
        ("山田 能", "shift_jis", ""),  # its last byte is a backslash
        ("ゾ", "shift_jis", "CA[SJIS]"),  # and this one's a bracket
        ("柯洁", "gbk", ""),
        ("柯洁", "gbk", "CA[UTF-8]"),
        ("이창호", "euc_kr", "CA[EUC-KR]"),
        ("박정환", "euc_kr", ""),
        ("이창호", "euc_kr", "CA[gb2312]"),
        ("井山裕太", "euc_jp", "CA[EUC-JP]"),
        ("常昊", "big5", "CA[Big5]"),
        ("Иван Петров", "cp1251", ""),
        ("O’Hara", "cp1252", "CA[ISO-8859-1]"),
        ("André", "latin-1", ""),
        ("André", "utf-8", "CA[ISO-8859-1]"),
        ("André", "latin-1", "CA[rot13]"),
        ("André", "utf-16", "CA[UTF-8]"),
        ("André", "utf-8-sig", ""),
    ],
)
def test_encodings(name, encoding, named):
    record = GameRecord.from_text(f"(;{named}\r\nPB[{name}];B[aa];W[bb])".encode(encoding))
    assert (record.names[0], len(record.board.moves)) == (name, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not an SGF"),
        ("(;SZ[9];B[aa];W[aa])", "move 2, White: A9 already has a stone"),
        ("(;SZ[9];B[jj])", "move 1, Black: 'jj' is off the 9x9 board"),
        ("(;SZ[9];B[a])", "move 1, Black: 'a' is not a point"),
        ("(;AW[ab][ba];B[aa])", "move 1, Black: A19 is suicide"),
        ("(;AW[ab][ba]AB[aa])", "set-up stones: the stone on A19 has no liberty"),
        ("(;B[aa]\n;W[bb]\n;B[c", "line 3, at or after move 3: the file is cut short"),
        ("(;B[aa]\n;W[bb] 12 ;B[cc])", "line 2, at or after move 2: '12"),
        ("(;B[aa];W;B[cc];W[dd])", "at or after move 2: property with no values"),
        ("(;SZ[21])", "from 2 to 19"),
        ("(;SZ[9:13])", "must be a square"),
        ("(;GM[2])", "not a game of Go"),
        ("(" + ";B[]" * 5001 + ")", "more than 5,000"),
    ],
    ids=range(13),
)
def test_broken_files_say_where_and_why(text, message):
    with pytest.raises(FileFormatError, match=message):
        GameRecord.from_text(text)


@given(st.lists(st.sampled_from([*"();[]\\:é", "B", "W", "AB", "SZ", "KM", "PL", "[aa]", "[2]"])))
def test_any_text_is_a_game_or_an_error(pieces):
    try:
        board = GameRecord.from_text("(;" + "".join(pieces) + ")").board
    except FileFormatError as error:
        assert str(error).startswith("the game")
    else:
        assert GameRecord.from_text(GameRecord.from_board(board).to_sgf()).board == board


def test_what_is_written_reads_back_here_and_in_sgfmill():
    *_, board = random_game(7, 1)
    text = GameRecord.from_board(board, ("a]b\\", "é;("), "B+R").to_sgf({1: "]"})
    record = GameRecord.from_text(text)
    assert (record.board, record.names, record.result) == (board, ("a]b\\", "é;("), "B+R")
    theirs, moves = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_string(text))
    for colour, move in moves:
        if move:
            theirs.play(*move, colour)
    stones = {vertices(7)[7 * r + c]: colour for colour, (r, c) in theirs.list_occupied_points()}
    assert stones == {x: board[x][0] for x in vertices(7) if board[x]}


def test_what_is_doubtful_gets_a_warning():
    large, stray = GameRecord.from_text("(;KM[200];B[aa]);W[bb])").warnings
    assert "very large" in large and "more nodes follow" in stray


def test_a_position_has_the_colour_of_its_move():
    record = GameRecord.from_text("(;SZ[9];B[cc];B[gg];W[ee])")
    assert [record.position(n).mover for n in (1, 2, 3, 4)] == ["black", "black", "white", "black"]
    assert "HA[4]" in GameRecord.from_board(Board(9, handicap=4)).to_sgf()


COLLECTION = (
    "Subject: two games\n"
    "(;GM[1]SZ[9]RU[Ing]KM[8]XY[a\\]b][c]C[Note ;b[aa\\]\n\nhere]AB[aa:ab]PB[Zoë]\n"
    ";B[cc]TR[cc]LB[dd:x](;W[gg]C[main];B[cg](;W[gc])(;W[])) (;W[ee]N[other];B[ff])(;AW[ii]))\n"
    "between (;CA[Latin-1]SZ[5]RU[NZ]KM[7]PW[René];B[cc]) after\n"
)


def trees(text):
    def plain(tree):
        nodes = [{key: x for key, x in node.items() if key != "CA"} for node in tree.sequence]
        return nodes, list(map(plain, tree.children))

    return list(map(plain, sgf_grammar.parse_sgf_collection(text.encode())))


@pytest.mark.parametrize("chosen", [{}, {"variation": 3}, {"game": 2}])
def test_saving_loses_nothing(chosen):
    saved = GameRecord.from_text(COLLECTION.encode("latin-1"), **chosen).to_sgf()
    assert trees(saved) == trees(COLLECTION) and saved.count("CA[UTF-8]") == 2
    assert all(x in saved for x in ("Subject: two games\n", "between", "after"))


def test_every_game_and_variation_can_be_reached():
    record = GameRecord.from_text(COLLECTION)
    assert (record.games, record.variations, record.comments[2]) == (2, 4, "main")
    assert record.branches == [(3, 2, "E5"), (4, 2, ""), (2, 4, "pass")]
    other = record.select(variation=3)
    assert [x for _, x in other.board.moves] == ["C7", "E5", "F4"]
    assert other.branches == [(1, 2, "G3"), (4, 2, "")]
    assert record.select(game=2).names[1] == "René"
    with pytest.raises(InputError, match="the game must be a whole number from 1 to 2, not 3"):
        record.select(game=3)


def test_a_broken_game_or_variation_spoils_no_other():
    record = GameRecord.from_text("(;B[aa](;W[bb])(;W[aa]))\n(;B[cc]\n;W[d")
    assert record.to_sgf().endswith("\n(;B[cc]\n;W[d\n")
    with pytest.raises(FileFormatError, match="variation 2, move 2, White"):
        record.select(variation=2)
    with pytest.raises(FileFormatError, match=r"game 2, line 3, .* cut short"):
        record.select(game=2)


def test_a_move_that_is_tried_becomes_a_variation():
    record = GameRecord.from_text(COLLECTION)
    assert trees(record.play("E5", 2).to_sgf()) == trees(COLLECTION)
    tried = record.play("A1", 3)
    assert (tried.variation, tried.variations, tried.board.moves[-1]) == (3, 5, ("black", "A1"))
    assert tried.select(variation=1).board == record.board
    crowded = GameRecord.from_text("(;SZ[9]W[aa]B[bb];W[cc])")
    assert crowded.play("E5", 2).select(variation=1).board == crowded.board


def test_comments_and_lines_are_added_to_what_is_there():
    record = GameRecord.from_text(COLLECTION)
    saved = GameRecord.from_text(record.to_sgf({2: "slack"}, {2: ["E5", "D4"]}))
    assert (saved.board, saved.comments[2]) == (record.board, "main\n\nslack")
    assert [x for _, x in saved.select(variation=4).board.moves] == ["C7", "E5", "D4"]


@pytest.mark.parametrize(("undone", "played"), [(0, "A1 A2"), (2, ""), (3, "E5"), (4, "A1")])
def test_a_changed_board_becomes_the_main_line(undone, played):
    record = GameRecord.from_text(COLLECTION.replace("KM", "RE[B+R]KM"))
    first = record.board
    for _ in range(undone):
        record.board = record.board.undo()
    record.board, record.result = after(record.board, played), "W+R"
    saved = GameRecord.from_text(text := record.to_sgf())
    assert (saved.board, saved.result, saved.games) == (record.board, "W+R", 2)
    assert "RU[Ing]" in text and "ended here: B+R" in text
    lines = [saved.select(variation=n + 1).board.moves for n in range(saved.variations)]
    assert first.moves in [line[:4] for line in lines]


@pytest.mark.parametrize(
    ("root", "rules", "note"),
    [
        ("RU[japanese]KM[7.5]", "japanese", ""),
        ("KM[6.5]", "japanese", "names no rules"),
        ("KM[7.5]", "area", "names no rules"),
        ("KM[0.5]PC[IGS:  a Go server]", "japanese", "names no rules"),
        ("RU[GOE]KM[8]", "area", "does not know its rules, 'GOE'"),
        ("RU[Chinese]KM[0.5]HA[2]AB[aa][bb]", "chinese", ""),
        ("RU[Chinese]KM[0.5]HA[2]AB[aa][bb]AP[Kibitz:0.1.0]", "area", ""),
    ],
)
def test_rules_are_read(root, rules, note):
    record = GameRecord.from_text(f"(;{root})")
    assert record.board.rules == RULES[rules] and record.assumes_rules == bool(note)
    assert note in "".join(record.notes) and bool(note) == bool(record.notes)
    assert GameRecord.from_text(f"(;{root})", rules="aga").board.rules == RULES["aga"]


@pytest.mark.parametrize("handicap", [0, 2])
@pytest.mark.parametrize("rules", RULES)
def test_rules_are_written(rules, handicap):
    board = Board(9, handicap=handicap, rules=rules).play("E5")
    assert GameRecord.from_text(GameRecord.from_board(board).to_sgf()).board == board


def test_suicide_is_read_where_the_rules_allow_it():
    text = "(;SZ[5]RU[Tromp-Taylor]AW[ac][bb][ba];B[aa];W[ee];B[ab])"
    assert counts(GameRecord.from_text(text)) == (5, 3, 0, 4)


def test_suicide_is_let_pass_under_unknown_rules_and_in_a_variation():
    game = "(;SZ[5]KM[8]{}AW[ac][bb][ba];B[aa];W[ee]{})".format
    ing = GameRecord.from_text(game("RU[GOE]", ";B[ab]"))
    shown = GameRecord.from_text(game("", "(;B[dd])(;B[ab])"), variation=2)
    for record in ing, shown:
        assert counts(record) == (5, 3, 0, 4) and "move 3 is a suicide" in record.warnings[-1]
        assert record.position(3).play("A4") == record.board and "RU[A" not in record.to_sgf()
    with pytest.raises(FileFormatError, match="variation 2, move 3, Black: A4 is suicide"):
        GameRecord.from_text(game("RU[Korean]", "(;B[dd])(;B[ab])"), variation=2)
