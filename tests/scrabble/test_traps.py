from itertools import islice

import pytest

from kibitz.core.tasks.task import Task
from kibitz.fair import SeededSource
from kibitz.scrabble import Game, Position
from kibitz.scrabble.engine.problem import pose
from kibitz.scrabble.players.champion import Champion
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.solver.traps import find_trap
from tests.scrabble.exhaustive import Exhaustive, plus
from tests.scrabble.tiny_games import tiny_games

BOARD = (
    "4PURIFY5/4R5D4/4ABOON1R4/4NE1XERIC3/4KA4L4/3T1U3BY4/3A3V1L3N1/3COGNIzE3ET/2WO3G1DO2Er/"
    "2IN6U2ME/1TZIGANES1T3V/H2T3Q2D3E/A1HE3U2R3T/JAMS3I1FARLES/I6D2W4"
)
BEST, TRAP = "2J A.IOS", "10F AA"  # which gain 16 and -2 against best play


def traps_of(engine, board, rack, other, lead, zeros):
    """Each move after which the reply of best equity loses, by the plain solver."""
    plain = Exhaustive(engine)
    for move, (score, leave, after) in plain.moves(board, rack, 0).items():
        run = zeros + 1 if move == "-" else 0
        if not leave or run == plain.limit:
            continue
        theirs = Position(f"{after} {other}/{leave} 0/0 {run}", rules=engine.rules)
        if lead + score > plain.move_values(after, other, leave, run)[engine.best(theirs).text]:
            yield move


def test_every_trap_is_real_and_few_are_missed():
    found = possible = 0
    for rng, engine, board, rest, zeros in islice(tiny_games(3, lambda x: x.randint(4, 6)), 120):
        cut = rng.randint(2, len(rest) - 2)
        rack, other = plus(rest[:cut], ""), plus(rest[cut:], "")
        lead = -Exhaustive(engine).value(board, rack, other, zeros) - 1
        scores = f"{max(lead, 0)}/{max(-lead, 0)}"
        position = Position(f"{board} {rack}/{other} {scores} {zeros}", rules=engine.rules)
        trap = find_trap(pose(position, engine), 100, Task())
        traps = list(traps_of(engine, board, rack, other, lead, zeros))
        assert trap in [*traps, None], position.cgp
        found, possible = found + bool(trap), possible + bool(traps)
    assert found >= 0.7 * possible > 5


def game_at(engine, score):
    return Game(engine, position=f"{BOARD} AAEIIOS/ELOOP {score}/439 0")


def move_of(bot, game):
    bot.begin(Scrabble("enable"), SeededSource(1))
    return bot.choose(game.view())


def test_the_champion_wins_a_lost_endgame_against_static_play(engine):
    game = game_at(engine, 422)
    assert move_of(Champion(rollouts=5000), game) == TRAP
    while not game.over:
        game.play(move_of(Champion(rollouts=5000), game))
        if not game.over:
            game.play(engine.best(game.view().position))
    assert game.scores[0] > game.scores[1]


@pytest.mark.parametrize(("score", "traps"), [(422, False), (423, True), (424, True)])
def test_it_sets_none_if_it_can_tie_or_is_told_not_to(engine, score, traps):
    assert move_of(Champion(rollouts=5000, traps=traps), game_at(engine, score)) == BEST
