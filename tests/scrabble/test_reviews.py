import json
from dataclasses import replace

import pytest

from benchmarks.reviews import played_out
from benchmarks.verdicts import judged_again
from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Game, GameRecord, Regulations, Season, review
from kibitz.scrabble.engine.engine import Engines
from kibitz.scrabble.game.record import setting_for
from kibitz.scrabble.reviews.results import as_fields, from_fields
from kibitz.scrabble.reviews.reviewer import Reviewer
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.words import Lexicon
from kibitz.words.vocabulary.rarity import obscurest
from tests.support import SHARED, needs_shared

HEAD = "#player1 a A\n#player2 b B\n"


def reviewed(text, engine=None, **settings):
    return review(GameRecord.from_text(HEAD + text), engine, **{"rollouts": 200} | settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "kind", "word"),
    [
        ("AEINRST 8G RAT +6 6", "missed bingo", True),
        ("AEJKORS 8H JOKER +34 34", "missed points", False),
        ("IIIUUVW 8G VW +16 16", "phony played", False),
        ("IITUUVV 8G IT +4 4", "missed exchange", False),
        ("?AEFUWS 8G SAFE +14 14", "poor leave", None),
        ("AEJKORS - +0 0", "lost turn", False),
        ("AEJKORS 8D JOKER +48 48", None, False),
    ],
)
@pytest.mark.parametrize("time", [None, 0])
def test_kinds_of_mistake(engine, line, kind, word, time):
    turn = reviewed(f">a: {line}", engine, time=time).turns[0]
    assert (turn.mistake, turn.method) == (kind, "static" if time == 0 else "simulation")
    assert word is None or bool(turn.missed_word) == word
    assert bool(turn.reason) == bool(kind)
    assert kind == "phony played" or (turn.win_cost > 0.01) == (turn.equity_cost > 4) == bool(kind)


def test_an_opening_is_the_same_move_across_or_down(engine):
    turn = reviewed(">a: AEJKORS H4 JOKER +48 48", engine, time=0).turns[0]
    assert turn.verdict == "best" and "8D JOKER" not in [x.move for x in turn.best]


def test_a_missed_block():
    """LARCH scores more than the best move, and leaves the corner open."""
    [turn] = judged_again(GameRecord("docs/sample.gcg"), 15, 3000)
    assert (turn.display, turn.mistake) == ("L11 LAR(C)H", "missed block")
    assert turn.reason.startswith("GADDI blocks the triple word at O15")


def test_a_word_is_a_phony_only_by_the_games_own_list(engine):
    text = ">a: AIQRSTV 8G QI +22 22\n>b: ADEGORS - +0 0\n"
    for header, given in ("", None), ("#lexicon CSW21\n", None), ("#lexicon CSW21\n", engine):
        found = reviewed(header + text, given, time=0)
        assert not any(x.phonies for x in found.turns) and "no word is called" in found.notes[0]
    assert "words add FILE --name CSW21" in reviewed("#lexicon CSW21\n" + text, time=0).notes[0]
    for header, given in ("", engine), ("#lexicon ENABLE\n", None):
        played, stood, _ = reviewed(header + text, given, time=0).turns
        assert (played.phonies, played.mistake) == (("QI",), "phony played")
        assert (stood.seat, stood.mistake) == (1, "phony let stand") and stood.win_cost > 0.05
        assert played.win == played.win_if_challenged < played.win_if_it_stands - 0.05
    off = reviewed(">a: AEJKORS 8G JK +26 26\n>a: AEJKORS -- -26 0", time=0).turns[0]
    assert (off.mistake, off.phonies) == ("phony played", ("JK",)) and off.win_cost > 0.1


@pytest.mark.parametrize(
    ("phony", "verdict"), [("8H UU +4 4", "best"), ("8D UULNAII +66 66", "mistake")]
)
def test_a_phony_may_be_worth_leaving(engine, phony, verdict):
    """Each offers the U of QUIXOTIC, and only the small one is worth that."""
    stood = reviewed(f">a: AIILNUU {phony}\n>b: CIIOQTX - +0 0", engine).turns[1]
    assert (stood.move, stood.rack, stood.verdict) == ("no challenge", "CIIOQTX", verdict)


def test_many_phonies_cast_doubt_on_the_list(engine):
    words = (">a: 8H VW +16 16", ">b: 8H ..V +12 12", ">a: 8H ...W +17 33", ">b: 8H ....C +19 31")
    lines = [*words, ">a: 8H .....C +22 55"]
    for count in 4, 5:
        notes = reviewed("\n".join(lines[:count]), engine, time=0).notes
        assert ("Was the game's list another?" in notes[0]) == (count == 5)


def test_a_turn_has_a_verdict_or_a_reason(engine):
    text = ">a: AEJKORS 8G OR +4 4\n#note Too quick.\n>b: 7H EH +9 9\n>a: AEJKSUV -2 +0 4"
    found = reviewed(text, engine)
    first, *rest = found.turns
    assert (first.verdict, first.not_judged, first.notes) == ("mistake", None, ("Too quick.",))
    assert first.win_cost_interval[0] < first.win_cost < first.win_cost_interval[1]
    assert first.best[0].win == pytest.approx(first.win + first.win_cost)
    assert len(first.unseen) == 93 and "J" not in first.unseen
    assert [(x.verdict, x.mistake, x.not_judged) for x in rest] == [
        (None, None, "the rack is not recorded"),
        (None, None, "the exchanged tiles are not recorded"),
    ]


def test_a_review_that_is_stopped_says_which_turns_got_no_search(engine):
    found = reviewed(">a: AEJKORS 8G OR +4 4", engine, stop=lambda: True)
    assert found.turns[0].method == "static" and "only by static equity: 1." in found.notes[0]


def test_words_to_study_are_ones_that_a_player_may_not_know(engine):
    assert reviewed(">a: DFINVVW 8G IN +4 4", engine, time=0).turns[0].missed_word is None
    season = Season()
    season.add(reviewed(">a: AABEERZ 8G RE +4 4", engine, time=0))
    assert season.players()[0].missed_words == {"ZAREEBA": 1}
    season.add(reviewed(">a: AABEERZ 8D ZAREEBA +106 106", engine, time=0))
    assert not season.players()[0].missed_words
    french = Lexicon.from_words(["PORTE", "PORTES", "PORTER", "PORTA", "PORTS", "ZYTHE"])
    assert (obscurest(["PORTE"], french), obscurest(["PORTE", "ZYTHE"], french)) == (None, "ZYTHE")


def few_words(engine, *words):
    english = Lexicon.from_words(["THE", "WHICH", "THOUGHT", "WOULD", *words])
    return Engine(english, leaves=engine.leaves)


def test_the_word_to_study_is_the_bingo_and_not_its_hook(engine):
    text = ">b: EM 8G EM +8 8\n>a: DEHIRRU H8 .E +4 4"
    turn = reviewed(text, few_words(engine, "EM", "ME", "EME", "DHURRIE"), time=0).turns[-1]
    assert (turn.best[0].display, turn.missed_word) == ("I2 DHURRIE", "DHURRIE")


def test_a_player_who_knows_the_threes_is_not_told_to_study_one(engine):
    for opening, word in ("CAT 8F CAT +10 10", "ZAX"), ("TAV 8F TAV +12 12", None):
        text = f">a: {opening}\n>b: - +0 0\n>a: ?EIRSXZ - +0 {opening[-2:]}"
        turn = reviewed(text, few_words(engine, "CAT", "TAV", "ZAX"), time=0).turns[-1]
        assert (turn.best[0].display, turn.missed_word) == ("G7 Z(A)X", word)


def test_a_phony_that_stood_did_not_decide_the_game(engine):
    text = ">a: IIIUUVW 8G VW +16 16\n"
    stood, off = (reviewed(text + x, engine, time=0) for x in ("", ">a: IIIUUVW -- -16 0"))
    assert [x.seat for x in stood.story.moments if x.kind == "move"] == [1]
    assert [x.seat for x in off.story.moments if x.kind == "move"] == [0]
    assert off.turns[0].reason == "8G VW came off the board, and exchanging IIIUUVW is better."


def test_challenges_that_failed(engine):
    play = ">a: AIQRSTV 8G QI +22 22\n"
    lost = play + ">b: AEINRST - +0 0\n#note #unsuccessful-challenge"
    for text in play + ">a: (challenge) +5 27", lost:
        found = reviewed(text, engine, time=0)
        assert "QI stood against" in found.notes[0] and not found.turns[0].phonies
    assert (found.turns[1].mistake, found.turns[1].missed_word) == ("lost challenge", None)


def test_points_thrown_away_in_a_decided_game_show(engine):
    turn = reviewed(">b: - +0 -600\n>a: AEJKORS 8G OR +4 4", engine).turns[1]
    assert turn.win_cost < 0.001 and turn.equity_cost > 30 and turn.mistake


@pytest.mark.slow
def test_a_whole_game_adds_up_and_repeats(engine, rough_luck):
    game = Game(engine, source=SeededSource(2))
    while game.bag_size:
        game.play(engine.best(game.view().position))
    game.play("-")
    record = GameRecord.from_text(played_out(engine, game).to_gcg())
    found = review(record, engine, rollouts=100, threads=1)
    split, passed = found.split, next(x for x in found.turns if x.move == "-")
    assert split.result == game.result
    assert split.start + sum(split.skill) + sum(split.luck) + split.remainder == pytest.approx(
        game.result
    )
    assert (
        passed.method == "endgame"
        and passed.mistake.startswith("endgame")
        and passed.equity_cost > 5
    )
    assert sum(x.luck or 0 for x in found.turns if not x.seat) == pytest.approx(split.luck[0])
    assert sum(bool(x.mistake) for x in found.turns) < len(found.turns) / 2
    assert found == review(record, engine, rollouts=100, threads=3)
    assert all((x.verdict == "mistake") == bool(x.mistake) and x.verdict for x in found.turns)
    assert from_fields(json.loads(json.dumps(as_fields(found)))) == found


def test_what_the_player_could_not_know_changes_nothing(engine):
    text = ">a: AEJKORS 8G JOKE +30 30\n>b: {} - +0 0"
    one, other = (reviewed(text.format(x), engine, time=0).turns[0] for x in ("??ESTRA", "UUVVWWQ"))
    assert replace(one, luck=0) == replace(other, luck=0)


def test_nicknames_are_merged(engine):
    season = Season({"Al": "Alice", "bob": "Robert"})
    for names in ("Al", "Bob"), ("bob", "alice"):
        season.add(
            review(GameRecord.from_text(Game(engine, Regulations()).to_gcg(names)), engine, time=0)
        )
    assert [(x.name, x.games) for x in season.players()] == [("Alice", 2), ("Robert", 2)]


@pytest.mark.slow
@needs_shared
def test_real_games_are_reviewed():
    engines = Engines()
    for path in sorted((SHARED / "gcg").glob("*.gcg")):
        setting = setting_for(record := GameRecord(path), UserChoices())
        found = Reviewer(record, engines.get(setting), setting, None, 0).review(0, 1, Task(), 0)
        assert len(found.turns) == record.turns and all(0 <= x.win <= 1 for x in found.turns)
        assert all(abs(x.luck or 0) <= 1 for x in found.turns) and found.story.sentence
