"""A game's luck has mean zero if each draw is set against the bag that it really came from, and if
every draw that a player has acted on is counted."""

import random
from itertools import combinations

import numpy as np
import pytest

from kibitz.core import InputError
from kibitz.core.contest import Played
from kibitz.fair import Bag, SeededSource
from kibitz.scrabble import Game, WinModel
from kibitz.scrabble.game.game import decisions
from kibitz.scrabble.players import luck
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.position.packed import packed_group
from kibitz.scrabble.position.position import position_of, raw_of
from kibitz.scrabble.position.referee import tiles_in_use
from kibitz.scrabble.rules.tiles import from_counts, joined, without

SPECS = "scrabble:static", "python:bot.py:Bot"


def group(packed):
    return bytes(x - 1 for x in int(packed).to_bytes(8, "little") if x)


def pool_of(draws, n, rules):
    held = b"".join(map(group, draws.rows[n, 4:]))
    return without(from_counts(rules.tiles.counts), tiles_in_use(bytes(draws.boards[n])) + held)


def erratic_game(contest, seed, length=100):
    """With exchanges, passes, and what the regulations allow of phonies and challenges."""
    game, rng, moves = contest.start(SeededSource(seed, 3)), random.Random(seed), []
    while not game.over and len(moves) < length:
        view, rack = game.view(), game.racks[game.mover]
        choices = ["-", f"-{rack[: rng.randint(1, 7)]}"]
        if all(game.racks):
            best = str(contest.engine.best(view.position))
            start, _, word = best.partition(" ")
            letters = iter(sorted(word.replace(".", "")))
            choices += [best] * 6
            choices += [f"{start} {''.join(x if x == '.' else next(letters) for x in word)}"] * 2
        choices += ["challenge"] * 4 + ["accept"]
        try:
            game.play(move := rng.choice(choices))
        except InputError:
            continue
        moves.append(move)
    return game, Played(0.5, game.scores, (0, 0), "\n".join(moves))


@pytest.mark.parametrize("challenge", ["void", "double", "single", "triple"])
@pytest.mark.parametrize("length", [0, 1, 9, 100])
def test_each_draw_is_set_against_its_own_bag(challenge, length, monkeypatch):
    real, draw = [], Bag.draw

    def watched(bag, count):
        pool, drawn = bytes(sorted(bag.counts().elements())), draw(bag, count)
        real.extend([(bytes(sorted(drawn)), pool)] if 0 < count < len(pool) else [])
        return drawn

    monkeypatch.setattr(Bag, "draw", watched)
    contest = Scrabble(challenge=challenge)
    game, _ = erratic_game(contest, length, length)
    draws = luck.draws_in(game, 0)
    found = [(group(x[3]), pool_of(draws, n, contest.rules)) for n, x in enumerate(draws.rows)]
    assert found == real[: len(found)] and len(found) >= len(real) - 2
    if not game.over:  # the mover has seen its tiles, and may forfeit because of them
        last = [x for x in draws.rows if x[0] == game.mover][-1]
        assert joined(group(last[3]), group(last[4 + game.mover])) == decisions(game)[-1][1]


@pytest.mark.slow
@pytest.mark.sanitized
@pytest.mark.parametrize("rules", [{}, {"tiles": "english_super", "layout": "super"}])
def test_the_kernel_deals_a_game_as_the_referee_does(rules):
    contest = Scrabble(**rules)
    for seed, length in enumerate([0, 5, 200, 200]):
        game, played = erratic_game(contest, seed, length)
        quick, plain = luck.plain_draws(contest.engine, seed, 3, played), luck.draws_in(game, 0)
        assert np.array_equal(quick.rows, plain.rows) and np.array_equal(quick.boards, plain.boards)
        assert abs(contest.luck(played, seed, 3, SPECS)) < 3


@pytest.mark.sanitized
@pytest.mark.parametrize("moves", ["8H ZZZ", "99Z AT", "0A AT", "8O RE", "8H ..", "-ZZ", "?", "-"])
def test_moves_that_do_not_fit_the_deal_are_refused(moves):
    with pytest.raises(InputError):
        Scrabble().luck(Played(1, (12, 0), (0, 0), moves), 1, 0, SPECS)


def static_game(engine, seed):
    game = Game(engine, source=SeededSource(seed))
    while not game.over:
        game.play(engine.best(game.view().position))
    return game


@pytest.mark.no_vectors
def test_a_draw_is_worth_its_best_move_less_the_mean_of_all_draws(engine):
    model, game = WinModel(), static_game(engine, 5)
    draws = luck.draws_in(game, 0)
    n = next(n for n, x in enumerate(draws.rows) if len(group(x[3])) == 2)
    state, rack = decisions(game)[n]
    drawn, other = group(draws.rows[n, 3]), group(draws.rows[n, 5 - state.mover])
    raw = state.view(state.mover)._replace(operations="")

    def chance(tiles):
        held = joined(without(rack, drawn), bytes(tiles))
        move = engine.best(position_of(raw._replace(racks=(held, b"")), engine.rules))
        lead, unseen = raw.scores[0] - raw.scores[1] + move.score, state.bag + 7 - len(move.tiles)
        leaves = move.equity - move.score, luck.table_of(engine).value(other) / 1000
        return luck.chances(model, lead, unseen, False, *leaves)

    pool = pool_of(draws, n, engine.rules)
    expected = chance(drawn) - np.mean([chance(x) for x in combinations(pool, 2)])
    one = luck.Draws(draws.boards[n : n + 1], draws.rows[n : n + 1])
    [found] = luck.luck_of(one, engine, model, luck.Effort(3000, 1, 0), 1, 0)
    assert abs(expected) > 0.01
    assert found * (1 - 2 * state.mover) == pytest.approx(expected, abs=0.003)


@pytest.mark.sanitized
@pytest.mark.parametrize("effort", [luck.Effort(2, 1, 0), luck.Effort(2, 3, 5)])
def test_luck_averages_zero_over_the_draws_from_one_bag(engine, effort):
    model, rng = WinModel(), random.Random(1)
    draws = luck.draws_in(static_game(engine, 3), 0)
    board, row = draws.boards[-5:-4], draws.rows[-5:-4].copy()
    pool, found = pool_of(draws, -5, engine.rules), []
    for stream in range(400):
        row[0, 1], row[0, 3] = 0, packed_group(rng.sample(pool, len(group(row[0, 3]))))
        found += list(luck.luck_of(luck.Draws(board, row), engine, model, effort, 1, stream))
    assert np.std(found) > 0.05 and abs(np.mean(found)) < 3 * np.std(found) / 20


def test_the_draws_that_static_play_used_to_reach_a_start_are_left_out():
    contest = Scrabble(from_bag=20, within=30)
    game = contest.start(SeededSource(1))
    draws = luck.draws_in(game, len(decisions(game)) - 1)
    assert [bytes(x) for x in draws.boards] == [raw_of(game.view().position).board]
