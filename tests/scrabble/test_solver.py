import json
import signal
from itertools import count, islice, product

import pytest

from kibitz.core import InputError, Interrupted
from kibitz.scrabble import Engine, Game, Layout, PositionError, Rules, TileSet, solve
from kibitz.scrabble.solver.named import with_moves
from kibitz.scrabble.solver.results import EndgameMove, Line, endgame_of
from kibitz.words import Lexicon
from tests.scrabble.exhaustive import Exhaustive, plus
from tests.scrabble.tiny_games import ALPHABET, POINTS, small_engine, tiny_games
from tests.support import BUILDS, CAT, SHARED, cgp, needs_shared

# From self-play. The first takes thousands of positions; the others have 1 and 4 in the bag.
HARD = (
    "6FAVE1COUP/1f7FRONT1/1R2C6N3/POULArDE3G3/1T2I6L3/1T2Q6OHM1/1ARDUOUS3BEEN/1G2E2ALIVE2E/1E3J"
    "AW5KA/1S10BIT/12OWE/11AYIN/11YO2/5ZAIRE1I3/7DEMONIAN DEIISSX/GHLRRTT 336/449 0"
)
ONE = (
    "3QuEENED4E/5V3OPTION/5I3LEAN1G/3O1C1BOLAR2U/3U1T4NOH1L/1JATOS8F/3D5I5/3R3INDRI3/2YAM2N1E5/"
    "1KAGU2t1A5/4MISEASE4/2WOP2R7/FLEX3I7/U4CROWDY4/G6R7 EEITTTV/ 298/319 0"
)
FOUR = (
    "6DEFINE3/3JAKE4WIZ1/1ROUX1NIPpLED2/3R11/3AW10/3LAVA1ABO2G1/4L1YOGINS1R1/3CICERO2E1EM/4N6q1"
    "AM/4G2T3U1T1/7R3O1E1/6BEDOUINS1/7F3A1T1/5YEA7/3QUOTH7 IINOPRS/ 366/338 0"
)


def replayed(engine, position, line):
    game = Game(engine, position=position)
    before = game.scores
    for move in line:
        game.play(move)
    assert game.over
    return game.scores[0] - before[0] - game.scores[1] + before[1]


def check_endgames(seed, number, most, build=None):
    games = tiny_games(seed, lambda rng: rng.randint(2, most), build)
    for _, (rng, engine, board, rest, zeros) in zip(range(number), games, strict=False):
        cut = rng.randint(max(1, len(rest) - 4), min(4, len(rest) - 1))
        rack, other = plus(rest[:cut], ""), plus(rest[cut:], "")
        values = Exhaustive(engine).move_values(board, rack, other, zeros)
        spread = rng.randint(-1, 1) - max(values.values())
        position = f"{board} {rack}/{other[: rng.randrange(3)]} {spread}/0 {zeros}"
        top = rng.choice([1, 3, None])
        answer = solve(position, engine, top=top, threads=1)
        assert [x.value for x in answer.moves] == sorted(values.values(), reverse=True)[:top], (
            position
        )
        assert all(x.proved and x.value == values[x.move] for x in answer.moves), position
        assert replayed(engine, position, answer.line) == answer.value == answer.moves[0].value
        outcome = ["loss", "tie", "win"][spread + answer.value + 1]
        assert (
            answer.outcome == solve(position, engine, win_only=True, threads=1).outcome == outcome
        )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_endgames_equal_an_exhaustive_search(seed):
    check_endgames(seed, 120, 6)


@pytest.mark.slow
def test_named_moves_equal_an_exhaustive_search():
    for rng, engine, board, rest, zeros in islice(tiny_games(5, lambda _: 5), 40):
        rack, other = plus(rest[:3], ""), plus(rest[3:], "")
        values = Exhaustive(engine).move_values(board, rack, other, zeros)
        position, named = f"{board} {rack}/ 0/0 {zeros}", rng.choices(sorted(values), k=3)
        answer = solve(position, engine, top=rng.choice([1, 2]), moves=named, threads=1)
        listed = {move.move: move for move in answer.moves}
        assert answer.value == max(values.values()) and len(listed) == len(answer.moves)
        assert answer.value == sum(answer.line_scores) + answer.end_bonus
        for move in map(listed.get, named):
            assert move.proved and move.value == values[move.move], position
            assert move.value == sum(move.line_scores) + move.end_bonus, position
            assert move.line[0] == move.move and replayed(engine, position, move.line) == move.value


@pytest.mark.slow
@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_every_build_solves_endgames(build):
    check_endgames(9, 10 if build == "python" else 60, 5, build)


@pytest.mark.parametrize(
    ("racks", "zeros", "value"),
    [("S/X", 0, 22), ("SX/Q", 0, 35), *(("QV/S", n, -34) for n in range(1, 5)), ("QV/S", 5, -13)],
)
def test_small_endings(racks, zeros, value):
    words = ["CAT", "CATS"] if zeros else ["CAT", "CATS", "AX"]
    engine = small_engine(
        Lexicon.from_words(words, alphabet=ALPHABET), "CAT" + racks.replace("/", "")
    )
    tiles = TileSet(
        {
            x: (n, {"C": 3, "Q": 10}.get(x, POINTS[x]))
            for x, n in zip(POINTS, engine.rules.tiles.counts, strict=True)
        }
    )
    engine = Engine(engine.lexicon, Rules(tiles))
    answer = solve(position := f"{CAT} {racks} 30/0 {zeros}", engine)
    assert answer.proved and answer.value == value == replayed(engine, position, answer.line)


@pytest.mark.sanitized
def test_three_blanks_and_a_wide_board():
    layout = Layout(["." * 21, "'" * 21], (0, 17))
    lexicon = Lexicon.from_words(["AB", "BA", "CAB", "ABC"], alphabet=ALPHABET)
    engine = small_engine(lexicon, "AB???CB", layout)
    values = Exhaustive(engine).move_values("16AB3/21", "???", "BC", 0)
    answer = solve("16AB3/21 ???/ 0/0 0", engine, top=None)
    assert {x.move: x.value for x in answer.moves} == values


def cases(name):
    return map(json.loads, (SHARED / "scrabble" / f"{name}.jsonl").read_text().splitlines())


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("name", ["endgames", "endgames-hard"])
def test_reference_endgames(engine, name):
    for case in cases(name):
        if case["value"] is not None:
            answer = solve(case["cgp"], engine, top=2)
            assert answer.proved and answer.value == case["value"], case
            assert replayed(engine, case["cgp"], answer.line) == case["value"]


def after_polls(polls):
    calls = count()
    return lambda: next(calls) >= polls


@pytest.mark.slow
@pytest.mark.sanitized
def test_an_answer_that_is_cut_short_is_honest(engine, monkeypatch):
    monkeypatch.setattr("kibitz.scrabble.solver.endgames._FIRST_BUDGET", 5000)
    updates = []
    whole = solve(HARD, engine, threads=3, top=1)
    small_table = solve(HARD, engine, threads=1, top=1, memory=128, update=updates.append)
    assert whole.proved and small_table.value == whole.value and updates
    cut = [solve(HARD, engine, threads=1, stop=after_polls(n)) for n in (0, 3, 30, 300)]
    assert not any(x.proved for x in cut) and all(len(x.moves) == 3 for x in cut)
    for answer in (*cut, *updates, solve(HARD, engine, win_only=True)):
        assert replayed(engine, HARD, answer.line) == answer.value == answer.moves[0].value
        assert answer.low is None or answer.low <= min(whole.value, answer.value)
        assert answer.high is None or answer.high >= max(whole.value, answer.value)
        assert [x.value for x in answer.moves] == sorted(
            (x.value for x in answer.moves), reverse=True
        )


def test_named_moves_that_are_cut_short_are_honest(engine):
    true = {"10H SIX": 52, "K8 .IDE": 48, "5I DEI.S": 45}
    for polls in 0, 40:
        answer = solve(HARD, engine, top=1, moves=list(true), threads=1, stop=after_polls(polls))
        listed = {move.move: move for move in answer.moves}
        assert replayed(engine, HARD, answer.line) == answer.value == answer.moves[0].value
        for move in map(listed.get, true):
            assert move.low is None or move.low <= true[move.move]
            assert move.high is None or move.high >= true[move.move]
            assert move.value <= answer.value


@pytest.mark.parametrize(
    ("proved", "listed"),
    [
        ({"B": 12}, [("B", 12), ("A", 10)]),
        ({"B": 7, "A": 4}, [("B", 7), ("A", 4)]),
        ({"C": 9}, [("A", 10), ("C", 9), ("B", 8)]),
    ],
)
def test_a_named_moves_proof_overrules_an_estimate(proved, listed):
    guesses = [EndgameMove(x, 0, value, False, None, 20) for x, value in (("A", 10), ("B", 8))]
    found = [(EndgameMove(x, 0, n, True, n, n), Line([x], [0], n)) for x, n in proved.items()]
    answer = with_moves(endgame_of(guesses, Line(["A"], [0], 10), None), found, -11)
    assert [(x.move, x.value) for x in answer.moves] == listed and not answer.proved
    assert (answer.line, answer.value, answer.high) == ([listed[0][0]], listed[0][1], 20)
    assert answer.outcome == ("win" if answer.value > 11 else None)


def test_an_exception_in_a_poll_is_not_lost(engine):
    def interrupt(stop=after_polls(100)):  # noqa: B008
        if stop():
            raise KeyboardInterrupt

    for position, threads in product((HARD, FOUR), (1, 2)):
        with pytest.raises(KeyboardInterrupt):
            solve(position, engine, threads=threads, stop=interrupt)


def test_ctrl_c_keeps_the_answer(engine):
    for position in HARD, FOUR:
        with pytest.raises(Interrupted) as caught:
            solve(position, engine, update=lambda _: signal.raise_signal(signal.SIGINT))
        assert len(caught.value.result.moves) == 3 and not caught.value.result.proved
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.slow
def test_a_long_list_cut_short_starts_with_the_best(engine):
    def leaders_are_proved():
        return any(all(x.proved for x in answer.moves[:3]) for answer in updates)

    updates = []
    answer = solve(HARD, engine, top=None, update=updates.append, stop=leaders_are_proved)
    assert len(answer.moves) > 100 and [x.value for x in answer.moves[:3]] == [52, 48, 45]


@pytest.mark.slow
def test_a_cap_above_the_memory_that_there_is(engine):
    assert solve(HARD, engine, top=1, memory=1_000_000).value == 52


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (cgp(CAT, "ABCDEFG/"), "the bag holds 83"),
        (HARD.split()[0] + " / 0/0 0", "rack is empty"),
        (HARD.split()[0] + " ZZ/ 0/0 0", "of Z"),
        (HARD[:-1] + "6", "game is over"),
    ],
    ids=range(4),
)
def test_positions_that_cannot_be_solved(engine, position, cause):
    with pytest.raises(PositionError, match=cause):
        solve(position, engine)


@pytest.mark.parametrize(
    "setting", [{"time": 0}, {"time": float("nan")}, {"top": 0}, {"memory": 50}]
)
def test_bad_settings(engine, setting):
    with pytest.raises(InputError):
        solve(HARD, engine, **setting)
