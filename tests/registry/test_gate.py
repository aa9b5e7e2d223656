import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from gistmill import Summarizer
from gistmill.length import Length
from gistmill.methods.lead import Lead
from gistmill.rouge.measure import Measure
from gistmill.text import tagging
from gistmill_registry.judging import evaluation
from gistmill_registry.judging.evaluation import evaluate
from gistmill_registry.judging.gate import judge
from gistmill_registry.judging.rules import Rules
from gistmill_registry.judging.slices import slices
from gistmill_registry.versions.loading import LoadedModel
from stories import stories, story

TEST = stories(30)


def lead(count, seen=(), method=Lead):
    summarizer = Summarizer("lead", method(), Length("sentences", count))
    return LoadedModel(f"first {count}", summarizer, frozenset(r.text_key for r in seen))


def test_better_wins_and_worse_and_equal_lose():
    assert [judge(lead(n), lead(2), TEST, Rules()).passed for n in (1, 2, 3)] == [
        True,
        False,
        False,
    ]


def test_the_verdict_has_its_figures():
    reason = judge(lead(1), lead(1), TEST, Rules()).reason
    assert "scored 100.00 against 100.00" in reason
    assert "on 30 test texts. That is no gain, so the champion stays." in reason
    assert "which is clearly worse (at most -" in judge(lead(2), lead(1), TEST, Rules()).reason


def test_the_confidence_is_not_rounded():
    assert "with 99.9% confidence" in judge(lead(1), lead(2), TEST, Rules(confidence=0.999)).reason


def test_a_gain_must_be_clear_and_above_the_margin():
    mixed = [*stories(25, key_at=0), *stories(5, key_at=1, start=100)]
    verdict = judge(lead(1), lead(2), mixed, Rules())
    assert verdict.challenger.scores.mean() > verdict.rival.scores.mean()
    assert not verdict.passed
    advice = r"could be chance, so the champion stays. About (\d+) test texts would settle it.$"
    times = -(-int(re.search(advice, verdict.reason)[1]) // len(mixed))
    larger = [*stories(25 * times, key_at=0), *stories(5 * times, key_at=1, start=10_000)]
    assert judge(lead(1), lead(2), larger, Rules()).passed
    assert "could be chance. About" in judge(lead(1), lead(2), mixed, Rules(), "version").reason
    small = judge(lead(1), lead(2), TEST, Rules(margin=50))
    assert not small.passed
    assert "is not clearly above the margin of 50, so the champion stays." in small.reason


def test_texts_that_either_model_saw_are_left_out():
    verdict = judge(lead(1, TEST[:6]), lead(2, TEST[6:12]), TEST, Rules())
    assert verdict.challenger.records == TEST[12:]
    assert not verdict.passed
    assert "needs 20 texts" in verdict.reason


def test_queries_on_one_text_count_as_one_text():
    asked = [replace(r, query=f"question {n}") for r in TEST[:5] for n in range(10)]
    assert "on 5 test texts" in judge(lead(1), lead(2), asked, Rules()).reason


def test_a_story_counts_once_in_every_score():
    missed = story(99, key_at=1)
    asked = [replace(missed, query=f"question {n}") for n in range(50)]
    once, often = (judge(lead(1), lead(2), [*TEST, *more], Rules()) for more in ([missed], asked))
    assert (often.passed, often.reason) == (True, once.reason)
    assert often.challenger.means == pytest.approx(once.challenger.means)
    assert often.challenger.interval == once.challenger.interval


def test_a_story_is_left_out_if_a_model_saw_any_of_its_texts():
    copied = replace(TEST[0], copies=(story(99).text_key,))
    same_story = replace(TEST[1], story=copied.text_key)
    verdict = judge(lead(1), lead(2, [story(99)]), [copied, same_story, *TEST[2:]], Rules())
    assert verdict.challenger.records == TEST[2:]


def test_a_first_champion_on_few_texts_is_unproven():
    few, enough = (judge(lead(1), lead(2), TEST[:n], Rules(), "baseline") for n in (3, 20))
    assert (few.passed, few.unproven, "is unproven" in few.reason) == (True, True, True)
    assert (enough.passed, enough.unproven, "unproven" in enough.reason) == (True, False, False)


def test_scores_by_language_topic_and_month():
    old = [replace(r, topic="sport", date="2024-01-31") for r in stories(3, key_at=0)]
    new = [replace(r, date="2024-02-01T09:00:00") for r in stories(2, key_at=5, start=10)]
    found = slices(judge(lead(1), lead(1), [*new, *old], Rules()).evaluations)
    assert [(row.value, row.stories) for row in found["language"]] == [("en", 5)]
    assert [(row.value, row.stories) for row in found["topic"]] == [("sport", 3), (None, 2)]
    assert [(row.value, row.objectives) for row in found["month"]] == [
        ("2024-01", [100, 100]),
        ("2024-02", [0, 0]),
    ]


def test_no_language_may_get_clearly_worse():
    harmed = [replace(record, language="vi") for record in stories(20, key_at=1, start=500)]
    verdict = judge(lead(1), lead(2), [*stories(200), *harmed], Rules())
    assert (verdict.passed, "clearly worse in vi" in verdict.reason) == (False, True)
    assert judge(lead(1), lead(2), [*stories(200), *harmed[1:]], Rules()).passed


def test_a_record_that_a_model_fails_on_scores_zero():
    class Fragile(Lead):
        def analyse(self, sources):
            assert all(source.record != TEST[3] for source in sources)
            return super().analyse(sources)

    scores = judge(lead(1, method=Fragile), lead(1), TEST, Rules()).challenger.scores
    assert scores[:, 0].tolist() == [100] * 3 + [0] + [100] * 26


def test_a_set_length_governs_both():
    assert not judge(lead(1), lead(2), TEST, Rules(length=Length("sentences", 1))).passed


def test_the_baseline_wins_only_if_the_challenger_is_clearly_worse():
    passed = [judge(lead(n), lead(2), TEST, Rules(), "baseline").passed for n in (1, 2, 3)]
    assert passed == [True, True, False]


@pytest.fixture
def tagged(monkeypatch):
    """Each sentence that reaches the tagger. The gate's clock gains a millisecond for each."""
    sentences, tag = [], tagging.tagged
    monkeypatch.setattr(tagging, "tagged", lambda *text: sentences.append(text) or tag(*text))
    monkeypatch.setattr(
        evaluation, "time", SimpleNamespace(perf_counter=lambda: len(sentences) / 1000)
    )
    return sentences


def test_a_model_is_timed_as_on_new_texts_however_warm_its_caches(tagged):
    model, records = LoadedModel("rbm", Summarizer.untrained("rbm"), frozenset()), stories(200)
    assert evaluate(model, records, Measure()).milliseconds == pytest.approx(6)
    tagged.clear()
    assert evaluate(model, records, Measure()).milliseconds == pytest.approx(6)
    assert len(tagged) < 6 * len(records) / 3  # a sample is enough


def test_the_timed_sample_has_short_and_long_records(tagged):
    records = [
        replace(r, documents=r.documents * (1 + n // 40)) for n, r in enumerate(stories(160))
    ]
    model = LoadedModel("rbm", Summarizer.untrained("rbm"), frozenset())
    assert evaluate(model, records, Measure()).milliseconds == pytest.approx(6 * 2.5)
