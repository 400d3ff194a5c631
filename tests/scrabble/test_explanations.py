from dataclasses import astuple

import pytest

from kibitz.core.errors import InputError
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import (
    Engine,
    Game,
    IllegalMoveError,
    Position,
    Rules,
    explain,
    simulate,
    solve,
)
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.explanations import sample as samples
from kibitz.scrabble.explanations.facts.spots import spot_after
from kibitz.scrabble.explanations.geometry import Laid
from kibitz.scrabble.explanations.pair import Pair
from kibitz.scrabble.explanations.verdicts import by_rollouts
from kibitz.scrabble.simulation.named import checked_move, risk_sentence
from kibitz.scrabble.simulation.valuation import valuation_for
from tests.support import CAT, cgp

JOKERS = f"{CAT} AEJKORS/ 0/10 0"
CORNER = (
    "15/15/3P11/3O6W4/3S6HI3/3T1VIPERINE2/1B1I1O4NA3/MISQuOTED2RAIA/1L1U1D4TAX2/1K1E1O5B3/"
    "4JOG3AL3/4I1R3WE3/4N1A8/6T8/2THEREON6 CEEGGSV/ 334/292 0"
)
SETUP = (
    "VIOL2YOU6/1TRAINER1W5/6HEWABLE2/1QAT5U5/G2ANIONIC5/O8H5/O3S4T5/D2BENNETS5/I3L7F2/"
    "ESTIVATE1Z2U2/4E2sEEDILY1/4D4R2C2/2JIG4K2R2/4E7A2/ROOMS10 ?AAADFI/ 345/363 0"
)
ONE_IN_THE_BAG = (
    "14L/1F12A/1O12Z/1O12A/1T2D3BEAUT1R/1L1NOVELIST2US/1E2T8V1/OS1CADGER4E1/N3T3U4I1/E3IF2P4T1/"
    "I2JoE1MIAOW1I1/R2AND1YAWNERs1/I2G3OH6/CLOG3P7/4AMBERINA3 DEHIOSX/ 356/381 0"
)
OUT_IN_TWO = (
    "S2ONErOUS1HOER/QAID4THAIRM1/U9G1CUB/I9G4/N9I2O1/T2D5WED1X1/3E4TI1E1I1/3P2JOWL1BUMF/3R3KID1A3/"
    "3I3AG2T3/2OVALLY2VENT1/3E5F1R3/3S2PApOOSE2/9Z5/4CARNEY5 AEINNRT/ 443/370 0"
)
STUCK = (
    "7VITAE3/10N4/5CONNOTES2/10I4/9AH4/9YE2FA/10R1KAB/3R3SNOODEd1/2DODO1HOW1EX1T/1JOT1PLEW2G2U/"
    "2CAP1ID2ULU1R/3R7A2F/2MILLIARE1ZITI/3E7E1IN/MEsSY2BUNGS2G AAEIRT/ 425/411 0"
)


def fact(found, kind):
    return next(x for x in found.facts if x.kind == kind)


def positions(engine, seed):
    game = Game(engine, source=SeededSource(seed))
    while not game.over:
        yield game.view().position
        game.play(engine.best(game.view().position))


@pytest.mark.slow
def test_the_parts_add_up_and_every_play_that_is_named_can_be_made(engine):
    methods, named = set(), 0
    late = [Position(x) for x in (SETUP, ONE_IN_THE_BAG, STUCK)]
    for number, position in enumerate([*list(positions(engine, 3))[::4], *late]):
        first, second = engine.moves(position, 2)
        others = [second, "-", f"-{position.rack[:2]}" if position.bag_size >= 7 else second]
        found = explain(position, others[number % 3], first, engine, rollouts=100, seed=1)
        one, other = found.moves
        assert found.difference == pytest.approx(one.equity - other.equity)
        assert sum(astuple(found.parts)) == pytest.approx(found.difference)
        assert found.parts.score == one.score - other.score
        assert (found.reason is None) == (found.better is None)
        methods.add(found.method)
        for each in found.facts:
            board = position.after(found.moves[each.after])
            for play in each.plays[:1] if each.plays and each.plays[0].is_reply else ():
                scoring = engine.score(board.with_rack(""), play.move)
                assert (scoring.score, scoring.invalid) == (play.score, ())
                after = board.with_rack("").after(play.move).board
                assert all(after[row][column] == tile for row, column, tile in play.tiles)
                named += 1
    assert {"simulation", "endgame"} <= methods and named >= 3


def test_the_recorded_turns_are_those_of_a_plain_rollout(engine):
    problem, valuation = pose_playable(JOKERS, engine), valuation_for(engine)[0]
    pair = Pair(problem, *(checked_move(problem, x) for x in ("J7 JERK", "J6 JOE")))
    sample = samples.sampled(pair, valuation, {b"": 1}, 5, 40, Task())
    deals = valuation.runner(problem, pair.moves, {b"": 1}, 5).deals()
    for number in range(40):
        dealt = deals.dealing(samples._FIRST_DEAL + number)
        for side, move in enumerate(pair.moves):
            theirs = problem.position.after(move).with_rack(pair.spelled(dealt[-7:]))
            reply = engine.best(theirs)
            rack = move.leave + pair.spelled(dealt[: len(move.tiles)])
            following = engine.best(theirs.after(reply).with_rack(rack))
            assert sample.replies[side][number].text == reply.text
            if following.kind == "play":
                assert sample.next_moves[side][number].text == following.text
            kept = following.equity - (move.equity - move.score)
            assert sample.follow_ups[number, side] == pytest.approx(kept, abs=1e-3)
            assert sample.rests[number, side] == pytest.approx(reply.score - reply.equity, abs=1e-3)


@pytest.mark.slow
def test_it_agrees_with_sim(engine):
    found = explain(JOKERS, "J7 JERK", "J6 JOE", engine, rollouts=2000, seed=1)
    joe, jerk = simulate(
        JOKERS, engine, moves=found.moves, rollouts=2000, replies=True, seed=2
    ).moves
    assert found.difference == pytest.approx(jerk.equity - joe.equity, abs=2.5)
    reply = joe.replies.mean_score - jerk.replies.mean_score
    assert found.parts.reply == pytest.approx(reply, abs=2)
    assert found.better == 1 and found.moves[1].win == pytest.approx(joe.win, abs=0.015)
    assert found.reason.startswith("JOE keeps AKRS")


@pytest.mark.slow
def test_a_hook_that_opens_a_triple_word(engine):
    found = explain(CORNER, "M12 EGG", "J12 EGG", engine, rollouts=1000, seed=1)
    opens = fact(found, "opens")
    assert "M12 EGG opens the triple word at O15, from the hook at M15 (EGGY" in opens.text
    assert (opens.favours, opens.after) == (1, 0) and {(14, 12), (14, 14)} <= set(opens.squares)
    back = explain(CORNER, "J12 EGG", "M12 EGG", engine, rollouts=1000, seed=1)
    assert astuple(back.parts) == pytest.approx([-x for x in astuple(found.parts)])
    assert [x.text for x in back.facts] == [x.text for x in found.facts]


def test_a_setup(engine):
    found = explain(SETUP, "N8 FA", "L1 FILA", engine, rollouts=200, seed=1)
    assert found.better == 0 and found.reason.startswith("FA sets up the triple word at O8")
    assert (7, 14) in fact(found, "setup").squares


def test_a_big_tile_that_is_kept_for_its_spot(engine):
    board = "/".join(["15"] * 5 + ["4E10", "4L10", "4FOND7"] + ["15"] * 7)
    found = explain(f"{board} AEEIOXY/ 10/20 0", "H8 DYE", "H8 DEXY", engine, rollouts=300, seed=1)
    assert fact(found, "spot").text.startswith("DYE keeps the X for the triple letter at F6")


def test_a_tile_that_is_hard_to_unload(engine):
    found = explain(f"{CAT} DEGOQRT/ 0/10 0", "-Q", "-G", engine, rollouts=500, seed=1)
    assert found.better == 0 and found.reason.endswith("it unloads the Q.")
    assert fact(found, "stuck").text.startswith("Exchanging G keeps the Q")


def test_moves_that_cannot_be_told_apart(engine):
    opening = cgp(racks="AEJKORS/")
    for other in "H4 JOKER", "8D JOKER":
        found = explain(opening, "8D JOKER", other, engine, rollouts=50, seed=1)
        assert (found.better, found.reason, found.facts) == (None, None, ())
        assert "cannot be told apart" in found.summary


def test_a_gap_within_the_noise_is_no_verdict(engine):
    found = explain(cgp(racks="AEINRST/"), "8D RETAINS", "8D RETINAS", engine, rollouts=200, seed=1)
    assert (found.better, found.reason) == (None, None) and "cannot be told apart" in found.summary


def test_chances_are_given_in_the_order_of_the_names(engine):
    problem, valuation = pose_playable(JOKERS, engine), valuation_for(engine)[0]
    pair = Pair(problem, *(checked_move(problem, x) for x in ("-", "J6 JOE")))
    sample = samples.sampled(pair, valuation, {b"": 1}, 1, 50, Task())
    sample.wins[:] = [[0.2, 0.8], [0.8, 0.22]] * 25
    assert "passing on spread: their chances, 51.0% and 50.0%," in by_rollouts(sample, 1).summary
    for wins, said in ((0, 0), "0%"), ((2e-4, 1e-4), "under 0.1%"):  # points decide a lost game
        sample.wins[:] = wins
        assert f"passing on spread: each wins {said}, but" in by_rollouts(sample, 1).summary


def test_a_triple_triple(engine):
    board = "/".join(["15"] * 7 + ["7COST4", "10R4", "10A4", "10M4", "10S4"] + ["15"] * 3)
    problem = pose_playable(f"{board} EINOPRT/ 0/20 0", engine)
    pair = Pair(problem, *(checked_move(problem, x) for x in ("12K SPINE", "-")))
    replies = [
        [Laid(pair.maker, made.after, pair.maker.read(text, score))] * 30
        for made, text, score in zip(pair.laid, ("O8 LIST.NER", "-"), (131, 0), strict=True)
    ]
    name = spot_after(pair, replies, 0, 131).place.name
    assert name == "the triple-triple from O8 to O15, through the E"


def test_the_last_scoreless_turn(engine):
    found = explain(f"{CAT} AEJKORS/ 0/10 5", "-", "J6 JOE", engine, rollouts=100, seed=1)
    assert found.better == 1 and found.reason.startswith("Passing ends the game")
    assert [x.kind for x in found.facts] == ["ends", "score"]


def test_a_few_rollouts_state_nothing_but_the_scores(engine):
    found = explain(JOKERS, "J7 JERK", "-AEJ", engine, rollouts=5, seed=1)
    assert (found.better, found.difference_error) == (None, None)
    assert [x.kind for x in found.facts] == ["score"]


def test_the_best_of_the_rest_is_not_the_move_written_another_way(engine):
    found = explain(cgp(racks="AEJKORS/"), "H4 JOKER", None, engine, rollouts=200, seed=1)
    assert found.moves[1].move != "8D JOKER"
    best, second = solve(OUT_IN_TWO, engine, top=2).moves
    assert explain(OUT_IN_TWO, best, None, engine).moves[1].equity == second.value


@pytest.mark.slow
def test_a_preendgame_names_the_draws_and_the_refutation(engine):
    found = explain(ONE_IN_THE_BAG, "4J HEX", None, engine, rollouts=1000, seed=1)
    assert (found.method, found.proved, found.better) == ("preendgame", True, 1)
    solved = solve(ONE_IN_THE_BAG, engine, top=1, moves=["4J HEX"]).moves
    assert [x.win for x in found.moves] == [solved[-1].win, solved[0].win] == [0.125, 0.875]
    assert "HEX loses to 8L QU(E)Y for 78" in found.reason
    assert "HEX wins only with U in the bag" in fact(found, "draws").text


@pytest.mark.slow
def test_a_preendgame_is_proved_where_the_rules_allow_an_exchange():
    spanish = Engine("enable", Rules(exchange_limit=1))
    other = next(x for x in spanish.moves(ONE_IN_THE_BAG, 2) if x.text != "4J HEX")
    found = explain(ONE_IN_THE_BAG, "4J HEX", other, spanish, rollouts=300, seed=1)
    assert (found.method, found.proved, found.moves[0].win) == ("preendgame", True, 0.125)


def test_an_endgame_has_the_solvers_values_and_lines(engine):
    found = explain(STUCK, "E4 AIRTED", "H1 VINE", engine)
    replies = [solve(Position(STUCK).after(x), engine, top=1).value for x in found.moves]
    assert found.proved and [x.score - x.equity for x in found.moves] == replies
    assert found.reason.startswith("VINE leaves the opponent stuck with the V")
    for line in (x for x in found.facts if x.kind == "line"):
        game = Game(engine, position=STUCK)
        for move in found.moves[line.after], *line.plays:
            game.play(move.move)
        assert game.over
        assert game.scores[0] - game.scores[1] == 14 + found.moves[line.after].equity


def test_an_endgame_that_is_not_proved_says_so(engine):
    position = next(x for x in positions(engine, 3) if not x.bag_size)
    first, second = engine.moves(position, 2)
    found = explain(position, first, second, engine, stop=lambda: True)
    assert not found.proved and "estimates" in found.notes[-1]
    assert sum(astuple(found.parts)) == found.difference
    assert not any("best play" in x.text for x in found.facts)


def test_a_seed_repeats_on_any_threads(engine):
    runs = [explain(JOKERS, "-JK", None, engine, rollouts=200, seed=4, threads=x) for x in (1, 3)]
    assert runs[0] == runs[1]


def test_a_phony(engine):
    settings = {"phony": True, "rollouts": 300, "seed": 1}
    stands = explain(JOKERS, "J2 ROJAKES", "J6 JOE", engine, **settings)
    off = explain(JOKERS, "J2 ROJAKES", "J6 JOE", engine, challenged=True, **settings)
    assert (stands.better, off.better) == (0, 1) and stands.moves[0].phonies == ("ROJAKES",)
    assert (off.moves[0].score, off.moves[0].challenged) == (0, True)
    assert "if the chance of a challenge is under" in stands.notes[-1]
    with pytest.raises(IllegalMoveError, match="name it as a phony"):
        explain(JOKERS, "J2 ROJAKES", None, engine)
    with pytest.raises(InputError, match="is no phony"):
        explain(JOKERS, "J6 JOE", None, engine, phony=True)


@pytest.mark.parametrize(
    ("stands", "off", "said"),
    [
        (0.7, 0.3, "if the chance of a challenge is under 50%"),
        (0.5001, 0.3, "hardly better"),
        (0.7, 0.4999, "hardly worse"),
        (0.5001, 0.4999, "about as often"),
    ],
)
def test_the_risk_of_a_phony(stands, off, said):
    assert said in risk_sentence(stands, off, 0.5, "JOE")


def test_the_command(kibitz):
    [found] = kibitz(
        "scrabble", "explain", JOKERS, "J7", "JERK", "-JK", "--rollouts", 100, "--json"
    )
    assert [x["move"] for x in found["moves"]] == ["J7 JERK", "-JK"]
    assert list(found["parts"]) == ["score", "leave", "reply", "follow_up", "rest"]
    assert sum(found["parts"].values()) == pytest.approx(found["difference"])
    text = kibitz(
        "scrabble", "explain", CORNER, "M12 EGG", "J12 EGG", "--rollouts", 500, "--seed", 1
    )
    assert "opens the triple word" in text and "* * *" in text
    for bad in [], ["J7 JERK", "-", "-J"], ["8A ZOO"], ["-", "--challenged"], ["-", "--plies"]:
        assert not kibitz("scrabble", "explain", JOKERS, *bad, code=2)
