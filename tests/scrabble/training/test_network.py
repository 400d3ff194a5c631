import numpy as np
import pytest

from kibitz.core import InputError
from kibitz.core.tasks.executors import Threads
from kibitz.core.tasks.task import Task
from kibitz.core.training.runs import open_run
from kibitz.fair import SeededSource
from kibitz.scrabble import Engine, Network, Rules
from kibitz.scrabble.engine import network as networks
from kibitz.scrabble.players.champion import Champion
from kibitz.scrabble.players.contest import Scrabble
from kibitz.scrabble.simulation.valuation import valuation_for
from kibitz.scrabble.training import adoption
from kibitz.scrabble.training.comparison import Comparison, Effort
from kibitz.scrabble.training.examples import Examples
from kibitz.scrabble.training.network import learn
from kibitz.scrabble.training.portable import Portable
from kibitz.scrabble.training.temperature import fitted_temperature
from kibitz.words import Lexicon
from tests.scrabble.engine.reference_network import forward


@pytest.fixture(scope="module")
def examples(engine):
    return Examples(Portable(engine), Network(), 5)(range(4), bool)


@pytest.mark.sanitized
def test_a_game_has_the_same_examples_in_any_piece(engine, examples):
    last = Examples(Portable(engine), Network(), 5)(range(2, 4), bool)
    assert all(np.array_equal(x, examples[name][-len(x) :]) for name, x in last.items())
    assert examples["present"][:, 0].all() and examples["bag"].max() > 70


def test_the_targets_bear_out_the_network_that_ships(examples):
    rows = examples["present"]
    wins, spreads = forward(Network(), *(examples[x][rows] for x in ("inputs", "standing", "bag")))
    assert np.corrcoef(wins, examples["win"][rows])[0, 1] > 0.75
    assert abs((spreads - examples["spread"][rows]).mean()) < 12


@pytest.mark.slow
def test_the_module_is_the_kernels_network(examples):
    from kibitz.core.training.descent import tensors_of
    from kibitz.scrabble.training.network_fit import Module

    module, rows = Module(networks.layers_of(Network()), examples), examples["present"]
    again = networks.from_layers(module.layers(), {})
    uncooled = networks.Layers(*networks.layers_of(Network())[:3])
    for network in networks.from_layers(uncooled, {}), again:
        plain = forward(network, *(examples[x][rows] for x in ("inputs", "standing", "bag")))
        for expected, found in zip(plain, module(tensors_of(examples)), strict=False):
            assert found.detach().numpy()[rows] == pytest.approx(expected, abs=0.002)


@pytest.mark.slow
def test_a_network_learns_from_nothing_to_foretell_other_games(engine, examples, monkeypatch):
    monkeypatch.setattr("kibitz.scrabble.training.network._EPOCHS", 150)
    with open_run("network", "test", 1, Threads(1), Task()) as run:
        network = learn(engine, 14, None, run)
    inputs, standing, bag, spread = (
        examples[x][examples["present"]] for x in ("inputs", "standing", "bag", "spread")
    )
    errors = forward(network, inputs, standing, bag)[1] - spread
    assert abs(errors).mean() < 0.9 * abs(standing - spread).mean()


def test_a_temperature_is_found():
    random = np.random.default_rng(1)
    odds, bag = random.normal(0, 2, 20_000), random.integers(0, 86, 20_000)
    real = 1 / (1 + np.exp(-odds / (0.9 + 0.004 * bag)))
    found = fitted_temperature({"stated": 1 / (1 + np.exp(-odds)), "bag": bag, "real": real})
    assert found == pytest.approx([0.9, 1.3], abs=0.03)


def test_a_network_goes_into_use_only_if_it_wins(home, monkeypatch):
    french = Engine(Lexicon.from_words(["OUI", "NON", "ET"]), Rules("french"))
    network = networks.from_layers(networks.layers_of(Network()), networks.facts_for(french))
    for low, in_use in (-0.01, False), (0.01, True):
        monkeypatch.setattr(adoption, "network_match", lambda *_, x=low: Comparison(9, 0, x, 1))
        assert adoption.offer_network(french, network, Effort(9, 1, Task())).in_use == in_use
        valuation, notes = valuation_for(french)
        assert (valuation.network is not None, not notes) == (in_use, in_use)


def test_a_match_takes_the_network_unless_a_win_model_is_named(tmp_path):
    plain = Scrabble("enable")
    plain.wins.save(tmp_path / "x.wins")
    assert plain.valuation.network is networks.shipped_network()
    assert Scrabble("enable", win_model=tmp_path / "x.wins").valuation.network is None
    assert Scrabble("enable", layout="super").valuation.network is None
    assert Scrabble("enable", bingo_bonus=0).valuation.network is None


def test_the_shipped_network_states_no_chances_for_a_small_list(engine):
    small = Engine(Lexicon.from_words(list(engine.lexicon)[::14]), leaves=engine.leaves)
    assert len(small.lexicon) > 10_000 and valuation_for(small)[0].network is None


def test_a_match_never_ignores_a_named_network(tmp_path):
    layers = networks.layers_of(Network())
    layers.last[:, networks.SLOPE] = 0
    networks.from_layers(layers, {}).save(path := tmp_path / "ranks.evaluation")
    contest = Scrabble("enable", network=path)
    assert networks.digest_of(contest.network) == networks.digest_of(Network(path))
    with pytest.raises(InputError, match="only ranks moves"):
        Champion().begin(contest, SeededSource(1))
    with pytest.raises(InputError, match="give it as network=FILE"):
        Scrabble("enable", win_model=path)
