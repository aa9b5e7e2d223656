"""No method's model keeps a term that only one story has."""

from dataclasses import replace

import pytest

from gistmill import Summarizer
from gistmill.methods import BUILT_IN
from gistmill.methods.base import Training
from gistmill.methods.gist.grams import Grams
from gistmill.record import Record
from gistmill.saving import save
from gistmill.source import Source
from stories import stories

# Each has no ending that a stemmer would take off.
PRIVATE = ["zorblat", "4000123412341234", "quixbor", "wendrak", "plovitch", "grunvald", "snarfolk"]
SHARED = "harbourfront"


def record(*documents, **fields):
    return Record(documents, references=(documents[0],), language="en", **fields)


@pytest.fixture(scope="module")
def corpus():
    meeting = "Wendrak chaired the meeting. Wendrak left early."
    attachment = "Plovitch signed the lease."
    records = [
        *(replace(story, topic="news") for story in stories(16)),
        record("Zorblat paid with card 4000123412341234. Zorblat left.", topic="Grunvald"),
        record("Quixbor was hurt.", "Quixbor is in hospital.", "Doctors treated Quixbor."),
        record(meeting, query="who chaired", topic="Snarfolk"),
        record(meeting.upper(), query="who left", topic="Snarfolk"),
        record(attachment, "The harbourfront rent is due."),
        record(attachment, "The harbourfront roof leaks."),
    ]
    return [Source(record) for record in records]


def fitted(name, corpus, small_params):
    model = Summarizer.untrained(name, small_params.get(name))
    model.method.fit(Training(corpus))
    return model


@pytest.mark.parametrize("name", sorted(BUILT_IN))
def test_saved_files_hold_no_term_of_a_single_story(name, corpus, small_params, tmp_path):
    save(fitted(name, corpus, small_params), tmp_path)
    saved = b" ".join(path.read_bytes().lower() for path in tmp_path.rglob("*.*"))
    assert [term for term in PRIVATE if term.encode() in saved] == []
    assert (SHARED.encode() in saved) == (name in ("fuzzy", "hybrid"))


def test_gist_holds_no_hash_of_one_either(corpus, small_params):
    lexicon = fitted("gist", corpus, small_params).method.model.lexicon
    grams = Grams(Source(record(" ".join([*PRIVATE, SHARED]))))
    known = lexicon.look_up(grams).support > 0
    assert [term for term, number in grams.vocabulary.items() if known[number]] == [SHARED]
