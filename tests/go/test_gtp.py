import io
import json
import re
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.go import Board, Player
from kibitz.go.gtp.clock import Clock
from kibitz.go.gtp.lines import lines_of
from kibitz.go.gtp.server import Server
from tests.go.plain import drawn

# White's stone on A5 is dead.
FINISHED = drawn(
    "..XO... ..XO... O.XO... ..XO... XXXOOOO ..XO... ..XO...", komi=0.5
)  # fmt: skip


def talk(script, player=None):
    """The replies, to lines that are separated by slashes."""
    out = []
    server = Server(player or Player(playouts=300, seed=1), out.append, len)
    server.serve(lines_of(io.BytesIO(script.replace(" / ", "\n").encode(errors="replace"))))
    *replies, rest = "".join(out).split("\n\n")
    assert rest == ""
    return [reply.strip() for reply in replies]


def setting_up(board):
    plays = [f"play {colour} {x}" for colour in "bw" for x in board.stones(colour)]
    return " / ".join([f"boardsize {board.size}", f"komi {board.komi}", *plays])


def test_ids_comments_and_the_end():
    script = " / # hello / 7 name # mine\r / \t12 nonsense / known_command quit / quit / name"
    assert talk(script) == ["=7 Kibitz", "?12 unknown command", "= true", "="]
    assert talk("name " + "x" * 100_000 + " / protocol_version") == ["? unknown command", "= 2"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("play b C3", "illegal move"),
        ("play b Z9", "illegal move"),
        ("play red A1", "a colour is black or white"),
        ("play b", "syntax error"),
        ("boardsize 20", "unacceptable size"),
        ("boardsize five", "syntax error"),
        ("komi nan", "syntax error"),
        ("fixed_handicap 2", "invalid number of stones"),
        ("set_free_handicap A1 B1", "board not empty"),
        ("time_settings -1 0 0", "syntax error"),
        ("kgs-time_settings fischer 1 1", "syntax error"),
        ("final_status_list all", "syntax error"),
        ("lz-analyze b w", "syntax error"),
        ("lz-analyze 10 avoid b Z9 1", "Z9 is off"),
        ("kata-analyze 10 allow b A1", "syntax error"),
        ("kata-set-rules ing", "Kibitz does not know the rules 'ing'"),
        ("kgs-rules", "Kibitz does not know the rules ''"),
        ('kata-set-rules {"hasButton": true}', "Kibitz does not know the rule 'hasButton True'"),
        ("kata-set-rules {ko", "syntax error"),
        ("loadsgf absent.sgf", "cannot load file"),
    ],
)
def test_a_bad_line_changes_nothing(line, reply):
    replies = talk(f"boardsize 5 / play BLACK c3 / showboard / {line} / showboard / final_score")
    assert replies[3].startswith(f"? {reply}")
    assert replies[2] == replies[4] and replies[5] == "= B+17.5"


@pytest.mark.slow
@given(st.data())
def test_any_line_gets_one_reply(data):
    names = [x for x in talk("list_commands")[0][2:].split() if x not in ("quit", "boardsize")]
    word = st.sampled_from(["b", "W", "A1", "b2", "pass", "0", "2", "-1", "1e99", "dead", "é", "²"])
    line = st.tuples(st.sampled_from(names), st.lists(word, max_size=3).map(" ".join)).map(" ".join)
    lines = data.draw(st.lists(line, max_size=6))
    replies = talk(" / ".join(["boardsize 3", *lines]), Player(search="uct", playouts=10))
    assert len(replies) == 1 + len(lines) and all(reply[0] in "=?" for reply in replies)


def test_superko_undo_and_one_colour_in_a_row():
    cycle = "play b A1 / play w B2 / play b B1 / play w A2 / play b A1 / play w B1 / play b A1"
    assert talk(f"boardsize 2 / {cycle}")[-2:] == ["=", "? illegal move"]
    replies = talk(
        "boardsize 5 / showboard / play w A1 / genmove w / undo / undo / showboard / undo"
    )
    assert replies[1] == replies[-2] and replies[-1] == "? cannot undo"


def test_an_ordinary_move_follows_two_passes():
    assert re.fullmatch(
        "= [A-E][1-5]", talk("boardsize 5 / play w pass / play b pass / genmove w")[-1]
    )


def test_handicaps():
    assert talk("boardsize 12 / fixed_handicap 2")[-1] == "= C3 K10"
    kgs = (
        "kgs-rules chinese / boardsize 9 / fixed_handicap 4 / komi 0.5 / final_score / clear_board"
    )
    assert talk(f"{kgs} / play b E5 / final_score")[4::3] == ["= B+76.5", "= B+80.5"]
    assert talk("fixed_handicap 2 / undo") == ["= D4 Q16", "? cannot undo"]
    assert len(set(talk("boardsize 9 / place_free_handicap 11")[-1].split()[1:])) > 9
    assert len(talk("boardsize 2 / place_free_handicap 3")[-1].split()[1:]) >= 2
    assert talk("set_free_handicap A1 a1 / set_free_handicap A1 pass") == ["? bad vertex list"] * 2


class Watched(Player):
    def choose(self, board, clock=None, **_):
        self.allowed = clock
        return "pass"


@pytest.mark.parametrize(
    ("script", "least", "most"),
    [
        ("time_settings 0 60 4", 14, 15),
        ("time_settings 0 60 4 / time_settings 3 10 20", 0.1, 0.7),
        ("time_settings 30 10 1 / time_left b -2 0", 0, 0.05),
        ("time_settings 300 0 0", 5, 20),
        ("time_settings 0 2 10", 0.05, 0.2),
        ("time_settings 300 0 0 / time_left b 1 0 / time_left w 300 0", 0, 0.1),
        ("time_settings 300 0 0 / time_left b 1 0 / clear_board", 5, 20),
        ("kgs-time_settings byoyomi 60 10 3 / time_left b 10 3", 9, 10),
        ("kgs-time_settings canadian 60 100 25 / time_left b 20 10", 1, 2),
    ],
)
def test_time_for_a_move(script, least, most):
    talk(f"boardsize 9 / {script} / genmove b", player := Watched())
    assert least < player.allowed < most


@pytest.mark.parametrize("line", ["time_settings 0 1 0", "kgs-time_settings none"])
def test_no_time_limit(line):
    talk(f"time_settings 9 0 0 / {line} / genmove b", player := Watched())
    assert player.allowed is None


def test_a_clock_that_is_never_corrected_lasts_the_game():
    for clock, total in (Clock(60), 60), (Clock(10, 30, 10), 10 + 30 * 10):
        spent = 0
        for _ in range(100):
            spent += (seconds := clock.allowance(Board(9)))
            clock.spend(seconds)
        assert total * 0.8 < spent < total


def test_the_end_of_a_game_is_seen_one_way():
    asked = "final_status_list dead / final_score / play w pass / genmove b"
    assert talk(f"{setting_up(FINISHED)} / {asked}")[-4:] == ["= A5", "= W+7.5", "=", "= pass"]


def test_cleanup_captures_before_it_passes():
    script = setting_up(FINISHED.with_komi(-10)) + " / play w pass / kgs-genmove_cleanup b" * 8
    *_, last, dead, score = talk(f"{script} / final_status_list dead / final_score")
    assert (last, dead, score) == ("= pass", "=", "= B+3")


def test_rules_are_set_or_come_from_the_file(write):
    def scores(*lines):
        return [x[2:] for x in talk(" / ".join(lines)) if "+" in x]

    game = ";B[ca];W[da];B[cb];W[db];B[cc];W[dc];B[cd];W[dd];B[ce];W[de];B[aa];W[];B[ac];W[];B[])"
    named, bare = (write(f"{len(x)}.sgf", f"(;SZ[5]KM[3.5]{x}{game}") for x in ("RU[Korean]", ""))
    asked = "final_score / kata-set-rules aga / final_score / kata-set-rule scoring TERRITORY"
    assert scores(f"loadsgf {named}", asked, "final_score") == ["W+0.5", "B+1.5", "W+0.5"]
    assert scores(
        f"loadsgf {bare} / final_score / kgs-rules japanese", f"loadsgf {bare}", "final_score"
    ) == ["B+1.5", "W+0.5"]
    *_, rules, komi = talk("kata-set-rules japanese / boardsize 9 / kata-get-rules / get_komi")
    assert (json.loads(rules[2:])["tax"], komi) == ("SEKI", "= 6.5")
    assert talk(f"kata-set-rules {rules[2:]} / kata-get-rules")[-1] == rules


def test_stones_in_seki_are_listed_apart():
    board = drawn(".XXX.OX OOOOOOX XXXXXXX .X.XOOO XXXXO.O XXXXOOO .X.XO.O")
    *_, seki, alive = talk(
        f"{setting_up(board)} / final_status_list seki / final_status_list alive"
    )
    assert seki == "= A6 B6 C6 D6 E6 F6 B7 C7 D7 F7" and "A6" not in alive and "A5" in alive


def moves_in(reply):
    """The last line of an analysis, read as Lizzie and Sabaki read it."""
    found = []
    for part in reply.splitlines()[-1][5:].split(" info "):
        pairs, _, line = part.partition(" pv ")
        found.append(dict(zip(*[iter(pairs.split(" "))] * 2, strict=True)) | {"pv": line.split()})
    return found


def test_what_lizzie_sends():
    script = "1 name / 2 version / 3 boardsize 5 / 4 komi 7.5 / 5 lz-analyze 10 "
    _, version, *_, avoided = talk(f"{script}avoid b C3,B3 30 avoid w C3,B3 30")
    assert int(version.split(" ")[1].split(".")[1]) >= 15 and avoided.startswith("=5\ninfo ")
    assert not {"C3", "B3"} & {move for x in moves_in(avoided) for move in x["pv"]}
    allowed = talk(f"{script}allow b A1,B1:B2,pass 1")[-1]
    assert {"B2"} <= {x["move"] for x in moves_in(allowed)} <= {"A1", "B1", "B2", "pass"}


def test_stop_ends_an_analysis():
    *_, analysis, stopped = talk("boardsize 5 / kata-analyze B 50 / stop")
    assert analysis.startswith("=\ninfo ") and stopped == "="


def test_katago_s_analysis_is_for_the_mover():
    asked = "kata-analyze W interval 10 maxmoves 2 rootInfo true pvVisits true ownership true"
    board = drawn("..XO... ..XO... ..XO... ..XOOOO ..XXXXX ....... .......", komi=0.5)
    reply = talk(f"{setting_up(board)} / {asked}")[-1]
    best, _ = moves_in(reply)
    assert float(best["winrate"]) < 0.2 and best["scoreLead"] == best["scoreMean"]
    assert float(best["scoreLead"]) < -5 and " rootInfo visits " in reply
    owners = [float(x) for x in reply.splitlines()[-1].split("ownership")[1].split()]
    assert len(owners) == 49 and owners[6] > 0.5 and max(owners[0], owners[48]) < -0.5
    assert re.search(r"scoreLead .*\nplay \w+$", talk("boardsize 5 / kata-genmove_analyze B 1")[-1])


def test_pondering_grows_the_tree_for_the_next_move():
    pondered, out = threading.Event(), []

    class Pondering(Player):
        def analyze(self, board, stop, **given):
            self.found = super().analyze(board, stop=lambda: pondered.set() or stop(), **given)

    def lines():
        yield from ("boardsize 7", "genmove b")
        assert pondered.wait(60)
        yield "quit"

    Server(player := Pondering(playouts=5, seed=1), out.append, len, ponder=True).serve(lines())
    assert len(out) == 3 and player.found.mover == "white"
    board = Board(7).play(out[1][2:].strip()).play(player.found.best)
    assert Player.analyze(player, board).candidates[0].visits > 10  # two budgets


def test_gogui_can_run_what_it_is_offered():
    for entry in talk("gogui-analyze_commands")[0][2:].splitlines():
        assert talk(f"boardsize 5 / {entry.split('/')[2]}")[-1].startswith("=")
    rows = talk(f"{setting_up(FINISHED)} / kibitz-ownership")[-1][2:].splitlines()
    assert [round(float(x)) for x in rows[2].split()] == [1, 1, 1, -1, -1, -1, -1]


@pytest.mark.slow
def test_analysis_streams_until_more_input_comes():
    command = [sys.executable, "-m", "kibitz", "go", "gtp", "--playouts", "200"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, **pipes) as engine:
        engine.stdin.write("boardsize 9\n3 lz-analyze B 1\n")
        lines = [engine.stdout.readline() for _ in range(5)]
        assert lines[2] == "=3\n"
        first, second = (int(re.match(r"info move \w+ visits (\d+) ", x)[1]) for x in lines[3:])
        assert second > first and re.search(r" winrate \d{4} .* pv [A-J]\d", lines[4])
        rest = engine.communicate("lz-genmove_analyze w 10\nversion\n", timeout=60)[0]
    assert re.fullmatch(r"(info .*\n)*\n=\n(info .*\n)+play \w\d\n\n= 0\.17\.\S+\n\n", rest)
    assert engine.returncode == 0
