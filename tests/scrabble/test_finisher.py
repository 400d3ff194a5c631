import json
from copy import copy
from itertools import islice, product
from statistics import fmean

import pytest

from kibitz.scrabble import Game, Layout, Position
from kibitz.scrabble.engine.engine import backend_of
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.solver.states import MoveMaker
from kibitz.words import Lexicon
from tests.scrabble.exhaustive import Exhaustive, plus
from tests.scrabble.tiny_games import ALPHABET, small_engine, tiny_games
from tests.support import BUILDS, COMPILED, SHARED, needs_shared

FAR_AHEAD = 1000
# From self-play, with proved values. Static play misses each by 15 points or more.
REAL = {
    "A14/IF13/MOVABLY8/1v1L1U9/1E1E1T9/HA1U1Z9/ET1R11/HERO3POOP3F/1DONGA1INDIE2A/2M2VEG1DURE1W/"
    "2A1JO6X1N/2N1OW5QUAY/2CLEEK5R2/2E2D6BIO/AGREE1NITRILS2 AIISSST/?CINTT 373/360 0": 11,
    "14R/9Q3BO/9A3US/2LEMNIsCI3OY/9DIVVY1/5ZARFS5/4A1H8/3JETON2PEWIT/4R1LOOIE4/4OLD2FRUG2/4NO9/"
    "2CHAO4WAB2/2EMU2ADnEXAL1/2E1TITI1AR1GIE/4STANINE4 DEEGNRU/EKPST 444/352 0": 11,
    "15/11L3/8CRIER2/11A2V/10AG1YE/P9NU1OX/R8WOE1BI/E6OHIAS2L/T6U1N2HIS/aG5T1K2OF1/PI2JO1R1SUDD"
    "2/ER1LONGAN1MEANT/1L5V4D2/1I1TOQUE7/TEIID2SERMONIC ?AAAEYZ/ABEEFTW 334/427 0": 44,
    "3B10M/3O8Z1A/3O8O1R/3G8U1K/3I5C2A1E/1JEED4H2VAR/3DOLT2E2ET1/BIO1N1WIVE3OH/E1FUNGO2S3MO/A2P"
    "AY3I3IT/R3SPANNED2S1/c6I1REGLET/A6X4ID1/T6I4N2/S6E3WYLE AACFLTU/?INQRRU 378/319 0": -1,
}


@pytest.fixture
def finisher(engine):
    with backend_of(engine).workspace() as workspace:
        yield workspace.finisher


def load(finisher, engine, cgp):
    raw = raw_of(Position(cgp, rules=engine.rules))
    finisher.load(raw.board, raw.racks[0][::-1], raw.racks[1][::-1])
    return lambda choice: MoveMaker(engine.rules).text(raw.board, Play(*choice[:2]))


def tiny_endgames(seed, number, build=None):
    games = tiny_games(seed, lambda rng: rng.randint(2, 6), build)
    for rng, engine, board, rest, zeros in islice(games, number):
        cut = rng.randint(max(1, len(rest) - 4), min(4, len(rest) - 1))
        rack, other = plus(rest[:cut], ""), plus(rest[cut:], "")
        with backend_of(engine).workspace() as workspace:
            text = load(workspace.finisher, engine, f"{board} {rack}/{other} 0/0 {zeros}")
            yield workspace, text, Exhaustive(engine), (board, rack, other, zeros)


@pytest.mark.slow
@pytest.mark.sanitized
@pytest.mark.parametrize("build", BUILDS)
def test_tiny_endgames_agree_with_an_exhaustive_search(build):
    best, exact = [], []
    for workspace, text, plain, case in tiny_endgames(3, 80 if build in COMPILED else 3, build):
        finisher, (board, rack, _, zeros) = workspace.finisher, case
        values = plain.move_values(*case)
        value = max(values.values())
        for lead in FAR_AHEAD, -value:
            gain, scale, _ = finisher.estimated(zeros, lead)
            assert scale > 0 or gain == value, case
            exact.append(scale == 0)
        choice = finisher.chosen(zeros)
        assert choice[1] == plain.plays(board, rack).get(text(choice), [0])[0], case
        best.append(values[text(choice)] == choice[2] == value)
    assert fmean(best) > 0.95 and fmean(exact) > 0.3


def test_the_static_finish_is_the_engines_own(engine, finisher):
    for cgp in REAL:
        game = Game(engine, position=cgp)
        lead = game.scores[0] - game.scores[1]
        while not game.over:
            game.play(engine.best(game.view().position))
        load(finisher, engine, cgp)
        assert finisher.by_static_play(0)[2] == game.scores[0] - game.scores[1] - lead


@pytest.mark.slow
def test_the_board_is_left_as_it_was_found():
    for workspace, _, _, (*_, zeros) in tiny_endgames(4, 5, "python"):
        board = workspace.spaces.board
        board.changed = 0b101

        def fields(board=board):
            scratch = "config", "runs", "run_square", "run_digest", "run_points"
            kept = {x: copy(y) for x, y in vars(board).items() if x not in scratch}
            return {
                x: {k: v for k, v in y.items() if v} if isinstance(y, dict) else y
                for x, y in kept.items()
            }

        before = fields()
        workspace.finisher.estimated(zeros, 0)
        workspace.finisher.chosen(zeros)
        workspace.finisher.by_static_play(zeros)
        assert fields() == before


@pytest.mark.sanitized
def test_real_endgames_are_judged_well_and_whatever_came_before(engine, finisher):
    def answers(cgp):
        load(finisher, engine, cgp)
        return finisher.estimated(0, -REAL[cgp]), finisher.chosen(0), finisher.by_static_play(0)

    first = {cgp: answers(cgp) for cgp in REAL}
    for cgp in reversed(REAL):
        assert answers(cgp) == first[cgp]
        (gain, scale, _), choice, static = first[cgp]
        assert abs(gain - REAL[cgp]) <= 4 * scale < 15 <= abs(static[2] - REAL[cgp])
        assert choice[2] == REAL[cgp]


@needs_shared
def test_reference_endgames(engine, finisher):
    errors, right = [], []
    for case in map(json.loads, (SHARED / "scrabble/endgames.jsonl").read_text().splitlines()):
        load(finisher, engine, case["cgp"])
        errors.append(finisher.estimated(0, FAR_AHEAD)[0] - case["value"])
        right.append(finisher.chosen(0)[2] == case["value"])
    assert abs(fmean(errors)) < 1.5 and fmean(map(abs, errors)) < 3.5 and fmean(right) > 0.9


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("board", "racks"),
    [("16AB3/21", "???/BC"), ("16AB3/21", "BC/???"), ("21/21", "AB?/CA"), ("21/21", "Q/Q")],
)
def test_many_blanks_and_a_wide_or_empty_board(board, racks):
    lexicon = Lexicon.from_words(["AB", "BA", "CAB", "ABC"], alphabet=ALPHABET)
    tiles = "AB" * ("A" in board) + racks.replace("/", "")
    engine = small_engine(lexicon, tiles, Layout(["." * 21, "'" * 21], (0, 17)))
    values = Exhaustive(engine).move_values(board, *racks.split("/"), 0)
    with backend_of(engine).workspace() as workspace:
        text = load(workspace.finisher, engine, f"{board} {racks} 0/0 0")
        gain, scale, _ = workspace.finisher.estimated(0, 0)
        assert abs(gain - max(values.values())) <= 5 * scale
        choice = workspace.finisher.chosen(0)
        if "???" in racks:
            assert choice == workspace.finisher.by_static_play(0) and text(choice) in values
        else:
            assert values[text(choice)] == max(values.values())


@pytest.mark.sanitized
def test_more_plays_than_a_list_has_room_for():
    words = ["".join(x) for n in range(2, 7) for x in product("ABCST", repeat=n)]
    engine = small_engine(Lexicon.from_words(words, alphabet=ALPHABET), "AB" + "?ABCSTA" + "Q")
    cgp = "/".join(["15"] * 7 + ["6AB7"] + ["15"] * 7) + " ?ABCSTA/Q 0/0 0"
    with backend_of(engine).workspace() as workspace:
        load(workspace.finisher, engine, cgp)
        assert workspace.finisher.chosen(0) == workspace.finisher.by_static_play(0)
