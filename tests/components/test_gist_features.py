"""The features of `gist` have names, and a stored model is fed by them."""

import tarfile
from dataclasses import replace
from math import log
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.methods.base import Training
from gistmill.methods.gist import model_file
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.features import grams, sentences
from gistmill.methods.gist.features.format_1 import FORMAT_1_NAMES
from gistmill.methods.gist.features.names import feature_names
from gistmill.methods.gist.features.ratings import Ratings
from gistmill.methods.gist.features.statistics import TextStatistics
from gistmill.record import Record
from gistmill.saving import save
from gistmill.source import Source
from stories import sources

RECORD = Record(
    (
        'Storm damage\nA storm broke the Ansel pier on Friday. "Who pays, and when?" asked Ida.',
        "The pier (built in 1901) is shut; ferries wait.\nRepairs: the pier needs 40 new beams.",
    ),
    language="en",
    title="Storm shuts the pier",
    query="pier repairs",
)


def trained():
    summarizer = Summarizer.untrained("gist")
    summarizer.method.fit(Training(sources(20)))
    return summarizer


def forecast_of(model):
    [forecast] = model.forecasts([TextFacts(Source(RECORD))])
    return forecast.chances.tolist(), forecast.merit.tolist(), forecast.reference_tokens


def add_features(monkeypatch):
    """As a later release might: one for sentences and one for grams, ahead of the others."""
    position, in_record = sentences._position, grams._in_record
    monkeypatch.setattr(
        sentences, "_position", lambda text: {"is_odd": text.facts.position % 2} | position(text)
    )
    monkeypatch.setattr(
        grams, "_in_record", lambda text: {"count": text.grams.counts} | in_record(text)
    )


@pytest.fixture(scope="module")
def learned():
    return trained()


@pytest.fixture
def format_1(tmp_path):
    """The folder of a model that was stored without names."""
    with tarfile.open(Path(__file__).parents[1] / "stored" / "format-1.tar.xz") as archive:
        members = [member for member in archive if member.name.startswith("./gist/")]
        archive.extractall(tmp_path, members, filter="data")
    return tmp_path / "gist"


def test_features_are_what_their_names_say(learned):
    text = TextStatistics(TextFacts(Source(RECORD)), learned.method.model.lexicon)
    of_sentences = sentences.sentence_features(text)
    expected = {
        "is_first_sentence": [1, 0, 0, 1, 0],
        "in_last_document": [0, 0, 0, 1, 1],
        "log_commas": [0, 0, log(2), 0, 0],
        "opens_with_quote": [0, 0, 1, 0, 0],
        "previous_has_final_stop": [0, 0, 1, 1, 1],
        "next_log_tokens": [log(8), log(6), log(9), log(7), 0],
        "unigram_share_numbers": [0, 0, 0, 1 / 9, 1 / 7],
        "bigram_share_in_title": [0, 0, 0, 1 / 8, 1 / 6],
    }
    for name, values in expected.items():
        assert of_sentences[name] == pytest.approx(values), name

    of_grams = grams.gram_features(text, Ratings(np.arange(15.0).reshape(5, 3)))
    [the_pier] = np.flatnonzero(text.grams.counts_in("the pier") * text.grams.is_bigram)
    expected = {
        "log_count": log(2),
        "document_share": 0.5,
        "max_merit_logit": 14,
        "left_stop_word_share": 1,
        "right_log_count": log(3),
        "right_in_query": 1,
    }
    assert {name: of_grams[name][the_pier] for name in expected} == pytest.approx(expected)


def test_training_uses_every_feature_once(learned):
    model = learned.method.model
    text = TextStatistics(TextFacts(Source(RECORD)), model.lexicon)
    of_grams = grams.gram_features(text, Ratings(np.zeros((5, 3))))
    assert sorted(model.feature_names.sentence) == sorted(sentences.sentence_features(text))
    assert sorted(model.feature_names.gram) == sorted(of_grams)


def test_a_model_that_lacks_a_later_feature_forecasts_what_it_did(
    learned, format_1, tmp_path, monkeypatch
):
    save(learned, tmp_path / "named")
    folders = format_1, tmp_path / "named"
    before = [forecast_of(gistmill.load(folder).method.model) for folder in folders]
    add_features(monkeypatch)
    assert "is_odd" in feature_names().sentence
    assert [forecast_of(gistmill.load(folder).method.model) for folder in folders] == before


def test_a_later_feature_is_learned_and_its_model_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        add_features(patch)
        later = trained()
        save(later, tmp_path)
        assert forecast_of(gistmill.load(tmp_path).method.model) == forecast_of(later.method.model)
    with pytest.raises(GistmillError, match=r"lacks: is_odd, count\. Upgrade gistmill\.$"):
        gistmill.load(tmp_path)


def test_columns_follow_the_stored_names(learned, tmp_path):
    model = learned.method.model
    *weights, intercept = model.size_coefficients
    reordered = replace(
        model,
        feature_names=model.feature_names._replace(size=model.feature_names.size[::-1]),
        size_coefficients=np.array([*weights[::-1], intercept]),
    )
    model_file.save_model(reordered, tmp_path / "model")
    *_, size = forecast_of(model_file.load_model(tmp_path / "model"))
    assert size == pytest.approx(forecast_of(model)[-1])


def test_a_model_without_names_forecasts_what_its_release_did(format_1):
    model = gistmill.load(format_1).method.model
    chances, merit, size = forecast_of(model)
    assert model.feature_names == FORMAT_1_NAMES
    assert np.mean(chances, axis=0) == pytest.approx(
        [0.35415, 0.036048, 0.28425, 0.0095088], rel=1e-3
    )
    assert merit == pytest.approx([0.018967, 0.10683, 0.00039092, 0.81349, 0.18563], rel=1e-3)
    assert size == pytest.approx(16.592, rel=1e-3)


def test_a_later_format_asks_for_an_upgrade(format_1):
    path = format_1 / "gist.safetensors"
    save_file(load_file(path) | {"version": np.array([model_file.FORMAT + 1])}, path)
    with pytest.raises(GistmillError, match="Upgrade gistmill"):
        model_file.load_model(path)
