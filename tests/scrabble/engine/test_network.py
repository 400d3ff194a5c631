from itertools import islice

import numpy as np
import pytest

from kibitz.core import FileFormatError, InputError
from kibitz.core.io import tables
from kibitz.scrabble import Engine, Network, Position, Rules, RulesError, simulate
from kibitz.scrabble.engine import network as networks
from kibitz.scrabble.engine.appraisal import appraise, appraising, quick_move, records_in, reveal
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble
from kibitz.words import Lexicon
from kibitz.words.alphabet import codec
from tests.scrabble.engine.reference_network import Reference, forward
from tests.scrabble.test_simulation import MIDDLE, positions
from tests.support import CAT, COMPILED, cgp

# These inputs come from the index's filter, which lets a few letters through that make no word.
SPELLINGS = [77, 78, 79, 80, 89, 90]


def appraised(engine, position, moves, their_leave=None, network=None):
    with appraising(engine, network or networks.shipped_network(), position) as appraiser:
        if their_leave is not None:
            letters = codec(engine.rules.tiles.alphabet)
            reveal(appraiser, engine, bytes(sorted(letters.loose_tiles(their_leave, "leave"))))
        return appraise(appraiser, records_in(moves))


@pytest.mark.no_vectors
@pytest.mark.slow
def test_the_inputs_are_the_plain_ones(engine):
    plain, used = assemble(engine.lexicon, techniques=Techniques(affixes=False)), []
    reference, exact = Reference(engine), 0
    for turn, position in enumerate(x for x in positions(engine, 2) if x.bag_size):
        if turn % 3 != 1 and position.bag_size > 14:
            continue
        moves = engine.moves(position, 60)
        rank = max(range(len(moves)), key=lambda n: len(moves[n].leave) == 6 - turn % 4)
        kept = position.unseen[:: 1 + len(position.unseen) // 3] if turn % 2 else None
        used.append(appraised(plain, position, moves, kept).inputs[rank])
        excess = used[-1] - np.array(reference.inputs(position, moves[rank], kept), float)
        assert np.delete(excess, SPELLINGS) == pytest.approx(0, abs=0.005), (turn, moves[rank])
        assert excess.min() > -0.005
        exact += excess.max() < 0.005
    assert exact > len(used) / 2
    assert np.any(used, axis=0).sum() > networks.INPUTS - 14  # a game has few sizes of the bag


@pytest.mark.no_vectors
def test_the_layers_are_the_plain_ones_and_the_quick_bot_follows_them(engine):
    network, changed = Network(), 0
    for position in filter(lambda x: x.bag_size, positions(engine, 1)):
        moves, gap = engine.moves(position, 24), 20 if position.bag_size > 14 else 40
        found = appraised(engine, position, moves)
        wins, spreads = forward(network, found.inputs, found.standing, found.bag)
        assert found.win == pytest.approx(wins, abs=1e-4)
        assert found.spread == pytest.approx(spreads, abs=0.002)
        is_near = [x.equity >= moves[0].equity - gap for x in moves]
        best = np.where(is_near, 5000 * found.win + found.spread, -np.inf).argmax()
        assert quick_move(engine, network, position).text == moves[best].text
        changed += best != 0
    assert changed


@pytest.mark.parametrize("build", COMPILED)
def test_every_build_appraises_alike(engine, build):
    other = assemble(engine.lexicon, techniques=Techniques(build=build))
    for position in list(positions(engine, 3))[:20:3]:
        found = [appraised(x, position, engine.moves(position, 9)) for x in (engine, other)]
        assert all(map(np.array_equal, *found))


@pytest.mark.uncompiled
def test_the_plain_python_kernels_agree():
    words = Lexicon.from_words(["CAT", "CATS", "SCAT", "JOE", "JO", "OK", "ORACLES", "SOAK", "AS"])
    engines = [assemble(words, techniques=Techniques(build=x)) for x in (None, "python")]
    moves = engines[0].moves(MIDDLE, 3)
    fast, slow = (appraised(x, Position(MIDDLE), moves, "EQ") for x in engines)
    assert fast.inputs == pytest.approx(slow.inputs, abs=0.001)
    assert fast.win == pytest.approx(slow.win, abs=1e-4)


def test_the_quick_bot_sees_that_a_scoreless_turn_would_end_the_game(engine):
    cases = "100/0 5", "0/100 5", "0/100 0"
    kinds = [quick_move(engine, Network(), f"{CAT} IIUUVVW/ {x}").kind for x in cases]
    assert kinds == ["pass", "play", "exchange"]


def test_the_quick_bot_looks_into_an_endgame(engine):
    position = Position(
        "15/11L3/8CRIER2/11A2V/10AG1YE/P9NU1OX/R8WOE1BI/E6OHIAS2L/T6U1N2HIS/aG5T1K2OF1/PI2JO1R1SUDD"
        "2/ER1LONGAN1MEANT/1L5V4D2/1I1TOQUE7/TEIID2SERMONIC ?AAAEYZ/ 334/427 0"
    )
    assert quick_move(engine, Network(), position).text != engine.best(position).text


@pytest.mark.sanitized
@pytest.mark.parametrize("racks", ["/", "Q/", "??VVWWQ/"])
def test_odd_racks_and_scores(engine, racks):
    position = Position(cgp(racks=racks).replace("0/0", "-99999/99999"))
    texts = {x.text for x in engine.moves(position, 24)}
    assert quick_move(engine, Network(), position).text in texts


@pytest.mark.sanitized
def test_another_board_and_more_than_32_letters(engine):
    large = assemble(engine.lexicon, Rules(layout="super"))
    rules = Rules("polish")
    polish = Engine(Lexicon.from_words(["ŻAŹ", "AŻ", "ŹŻ"], alphabet=rules.tiles.alphabet), rules)
    cases = [(large, x) for x in islice(positions(large, 1), 0, 19, 6)]
    for each, position in [*cases, (polish, Position(rack="AŻŹ?ĄĘŁ", rules=polish.rules))]:
        found = appraised(each, position, each.moves(position, 9))
        assert np.isfinite(found.inputs).all() and ((found.win > 0) & (found.win < 1)).all()


@pytest.mark.parametrize("name", ["weights", "layers"])
@pytest.mark.parametrize("count", [0, 3, 3008, 11333])
def test_damaged_weights(tmp_path, name, count):
    data = memoryview(np.full(count, np.nan, "<f4").tobytes())
    tables.save(networks.FORMAT, tables.Tables({}, {name: data}), tmp_path / "x")
    with pytest.raises(FileFormatError, match="x: the evaluation is damaged"):
        Network(tmp_path / "x")


def test_a_named_network_must_fit_the_tiles_and_the_board(engine, tmp_path):
    Network().save(path := tmp_path / "mine.evaluation")
    settings = {"rollouts": 5, "seed": 1, "top": 3}
    assert simulate(MIDDLE, engine, model=path, **settings) == simulate(MIDDLE, engine, **settings)
    for rules, cause in (Rules("french"), "tile set"), (Rules("english", "super"), "board"):
        other = Engine(Lexicon.from_words(["OUI", "NON"]), rules)
        with pytest.raises(RulesError, match=f"mine.evaluation: .* for another {cause}"):
            simulate(Position(rack="INNOOUZ", rules=rules), other, model=path)
    layers = networks.layers_of(Network())
    layers.last[:, networks.SLOPE] = 0
    with pytest.raises(InputError, match="only ranks moves"):
        simulate(MIDDLE, engine, model=networks.from_layers(layers, {}))
