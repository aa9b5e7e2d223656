"""What is particular to `lead`, `lexrank` and `fuzzy`, and the table of methods."""

import numpy as np
import pytest

from gistmill import GistmillError, Summarizer
from gistmill.methods import get_method
from gistmill.methods.base import Training
from gistmill.methods.fuzzy import Fuzzy
from gistmill.methods.lexrank import LexRank
from gistmill.record import Record
from gistmill.source import Source


def source(text, topic=None):
    return Source(Record((text,), language="en", topic=topic))


def test_lead_interleaves_documents_or_reads_them_in_order():
    documents = ["Ports closed. Rain fell.", "Flights stopped. Wind rose."]
    in_order = Summarizer.untrained("lead", {"order": "in_order"})
    assert in_order.summarize(documents, sentences=2) == documents[0]
    interleaved = Summarizer.untrained("lead").summarize(documents, sentences=2)
    assert interleaved == "Ports closed. Flights stopped."


def test_lexrank_is_the_stationary_distribution():
    text = source("Storms hit ports. Ports closed early. Storms closed ports. Bread sold early.")
    vectors = text.term_counts.sparse(text.tfidf).toarray()
    cosines = vectors @ vectors.T
    walk = 0.85 * cosines / cosines.sum(axis=0)
    exact = np.linalg.solve(np.eye(4) - walk, np.full(4, 0.15 / 4))
    assert LexRank().analyse([text])[0] == pytest.approx(exact, abs=1e-4)


@pytest.fixture
def fuzzy():
    method = Fuzzy()
    sport = [source("Goal after goal.", "Sport"), source("Late goal.", "Sport")]
    money = [source("Bank rates rose late.", "money"), source("Bank rates fell.", "money")]
    method.fit(Training([*sport, *money]))
    return method


def test_fuzzy_follows_its_formula(fuzzy):
    assert fuzzy.topics["sport"] == {"goal": 1.0, "late": 0.5}
    [features] = fuzzy.analyse([source("Late goal. Crowds sang loud songs. Goal!", "sport")])
    expected = [[1, 3 / 4, 2 / 4, 1], [0, 1, 1, 0], [1 / 1.5, 2 / 4, 1 / 4, 1]]
    assert features == pytest.approx(np.array(expected))


def test_fuzzy_takes_the_topic_that_fits_unless_one_is_given(fuzzy):
    assert fuzzy.topic_of(source("The bank cut its rates.")) == "money"
    assert fuzzy.topic_of(source("The bank cut its rates.", "unheard of")) == "money"
    assert fuzzy.topic_of(source("The bank cut its rates.", "SPORT")) == "sport"


def test_fuzzy_forgets_its_topics_at_a_refit_or_a_load(fuzzy, tmp_path):
    fuzzy.save(tmp_path)
    text = source("Rain stopped the bank's staff.")
    assert fuzzy.topic_of(text) == "money"
    weather = [source("Rain fell.", "weather"), source("Rain stopped.", "weather")]
    food = [source("Bread rose.", "food"), source("Bread burned.", "food")]
    fuzzy.fit(Training([*food, *weather]))
    assert fuzzy.topic_of(text) == "weather"
    fuzzy.load(tmp_path)
    assert fuzzy.topic_of(text) == "money"


def test_fuzzy_pools_the_topics_of_single_stories(fuzzy):
    fuzzy.fit(Training([source("Rain fell.", "Monday"), source("Rain stopped.", "Tuesday")]))
    assert fuzzy.topics == {"": {"rain": 1.0}}


def test_a_misspelt_name_gets_the_nearest():
    with pytest.raises(GistmillError, match="'lexrank'"):
        get_method("lexrnak")
    with pytest.raises(GistmillError, match="'mmr_lambda'"):
        Fuzzy({"mmr_lamda": 1})
    with pytest.raises(GistmillError, match="a number from"):
        Fuzzy({"a1": "high"})


def test_another_package_adds_a_method(tmp_path, monkeypatch):
    (tmp_path / "other.py").write_text(
        "from gistmill.methods.lead import Lead\nclass Mine(Lead): ..."
    )
    (info := tmp_path / "other-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: other\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gistmill.methods]\nmine = other:Mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert Summarizer.untrained("mine").summarize("One. Two.", sentences=1) == "One."
