"""What a release stored still opens. Kibitz wrote format-1/, which must never change."""

import io
import shutil
from pathlib import Path

import pytest

from kibitz.scrabble import Engine
from kibitz.scrabble.simulation.wins import model_for


@pytest.fixture
def stored(bare_home):
    shutil.copytree(Path(__file__).with_name("format-1"), bare_home)
    return bare_home


def test_a_word_list_and_what_was_trained_for_it(stored):
    engine = Engine()
    assert list(engine.lexicon) == ["AA", "AB", "ABA", "ABACA", "BA", "BAA", "CAB"]
    assert (engine.rules.tiles.counts, engine.notes) == ((2, 9, 4, 4), [])
    assert engine.leaves["?A"] == 21.99
    model, notes = model_for(engine, None)
    assert (model.chance(5, 10), notes) == (pytest.approx(0.5716, abs=1e-4), [])
    [checkpoint] = stored.rglob("*.training")
    assert engine.train(300, checkpoint=checkpoint)["?A"] == 21.99


def test_a_saved_game_goes_on(stored, kibitz, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("resign\n"))
    [result] = kibitz("scrabble", "play", "--resume", stored / "saved.game", "--json")
    assert result["verified"] and result["scores"] == [4, 0]
