"""What is particular to `gist`."""

import subprocess
import sys
import tracemalloc
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import gistmill
from gistmill import Summarizer
from gistmill.corpus import read_records
from gistmill.methods.base import Training
from gistmill.methods.gist import fitting, lexicon_counts
from gistmill.methods.gist.editor import Editor
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import OCCURRENCES, Forecast
from gistmill.methods.gist.grams import Grams
from gistmill.methods.gist.lexicon import gram_hashes
from gistmill.methods.gist.lexicon_counts import LexiconCounts
from gistmill.methods.gist.method import Gist
from gistmill.methods.gist.search import search
from gistmill.methods.gist.search_input import SearchInput
from gistmill.methods.gist.shortlist import Shortlist
from gistmill.record import Record
from gistmill.rouge.measure import Measure
from gistmill.saving import save
from gistmill.source import Source
from stories import sources, stories, story

SENTENCES = st.lists(st.lists(st.sampled_from("pqrstu"), min_size=1, max_size=6), min_size=1)


def source_of(sentences):
    return Source(Record(tuple(" ".join(words) for words in sentences), language="en"))


def grams_of(words):
    return Counter([*words, *pairwise(words)])


def names(grams):
    words = list(grams.vocabulary)
    pairs = zip(grams.left, grams.right, grams.is_bigram, strict=True)
    return [(words[a], words[b]) if is_bigram else words[a] for a, b, is_bigram in pairs]


def knowing(source, reference):
    """A search's input that is sure of the reference, which has no gram more than 3 times."""
    facts, count = TextFacts(source), len(source)
    chances = facts.grams.counts_in(reference)[:, None] > np.array(OCCURRENCES)
    forecast = Forecast(chances * 1.0, len(reference.split()), np.zeros(count), np.ones(count))
    return SearchInput.of(facts, forecast)


def trained(records, seed=0):
    summarizer = Summarizer.untrained("gist")
    summarizer.method.fit(Training([Source(record) for record in records], seed=seed))
    return summarizer


def anywhere(count, start=0):
    return [story(number, key_at=number % 6) for number in range(start, start + count)]


def finds_the_key(summarizer, records):
    return summarizer.summarize_records(records) == [record.references[0] for record in records]


@pytest.fixture(scope="module")
def learned():
    return trained(anywhere(60))


@given(SENTENCES, st.lists(st.sampled_from("pqrxy")))
def test_grams_are_counted_within_sentences(sentences, other):
    grams = Grams(source_of(sentences))
    counts = sum(map(grams_of, sentences), Counter())
    assert dict(zip(names(grams), grams.counts, strict=True)) == counts
    assert grams.counts_in(" ".join(other)).tolist() == [grams_of(other)[g] for g in names(grams)]
    assert len(set(gram_hashes(grams))) == len(grams)


@given(SENTENCES, st.lists(st.sampled_from("pqrxy"), min_size=1, max_size=3))
def test_with_a_sure_forecast_gains_add_up_to_rouges_overlap(sentences, reference):
    record = knowing(source_of(sentences), " ".join(reference))
    shortlist = Shortlist(record, len(sentences), [], bigram_weight=1.0)
    before = shortlist.gram_counts.cumsum(axis=0) - shortlist.gram_counts
    shared = sum(map(grams_of, sentences), Counter()) & grams_of(reference)
    assert shortlist.gains(before).trace() == shared.total()
    assert shortlist.gains_alone().tolist() == shortlist.gains(before[:1]).tolist()


def test_the_beam_finds_the_pair_that_a_greedy_search_misses():
    halves = ["a b c d e f", "g h i j k l"]
    source = source_of(text.split() for text in ["b c d e f g h i j x y", *halves])
    record, params = knowing(source, " ".join(halves)), Gist.resolve({"readable": False})
    assert record.scores.argmax() == 0
    assert search(source, record, params, None, Editor(source, None, readable=False)) == [1, 2]


def test_it_learns_what_to_pick_and_when_to_stop(learned):
    assert finds_the_key(learned, anywhere(20, start=500))
    assert not finds_the_key(Summarizer.untrained("gist"), anywhere(20, start=500))


def test_a_forecast_does_not_depend_on_the_batch(learned):
    batch = sources(20, start=500)
    together = [analysis.scores.tolist() for analysis in learned.method.analyse(batch)]
    assert together == [learned.method.analyse([source])[0].scores.tolist() for source in batch]


def test_it_learns_that_references_are_long():
    whole = [replace(record, references=record.documents) for record in stories(30)]
    assert len(trained(whole).summarize(story(99).documents).sentences) == 6


def test_it_learns_from_queries():
    def asking(record, number):
        answer = Source(record).sentences[number % 6].text
        return replace(record, query=" ".join(answer.split()[2:4]), references=(answer,))

    records = [asking(record, number) for number, record in enumerate(stories(70))]
    summarizer = trained(records[:60])
    assert summarizer.method.model.knows_queries
    assert finds_the_key(summarizer, records[60:])


def test_past_the_networks_sample_records_still_reach_the_lexicon(learned, monkeypatch):
    monkeypatch.setattr(fitting, "NETWORK_TOKENS", 1500)
    monkeypatch.setattr(lexicon_counts, "_MOST_UNMERGED", 300)
    sampled = trained(anywhere(60))
    assert finds_the_key(sampled, anywhere(10, start=500))
    full, part = learned.method.model, sampled.method.model
    assert part.lexicon.rows == pytest.approx(full.lexicon.rows, abs=1e-5)
    assert (part.size_coefficients != full.size_coefficients).any()


def test_the_lexicon_learns_from_a_sample_too(learned, monkeypatch):
    monkeypatch.setattr(fitting, "LEXICON_RECORDS", 30)
    sampled = trained(anywhere(60))
    assert finds_the_key(sampled, anywhere(10, start=500))
    assert len(sampled.method.model.lexicon.hashes) < len(learned.method.model.lexicon.hashes)


def test_a_fold_is_left_out_of_its_lexicon():
    a, b = (
        LexiconCounts.total(LexiconCounts.of(TextFacts(s), 1, {0}) for s in sources(5, start=n))
        for n in (0, 5)
    )
    assert LexiconCounts.total([a, b]).without(b).lexicon().rows == pytest.approx(
        a.lexicon().rows, abs=1e-5
    )


def test_a_handful_of_records_leaves_the_formula_in_place():
    assert trained(stories(5)).method.model is None


def test_copies_of_one_text_are_enough_to_train_on():
    assert finds_the_key(trained([story(1, key_at=3)] * 20), [story(1, key_at=3)])


def test_the_seed_decides_the_model_and_it_holds_no_text(learned, tmp_path):
    models = {"first": learned, "again": trained(anywhere(60)), "other": trained(anywhere(60), 1)}
    for name, summarizer in models.items():
        save(summarizer, tmp_path / name)
    first, again, other = ((tmp_path / name / "gist.safetensors").read_bytes() for name in models)
    assert first == again != other
    assert b"announced" not in first
    grams = Grams(Source(anywhere(1)[0]))
    known = learned.method.model.lexicon.look_up(grams).support > 0
    remembered = {name for name, kept in zip(names(grams), known, strict=True) if kept}
    assert {name for name in remembered if isinstance(name, tuple)} == {("officials", "announced")}


def test_the_weights_are_the_same_on_any_number_of_threads(tmp_path):
    for threads in (1, 2):
        with threadpool_limits(threads, "blas"):
            summarizer = Summarizer.untrained("gist")
            summarizer.method.fit(Training(sources(40)))
            assert {p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"} == {
                threads
            }
        save(summarizer, tmp_path / str(threads))
    assert len({path.read_bytes() for path in tmp_path.rglob("gist.safetensors")}) == 1


def test_untrained_it_imports_only_numpy():
    program = (
        "import gistmill, sys; gistmill.summarize('The pier is shut. Ferries wait outside.');"
        "print(*{'scipy', 'sklearn', 'torch', 'safetensors'} & set(sys.modules), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", program]) == b""


def test_memory_grows_with_the_text_not_its_square(learned):
    def peak(count):
        source = Source(Record((" ".join(r.documents[0] for r in stories(count)),), language="en"))
        tracemalloc.start()
        learned.summarize_sources([source])
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(800) < 5 * peak(200)


@pytest.mark.parametrize("count", [45, 120])
def test_a_long_summary_keeps_to_its_length(count):
    text = " ".join(record.documents[0] for record in stories(40))
    assert len(gistmill.summarize(text, sentences=count).sentences) == count
    assert 0.9 * 8 * count < len(gistmill.summarize(text, words=8 * count).split()) <= 8 * count


EN = "A storm broke the Ansel pier on Friday. Ferries to the island will wait until May."
VI = "Cơn bão làm sập cầu tàu An Hải hôm qua. Các chuyến phà ra đảo phải dừng đến tháng năm."
ZH = "风暴周五毁坏了安海码头。开往海岛的渡轮将停航到五月。"


@pytest.mark.parametrize(
    ("news", "unwanted"),
    [
        (EN, "The island ferries wait at the broken pier.\nPhoto: Ansel Post"),
        (EN, "By Ida Vale"),
        (EN, "Read more: ferries to the island, and the storm season."),
        (EN, "She said that the island would miss its pier."),
        (EN, "On Friday the Ansel pier broke in a storm."),
        (VI, "Người dân đứng chờ phà bên cầu tàu.\nẢnh: Lê An"),
        (VI, "Xem thêm: bão và những chuyến phà mùa đông."),
        (ZH, "图为海岛居民在码头等候。"),
        (ZH, "他说海岛居民很需要码头。"),
    ],
)
def test_spare_room_is_not_filled_with_what_a_reader_would_not_want(news, unwanted):
    filler = {EN: "Rain also fell.", VI: "Trời còn mưa.", ZH: "下雨了。"}[news]
    text = f"{news}\n{filler}\n{unwanted}"
    assert gistmill.summarize(text, ratio=1.0) == news
    careless = Summarizer.untrained("gist", {"readable": False}).summarize(text, ratio=1.0)
    is_furniture = bool(Source(Record((text,))).furniture)  # which no method picks
    assert careless.endswith(filler if is_furniture else unwanted)


def test_many_reports_of_one_story_give_each_fact_once():
    reports = [f"A storm broke the Ansel pier at {hour} on Friday." for hour in range(60)]
    summary = gistmill.summarize([*reports, EN], sentences=2)
    assert (summary.count("storm"), summary.count("Ferries")) == (1, 1)


def test_a_pronoun_may_follow_its_person():
    text = "Mayor Ida Vale shut the broken pier. She said that repairs would last until May."
    assert gistmill.summarize(text, ratio=1.0) == text


def test_it_beats_lead_and_its_own_formula_on_real_meetings(corpora):
    seen, unseen = (
        read_records(corpora / f"zh-meetings/{name}.jsonl.gz") for name in ("train", "validation")
    )
    rivals = Summarizer.untrained("lead"), Summarizer.untrained("gist"), trained(seen)
    lead, formula, learned = (
        Measure().score(unseen, r.summarize_records(unseen)).mean() for r in rivals
    )
    assert lead + 3 < formula < learned - 3
