import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.scrabble import Layout, Position, PositionError, Rules, RulesError, TileSet
from tests.support import CAT, EMPTY, cgp


def with_row(row):
    return "/".join(["15"] * 7 + [row] + ["15"] * 7)


def test_a_cgp_reads_back():
    text = f"{with_row('6CaT6')} ?EQ/S 12/-3 2 lex NWL20; etl 1;"
    position = Position(text)
    assert position.cgp == text and repr(position) == f"Position({text!r})"
    assert position.board[7][5:9] == ("", "C", "a", "T")
    assert (position.rack, position.opponent_rack, position.scores) == ("?EQ", "S", (12, -3))
    assert (position.scoreless_turns, position.bag_size, len(position.unseen)) == (2, 83, 94)
    assert position.rules == Rules(exchange_limit=1)


@given(st.lists(st.sampled_from([*"..CHLRchlr", "CH", "LL", "rr", "Ñ"]), min_size=21, max_size=21))
def test_long_letters_read_back_from_cgp_and_from_the_drawing(row):
    tiles = TileSet(dict.fromkeys(["?", "C", "CH", "H", "L", "LL", "Ñ", "R", "RR"], (30, 1)))
    rules = Rules(tiles, Layout(["." * 21] * 2))
    position = Position(" ".join(row) + "\n" + "." * 21, rack="H[C]", rules=rules)
    assert position.board[0] == tuple(x.strip(".") for x in row)
    assert Position(position.cgp, rules=rules) == position
    assert Position(str(position), rack=position.rack, rules=rules) == position


@pytest.mark.parametrize(
    ("row", "tiles"), [("6O[CH]O6", "O CH O"), ("6OCHO6", "O CH O"), ("6OCHO5", "O C H O")]
)
def test_the_length_of_a_row_settles_a_long_letter(row, tiles):
    position = Position(cgp(with_row(row), operations="ld spanish;"))
    assert list(filter(None, position.board[7])) == tiles.split()


def test_the_large_board_is_known_by_its_squares():
    squares = Layout.load("super").squares
    assert Rules(layout=Layout(squares)).tiles.name == "english_super"
    assert Position("\n".join(squares)).rules == Rules(layout="super")
    position = Position(rules=Rules("english", "super"))
    assert Position(position.cgp) == position


def test_rules_travel_in_the_cgp():
    rules = Rules("catalan", "super", bingo_bonus=35, scoreless_limit=4)
    position = Position(rack="L·LNYQU", rules=rules)
    assert position.rack == "[L·L][NY][QU]"
    assert Position(position.cgp) == position


@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize("numbered", [False, True])
def test_grids(gap, numbered):
    rows = [gap.join(row) for row in ["." * 15] * 7 + ["......CAT......"] + ["." * 15] * 7]
    if numbered:
        rows = [gap.join("ABCDEFGHIJKLMNO"), "-" * 30] + [
            f"{n}|{x}|" for n, x in enumerate(rows, 1)
        ]
    rows = ["# my game", *rows, "What now?"]
    assert Position("\n".join(rows), rack="s") == Position(cgp(CAT, "S/"))


@pytest.mark.parametrize("layout", ["standard", "super"])
@pytest.mark.parametrize("colour", ["{}", "\x1b[31m{}\x1b[0m"])
def test_a_board_that_another_engine_printed(layout, colour):
    squares = [list(row.replace(".", " ")) for row in Layout.load(layout).squares]
    middle = len(squares) // 2
    squares[middle][middle - 1 : middle + 2] = "DoG"
    rows = [f"{n:2}|{colour.format(' '.join(row))} |" for n, row in enumerate(squares, 1)]
    rows[3] += "   A A B 12"
    top = ["   A B C D E F G H      -> Ann Lee   EIRST?   31", "   ------       Bo        8"]
    position = Position("\n".join(top + rows))
    row = f"{middle - 1}DoG{middle - 1}"
    board = "/".join(row if n == middle else str(len(rows)) for n in range(len(rows)))
    assert position == Position(f"{board} ?EIRST/ 31/8 0")


def test_after_a_move_it_is_the_other_turn():
    position = Position(f"{EMPTY} ACSTX/QV 5/7 3 lm pass;").after("8G CAT")
    assert position.cgp == f"{CAT} QV/SX 7/15 0"
    assert position.after("-").scoreless_turns == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no board"),
        (f"{EMPTY} A/", "has no scores"),
        (cgp("15/15"), "2 rows"),
        (cgp(with_row("6CAT5")), "row 8: .* 14 squares"),
        (cgp(with_row("78")), "row 8: .* 78 squares"),
        (cgp(with_row("105")), "row 8: .* 105 squares"),
        (cgp(with_row("9" * 5000)), "row 8"),
        (cgp(with_row("015")), "row 8 at A8: '0'"),
        (cgp(with_row("6C?T6")), r"row 8 at H8: '\?'"),
        (cgp(with_row("6CЖT6")), "row 8 at H8: 'Ж'"),
        (cgp(with_row("6[CH]8")), r"row 8 at G8: '\[CH\]'"),
        (cgp(with_row("6ZAZ6")), r"2 of Z \(on G8, I8\).* has 1"),
        (cgp(with_row("6cAT6"), "?/?"), r"3 of the blank \(on G8; 2 on the racks\)"),
        (cgp(racks="ABC"), "expected two"),
        (cgp(racks="ABCDEFGH/"), "8 tiles"),
        (cgp(racks="A1/"), "tile 2: '1'"),
        (f"{EMPTY} A/ 0/x 0", "scores"),
        (f"{EMPTY} A/ 0/0 -1", "scoreless"),
        (cgp(operations="bb lots;"), "'bb lots'"),
        (cgp(operations="bb -1;"), "bingo bonus"),
        (cgp(operations="ld ../klingon;"), "unknown tile set"),
        (cgp(operations="var wordsmog;"), "classic"),
        ("...\n...", "2 rows"),
        ("\n".join(["." * 15] * 14 + ["." * 14]), "line 15: 14 squares"),
        ("\n".join(["." * 15] * 14 + ["." * 14 + "!"]), "line 15 at O15: '!'"),
    ],
)
def test_bad_positions(text, message):
    with pytest.raises(PositionError, match=message):
        Position(text)


@given(st.integers(0, 70), st.integers(0, 3), st.text("0159/ ;?[]|aAQé\x7f\n", max_size=3))
def test_a_damaged_cgp_is_refused_or_reads_back(start, cut, insert):
    text = cgp(CAT, "?AB/C", "bb 5;")
    try:
        position = Position(text[:start] + insert + text[start + cut :])
    except PositionError:
        return
    assert Position(position.cgp) == position


@pytest.mark.parametrize(
    ("name", "tiles", "points"),
    [
        ("english", 100, 187), ("french", 102, 197), ("german", 102, 202), ("spanish", 100, 192),
        ("norwegian", 100, 202), ("swedish", 100, 194), ("dutch", 102, 230),
        ("polish", 100, 190), ("catalan", 100, 189), ("english_super", 200, 381),
    ],
)  # fmt: skip
def test_tile_sets(name, tiles, points):
    found = TileSet.load(name)
    assert sum(found.counts) == tiles
    assert sum(x * y for x, y in zip(found.counts, found.points, strict=True)) == points
    assert TileSet.from_text(str(found)) == found


@pytest.mark.parametrize(
    "text",
    [
        "?,2,0,0\nA,9,1,1\n[CH],1,5,0\n",
        "?\t?\t2\t0\t0\nA\ta\t9\t1\t1\nCH\tch\t1\t5\t0\n",
        "sep=;\n?;2.0;0.0;0.0\nA;9.0;1.0;1.0\nCH;1.0;5.0;0.0\n",
        "Club tiles 2026\nletter,points,count,vowel\n?,0,2,FALSE\n,,,\nA,1,9,TRUE\nCH,5,1,FALSE\n",
        "Tile,Pts,Qty\nA,1,9\nCH,5,1\n?,0,2\nTotal,6,12\n",
        "Anzahl;Buchstabe;Punkte\n2;?;0\n9;A;1\n1;CH;5\n",
        "Kirjain,Pisteet,Kpl\n?,0,2\nA,1,9\nCH,5,1\n",
        "?,0,2\nA,1,9\nCH,5,1\n",
        "?\t?\t2\t0\t0\t0\t0\nA\ta\t9\t1\t1\t0\t0\n[CH]\t[ch]\t1\t5\t0\t1 1\t0\n",
        "?,?,2,0,0\nA,a,9,1,1,Ａ,ａ\nCH,ch,1,5,0\n",
        "# Quackle\nA\ta\t1\t9\t1\n|CH|\t|ch|\t5\t1\t0\nblank\t0\t2\n",
        'letter;count;points\r\n"?";2;0\r\na; 9; 1\r\nch;1;5;;\r\n',
    ],
)
def test_tile_files(write, text):
    assert TileSet.load(write("tiles", text)) == TileSet({"?": (2, 0), "A": (9, 1), "CH": (1, 5)})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,9,1\nA,1,1", "line 2: A is listed twice"),
        ("A,9,1\nB,x,1", "line 2: expected"),
        ("Kirjain,Pisteet,Kpl\nA,1,9", "which column is which"),
        ("Č,1,5\nŠ,1,6\nŽ,1,10".encode("cp1250"), "'È', but cp1250 gives 'Č'"),
        ("A,,1,1", "line 1: expected"),
        ("?,n/a,0,0\nA,1,1", "line 1: expected"),
        ("A,1,1,maybe", "line 1: expected"),
        ("I,ı,4,2,1", "line 1: a blank I is written i"),
        ("A,1.5,1", "line 1: .* whole numbers"),
        ("A,-1,1", "line 1: the count of A"),
        ("A,1,1\n!,1,1", "line 2: '!'"),
        ("?,2,0", "1 to 63 letters, not 0"),
        ("".join(f"A{x}{y},1,1\n" for x in "ABCDEFGH" for y in "ABCDEFGH"), "not 64"),
    ],
)
def test_bad_tile_files(write, text, message):
    with pytest.raises(RulesError, match=message):
        TileSet.load(write("tiles", text))


@pytest.mark.parametrize("name", ["german", "spanish", "polish", "norwegian", "swedish"])
def test_a_tile_file_in_a_code_page(write, name):
    tiles = TileSet.load(name)
    for page in tiles.code_pages[:2]:
        assert TileSet.load(write("tiles", str(tiles).encode(page))) == tiles


@pytest.mark.parametrize(
    "text",
    [
        "0, 1\n=.'\n...\n-#.\n",
        "0,1\r\n= '\r\n\r\n-#\r\n\r\n",
        "0, 1\n= '\n   \n-# ",
        "0, 1\n= ' \n    \n-#  \n  \n",
    ],
)
def test_layout_files(write, text):
    assert Layout.load(write("layout", text)) == Layout(["=.'", "...", "-#."], (0, 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("..\n.x", "row 2: 'x'"),
        ("..\n...", "row 2: 3 squares"),
        ("..\n" * 22, "22 by 2"),
        ("5,0\n..\n..", "start"),
    ],
)
def test_bad_layout_files(write, text, message):
    with pytest.raises(RulesError, match=message):
        Layout.load(write("layout", text))


def test_rules_that_could_overflow_a_score_are_refused():
    with pytest.raises(RulesError, match="more than the engine can hold"):
        Rules(layout=Layout(["~" * 15] * 15))
