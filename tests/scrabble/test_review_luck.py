import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from benchmarks.review_luck import RiggedGame, fortune, luck_alone, one_sided, reviewer_of
from benchmarks.reviews import played_out
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import Game, GameRecord, Season, WinModel, review
from kibitz.scrabble.engine.appraisal import appraise, appraising, records_in, reveal
from kibitz.scrabble.engine.engine import backend_of
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.record import plies_of
from kibitz.scrabble.position.position import checked_position
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.luck import fair_bags
from kibitz.scrabble.reviews.luck.draws import before_each_turn
from kibitz.scrabble.reviews.luck.fortune import Tally
from kibitz.scrabble.reviews.luck.story import story_of
from kibitz.scrabble.reviews.luck.values import LOW_BAG, Valuer
from kibitz.scrabble.reviews.results import Chance, Luck
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.valuation import valuation_for
from kibitz.scrabble.solver.states import MoveMaker

HEAD = "#player1 a A\n#player2 b B\n"
SAMPLE = Path(__file__).parents[2] / "docs" / "sample.gcg"


def dealt(engine, seed, greedy=None):
    return played_out(engine, Game(engine, source=SeededSource(7, seed)), greedy).to_gcg("AB")


def roughly(engine, text, draws=0):
    return reviewer_of(engine, text).review(0, 1, Task(), draws)


def undrawn(text):
    record = GameRecord.from_text(text)
    return list(before_each_turn(plies_of(record), tree.state_at(record.end)))


@pytest.fixture(scope="module")
def sample(engine):
    return review(SAMPLE, engine, time=0)


@pytest.mark.sanitized
def test_a_draw_is_worth_the_networks_chance_after_the_best_static_move(engine):
    valuation, spell = valuation_for(engine)[0], MoveMaker(engine.rules).tiles
    games = [x for x in undrawn(dealt(engine, 1))[1:] if x and x.state.bag > LOW_BAG + 7]
    with backend_of(engine).workspace() as workspace:
        valuer = Valuer(engine, valuation, workspace, 1)
        for game in games[::2]:
            drawn = game.pool[:: len(game.pool) // game.due][: game.due]
            wins, points, _ = valuer.outcomes(game, np.frombuffer(drawn, np.uint8)[None])
            position = checked_position(game.state.view(game.seat), engine.rules)
            position = position.with_rack(spell(game.kept[game.seat] + drawn))
            moves = engine.moves(position, 1)
            with appraising(engine, valuation.network, position) as appraiser:
                reveal(appraiser, engine, game.kept[1 - game.seat])
                win = appraise(appraiser, records_in(moves)).win[0]
            assert points[0] == pytest.approx(moves[0].equity)
            assert abs(game.seat - wins[0]) == pytest.approx(win, abs=1e-4)


def test_exchanged_tiles_are_in_neither_draw(engine):
    text = ">a: JQUVVWX -JQVX +0 0\n>b: AEIKRTZ -KZ +0 0\n>a: AEIOUVW - +0 0\n"
    game, spell = undrawn(HEAD + text)[2], MoveMaker(engine.rules).tiles
    assert spell(game.drawn) == "AEIO" and len(game.pool) == 100 - 14
    assert not set("JQXKZV") & set(spell(game.pool))


@pytest.mark.slow
def test_the_luck_of_every_possible_last_draw_adds_up_to_nothing(engine):
    """The sample's 23rd turn, played again with each rack that it might have had."""
    lines = [x for x in SAMPLE.read_text().splitlines() if x.startswith(("#player", ">"))]
    game, spell = undrawn("\n".join(lines))[22], MoveMaker(engine.rules).tiles
    valuation = valuation_for(engine)[0]
    draws = np.array(list(combinations(game.pool, game.due)), np.uint8)
    with backend_of(engine).workspace() as workspace:
        wins = Valuer(engine, valuation, workspace, 1).outcomes(game, draws).wins
    real = wins[draws.tolist().index(sorted(game.drawn))]
    found = roughly(engine, "\n".join(lines), 256).turns[22]
    assert wins.std() > 0.1 and found.luck == pytest.approx(real - wins.mean())
    assert found.drawn == spell(game.drawn) and not without(game.drawn, game.pool)


def test_a_game_adds_up_whatever_the_seed(engine, sample):
    split = sample.split
    assert split.start + sum(split.skill + split.luck) + split.remainder == pytest.approx(0)
    assert abs(split.remainder) < 0.2
    opening = GameRecord.from_text(SAMPLE.read_text().split(">club: CEFHIOS")[0])
    one, other = (review(opening, engine, time=0, seed=x).split for x in (0, 5))
    assert one == other and all(one.luck)


def test_the_story_names_what_decided_the_game_in_the_tables_figures(sample):
    draw, move = sample.story.moments[-2:]
    assert (draw.turn, draw.seat, draw.kind, move.turn, move.kind) == (22, 1, "draw", 23, "move")
    headings, rows = wording.turns_table(sample)
    assert draw.text == f"Expert bot's draw of CET for turn 22 ({rows[21][headings.index('Luck')]})"
    assert sample.story.sentence.startswith("Expert bot won despite the more costly mistakes")
    assert draw.text in sample.story.sentence and move.text in sample.story.sentence


@pytest.mark.parametrize(
    ("luck", "known", "result", "opening"),
    [
        ((0.3, 0.1), (0, 1), 0, "Expert bot won despite the worse draws and the more costly"),
        ((0.3, 0.1), (0, 1), 1, "Club bot won with the better draws and the less costly mistakes"),
        ((0.3, 0.1), (0, 1), 0.5, "The game was tied, and Club bot had the better draws"),
        ((-0.3, 0), (0,), 1, "Club bot won despite poor draws;"),
        ((-0.3, 0), (0,), 0, "Expert bot won against Club bot's poor draws;"),
    ],
)
def test_the_sentence_follows_the_totals(sample, luck, known, result, opening):
    sides = [x if n in known else replace(x, luck=None) for n, x in enumerate(sample.sides)]
    split = replace(sample.split, luck=luck, result=result)
    assert story_of(replace(sample, sides=sides, split=split)).sentence.startswith(opening)


def test_a_row_that_looks_extreme_is_explained():
    def notes(excess, opponents):
        tally, covariance = Tally(), np.diag([1, 100**2, 4, 9]).tolist()
        tally.add(Luck(120, 10, 12, excess, covariance), Luck(120, 10, 20, opponents, covariance))
        found = tally.fortune()
        return " ".join([found.sentence, *found.notes])

    plain = notes([0.1, 30, 0, -1], [0, 0, 0, 0])
    assert "ordinary luck" in plain and "unusually" not in plain and "one row in 20" not in plain
    esses = notes([0.1, 30, 0, -8], [0, 0, 0, 0])
    assert "ordinary luck" in esses and "S's were unusually few" in esses and "+30 points" in esses
    assert "only while they are in doubt" in notes([0.1, 250, 0, 0], [0, 0, 0, 0])
    assert "theirs was +2.40" in notes([2.5, 0, 0, 0], [2.4, 0, 0, 0])
    rigged = notes([0, 0, -9, 0], [0, 0, 9, 0])
    assert "unlike those of a fair bag" in rigged and "one row in 20" not in rigged


@pytest.mark.sanitized
def test_racks_that_are_missing(engine):
    text = dealt(engine, 1)
    found = roughly(engine, one_sided(text))
    assert found.sides[0].luck.draws > 8 and found.sides[1].luck is None
    assert "too few of B's racks" in " ".join(found.notes) and found.split.luck[1] == 0
    assert all(x.seat == 0 for x in found.story.moments if x.kind == "draw")

    lines = text.splitlines()
    third = [n for n, x in enumerate(lines) if x.startswith(">")][2]
    lines[third] = re.sub(r">A: \S+ ", ">A: ", lines[third])
    found = roughly(engine, "\n".join(lines))
    assert [x.turn for x in found.turns[:12] if x.luck is None] == [3, 5]
    assert "what A drew for turns 3, 5" in " ".join(found.notes)

    found = roughly(engine, re.sub(r">(A|B): \S+ (?=\w+ \S+ \+)", r">\1: ", text))
    assert found.split.luck == (0, 0) and "draws" not in found.story.sentence


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "text",
    [
        "",
        ">a: AEJKORS -3 +0 0\n>b: AEINRST 8D RETAINS +66 66\n>a: AEJKOUU - +0 0",
        ">a: AEJKORS 8G JK +26 26\n>a: AEJKORS -- -26 0\n>b: AEINRST 8D RETAINS +66 66",
        "#tile-distribution english\n>a: AEJKORS 8G JOKE +30 30\n>b: ADEJRST 7G JAR +30 30",
        ">a: AEJKORS 8G JOKE +30 30\n>a: AEIORST - +0 30",
        ">a: AEJKORS - +0 0\n>b: ADEIRST - +0 0\n" * 4,
    ],
)
def test_odd_records_add_up(engine, text):
    split = roughly(engine, HEAD + text).split
    assert split.start + sum(split.skill + split.luck) + split.remainder == pytest.approx(
        split.result
    )
    assert 0.45 < split.start < 0.65 and 0 <= split.result <= 1


def test_a_win_model_can_stand_in_for_the_network(engine, sample):
    record = GameRecord.from_text(SAMPLE.read_text().split(">club: CEFHIOS")[0])
    lucks = [x.luck for x in review(record, engine, time=0, model=WinModel()).turns]
    others = [x.luck for x in sample.turns[: len(lucks)]]
    assert lucks != others and lucks == pytest.approx(others, abs=0.05)


@pytest.mark.slow
def test_fair_play_has_no_luck_and_a_weaker_player_is_charged_in_skill(engine):
    reviews, season = [roughly(engine, dealt(engine, n, greedy=1)) for n in range(40)], Season()
    for found in reviews + reviews[::-1]:  # so that there is no trend
        season.add(found)
    strong, weak = season.players()
    assert strong.win_cost < weak.win_cost / 10 and strong.accuracy == 1 > weak.accuracy
    assert weak.mistakes["poor leave"] > 30 and weak.trend.low < 0 < weak.trend.high
    assert np.mean([x.split.skill[1] for x in reviews]) > 0.05
    assert np.mean([abs(x.split.remainder) for x in reviews]) < 0.13
    for luck in strong.luck, weak.luck:
        assert luck.p_value > 0.01 and abs(luck.equity.actual) < 1.5 * luck.equity.high
        assert abs(luck.wins.actual) < 1.5 * luck.wins.high
    assert strong.luck.percentile == pytest.approx(1 - weak.luck.percentile)


@pytest.mark.slow
def test_a_rigged_bag_is_caught(engine):
    games = (played_out(engine, RiggedGame(engine, SeededSource(n), 1)) for n in range(25))
    favoured = fortune(luck_alone(engine, x.to_gcg("AB")) for x in games)
    assert favoured.p_value < 0.001


def test_a_side_with_few_racks_is_not_said_to_have_none(engine):
    text = ">a: AEINRST 8D RETAINS +66 66\n>b: AEJKORS - +0 0\n>b: AEJKORS - +0 0"
    season = Season()
    season.add(found := roughly(engine, HEAD + text))
    [sentence] = wording.luck_sentences(next(x for x in season.players() if x.name == "A"))
    assert found.turns[0].rack and "too few of A's draws" in sentence


@pytest.mark.slow
def test_the_luck_of_one_game_has_a_uniform_p_value(monkeypatch):
    """On bags dealt out here, in which each blank is worth 25 points and each S 8."""
    monkeypatch.setattr(fair_bags, "_SHUFFLES", 300)
    random, found = np.random.default_rng(1), []
    tiles = np.array([[25, 1, 0]] * 2 + [[8, 0, 1]] * 4 + [[0, 0, 0]] * 94, float)
    for _ in range(300):
        bag, deal, excess, covariance = random.permutation(tiles), [], 0, 0
        for turn in range(12):
            pool, sign = bag[7 * turn :], (-1) ** turn
            deal.append((sign, Chance(turn, 7, len(pool), *pool.sum(axis=0)[1:].astype(int))))
            excess += sign * (pool[:7].sum(axis=0) - 7 * pool.mean(axis=0))
            excess[0] += random.normal(0, 15)
            covariance += np.cov(pool.T) * 7 * (1 - 7 / len(pool)) + np.diag([15**2, 0, 0])
        found.append([fair_bags.p_value(excess, covariance, x) for x in ([deal], [])])
    shuffled, if_normal = np.array(found).T
    assert np.mean(shuffled < 0.05) < 0.075 < np.mean(if_normal < 0.05)
    assert abs(np.sort(shuffled) - np.linspace(0, 1, len(found))).max() < 0.08


def test_one_game_is_not_said_to_be_rare(sample):
    assert "one player in" not in fortune([sample]).sentence


def test_a_game_that_is_given_twice_is_no_more_evidence(sample):
    assert fortune([sample, sample]) == fortune([sample])
